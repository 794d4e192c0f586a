//! Turns the lists in `data/` into one static hash table of phrases.

mod notation;
#[allow(dead_code)]
#[path = "../src/tokens.rs"]
mod tokens;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use notation::{Group, Reader};

/// Each file and the list that it fills; with no list, each heading is one. The first entry for a phrase wins.
const FILES: [(&str, Option<&str>); 11] = [
    ("shared-words", None),
    ("measures", None),
    ("dosing", Some("dosing")),
    ("suicidality", Some("terms")),
    ("symptoms", Some("terms")),
    ("diagnoses", Some("terms")),
    ("events", Some("terms")),
    ("scales", Some("terms")),
    ("psychotropics", Some("terms")),
    ("common-drugs", Some("terms")),
    ("general-drugs", Some("terms")),
];

/// For the key of each phrase, its meaning's position plus one; for that of a mere prefix, zero.
#[derive(Default)]
struct Table(BTreeMap<u64, usize>);

impl Table {
    /// Adds the phrase's prefixes, and returns its own key.
    fn add_path(&mut self, list: &str, phrase: &str) -> u64 {
        let steps = phrase.split_whitespace().flat_map(|piece| match piece {
            "..." => vec![tokens::GAP],
            "<number>" => vec![tokens::ANY_NUMBER],
            _ => tokens::split(piece).iter().map(|word| word.exact_hash()).collect(),
        });
        steps.fold(tokens::hash(list), |key, word| {
            let key = tokens::step(key, word);
            self.0.entry(key).or_default();
            key
        })
    }

    /// Open addressing, at most two thirds full. A slot is a key with the meaning in its low 16 bits.
    fn slots(&self) -> Vec<u64> {
        let mut slots = vec![0; self.0.len() * 3 / 2];
        for (&key, &meaning) in &self.0 {
            let mut at = tokens::home_slot(key, slots.len());
            while slots[at] != 0 {
                at = (at + 1) % slots.len();
            }
            slots[at] = key | u64::from(u16::try_from(meaning).expect("too many meanings"));
        }
        slots
    }
}

fn position_or_push<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

fn read(name: &str) -> String {
    fs::read_to_string(format!("data/{name}.txt")).expect("the lists are in data/")
}

fn add_terms(reader: &mut Reader, table: &mut Table) -> String {
    let mut terms = Vec::new();
    let mut spellings = BTreeSet::new();
    for (file, list) in FILES {
        for Group { kind, concept, tags, phrases } in reader.groups(&read(file)) {
            let term = position_or_push(&mut terms, format!("term({kind:?}, {concept:?}, {tags:?})"));
            for phrase in phrases.iter().map(|phrase| phrase.trim()) {
                let key = table.add_path(list.unwrap_or(&kind), phrase);
                if table.0[&key] == 0 {
                    table.0.insert(key, term + 1);
                }
                let often_misspelt = kind == "medication" && (file != "general-drugs" || phrase == concept);
                if often_misspelt && phrase.len() > 4 && phrase.bytes().all(|byte| byte.is_ascii_lowercase()) {
                    spellings.insert(phrase.to_owned());
                }
            }
        }
    }
    let spellings: Vec<_> = spellings.into_iter().collect();
    format!(
        "static TERMS: [Term; {}] = [{}];\npub static DRUG_SPELLINGS: &[&str] = &{spellings:?};\n",
        terms.len(),
        terms.join(",\n")
    )
}

/// Returns the table of role sets, and a constant for each role.
fn add_cues(reader: &mut Reader, table: &mut Table) -> (String, String) {
    let mut names = Vec::new();
    let mut roles_of = BTreeMap::<u64, u64>::new();
    for group in reader.groups(&read("cues")) {
        let role = position_or_push(&mut names, group.kind.to_uppercase());
        for phrase in &group.phrases {
            *roles_of.entry(table.add_path("cues", phrase)).or_default() |= 1 << role;
        }
    }
    let mut sets = Vec::new();
    for (key, roles) in roles_of {
        table.0.insert(key, position_or_push(&mut sets, roles) + 1);
    }
    let mut constants = format!("const LISTED_ROLES: u32 = {};\n", names.len());
    for (role, name) in names.iter().enumerate() {
        writeln!(constants, "pub const {name}: Roles = 1 << {role};").expect("a string takes any text");
    }
    (format!("static ROLE_SETS: &[u64] = &{sets:?};\n"), constants)
}

fn concept_codes() -> String {
    let file = read("codes");
    let rows = file.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let fields: Vec<_> = line.splitn(3, ' ').collect();
        format!("term({:?}, {:?}, {:?})", fields[0], fields[1], fields[2])
    });
    format!("pub static CONCEPT_CODES: &[Term] = &[{}];\n", rows.collect::<Vec<_>>().join(",\n"))
}

fn main() {
    println!("cargo::rerun-if-changed=data");
    let (mut reader, mut table) = (Reader::default(), Table::default());
    let terms = add_terms(&mut reader, &mut table);
    let (role_sets, roles) = add_cues(&mut reader, &mut table);
    let slots: Vec<u8> = table.slots().into_iter().flat_map(u64::to_le_bytes).collect();

    let folder = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    let write = |name, bytes: &[u8]| fs::write(Path::new(&folder).join(name), bytes).expect("OUT_DIR is writable");
    write("slots.bin", &slots);
    write("tables.rs", (terms + &role_sets + &concept_codes()).as_bytes());
    write("roles.rs", roles.as_bytes());
}
