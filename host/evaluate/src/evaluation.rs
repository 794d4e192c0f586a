//! Scores a set of predictions.

use std::collections::BTreeMap;

use psynote_record::Record;
use serde::Serialize;

use crate::calibration::Forecasts;
use crate::comparison::Comparison;
use crate::matching::Corpus;
use crate::measure::FIVE_SYMPTOM_RULE;
use crate::score::scores;
use crate::tally::Tally;
use crate::{Calibration, EvaluateError, Score, Side, SpanCategories, WronglyAffirmed};

/// How predictions compare with the gold. It holds no note text, and displays as a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Evaluation {
    /// How many gold records there are.
    pub notes: usize,
    /// Gold records with no prediction. Each is scored as an empty one.
    pub unanswered: usize,
    /// Predictions with no `labels` where the gold has them. Each is scored as no disorder.
    pub abstained: usize,
    /// Predictions whose id is not in the gold.
    pub ignored: usize,
    /// By name, such as `spans.overlap` or `disorder.bipolar`.
    pub measures: BTreeMap<String, Score>,
    pub spans: SpanCategories,
    pub wrongly_affirmed: WronglyAffirmed,
    /// `None` unless the gold has `labels` and the predictions have `screening`.
    pub calibration: Option<Calibration>,
}

impl Evaluation {
    /// The F1 of the measure with this name, if there was anything to measure.
    pub fn f1(&self, measure: &str) -> Option<f64> {
        self.measures.get(measure).map(|score| score.f1)
    }
}

/// Scores predictions against the gold records with the same ids.
pub fn evaluate(gold: &[Record], predicted: &[Record]) -> Result<Evaluation, EvaluateError> {
    let corpus = Corpus::new(Side::Gold, gold)?;
    let matched = corpus.matched(&Corpus::new(Side::Predictions, predicted)?)?;
    let answers: Vec<&Record> = matched.iter().filter_map(|&(_, answer)| answer).collect();
    if answers.is_empty() {
        return Err(corpus.no_common_id());
    }
    let with_rule = answers.iter().flat_map(|answer| &answer.rules).any(|rule| rule.id == FIVE_SYMPTOM_RULE);

    let mut evaluation = Evaluation {
        notes: gold.len(),
        unanswered: gold.len() - answers.len(),
        ignored: predicted.len() - answers.len(),
        ..Evaluation::default()
    };
    let mut forecasts = Forecasts::default();
    let mut tallies = Vec::with_capacity(gold.len());
    for (record, answer) in matched {
        let abstained = record.labels.is_some() && answer.is_some_and(|answer| answer.labels.is_none());
        evaluation.abstained += usize::from(abstained);
        let note = Comparison::new(record, answer);
        evaluation.spans.add(&note);
        evaluation.wrongly_affirmed.add(&note);
        forecasts.add(&note);
        tallies.push(Tally::of(&note, with_rule));
    }
    Ok(Evaluation { measures: scores(&tallies), calibration: forecasts.calibration(), ..evaluation })
}
