//! Names what a screener knows of a note's findings. A manifest lists the names that its network takes.

use std::collections::BTreeMap;

use psynote_record::schema::criteria_met;
use psynote_record::{Certainty, Experiencer, Span, Temporality};

/// Features by name, each from 0 to 1.
pub type Features = BTreeMap<String, f32>;

/// A feature that is mentioned this often has its second name, `NAME+`, at full strength.
const MANY: f32 = 5.0;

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

/// The names that one span has, such as `symptom/mania/affirmed` and `diagnosis=bipolar/past@diagnosis`.
pub fn of_span(span: &Span) -> Vec<String> {
    let (label, assertion) = (&span.label, assertion(span));
    let mut names: Vec<_> = span.concept.iter().map(|concept| format!("{label}/{concept}/{assertion}")).collect();
    for category in &span.categories {
        names.push(format!("{label}={category}/{assertion}"));
        names.extend(span.sections.first().map(|section| format!("{label}={category}/{assertion}@{section}")));
    }
    names
}

/// The features of a whole note: which names its spans have, which of them often, and how many criteria it meets.
pub fn of_note(spans: &[Span]) -> Features {
    let mut counts = BTreeMap::<String, f32>::new();
    for name in spans.iter().flat_map(of_span) {
        *counts.entry(name).or_default() += 1.0;
    }
    let mut features = Features::new();
    for (name, count) in counts {
        if count > 1.0 {
            features.insert(format!("{name}+"), count.min(MANY).ln() / MANY.ln());
        }
        features.insert(name, 1.0);
    }
    features.extend((1..=criteria_met(spans).len()).map(|count| (format!("criteria>={count}"), 1.0)));
    features
}
