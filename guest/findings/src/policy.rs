//! How the rules and the model combine. Every threshold is here.

/// How strongly the wording speaks for an attribute. Each rule in `context/` names the weight of what it finds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Weight {
    /// The wording rules it out: "SI: yes" is not negated.
    Against,
    /// It tips a model that is unsure, and does nothing alone.
    Hint,
    /// It holds unless the model is sure that it does not.
    Likely,
    /// It holds whatever the model says.
    Decisive,
}

/// The model's probability from which an attribute holds.
struct Thresholds {
    without_cue: f32,
    with_hint: f32,
    with_likely_cue: f32,
}

const USUAL: Thresholds = Thresholds { without_cue: MARKED, with_hint: 0.3, with_likely_cue: 0.05 };
/// Any attribute sets suicidality aside, and missing it is the worse mistake.
const FOR_SUICIDALITY: Thresholds = Thresholds { without_cue: 0.7, with_hint: 0.5, with_likely_cue: 0.2 };

/// An attribute that a candidate comes with counts as at least this probable, and one that it lacks as less.
pub const MARKED: f32 = 0.5;

/// The model's probability that the words are a finding, from which a term that it did not mark is added.
const TO_ADD_SURE_TERM: f32 = 0.0;
const TO_ADD_AMBIGUOUS_TERM: f32 = 0.15;

/// The confidence of a finding that a term gave or confirmed, unless the model's is higher.
const SURE_CONFIDENCE: f32 = 0.9;
const AMBIGUOUS_CONFIDENCE: f32 = 0.6;

/// Whether a non-default attribute holds. `model` is `None` where the model gave no opinion.
pub fn attribute_holds(weight: Option<Weight>, model: Option<f32>, is_suicidality: bool) -> bool {
    let thresholds = if is_suicidality { FOR_SUICIDALITY } else { USUAL };
    let reaches = |threshold| model.is_some_and(|probability| probability >= threshold);
    match weight {
        Some(Weight::Against) => false,
        Some(Weight::Decisive) => true,
        Some(Weight::Likely) => model.is_none() || reaches(thresholds.with_likely_cue),
        Some(Weight::Hint) => reaches(thresholds.with_hint),
        None => reaches(thresholds.without_cue),
    }
}

/// Whether a term becomes a finding where the model has no span.
pub fn adds_term(sure: bool, in_span: Option<f32>) -> bool {
    in_span.is_none_or(|probability| probability >= if sure { TO_ADD_SURE_TERM } else { TO_ADD_AMBIGUOUS_TERM })
}

pub fn term_confidence(sure: bool) -> f32 {
    if sure { SURE_CONFIDENCE } else { AMBIGUOUS_CONFIDENCE }
}
