//! A site's settings, compiled once into bytes that each note searches in place.
//!
//! The bytes are the day order, a count, that many sorted slots (a phrase's key and the offset of its line, or
//! [`PREFIX`]), and the lines `label concept`.

use std::collections::BTreeMap;

use psynote_guest::dates::DayOrder;
use psynote_guest::{BadSetting, Setting, SettingProblem, is_name};

use crate::drugs;
use crate::lexicon::{Term, term};
use crate::note::Note;
use crate::span::Label;
use crate::tokens;

const PREFIX: u64 = u64::MAX;
const LONGEST_TERM: usize = 16;

#[derive(Default)]
struct Compiler {
    order: u8,
    slots: BTreeMap<u64, u64>,
    lines: String,
}

impl Compiler {
    fn add(&mut self, setting: &Setting) -> Result<(), SettingProblem> {
        let values: Vec<&str> = setting.values.iter().map(String::as_str).collect();
        match (setting.key.as_str(), values.as_slice()) {
            ("date-order", [name]) if DayOrder::from_name(name).is_some() => self.order = name.as_bytes()[0],
            ("brand", [name, generic]) | ("term", [name, "medication", generic]) if drugs::is_concept(generic) => {
                self.add_term(name, "medication", &drugs::concept_of(generic))?;
            }
            ("term", [text, label]) if is_name(label) => self.add_term(text, label, "")?,
            ("term", [text, label, concept])
                if is_name(label) && is_name(concept) && Label::named(label).is_asserted() =>
            {
                self.add_term(text, label, concept)?;
            }
            ("date-order" | "brand" | "term", _) => return Err(SettingProblem::BadValue),
            _ => return Err(SettingProblem::UnknownKey),
        }
        Ok(())
    }

    fn add_term(&mut self, text: &str, label: &str, concept: &str) -> Result<(), SettingProblem> {
        let words = tokens::split(text);
        if !(1..=LONGEST_TERM).contains(&words.len()) {
            return Err(SettingProblem::BadValue);
        }
        let mut key = 0;
        for word in words {
            key = tokens::step(key, word.hash);
            self.slots.entry(key).or_insert(PREFIX);
        }
        self.slots.insert(key, self.lines.len() as u64);
        self.lines.extend([label, " ", concept, "\n"]);
        Ok(())
    }
}

pub fn prepare(settings: &[Setting]) -> Result<Vec<u8>, BadSetting> {
    let mut compiler = Compiler::default();
    for (index, setting) in (0..).zip(settings) {
        compiler.add(setting).map_err(|problem| BadSetting { index, problem })?;
    }
    let mut bytes = vec![compiler.order];
    bytes.extend((compiler.slots.len() as u32).to_le_bytes());
    bytes.extend(compiler.slots.into_iter().flat_map(<[u64; 2]>::from).flat_map(u64::to_be_bytes));
    bytes.extend(compiler.lines.bytes());
    Ok(bytes)
}

#[derive(Default)]
pub struct Site<'a> {
    pub day_order: Option<DayOrder>,
    slots: &'a [[[u8; 8]; 2]],
    lines: &'a [u8],
}

impl<'a> Site<'a> {
    pub fn read(prepared: &'a [u8]) -> Option<Self> {
        let (&[order, count @ ..], rest) = prepared.split_first_chunk::<5>()?;
        let (slots, lines) = rest.split_at_checked(u32::from_le_bytes(count) as usize * 16)?;
        let day_order = match order {
            b'd' => Some(DayOrder::DayFirst),
            b'm' => Some(DayOrder::MonthFirst),
            _ => None,
        };
        Some(Self { day_order, slots: slots.as_chunks::<8>().0.as_chunks().0, lines })
    }

    /// The meaning and the end of the site's longest term that starts at a word.
    pub fn term(&self, note: &Note, first: usize) -> Option<(Term<'a>, usize)> {
        let (mut key, mut best) = (0, None);
        for at in (first..note.tokens.len()).take_while(|&at| at == first || note.continues(at)) {
            key = tokens::step(key, note.tokens[at].hash);
            let Ok(found) = self.slots.binary_search_by_key(&key, |slot| u64::from_be_bytes(slot[0])) else { break };
            let line = u64::from_be_bytes(self.slots[found][1]);
            if line != PREFIX {
                best = Some((line as usize, at + 1));
            }
        }
        let (line, end) = best?;
        let line = self.lines.get(line..)?.split(|&byte| byte == b'\n').next()?;
        let (label, concept) = std::str::from_utf8(line).ok()?.split_once(' ')?;
        Some((term(label, concept, "site"), end))
    }
}
