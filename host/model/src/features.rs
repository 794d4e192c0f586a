//! Names what a screener knows of a note. A manifest lists the names that its network takes.
//!
//! The screener is linear, so the interactions that matter are spelled out: one stated diagnosis can explain another
//! away, the assessment can drop an earlier one, and what a note describes says much more if it names no disorder.

use std::collections::{BTreeMap, BTreeSet};

use psynote_record::schema::{DISORDERS, criterion};
use psynote_record::{Certainty, Experiencer, Span, Temporality};

use crate::{ScreenerInput, SentenceVector};

/// Features by name. A larger value lets a feature earn a large effect for a smaller penalty.
pub type Features = BTreeMap<String, f32>;

const STATED: f32 = 2.0;
const DESCRIBED: f32 = 1.0;
const DESCRIBED_BESIDE_A_DIAGNOSIS: f32 = 0.5;
/// The length of the vector that a note's words make together.
const WORDING: f32 = 4.0;

/// A feature that is mentioned this often has its second name, `NAME+`, at full strength.
const MANY: f32 = 5.0;

/// The labels whose concepts are features. A drug counts by its class alone.
const TELLING_LABELS: [&str; 4] = ["diagnosis", "symptom", "assessment", "history"];

const CONCLUDING_SECTIONS: [&str; 5] =
    ["diagnosis", "discharge_diagnosis", "assessment", "assessment_and_plan", "problems"];

/// A site's component may name any number of categories, and their pairs must stay few.
const MOST_STATED: usize = 32;

fn assertion(span: &Span) -> &'static str {
    let attributes = span.attributes;
    match (attributes.experiencer, attributes.negated, attributes.certainty, attributes.temporality) {
        (Experiencer::Family | Experiencer::Other, ..) => "relative",
        (_, true, ..) => "denied",
        (_, _, Certainty::Uncertain, _) => "uncertain",
        (_, _, Certainty::Proposed, _) => "proposed",
        (.., Temporality::Past) => "past",
        _ => "affirmed",
    }
}

/// The categories of diagnosis that some spans give the patient as a fact, now or in the past.
pub fn stated<'a>(spans: impl IntoIterator<Item = &'a Span>) -> BTreeSet<&'a str> {
    let is_stated = |span: &&Span| span.label == "diagnosis" && matches!(assertion(span), "affirmed" | "past");
    spans.into_iter().filter(is_stated).flat_map(|span| &span.categories).map(String::as_str).collect()
}

/// How long a time span lasts, as a word for its order of magnitude.
fn length(time: &Span) -> Option<&'static str> {
    let units = [("hour", 1.0 / 24.0), ("day", 1.0), ("week", 7.0), ("month", 30.0), ("year", 365.0)];
    let (_, days) = units.into_iter().find(|(unit, _)| time.parsed.unit.as_deref() == Some(unit))?;
    Some(match time.parsed.value? * days {
        ..14.0 => "days",
        ..150.0 => "weeks",
        ..700.0 => "months",
        _ => "years",
    })
}

/// Makes the features of a note and of its sentences.
pub struct Describer<'a> {
    input: &'a ScreenerInput<'a>,
    /// Whether the note names none of the screened disorders.
    undiagnosed: bool,
    /// The note's distinct words, if it is undiagnosed.
    words: BTreeSet<String>,
}

impl<'a> Describer<'a> {
    pub fn new(input: &'a ScreenerInput) -> Self {
        let undiagnosed = stated(input.spans).iter().all(|category| !DISORDERS.contains(category));
        let mut describer = Self { input, undiagnosed, words: BTreeSet::new() };
        describer.words = input.sentences.iter().flat_map(|sentence| describer.words_of(sentence)).collect();
        describer
    }

    pub fn note(&self) -> Features {
        self.describe(&self.input.spans.iter().collect::<Vec<_>>(), self.words.iter().cloned())
    }

