//! Looks phrases up in the table that the build script makes from `data/`.

use crate::note::Note;
use crate::tokens::{self, ANY_NUMBER, GAP, Kind, MEANING_BITS};
use crate::values::numbers;

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
static SLOTS: &[[u8; 8]] = include_bytes!(concat!(env!("OUT_DIR"), "/slots.bin")).as_chunks().0;

const LONGEST_GAP: usize = 4;

/// What a listed phrase means.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub label: &'a str,
    pub concept: &'a str,
    /// The rest of its heading: flags, categories, codes and `name=number` pairs.
    pub tags: &'a str,
}

pub const fn term<'a>(label: &'a str, concept: &'a str, tags: &'a str) -> Term<'a> {
    Term { label, concept, tags }
}

impl Term<'_> {
    pub fn has(&self, flag: &str) -> bool {
        self.tags.split_ascii_whitespace().any(|tag| tag == flag)
    }

    /// The number or fraction after a prefix such as `max=`.
    pub fn number(&self, prefix: &str) -> Option<f64> {
        let written = self.tags.split_ascii_whitespace().find_map(|tag| tag.strip_prefix(prefix))?;
        let (above, below) = written.split_once('/').unwrap_or((written, "1"));
        Some(numbers::decimal(above)? / numbers::decimal(below)?)
    }
}

/// One of the lists in `data/`.
#[derive(Clone, Copy)]
pub struct List(u64);

pub const AGE: List = List::named("age");
pub const ARRIVAL: List = List::named("arrival");
pub const COUNT: List = List::named("count");
pub const DANGLING: List = List::named("dangling");
pub const DOSING: List = List::named("dosing");
pub const FILLER: List = List::named("filler");
pub const FINDINGS: List = List::named("terms");
pub const FOREIGN_NEGATOR: List = List::named("foreign_negator");
pub const MEASUREMENT: List = List::named("measurement");
pub const MODIFIER: List = List::named("modifier");
pub const NEVER_FIRST: List = List::named("never_first");
pub const NEVER_LAST: List = List::named("never_last");
pub const NUMBER: List = List::named("number");
pub const PAST_TENSE: List = List::named("past_tense");
pub const PERIOD: List = List::named("period");
pub const SALT: List = List::named("salt");
pub const SCORE_FILLER: List = List::named("score_filler");
pub const SEASON: List = List::named("season");
pub const UNIT: List = List::named("unit");
pub const VAGUE_NUMBER: List = List::named("vague_number");
pub const WEEKDAY: List = List::named("weekday");
const CUES: List = List::named("cues");

impl List {
    const fn named(name: &str) -> Self {
        Self(tokens::hash(name))
    }

    /// The meaning and the end of the longest phrase that starts at a word.
    pub fn find(self, note: &Note, at: usize) -> Option<(Term<'static>, usize)> {
        self.find_before(note, at, usize::MAX)
    }

    /// The same, among phrases that end by `limit`.
    pub fn find_before(self, note: &Note, at: usize, limit: usize) -> Option<(Term<'static>, usize)> {
        Search { note, first: at, limit }.longest(self.0, at).map(|(meaning, end)| (TERMS[meaning], end))
    }

    /// Whether the word is in the list by itself.
    pub fn holds(self, note: &Note, at: usize) -> bool {
        self.find_before(note, at, at + 1).is_some()
    }

    pub fn end(self, note: &Note, at: usize) -> Option<usize> {
        self.find(note, at).map(|(_, end)| end)
    }
}

/// The usual version of the scale with this concept.
pub fn scale_named(concept: &str) -> Option<Term<'static>> {
    let scales = TERMS.iter().take_while(|term| term.label != "medication").filter(|term| term.label == "assessment");
    scales.copied().find(|term| term.concept == concept && concept != "other")
}

/// The roles and the end of the longest cue that starts at a word and ends by `limit`.
pub fn cue(note: &Note, at: usize, limit: usize) -> Option<(u64, usize)> {
    Search { note, first: at, limit }.longest(CUES.0, at).map(|(meaning, end)| (ROLE_SETS[meaning], end))
}

/// A phrase's meaning plus one, zero for a prefix, or nothing.
fn slot(key: u64) -> Option<usize> {
    let mut at = tokens::home_slot(key, SLOTS.len());
    loop {
        match u64::from_le_bytes(SLOTS[at]) {
            0 => return None,
            slot if slot & !MEANING_BITS == key => return Some((slot & MEANING_BITS) as usize),
            _ => at = if at + 1 == SLOTS.len() { 0 } else { at + 1 },
        }
    }
}

struct Search<'a> {
    note: &'a Note<'a>,
    first: usize,
    limit: usize,
}

/// A meaning and where its phrase ends.
type Match = Option<(usize, usize)>;

impl Search<'_> {
    fn longest(&self, key: u64, at: usize) -> Match {
        let mut best = self.by_word(key, at);
        let gap = tokens::step(key, GAP);
        if at > self.first && slot(gap).is_some() {
            let after_fillers = std::iter::successors(Some(at), |&at| FILLER.end(self.note, at));
            for next in after_fillers.take(LONGEST_GAP + 1).take_while(|&next| self.note.continues(next)) {
                best = longer(best, self.by_word(gap, next));
            }
        }
        best
    }

    fn by_word(&self, key: u64, at: usize) -> Match {
        let token = self.note.tokens.get(at).filter(|_| at < self.limit)?;
        if at > self.first && !self.note.continues(at) {
            return None;
        }
        let follow = |word| {
            let key = tokens::step(key, word);
            let here = slot(key)?.checked_sub(1).map(|meaning| (meaning, at + 1));
            self.longest(key, at + 1).or(here)
        };
        let special = match token.kind {
            Kind::Word if token.capitals => follow(token.exact_hash()),
            Kind::Number => follow(ANY_NUMBER),
            _ => None,
        };
        longer(special, follow(token.hash))
    }
}

fn longer(first: Match, second: Match) -> Match {
    if second.map(|(_, end)| end) > first.map(|(_, end)| end) { second } else { first }
}
