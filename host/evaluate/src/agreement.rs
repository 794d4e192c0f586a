//! How far annotators agree with each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use psynote_record::{Attribute, Record, Span};
use serde::Serialize;

use crate::comparison::Comparison;
use crate::grid::{Grid, figure};
use crate::matching::Corpus;
use crate::measure::Measure;
use crate::score::{mean, ratio};
use crate::tally::Tally;
use crate::{EvaluateError, Side};

/// The agreement of each pair of annotators, and its mean. It holds no note text, and displays as a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Agreement {
    /// The pairs that share a record.
    pub pairs: Vec<PairAgreement>,
    /// Each figure's mean over the pairs that have it.
    pub mean: Figures,
}

/// The agreement of two annotators.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PairAgreement {
    pub annotators: [String; 2],
    /// How many records they share.
    pub notes: usize,
    #[serde(flatten)]
    pub figures: Figures,
}

/// Figures by measure. One that is undefined is left out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figures {
    /// `spans.exact` and `spans.overlap`.
    pub f1: BTreeMap<String, f64>,
    /// Cohen's kappa: `words`, each attribute and `disorder.NAME`.
    pub kappa: BTreeMap<String, f64>,
}

/// Compares every two annotators, given by name, on the records that they share and on what both labelled.
pub fn agreement(annotators: &[(String, Vec<Record>)]) -> Result<Agreement, EvaluateError> {
    if annotators.len() < 2 {
        return Err(EvaluateError::TooFewAnnotators);
    }
    let mut corpora = Vec::new();
    for (name, records) in annotators {
        corpora.push((name, Corpus::new(Side::Annotator(name.clone()), records)?));
    }
    let mut pairs = Vec::new();
    for (position, (first_name, first)) in corpora.iter().enumerate() {
        for (second_name, second) in &corpora[position + 1..] {
            let shared: Vec<_> = first.matched(second)?.into_iter().filter_map(|(a, b)| Some((a, b?))).collect();
            if !shared.is_empty() {
                let annotators = [first_name.to_string(), second_name.to_string()];
                pairs.push(PairAgreement { annotators, notes: shared.len(), figures: figures(&shared) });
            }
        }
    }
    if pairs.is_empty() {
        return Err(corpora[0].1.no_common_id());
    }
    let mean = Figures { f1: means(&pairs, |figures| &figures.f1), kappa: means(&pairs, |figures| &figures.kappa) };
    Ok(Agreement { pairs, mean })
}

/// Picks one kind of figure.
type Field = fn(&Figures) -> &BTreeMap<String, f64>;

fn means(pairs: &[PairAgreement], field: Field) -> BTreeMap<String, f64> {
    let each = || pairs.iter().map(|pair| field(&pair.figures));
    let names: BTreeSet<&String> = each().flat_map(BTreeMap::keys).collect();
    let mean_of = |name: &String| mean(each().filter_map(|figures| figures.get(name).copied()));
    names.into_iter().filter_map(|name| Some((name.clone(), mean_of(name)?))).collect()
}

fn figures(shared: &[(&Record, &Record)]) -> Figures {
    let mut spans = Tally::default();
    let mut words = Ratings::default();
    let mut choices = BTreeMap::<Measure, Ratings<usize>>::new();
    for &(first, second) in shared {
        let labels = first.annotated.iter().filter(|label| second.annotated.contains(label));
        let note = Comparison::on_labels(first, second, labels.map(String::as_str).collect());
        spans.add_spans(&note);
        if !note.labels.is_empty() {
            let places = word_ranges(&first.text);
            let [a, b] = [first, second].map(|record| word_labels(&places, &record.spans, &note));
            a.into_iter().zip(b).for_each(|(a, b)| words.add(a, b));
        }
        for attribute in Attribute::ALL.into_iter().filter(|&attribute| second.has_attribute(attribute)) {
            let ratings = choices.entry(Measure::Attribute(attribute.name())).or_default();
            for (a, b) in note.attribute_pairs(attribute) {
                ratings.add(a.attributes.get(attribute), b.attributes.get(attribute));
            }
        }
        for (disorder, a, b) in note.disorders().filter(|_| second.labels.is_some()) {
            choices.entry(Measure::Disorder(disorder)).or_default().add(a.into(), b.into());
        }
    }
    let f1 = |measure: Measure| Some((measure.name(), spans.0.get(&measure)?.f1()?));
    let kappas = choices.iter().filter_map(|(measure, ratings)| Some((measure.name(), ratings.kappa()?)));
    Figures {
        f1: [Measure::Exact(None), Measure::Overlap(None)].into_iter().filter_map(f1).collect(),
        kappa: kappas.chain(words.kappa().map(|kappa| ("words".into(), kappa))).collect(),
    }
}

/// The runs of letters and digits.
fn word_ranges(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.chars().enumerate().filter(|(_, character)| character.is_alphanumeric()) {
        match words.last_mut() {
            Some(word) if word.end == at => word.end += 1,
            _ => words.push(at..at + 1),
        }
    }
    words
}

/// Each word's label. Where several scored spans touch a word, it is that of the last to start.
fn word_labels<'a>(words: &[Range<usize>], spans: &'a [Span], note: &Comparison) -> Vec<Option<&'a str>> {
    let mut spans: Vec<&Span> = spans.iter().filter(|span| note.is_scored(span) && span.start < span.end).collect();
    spans.sort_by_key(|&span| (span.start, span.end, &span.label));
    let mut labels = vec![None; words.len()];
    for span in spans {
        let first = words.partition_point(|word| word.end <= span.start);
        let after = words.partition_point(|word| word.start < span.end);
        labels[first..after].fill(Some(span.label.as_str()));
    }
    labels
}

/// Two annotators' choices for the same items.
#[derive(Default)]
struct Ratings<T> {
    items: u64,
    agreed: u64,
    /// How often each annotator chose each value.
    chosen: BTreeMap<T, [u64; 2]>,
}

impl<T: Ord> Ratings<T> {
    fn add(&mut self, first: T, second: T) {
        self.items += 1;
        self.agreed += u64::from(first == second);
        self.chosen.entry(first).or_default()[0] += 1;
        self.chosen.entry(second).or_default()[1] += 1;
    }

    /// Cohen's kappa. It is undefined if both always chose one and the same value.
    fn kappa(&self) -> Option<f64> {
        let observed = ratio(self.agreed, self.items)?;
        let share = |count: u64| count as f64 / self.items as f64;
        let by_chance: f64 = self.chosen.values().map(|&[first, second]| share(first) * share(second)).sum();
        (self.chosen.len() > 1).then(|| (observed - by_chance) / (1.0 - by_chance))
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut columns: Vec<_> = self.pairs.iter().map(|pair| (pair.annotators.join(" / "), &pair.figures)).collect();
        let mut notes: Vec<String> = self.pairs.iter().map(|pair| pair.notes.to_string()).collect();
        if self.pairs.len() > 1 {
            columns.push(("mean".into(), &self.mean));
            notes.push("-".into());
        }
        let mut grid = Grid::new("agreement", columns.iter().map(|(heading, _)| heading));
        grid.push("notes shared", notes);
        let fields: [(&str, Field); 2] = [("F1", |figures| &figures.f1), ("kappa", |figures| &figures.kappa)];
        for (statistic, field) in fields {
            for name in field(&self.mean).keys() {
                let cells = columns.iter().map(|(_, figures)| figure(field(figures).get(name).copied()));
                grid.push(&format!("{statistic} {name}"), cells);
            }
        }
        grid.fmt(formatter)
    }
}
