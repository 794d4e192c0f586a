//! Records to hand to guests.

use psynote_sandbox::wit::*;
use psynote_sandbox::{Call, Fault};

pub const MDD_RULE: &[u8] = include_bytes!("../../guest/components/mdd-five-symptom.wasm");

pub fn range(start: u32, end: u32) -> Range {
    Range { start, end }
}

pub fn entry(start: u32, end: u32) -> Entry {
    Entry { range: range(start, end), date: None }
}

pub fn setting(key: &str, values: &[&str]) -> Setting {
    Setting { key: key.into(), values: values.iter().map(|&value| value.into()).collect() }
}

pub fn symptom(start: u32, end: u32, concept: &str) -> Finding {
    Finding {
        range: range(start, end),
        label: "symptom".into(),
        concept: Some(concept.into()),
        confidence: 1.0,
        attributes: Attributes {
            negated: false,
            experiencer: Experiencer::Patient,
            certainty: Certainty::Factual,
            temporality: Temporality::Current,
            prescriber: Prescriber::Unknown,
        },
        cues: vec![],
        value: None,
        categories: vec![],
        codes: vec![],
        links: vec![],
        sections: vec![],
        entry: 0,
    }
}

pub fn draft(text: &str, candidates: Vec<Finding>) -> Draft {
    let length = text.len() as u32;
    let layout = Layout { sections: vec![], sentences: vec![range(0, length)], entries: vec![entry(0, length)] };
    Draft { text: text.into(), date: None, layout, unread: vec![], candidates, given: false, readings: vec![] }
}

/// Five symptoms that meet the depression rule, in the first of so many entries.
pub fn facts(entries: u32) -> Facts {
    let concepts = ["low_mood", "anhedonia", "fatigue", "guilt", "sleep_change"];
    Facts {
        findings: (0..).zip(concepts).map(|(at, concept)| symptom(at, at + 1, concept)).collect(),
        entries: (0..entries).map(|at| entry(at * 10, at * 10 + 10)).collect(),
        screening: vec![],
    }
}

/// Asserts that a result was refused for breaking the rule that has these words.
#[track_caller]
pub fn assert_invalid<T: std::fmt::Debug>(call: Call<T>, words: &str) {
    let refused = matches!(call.result, Err(Fault::InvalidResult(rule)) if rule.contains(words));
    assert!(refused, "expected a refusal with `{words}`, got {:?}", call.result);
}
