//! The names of the measures.

pub(crate) use psynote_record::schema::FIVE_SYMPTOM_RULE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Measure<'a> {
    /// Spans by overlap: of one label, or of all.
    Overlap(Option<&'a str>),
    /// Spans by exact offsets: of one label, or of all.
    Exact(Option<&'a str>),
    Concept,
    Attribute(&'a str),
    Criteria,
    Criterion(&'a str),
    ScreeningMicro,
    ScreeningMacro,
    Disorder(&'a str),
    FiveSymptomRule,
    Suicidality,
}

impl Measure<'_> {
    pub fn name(self) -> String {
        match self {
            Self::Overlap(None) => "spans.overlap".into(),
            Self::Overlap(Some(label)) => format!("label.{label}"),
            Self::Exact(None) => "spans.exact".into(),
            Self::Exact(Some(label)) => format!("exact.{label}"),
            Self::Concept => "concept".into(),
            Self::Attribute(name) => name.into(),
            Self::Criteria => "criteria".into(),
            Self::Criterion(name) => format!("criterion.{name}"),
            Self::ScreeningMicro => "screening.micro".into(),
            Self::ScreeningMacro => "screening.macro".into(),
            Self::Disorder(name) => format!("disorder.{name}"),
            Self::FiveSymptomRule => format!("rule.{FIVE_SYMPTOM_RULE}"),
            Self::Suicidality => "suicidality".into(),
        }
    }
}
