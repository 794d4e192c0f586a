//! How the rules and the model combine. Every threshold is here.

/// How strongly the wording speaks for an attribute. Each rule in `context/` names the weight of what it finds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Weight {
    /// The wording rules it out: "SI: yes" is not negated.
    Against,
    /// Nothing in the wording supports it, so the model must be very sure.
    Doubtful,
    /// It tips a model that is unsure, and does nothing alone.
    Hint,
    /// It holds unless the model is sure that it does not.
    Likely,
    /// It holds whatever the model says.
    Decisive,
}

/// The model's probability from which an attribute holds.
struct Thresholds {
    with_doubt: f32,
    without_cue: f32,
    with_hint: f32,
    with_likely_cue: f32,
}

const USUAL: Thresholds = Thresholds { with_doubt: 0.9, without_cue: MARKED, with_hint: 0.15, with_likely_cue: 0.05 };
/// Any attribute sets suicidality aside, and missing it is the worse mistake.
const FOR_SUICIDALITY: Thresholds =
    Thresholds { with_doubt: 0.98, without_cue: 0.7, with_hint: 0.5, with_likely_cue: 0.2 };

/// An attribute that a candidate comes with counts as at least this probable, and one that it lacks as less.
pub const MARKED: f32 = 0.5;

/// The model's probability that the words are a finding, from which a term that it did not mark is added.
const TO_ADD_SURE_TERM: f32 = 0.01;
const TO_ADD_AMBIGUOUS_TERM: f32 = 0.3;
const TO_ADD_AMBIGUOUS_ESSENTIAL_TERM: f32 = 0.15;

/// The confidence from which a candidate stays although no term confirms it.
const TO_KEEP: f32 = 0.6;
/// The lists hold most drugs and effects, so an unlisted one is less often real.
const TO_KEEP_DRUG_OR_EFFECT: f32 = 0.8;
const TO_KEEP_SUICIDALITY: f32 = 0.45;
/// The same for a frequency or a route with no drug near.
pub const TO_KEEP_WITHOUT_DRUG: f32 = 0.95;

/// The confidence of a finding that a term gave or confirmed, unless the model's is higher.
const SURE_CONFIDENCE: f32 = 0.9;
const AMBIGUOUS_CONFIDENCE: f32 = 0.6;

/// Whether a non-default attribute holds. `model` is `None` where the model gave no opinion.
pub fn attribute_holds(weight: Option<Weight>, model: Option<f32>, is_suicidality: bool) -> bool {
    let thresholds = if is_suicidality { FOR_SUICIDALITY } else { USUAL };
    let reaches = |threshold| model.is_some_and(|probability| probability >= threshold);
    match weight {
        Some(Weight::Against) => false,
        Some(Weight::Doubtful) => reaches(thresholds.with_doubt),
        Some(Weight::Decisive) => true,
        Some(Weight::Likely) => model.is_none() || reaches(thresholds.with_likely_cue),
        Some(Weight::Hint) => reaches(thresholds.with_hint),
        None => reaches(thresholds.without_cue),
    }
}

/// Whether a term becomes a finding where the model has no span. A sure and essential one always does.
pub fn adds_term(sure: bool, is_essential: bool, in_span: Option<f32>) -> bool {
    let threshold = match (sure, is_essential) {
        (true, true) => return true,
        (true, false) => TO_ADD_SURE_TERM,
        (false, true) => TO_ADD_AMBIGUOUS_ESSENTIAL_TERM,
        (false, false) => TO_ADD_AMBIGUOUS_TERM,
    };
    in_span.is_none_or(|probability| probability >= threshold)
}

pub fn keeps_unconfirmed(label: &str, confidence: f32, is_suicidality: bool) -> bool {
    confidence
        >= match label {
            _ if is_suicidality => TO_KEEP_SUICIDALITY,
            "medication" | "adverse_effect" => TO_KEEP_DRUG_OR_EFFECT,
            _ => TO_KEEP,
        }
}

pub fn term_confidence(sure: bool) -> f32 {
    if sure { SURE_CONFIDENCE } else { AMBIGUOUS_CONFIDENCE }
}
