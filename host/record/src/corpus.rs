//! A labelled note.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::span::is_default;
use crate::{Attribute, Note, RuleResult, Span};

/// One record of a corpus, or of a file of predictions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub patient: Option<String>,
    /// ISO 8601.
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<String>,
    /// Records of one group stay in one split.
    #[serde(skip_serializing_if = "is_default")]
    pub group: Option<String>,
    pub text: String,
    /// The patient's disorders. `None` means not labelled.
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Option<Vec<String>>,
    /// The span labels that were marked exhaustively. For any other, the absence of a span says nothing.
    pub annotated: Vec<String>,
    /// The attributes that were labelled. `None` means all of them.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Option<Vec<Attribute>>,
    pub spans: Vec<Span>,
    /// The depression criteria met. `None` means not labelled.
    #[serde(skip_serializing_if = "is_default")]
    pub criteria: Option<Vec<String>>,
    /// In a prediction, each disorder's probability and evidence.
    #[serde(skip_serializing_if = "is_default")]
    pub screening: Option<crate::Screening>,
    /// In a prediction, the rules' outcomes.
    #[serde(skip_serializing_if = "is_default")]
    pub rules: Vec<RuleResult>,
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<String>,
    /// `people` or `model`.
    #[serde(skip_serializing_if = "is_default")]
    pub labelled_by: Option<String>,
}

impl Record {
    /// How many folds [`Record::fold`] deals records into.
    pub const FOLDS: u8 = 10;

    /// Whether this attribute was labelled.
    pub fn has_attribute(&self, attribute: Attribute) -> bool {
        self.attributes.as_ref().is_none_or(|labelled| labelled.contains(&attribute))
    }

    /// Its fold, from the SHA-256 of its patient, else its group, else its id. Adding records moves no other.
    pub fn fold(&self) -> u8 {
        let key = self.patient.as_ref().or(self.group.as_ref()).unwrap_or(&self.id);
        let digest = Sha256::digest(key);
        (u16::from_be_bytes([digest[0], digest[1]]) % u16::from(Self::FOLDS)) as u8
    }

    /// The note without its labels.
    pub fn note(&self) -> Note {
        Note { patient: self.patient.clone(), date: self.date.clone(), ..Note::new(&self.id, &self.text) }
    }
}
