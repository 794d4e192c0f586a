//! One note's gold beside its prediction. The scores, the page of errors and agreement all read it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use psynote_record::schema::{self, DISORDERS, TARGET};
use psynote_record::{Attribute, Experiencer, Record, Span, Temporality};

use crate::pairing::pair;

/// The labels whose attributes are scored.
const ASSERTED: [&str; 6] = ["diagnosis", "symptom", "history", "medication", "adverse_effect", TARGET];

static NO_PREDICTION: LazyLock<Record> = LazyLock::new(Record::default);

pub(crate) struct Comparison<'a> {
    pub gold: &'a Record,
    pub predicted: &'a Record,
    /// The span labels that are scored.
    pub labels: BTreeSet<&'a str>,
    /// Overlapping spans of one label, whether or not it is scored: their concepts and attributes can still be.
    pub pairs: Vec<(&'a Span, &'a Span)>,
    /// Overlapping spans of two scored labels.
    pub mislabelled: Vec<(&'a Span, &'a Span)>,
    pub missing: Vec<&'a Span>,
    pub spurious: Vec<&'a Span>,
}

impl<'a> Comparison<'a> {
    /// Compares on the labels that the gold marks exhaustively.
    pub fn new(gold: &'a Record, predicted: Option<&'a Record>) -> Self {
        Self::on_labels(gold, predicted.unwrap_or(&NO_PREDICTION), gold.annotated.iter().map(String::as_str).collect())
    }

    pub fn on_labels(gold: &'a Record, predicted: &'a Record, labels: BTreeSet<&'a str>) -> Self {
        let spans = |record: &'a Record| record.spans.iter().collect::<Vec<_>>();
        let mut alike = pair(&spans(gold), &spans(predicted), |g, p| g.label == p.label);
        for left_over in [&mut alike.gold, &mut alike.predicted] {
            left_over.retain(|span| labels.contains(span.label.as_str()));
        }
        let rest = pair(&alike.gold, &alike.predicted, |_, _| true);
        let (mislabelled, missing, spurious) = (rest.pairs, rest.gold, rest.predicted);
        Self { gold, predicted, labels, pairs: alike.pairs, mislabelled, missing, spurious }
    }

    pub fn is_scored(&self, span: &Span) -> bool {
        self.labels.contains(span.label.as_str())
    }

    /// The pairs whose label is scored.
    pub fn scored_pairs(&self) -> impl Iterator<Item = (&'a Span, &'a Span)> {
        self.pairs.iter().copied().filter(|(gold, _)| self.is_scored(gold))
    }

    /// The pairs whose gold has a concept.
    pub fn concept_pairs(&self) -> impl Iterator<Item = (&'a Span, &'a Span)> {
        self.pairs.iter().copied().filter(|(gold, _)| gold.concept.is_some())
    }

    /// The pairs whose gold was labelled for this attribute.
    pub fn attribute_pairs(&self, attribute: Attribute) -> impl Iterator<Item = (&'a Span, &'a Span)> {
        let labels: &[&str] = match attribute {
            _ if !self.gold.has_attribute(attribute) => &[],
            Attribute::Prescriber => &["medication"],
            _ => &ASSERTED,
        };
        self.pairs.iter().copied().filter(move |(gold, _)| labels.contains(&gold.label.as_str()))
    }

    /// The gold symptoms that are denied, past or somebody else's, each with the prediction that affirms it.
    pub fn wrongly_affirmed(&self) -> impl Iterator<Item = (&'a Span, &'a Span)> {
        let pairs = self.pairs.iter().copied();
        pairs.filter(|(gold, predicted)| is_absent_symptom(gold) && predicted.attributes.is_affirmed())
    }

    /// Each disorder, and whether the gold and the prediction have it. Empty if the gold does not say.
    pub fn disorders(&self) -> impl Iterator<Item = (&'static str, bool, bool)> {
        let has = |record: &Record, disorder| record.labels.iter().flatten().any(|label| label == disorder);
        let labelled = DISORDERS.into_iter().filter(|_| self.gold.labels.is_some());
        labelled.map(move |disorder| (disorder, has(self.gold, disorder), has(self.predicted, disorder)))
    }

    /// Whether the gold and the prediction have current suicidality, if the gold settles it.
    pub fn suicidality(&self) -> Option<(bool, bool)> {
        let gold = self.gold;
        let deciding = [Attribute::Negated, Attribute::Experiencer, Attribute::Certainty, Attribute::Temporality];
        let has_attributes = deciding.into_iter().all(|attribute| gold.has_attribute(attribute));
        let has_every_symptom = self.labels.contains("symptom")
            && gold.spans.iter().all(|span| span.label != "symptom" || span.concept.is_some());
        let marked = gold.spans.iter().any(is_suicidality);
        let wanted = if has_attributes && (marked || has_every_symptom) {
            marked
        } else {
            gold.criteria.as_ref()?.iter().any(|criterion| criterion == "suicidality")
        };
        Some((wanted, self.predicted.spans.iter().any(is_suicidality)))
    }
}

pub(crate) fn same_offsets(a: &Span, b: &Span) -> bool {
    (a.start, a.end) == (b.start, b.end)
}

/// Whether it is a symptom that is denied, past or somebody else's.
pub(crate) fn is_absent_symptom(span: &Span) -> bool {
    let attributes = span.attributes;
    span.label == "symptom"
        && (attributes.negated
            || attributes.temporality == Temporality::Past
            || attributes.experiencer != Experiencer::Patient)
}

/// Whether it affirms that the patient has suicidal thoughts, a plan or an attempt in this episode.
pub(crate) fn is_suicidality(span: &Span) -> bool {
    span.label == "symptom"
        && span.attributes.is_affirmed()
        && span.concept.as_deref().and_then(schema::criterion) == Some("suicidality")
}
