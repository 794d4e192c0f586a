//! Conveniences on the generated records.

use crate::{Attributes, Certainty, Experiencer, Finding, Prescriber, Range, Temporality};

impl Range {
    /// The range between two byte offsets.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The range as indices.
    pub fn indices(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The part of `text` that it covers.
    pub fn of(self, text: &str) -> &str {
        &text[self.indices()]
    }

    /// Whether the two share a byte.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

impl Default for Attributes {
    fn default() -> Self {
        Self {
            negated: false,
            experiencer: Experiencer::Patient,
            certainty: Certainty::Factual,
            temporality: Temporality::Current,
            prescriber: Prescriber::Unknown,
        }
    }
}

impl Finding {
    /// An affirmed, factual, current finding about the patient, with full confidence and nothing parsed.
    pub fn new(range: Range, label: &str, concept: Option<&str>) -> Self {
        Self {
            range,
            label: label.into(),
            concept: concept.map(Into::into),
            confidence: 1.0,
            attributes: Attributes::default(),
            cues: Vec::new(),
            value: None,
            categories: Vec::new(),
            codes: Vec::new(),
            links: Vec::new(),
            sections: Vec::new(),
            entry: 0,
        }
    }
}

/// Whether the host accepts this as a name: 1 to 64 characters from `a-z`, `0-9` and `_`.
pub fn is_name(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}
