//! Counts what is right and wrong in one note.

use std::collections::BTreeMap;

use psynote_record::schema::{CRITERIA, criteria_met};
use psynote_record::{Attribute, Outcome, Span};
use serde::Serialize;

use crate::Counts;
use crate::comparison::{Comparison, is_absent_symptom, same_offsets};
use crate::measure::{FIVE_SYMPTOM_RULE, Measure};

/// Counts by measure.
#[derive(Default)]
pub(crate) struct Tally<'a>(pub BTreeMap<Measure<'a>, Counts>);

impl<'a> Tally<'a> {
    /// Every measure that the note's gold allows. The rule is counted only `with_rule`.
    pub fn of(note: &Comparison<'a>, with_rule: bool) -> Self {
        let mut tally = Self::default();
        tally.add_spans(note);
        tally.add_concepts_and_attributes(note);
        tally.add_criteria(note);
        tally.add_screening(note, with_rule);
        if let Some((wanted, given)) = note.suicidality() {
            tally.add(Measure::Suicidality, Counts::decision(wanted, given));
        }
        tally
    }

    fn add(&mut self, measure: Measure<'a>, counts: Counts) {
        *self.0.entry(measure).or_default() += counts;
    }

    pub fn add_spans(&mut self, note: &Comparison<'a>) {
        let mut add = |span: &'a Span, overlap: Counts, exact: Counts| {
            for label in [None, Some(span.label.as_str())] {
                self.add(Measure::Overlap(label), overlap);
                self.add(Measure::Exact(label), exact);
            }
        };
        for (record, is_gold) in [(note.gold, true), (note.predicted, false)] {
            let one = Counts::item(false, is_gold, !is_gold);
            record.spans.iter().filter(|span| note.is_scored(span)).for_each(|span| add(span, one, one));
        }
        for (gold, predicted) in note.scored_pairs() {
            add(gold, Counts::item(true, false, false), Counts::item(same_offsets(gold, predicted), false, false));
        }
    }

    fn add_concepts_and_attributes(&mut self, note: &Comparison<'a>) {
        for (gold, predicted) in note.concept_pairs() {
            self.add(Measure::Concept, Counts::item(gold.concept == predicted.concept, true, true));
        }
        for attribute in Attribute::ALL {
            for (gold, predicted) in note.attribute_pairs(attribute) {
                // The default value, at 0, is so common that counting it would hide every mistake.
                let (wanted, given) = (gold.attributes.get(attribute), predicted.attributes.get(attribute));
                let counts = Counts::item(wanted != 0 && wanted == given, wanted != 0, given != 0);
                self.add(Measure::Attribute(attribute.name()), counts);
            }
        }
    }

    fn add_criteria(&mut self, note: &Comparison<'a>) {
        let Some(wanted) = &note.gold.criteria else { return };
        let given = criteria_met(&note.predicted.spans);
        let mut names: Vec<&str> = wanted.iter().map(String::as_str).chain(CRITERIA.map(|(name, _)| name)).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let [wanted, given] = [wanted, &given].map(|met| met.iter().any(|criterion| criterion == name));
            self.add(Measure::Criteria, Counts::decision(wanted, given));
            self.add(Measure::Criterion(name), Counts::decision(wanted, given));
        }
    }

    fn add_screening(&mut self, note: &Comparison<'a>, with_rule: bool) {
        for (disorder, wanted, given) in note.disorders() {
            self.add(Measure::ScreeningMicro, Counts::decision(wanted, given));
            self.add(Measure::Disorder(disorder), Counts::decision(wanted, given));
            if with_rule && disorder == "major_depression" {
                let mut rules = note.predicted.rules.iter();
                let met = rules.any(|rule| rule.id == FIVE_SYMPTOM_RULE && rule.outcome == Outcome::Met);
                self.add(Measure::FiveSymptomRule, Counts::decision(wanted, met));
            }
        }
    }
}

/// How many spans fall in each category of the Message Understanding Conferences (MUC).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Categories {
    /// The same label and offsets.
    pub correct: u64,
    /// The same label, overlapping.
    pub partial: u64,
    /// Overlapping, with another label. It counts under the gold's label.
    pub incorrect: u64,
    pub missing: u64,
    pub spurious: u64,
}

/// The categories of all spans, and of each label's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct SpanCategories {
    pub overall: Categories,
    pub labels: BTreeMap<String, Categories>,
}

impl SpanCategories {
    pub(crate) fn add(&mut self, note: &Comparison) {
        for (gold, predicted) in note.scored_pairs() {
            if same_offsets(gold, predicted) {
                self.count(gold, |categories| categories.correct += 1);
            } else {
                self.count(gold, |categories| categories.partial += 1);
            }
        }
        for (gold, predicted) in &note.mislabelled {
            self.count(gold, |categories| categories.incorrect += 1);
            // The predicted label loses precision, so it needs a row even if this is its only span.
            self.labels.entry(predicted.label.clone()).or_default();
        }
        note.missing.iter().for_each(|span| self.count(span, |categories| categories.missing += 1));
        note.spurious.iter().for_each(|span| self.count(span, |categories| categories.spurious += 1));
    }

    fn count(&mut self, span: &Span, raise: fn(&mut Categories)) {
        raise(&mut self.overall);
        raise(self.labels.entry(span.label.clone()).or_default());
    }
}

/// The worst faults: gold symptoms that are denied, past or somebody else's, but predicted as affirmed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct WronglyAffirmed {
    pub count: usize,
    /// How many gold symptoms are denied, past or somebody else's.
    pub out_of: usize,
}

impl WronglyAffirmed {
    pub(crate) fn add(&mut self, note: &Comparison) {
        self.count += note.wrongly_affirmed().count();
        self.out_of += note.gold.spans.iter().filter(|span| is_absent_symptom(span)).count();
    }
}
