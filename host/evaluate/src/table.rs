//! Lays an evaluation out for reading.

use std::fmt;

use psynote_record::Attribute;
use psynote_record::schema::{CRITERIA, DISORDERS};

use crate::grid::{Grid, figure};
use crate::measure::Measure;
use crate::{Categories, Counts, Evaluation, Interval, Score};

/// A column's heading, and how to fill it.
type Column = (&'static str, fn(&Score) -> String);

const GOLD: Column = ("gold", |score| count(score, |counts| counts.gold));
const PREDICTED: Column = ("predicted", |score| count(score, |counts| counts.predicted));
const PRECISION: Column = ("precision", |score| figure(score.precision));
const RECALL: Column = ("recall", |score| figure(score.recall));
const SENSITIVITY: Column = ("sensitivity", RECALL.1);
const SPECIFICITY: Column = ("specificity", |score| figure(score.specificity));
const F1: Column = ("F1", |score| figure(Some(score.f1)));
const F1_INTERVAL: Column = ("95% CI", |score| interval(score.f1_interval));
const RECALL_INTERVAL: Column = ("95% CI", |score| interval(score.recall_interval));

fn count(score: &Score, field: fn(Counts) -> u64) -> String {
    score.counts.map_or_else(|| "-".into(), |counts| field(counts).to_string())
}

fn interval(interval: Option<Interval>) -> String {
    interval.map_or_else(|| "-".into(), |[low, high]| format!("{low:.2}-{high:.2}"))
}

impl Evaluation {
    /// The figures that belong in no grid, a line each.
    pub(crate) fn summary(&self) -> Vec<String> {
        let Self { notes, unanswered, abstained, ignored, wrongly_affirmed: faults, .. } = self;
        let mut lines = vec![format!("Notes: {notes}. With no prediction: {unanswered}. Abstentions: {abstained}.")];
        if *ignored > 0 {
            lines.push(format!("Predictions with no gold record, not scored: {ignored}."));
        }
        if self.measures.is_empty() {
            lines.push("Nothing could be scored: check the gold's `annotated`, `spans` and `labels`.".into());
        }
        if faults.out_of > 0 {
            let (count, out_of) = (faults.count, faults.out_of);
            lines.push(format!("Denied, past or somebody else's symptoms predicted as affirmed: {count} of {out_of}."));
        }
        lines.extend(self.calibration.iter().map(|calibration| {
            let (count, error, brier) = (calibration.count, calibration.expected_error, calibration.brier);
            format!("Calibration of {count} probabilities: expected error {error:.3}, Brier score {brier:.3}.")
        }));
        lines
    }

    /// The grids that have something in them.
    pub(crate) fn grids(&self) -> Vec<Grid> {
        let usual = [GOLD, PREDICTED, PRECISION, RECALL, F1, F1_INTERVAL];
        let labels = self.label_rows().map(|(name, label, _)| (name, Measure::Overlap(label)));
        let attributes = Attribute::ALL.map(Attribute::name).map(|name| (name, Measure::Attribute(name)));
        let criteria = CRITERIA.map(|(name, _)| (name, Measure::Criterion(name)));
        let disorders = DISORDERS.map(|name| (name, Measure::Disorder(name)));
        let screening = [
            ("all, micro", Measure::ScreeningMicro),
            ("all, macro", Measure::ScreeningMacro),
            disorders[0],
            ("  five-symptom rule", Measure::FiveSymptomRule),
        ];
        let grids = [
            self.grid("spans by overlap", &usual, labels),
            self.exact_grid(),
            self.grid("on paired spans", &usual, [("concept", Measure::Concept)].into_iter().chain(attributes)),
            self.grid("criteria", &usual, [("all", Measure::Criteria)].into_iter().chain(criteria)),
            self.grid(
                "screening",
                &[GOLD, PREDICTED, PRECISION, SENSITIVITY, SPECIFICITY, F1, F1_INTERVAL],
                screening.into_iter().chain(disorders.into_iter().skip(1)),
            ),
            self.grid(
                "by note",
                &[GOLD, PREDICTED, PRECISION, RECALL, RECALL_INTERVAL, F1, F1_INTERVAL],
                [("suicidality", Measure::Suicidality)],
            ),
        ];
        grids.into_iter().filter(Grid::has_rows).collect()
    }

    /// The name, label and categories of the row for all spans, then of each label's.
    fn label_rows(&self) -> impl Iterator<Item = (&str, Option<&str>, Categories)> {
        let labels = self.spans.labels.iter().map(|(label, counts)| (label.as_str(), Some(label.as_str()), *counts));
        std::iter::once(("all", None, self.spans.overall)).chain(labels)
    }

    fn grid<'a>(
        &self,
        title: &str,
        columns: &[Column],
        rows: impl IntoIterator<Item = (&'a str, Measure<'a>)>,
    ) -> Grid {
        let mut grid = Grid::new(title, columns.iter().map(|&(heading, _)| heading));
        for (name, measure) in rows {
            if let Some(score) = self.measures.get(&measure.name()) {
                grid.push(name, columns.iter().map(|(_, cell)| cell(score)));
            }
        }
        grid
    }

    fn exact_grid(&self) -> Grid {
        let columns = [PRECISION, RECALL, F1, F1_INTERVAL];
        let headings = ["correct", "partial", "incorrect", "missing", "spurious"];
        let mut grid = Grid::new("exact spans", headings.into_iter().chain(columns.map(|(heading, _)| heading)));
        for (name, label, Categories { correct, partial, incorrect, missing, spurious }) in self.label_rows() {
            if let Some(score) = self.measures.get(&Measure::Exact(label).name()) {
                let counts = [correct, partial, incorrect, missing, spurious].map(|count| count.to_string());
                grid.push(name, counts.into_iter().chain(columns.map(|(_, cell)| cell(score))));
            }
        }
        grid
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary().iter().try_for_each(|line| writeln!(formatter, "{line}"))?;
        self.grids().iter().try_for_each(|grid| write!(formatter, "\n{grid}"))
    }
}
