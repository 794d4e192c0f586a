//! The clinical schema: the names of disorders, labels, concepts and criteria.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::Span;

/// The five disorders that psynote screens for.
pub const DISORDERS: [&str; 5] = ["major_depression", "minor_depression", "bipolar", "schizophrenia", "dementia"];

/// The id of the built-in rule for major depression.
pub const FIVE_SYMPTOM_RULE: &str = "mdd-five-symptom";

/// The label of a given phrase whose attributes are wanted. No model produces it.
pub const TARGET: &str = "target";

/// The kinds of section that the built-in component finds.
pub const SECTION_KINDS: [&str; 32] = [
    "identifying_data",
    "chief_complaint",
    "reason_for_referral",
    "present_illness",
    "brief_history",
    "past_history",
    "psychiatric_history",
    "family_history",
    "social_history",
    "substance_use",
    "medications",
    "past_medications",
    "discharge_medications",
    "allergies",
    "review_of_systems",
    "physical_exam",
    "mental_status",
    "physical_and_mental_status",
    "investigations",
    "scales",
    "risk",
    "problems",
    "diagnosis",
    "differential_diagnosis",
    "discharge_diagnosis",
    "subjective",
    "objective",
    "assessment",
    "assessment_and_plan",
    "plan",
    "hospital_course",
    "other",
];

/// The nine criteria for major depression, each with the symptom concepts that count towards it.
pub const CRITERIA: [(&str, &[&str]); 9] = [
    ("depressed_mood", &["low_mood", "pessimism"]),
    ("loss_of_interest", &["anhedonia"]),
    ("appetite", &["appetite_change", "weight_change"]),
    ("sleep", &["sleep_change"]),
    ("psychomotor", &["activity_change"]),
    ("fatigue", &["fatigue"]),
    ("worthlessness", &["guilt", "low_self_esteem"]),
    ("concentration", &["poor_concentration"]),
    ("suicidality", &["suicidal_thoughts", "suicide_plan", "suicide_attempt"]),
];

/// The criterion that a symptom concept counts towards.
pub fn criterion(concept: &str) -> Option<&'static str> {
    CRITERIA.iter().find(|(_, concepts)| concepts.contains(&concept)).map(|(name, _)| *name)
}

/// The criteria that have an affirmed, factual, current symptom about the patient, in alphabetical order.
pub fn criteria_met(spans: &[Span]) -> Vec<String> {
    let symptoms = spans.iter().filter(|span| span.label == "symptom" && span.attributes.is_affirmed());
    let met: BTreeSet<_> = symptoms.filter_map(|span| criterion(span.concept.as_deref()?)).collect();
    met.into_iter().map(Into::into).collect()
}

/// The concepts that a label's spans may have.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Concepts {
    /// None, and no attributes either: a dose, a time and the like.
    None,
    /// Any name, as for a drug.
    Open,
    /// One of these.
    OneOf(Vec<String>),
}

impl Concepts {
    /// Whether a span may have this concept.
    pub fn allows(&self, concept: &str) -> bool {
        match self {
            Self::None => false,
            Self::Open => true,
            Self::OneOf(concepts) => concepts.iter().any(|known| known == concept),
        }
    }
}

/// A kind of span.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// Such as `symptom`.
    pub name: String,
    /// Its concepts.
    pub concepts: Concepts,
}

/// The labels that a model knows. The default is psynote's thirteen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schema {
    /// In the order of the model's outputs.
    pub labels: Vec<Label>,
}

impl Schema {
    /// The label with this name.
    pub fn label(&self, name: &str) -> Option<&Label> {
        self.labels.iter().find(|label| label.name == name)
    }

    /// The names of all its labels.
    pub fn label_names(&self) -> Vec<String> {
        self.labels.iter().map(|label| label.name.clone()).collect()
    }
}

impl Default for Schema {
    fn default() -> Self {
        let one_of = |names: &str| Concepts::OneOf(names.split_whitespace().map(Into::into).collect());
        let depressive = CRITERIA.map(|(_, concepts)| concepts.join(" ")).join(" ");
        let labels = [
            ("diagnosis", one_of("depression bipolar schizophrenia dementia other_mental physical")),
            (
                "symptom",
                one_of(&(depressive + " self_harm completed_suicide anxiety psychosis mania cognitive_impairment")),
            ),
            (
                "history",
                one_of(
                    "physical_abuse emotional_abuse sexual_abuse neglect parental_loss caregiver_mental_illness \
                     family_violence divorce bereavement job_loss domestic_violence",
                ),
            ),
            ("assessment", one_of("hrsd bdi gds madrs mood_rating phq9 gad7 mmse moca ace3 ymrs panss gaf other")),
            ("medication", Concepts::Open),
            ("dosage", Concepts::None),
            ("route", Concepts::None),
            ("frequency", Concepts::None),
            ("duration", Concepts::None),
            ("form", Concepts::None),
            ("response", one_of("remission good minimal none")),
            (
                "adverse_effect",
                one_of(
                    "nausea headache dry_mouth insomnia dizziness sedation diarrhoea constipation sexual_dysfunction \
                     fatigue other",
                ),
            ),
            ("time", Concepts::None),
        ];
        Self { labels: labels.into_iter().map(|(name, concepts)| Label { name: name.into(), concepts }).collect() }
    }
}
