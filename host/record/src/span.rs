//! A span: one thing that a note says.

use serde::{Deserialize, Serialize};

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Whom a span is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Experiencer {
    #[default]
    Patient,
    Family,
    Other,
}

/// How firmly a span is stated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    #[default]
    Factual,
    /// Possible, queried or to be ruled out.
    Uncertain,
    /// Planned, conditional or warned about.
    Proposed,
}

/// When a span holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Temporality {
    /// In this episode, or ongoing.
    #[default]
    Current,
    /// In an earlier episode; of a drug, stopped.
    Past,
}

/// Who prescribed a drug.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prescriber {
    #[default]
    Unknown,
    SecondaryCare,
    Gp,
    Other,
}

/// One field of [`Attributes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attribute {
    Negated,
    Experiencer,
    Certainty,
    Temporality,
    Prescriber,
}

impl Attribute {
    /// All five, in the order of a model's outputs.
    pub const ALL: [Self; 5] = [Self::Negated, Self::Experiencer, Self::Certainty, Self::Temporality, Self::Prescriber];

    /// Its key in a record.
    pub fn name(self) -> &'static str {
        ["negated", "experiencer", "certainty", "temporality", "prescriber"][self as usize]
    }

    /// Whether spans with this label have it, given that they have attributes at all.
    pub fn applies_to(self, label: &str) -> bool {
        self != Self::Prescriber || label == "medication"
    }

    /// The names of its values, the default first.
    pub fn values(self) -> &'static [&'static str] {
        match self {
            Self::Negated => &["false", "true"],
            Self::Experiencer => &["patient", "family", "other"],
            Self::Certainty => &["factual", "uncertain", "proposed"],
            Self::Temporality => &["current", "past"],
            Self::Prescriber => &["unknown", "secondary_care", "gp", "other"],
        }
    }
}

/// What a note asserts about a span. In JSON, an absent attribute has its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Attributes {
    /// Denied, absent or normal.
    #[serde(skip_serializing_if = "is_default")]
    pub negated: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub experiencer: Experiencer,
    #[serde(skip_serializing_if = "is_default")]
    pub certainty: Certainty,
    #[serde(skip_serializing_if = "is_default")]
    pub temporality: Temporality,
    #[serde(skip_serializing_if = "is_default")]
    pub prescriber: Prescriber,
}

impl Attributes {
    /// Whether the span is affirmed, factual, current and about the patient.
    pub fn is_affirmed(self) -> bool {
        Self { prescriber: Prescriber::Unknown, ..self } == Self::default()
    }

    /// The position of an attribute's value in [`Attribute::values`].
    pub fn get(self, attribute: Attribute) -> usize {
        match attribute {
            Attribute::Negated => self.negated.into(),
            Attribute::Experiencer => self.experiencer as usize,
            Attribute::Certainty => self.certainty as usize,
            Attribute::Temporality => self.temporality as usize,
            Attribute::Prescriber => self.prescriber as usize,
        }
    }

    /// Sets an attribute to the value at this position in [`Attribute::values`].
    ///
    /// # Panics
    /// If it has no such value.
    pub fn set(&mut self, attribute: Attribute, value: usize) {
        match attribute {
            Attribute::Negated => self.negated = [false, true][value],
            Attribute::Experiencer => {
                self.experiencer = [Experiencer::Patient, Experiencer::Family, Experiencer::Other][value]
            }
            Attribute::Certainty => {
                self.certainty = [Certainty::Factual, Certainty::Uncertain, Certainty::Proposed][value]
            }
            Attribute::Temporality => self.temporality = [Temporality::Current, Temporality::Past][value],
            Attribute::Prescriber => {
                self.prescriber =
                    [Prescriber::Unknown, Prescriber::SecondaryCare, Prescriber::Gp, Prescriber::Other][value];
            }
        }
    }
}

/// The words that decided an attribute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub attribute: Attribute,
    pub start: usize,
    pub end: usize,
}

/// A code from a terminology.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Code {
    /// The terminology's URI.
    pub system: String,
    pub code: String,
}

/// How one span bears on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    /// It describes the target: a dose or an effect its drug, a time its event.
    Describes,
    /// It described the target before a change, as "50" does in "from 50 to 100 mg".
    DescribedFormerly,
}

/// A link from one span to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The other span's position among the note's spans.
    pub target: usize,
    pub relation: Relation,
}

/// What a span's words say, parsed. Each field is there only where it applies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Parsed {
    /// A score, a dose, times a day, or a length of time.
    #[serde(skip_serializing_if = "is_default")]
    pub value: Option<f64>,
    /// The upper end, where `value` opens a range.
    #[serde(skip_serializing_if = "is_default")]
    pub upper: Option<f64>,
    /// Such as `mg`, `week` or, for a frequency, `per_day`.
    #[serde(skip_serializing_if = "is_default")]
    pub unit: Option<String>,
    /// Whether a drug is taken only when needed.
    #[serde(skip_serializing_if = "is_default")]
    pub as_needed: bool,
    /// The top of a score's scale.
    #[serde(skip_serializing_if = "is_default")]
    pub maximum: Option<f64>,
    /// Whether the scale cannot give this score.
    #[serde(skip_serializing_if = "is_default")]
    pub out_of_range: bool,
    /// A time's place in the calendar: `2019`, `2019-03` or `2019-03-14`.
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<String>,
    /// A route or form by its standard name, such as `oral`.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
}

/// One thing that a note says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    /// Such as `symptom`.
    pub label: String,
    /// Such as `low_mood`, or a drug's generic name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub concept: Option<String>,
    #[serde(flatten)]
    pub attributes: Attributes,
    #[serde(flatten)]
    pub parsed: Parsed,
    /// From 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confidence: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cues: Vec<Cue>,
    /// A drug's class, or the screened disorder that a diagnosis names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub categories: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub codes: Vec<Code>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub links: Vec<Link>,
    /// The kinds of its section and subsection, outermost first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sections: Vec<String>,
    /// The position of its entry, in a file of several dated entries.
    #[serde(default, skip_serializing_if = "is_default")]
    pub entry: Option<usize>,
}

/// Cuts quotations from a text by code points, in constant time each.
pub struct Quoter<'a> {
    text: &'a str,
    /// The byte offset of every code point, unless the text is ASCII.
    bytes: Option<Vec<u32>>,
}

impl<'a> Quoter<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = (!text.is_ascii()).then(|| text.char_indices().map(|(at, _)| at as u32).collect());
        Self { text, bytes }
    }

    /// The text between two offsets. An offset past the end counts as the end.
    pub fn quote(&self, start: usize, end: usize) -> &'a str {
        let byte = |offset: usize| match &self.bytes {
            Some(bytes) => bytes.get(offset).map_or(self.text.len(), |&at| at as usize),
            None => offset.min(self.text.len()),
        };
        &self.text[byte(start)..byte(end.max(start))]
    }
}
