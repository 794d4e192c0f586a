//! Turns each note's counts into scores with bootstrap intervals.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::measure::Measure;
use crate::tally::Tally;

const RESAMPLES: usize = 1000;
const SEED: u64 = 0;

/// What a score is worked out from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// How many are both in the gold and predicted.
    pub correct: u64,
    pub gold: u64,
    pub predicted: u64,
    /// How many yes-or-no decisions were made. It is 0 for spans, which have no true negatives.
    pub decisions: u64,
}

impl Counts {
    pub(crate) fn item(correct: bool, gold: bool, predicted: bool) -> Self {
        Self { correct: correct.into(), gold: gold.into(), predicted: predicted.into(), decisions: 0 }
    }

    pub(crate) fn decision(wanted: bool, given: bool) -> Self {
        Self { decisions: 1, ..Self::item(wanted && given, wanted, given) }
    }

    pub(crate) fn f1(self) -> Option<f64> {
        ratio(2 * self.correct, self.gold + self.predicted)
    }

    fn recall(self) -> Option<f64> {
        ratio(self.correct, self.gold)
    }

    fn specificity(self) -> Option<f64> {
        let negatives = self.decisions.checked_sub(self.gold)?;
        ratio(negatives.checked_sub(self.predicted - self.correct)?, negatives)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.correct += other.correct;
        self.gold += other.gold;
        self.predicted += other.predicted;
        self.decisions += other.decisions;
    }
}

/// The two ends of a 95% interval.
pub type Interval = [f64; 2];

/// One measure's figures. A figure is `None` where it would divide by zero, and an interval where there is one note.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Score {
    /// `None` for the macro average, which has only an F1.
    #[serde(flatten)]
    pub counts: Option<Counts>,
    pub precision: Option<f64>,
    /// Also called sensitivity.
    pub recall: Option<f64>,
    pub recall_interval: Option<Interval>,
    pub specificity: Option<f64>,
    pub f1: f64,
    pub f1_interval: Option<Interval>,
}

/// The score of each measure that has something in the gold or the predictions, by name.
pub(crate) fn scores(notes: &[Tally]) -> BTreeMap<String, Score> {
    let table = Table::new(notes);
    let totals = table.sum(0..notes.len());
    let resamples = table.resamples();
    let interval = |figure: &dyn Fn(&[Counts]) -> Option<f64>| {
        middle_95(resamples.iter().filter_map(|sums| figure(sums)).collect())
    };

    let mut scores = BTreeMap::new();
    for (column, (measure, counts)) in table.measures.iter().zip(&totals).enumerate() {
        let Some(f1) = counts.f1() else { continue };
        let score = Score {
            counts: Some(*counts),
            precision: ratio(counts.correct, counts.predicted),
            recall: counts.recall(),
            recall_interval: interval(&|sums| sums[column].recall()),
            specificity: counts.specificity(),
            f1,
            f1_interval: interval(&|sums| sums[column].f1()),
        };
        scores.insert(measure.name(), score);
    }
    if let Some(f1) = table.macro_f1(&totals) {
        let f1_interval = interval(&|sums| table.macro_f1(sums));
        scores.insert(Measure::ScreeningMacro.name(), Score { f1, f1_interval, ..Score::default() });
    }
    scores
}

/// The notes' counts with a column for each measure, so that a resample is only additions.
struct Table<'a> {
    measures: Vec<Measure<'a>>,
    /// For each note, the columns that it has and their counts.
    rows: Vec<Vec<(usize, Counts)>>,
}

impl<'a> Table<'a> {
    fn new(notes: &[Tally<'a>]) -> Self {
        let mut measures = BTreeSet::new();
        measures.extend(notes.iter().flat_map(|note| note.0.keys().copied()));
        let measures = Vec::from_iter(measures);
        let cell = |(measure, &counts)| (measures.partition_point(|other| other < measure), counts);
        let rows = notes.iter().map(|note| note.0.iter().map(cell).collect()).collect();
        Self { measures, rows }
    }

    fn sum(&self, notes: impl IntoIterator<Item = usize>) -> Vec<Counts> {
        let mut sums = vec![Counts::default(); self.measures.len()];
        for note in notes {
            self.rows[note].iter().for_each(|&(column, counts)| sums[column] += counts);
        }
        sums
    }

    /// The sums over notes drawn with replacement. One note has no spread to measure.
    fn resamples(&self) -> Vec<Vec<Counts>> {
        let notes = self.rows.len();
        let mut random = ChaCha8Rng::seed_from_u64(SEED);
        let resample = |_| {
            let mut draws = vec![0; notes];
            (0..notes).for_each(|_| draws[random.random_range(0..notes)] += 1);
            // In the order of the rows, which is far kinder to the cache than the order of the draws.
            self.sum(draws.into_iter().enumerate().flat_map(|(note, times)| std::iter::repeat_n(note, times)))
        };
        (0..if notes > 1 { RESAMPLES } else { 0 }).map(resample).collect()
    }

    fn macro_f1(&self, sums: &[Counts]) -> Option<f64> {
        let disorders = self.measures.iter().zip(sums).filter(|(measure, _)| matches!(measure, Measure::Disorder(_)));
        mean(disorders.filter_map(|(_, counts)| counts.f1()))
    }
}

fn middle_95(mut values: Vec<f64>) -> Option<Interval> {
    values.sort_unstable_by(f64::total_cmp);
    let tail = values.len() / 40;
    Some([*values.get(tail)?, values[values.len() - 1 - tail]])
}

pub(crate) fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0_u64, 0.0), |(count, sum), value| (count + 1, sum + value));
    (count > 0).then(|| sum / count as f64)
}
