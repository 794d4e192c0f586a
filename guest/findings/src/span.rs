//! A finding while it is being worked on.

use psynote_guest::{Finding, Range, Reading};

use crate::lexicon::Term;
use crate::note::Words;

/// The labels that the rules tell apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Diagnosis,
    Symptom,
    History,
    Assessment,
    Medication,
    Response,
    AdverseEffect,
    Dosage,
    Route,
    Frequency,
    Duration,
    Form,
    Time,
    /// `target`, or a site's own label: any clinical phrase.
    Other,
}

const NAMES: [(Label, &str); 13] = [
    (Label::Diagnosis, "diagnosis"),
    (Label::Symptom, "symptom"),
    (Label::History, "history"),
    (Label::Assessment, "assessment"),
    (Label::Medication, "medication"),
    (Label::Response, "response"),
    (Label::AdverseEffect, "adverse_effect"),
    (Label::Dosage, "dosage"),
    (Label::Route, "route"),
    (Label::Frequency, "frequency"),
    (Label::Duration, "duration"),
    (Label::Form, "form"),
    (Label::Time, "time"),
];

impl Label {
    pub fn named(name: &str) -> Self {
        NAMES.iter().find(|(_, known)| *known == name).map_or(Self::Other, |(label, _)| *label)
    }

    /// Whether it says how a drug is taken.
    pub fn is_dosing(self) -> bool {
        matches!(self, Self::Dosage | Self::Route | Self::Frequency | Self::Duration | Self::Form)
    }

    pub fn is_prescription(self) -> bool {
        self == Self::Medication || self.is_dosing()
    }

    /// Whether it has a concept and attributes.
    pub fn is_asserted(self) -> bool {
        self != Self::Time && !self.is_dosing()
    }
}

pub struct Span<'a> {
    pub finding: Finding,
    pub label: Label,
    /// Its words, and those of a longer term around them. Empty for a span of white space.
    pub words: Words,
    /// A term of the same label that it overlaps.
    pub term: Option<Term<'a>>,
    /// Whether that term takes in all of it.
    pub within_term: bool,
    /// Whether the model or the caller marked it, and not only a rule.
    pub marked: bool,
}

impl Span<'_> {
    pub fn concept(&self) -> &str {
        self.finding.concept.as_deref().unwrap_or("")
    }

    pub fn term_has(&self, flag: &str) -> bool {
        self.term.is_some_and(|term| term.has(flag))
    }

    pub fn is_suicidality(&self) -> bool {
        is_suicidality(self.concept())
    }

    pub fn relabel(&mut self, label: Label, concept: Option<&str>) {
        let name = NAMES.iter().find(|(known, _)| *known == label).map_or("", |(_, name)| name);
        self.label = label;
        self.finding.label = name.into();
        self.finding.concept = concept.map(Into::into);
    }
}

pub fn is_suicidality(concept: &str) -> bool {
    matches!(concept, "suicidal_thoughts" | "suicide_plan" | "suicide_attempt")
}

/// The model's mean probability over the words of a range, if it read them.
pub fn mean_reading(readings: &[Reading], range: Range, probability: fn(&Reading) -> f32) -> Option<f32> {
    let first = readings.partition_point(|reading| reading.range.end <= range.start);
    let count = readings[first..].iter().take(16).take_while(|reading| reading.range.start < range.end).count();
    (count > 0).then(|| readings[first..first + count].iter().map(probability).sum::<f32>() / count as f32)
}