    /// Each sentence's share of the note's features.
    pub fn sentences(&self) -> impl Iterator<Item = Features> {
        let ScreenerInput { spans, span_starts, sentences, .. } = self.input;
        let mut within = vec![Vec::new(); sentences.len()];
        for (span, &start) in spans.iter().zip(span_starts) {
            let row = sentences.partition_point(|sentence| sentence.range.end <= start);
            if sentences.get(row).is_some_and(|sentence| sentence.range.start <= start) {
                within[row].push(span);
            }
        }
        sentences.iter().zip(within).map(|(sentence, spans)| self.describe(&spans, self.words_of(sentence)))
    }

    fn words_of(&self, sentence: &SentenceVector) -> impl Iterator<Item = String> + use<'a> {
        let text = if self.undiagnosed { &self.input.text[sentence.range.clone()] } else { "" };
        text.split(|it: char| !it.is_ascii_alphabetic()).filter(|word| word.len() >= 3).map(str::to_ascii_lowercase)
    }

    fn describe(&self, spans: &[&Span], words: impl Iterator<Item = String>) -> Features {
        let strength = WORDING / (self.words.len() as f32).sqrt();
        let mut features: Features = words.map(|word| (format!("word={word}"), strength)).collect();
        self.add_findings(spans, &mut features);
        add_stated(spans, &mut features);
        for time in spans.iter().filter(|span| self.undiagnosed && span.label == "time") {
            let events = time.links.iter().map(|link| &self.input.spans[link.target]);
            let symptoms = events.filter(|event| event.label == "symptom" && event.attributes.is_affirmed());
            for (length, concept) in symptoms.filter_map(|symptom| length(time).zip(symptom.concept.as_ref())) {
                features.extend(
                    [format!("lasted={length}"), format!("lasted={length}/{concept}")].map(|name| (name, DESCRIBED)),
                );
            }
        }
        features
    }

    /// Such as `symptom/mania/affirmed`, `medication=antipsychotic/past` and `criteria>=5`.
    fn add_findings(&self, spans: &[&Span], features: &mut Features) {
        let (mut counts, mut criteria) = (BTreeMap::<(&str, String), f32>::new(), BTreeSet::new());
        for span in spans {
            let (Some(concept), label, assertion) = (&span.concept, span.label.as_str(), assertion(span)) else {
                continue;
            };
            let of_concept = TELLING_LABELS.contains(&label).then(|| format!("{label}/{concept}/{assertion}"));
            for name in
                span.categories.iter().map(|category| format!("{label}={category}/{assertion}")).chain(of_concept)
            {
                *counts.entry((label, name)).or_default() += 1.0;
            }
            criteria.extend(criterion(concept).filter(|_| (label, assertion) == ("symptom", "affirmed")));
        }

        let mut add = |label: &str, name: String, strength: f32| {
            if label != "diagnosis" && self.undiagnosed {
                features.insert(format!("undiagnosed:{name}"), strength * DESCRIBED);
            }
            features
                .insert(name, strength * if label == "diagnosis" { DESCRIBED } else { DESCRIBED_BESIDE_A_DIAGNOSIS });
        };
        for ((label, name), count) in counts {
            if count > 1.0 {
                add(label, format!("{name}+"), count.min(2.0 * MANY).ln() / MANY.ln());
            }
            add(label, name, 1.0);
        }
        // Each count implies the smaller ones, so each is a half step.
        (1..=criteria.len()).for_each(|count| add("symptom", format!("criteria>={count}"), 0.5));
    }
}

/// Such as `stated=bipolar`, `stated=bipolar&major_depression` and `concluded=bipolar`.
fn add_stated(spans: &[&Span], features: &mut Features) {
    let is_conclusion = |span: &&Span| span.sections.iter().any(|kind| CONCLUDING_SECTIONS.contains(&kind.as_str()));
    let concluded = stated(spans.iter().copied().filter(is_conclusion));
    let stated: Vec<_> = stated(spans.iter().copied()).into_iter().take(MOST_STATED).collect();
    for (position, category) in stated.iter().enumerate() {
        let fate = if concluded.contains(category) { "concluded" } else { "dropped" };
        let names = stated[..position].iter().map(|other| format!("stated={other}&{category}"));
        let names = names
            .chain([format!("stated={category}")])
            .chain((!concluded.is_empty()).then(|| format!("{fate}={category}")));
        features.extend(names.map(|name| (name, STATED)));
    }
}
