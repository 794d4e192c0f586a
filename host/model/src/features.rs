//! Names what a screener knows of a note's findings. A manifest lists the names that its network takes.
//!
//! The screener is linear, so the two interactions that matter are spelled out: one stated diagnosis can explain
//! another away, and symptoms say much more in a note that names none of the disorders.

use std::collections::{BTreeMap, BTreeSet};

use psynote_record::schema::{DISORDERS, criteria_met};
use psynote_record::{Certainty, Experiencer, Span, Temporality};

/// Features by name. A larger value lets a feature earn a large effect for a smaller penalty.
pub type Features = BTreeMap<String, f32>;

const STATED: f32 = 2.0;
const DESCRIBED: f32 = 1.0;
const DESCRIBED_BESIDE_A_DIAGNOSIS: f32 = 0.5;

/// A feature that is mentioned this often has its second name, `NAME+`, at full strength.
const MANY: f32 = 5.0;

/// The labels whose concepts are features. A drug counts by its class alone.
const TELLING_LABELS: [&str; 4] = ["diagnosis", "symptom", "assessment", "history"];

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
pub fn stated(spans: &[Span]) -> BTreeSet<&str> {
    let diagnoses =
        spans.iter().filter(|span| span.label == "diagnosis" && matches!(assertion(span), "affirmed" | "past"));
    diagnoses.flat_map(|span| &span.categories).map(String::as_str).collect()
}

/// Whether a note names none of the screened disorders.
pub fn is_undiagnosed(spans: &[Span]) -> bool {
    stated(spans).iter().all(|category| !DISORDERS.contains(category))
}

/// The features of a note or of one of its sentences, such as `symptom/mania/affirmed`, `medication=antipsychotic/past`
/// and `stated=bipolar`. `undiagnosed` is about the whole note.
pub fn of(spans: &[Span], undiagnosed: bool) -> Features {
    let mut counts = BTreeMap::<(&str, String), f32>::new();
    for span in spans.iter().filter(|span| span.concept.is_some()) {
        let (label, assertion) = (span.label.as_str(), assertion(span));
        let concept = span
            .concept
            .iter()
            .filter(|_| TELLING_LABELS.contains(&label))
            .map(|concept| format!("{label}/{concept}/{assertion}"));
        for name in concept.chain(span.categories.iter().map(|category| format!("{label}={category}/{assertion}"))) {
            *counts.entry((label, name)).or_default() += 1.0;
        }
    }

    let mut features = Features::new();
    let mut add = |label: &str, name: String, strength: f32| {
        if label == "diagnosis" {
            features.insert(name, strength * DESCRIBED);
            return;
        }
        if undiagnosed {
            features.insert(format!("undiagnosed:{name}"), strength * DESCRIBED);
        }
        features.insert(name, strength * DESCRIBED_BESIDE_A_DIAGNOSIS);
    };
    for ((label, name), count) in counts {
        if count > 1.0 {
            add(label, format!("{name}+"), count.min(MANY).ln() / MANY.ln());
        }
        add(label, name, 1.0);
    }
    // Each count implies the smaller ones, so each is a half step.
    (1..=criteria_met(spans).len()).for_each(|count| add("symptom", format!("criteria>={count}"), 0.5));

    // A site's component may name any number of categories, and their pairs must stay few.
    let stated: Vec<_> = stated(spans).into_iter().take(32).collect();
    for (position, category) in stated.iter().enumerate() {
        features.insert(format!("stated={category}"), STATED);
        features.extend(stated[..position].iter().map(|other| (format!("stated={other}&{category}"), STATED)));
    }
    features
}
