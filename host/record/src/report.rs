//! What psynote says about a note.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::span::is_default;
use crate::{Attributes, Cause, Code, Note, Parsed, Problem, Record, Span, Unreadable};

/// The result for one note. It has no `Debug`, so that its text cannot slip into a log.
#[derive(Clone, PartialEq, Serialize)]
pub struct Report {
    pub id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub patient: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<String>,
    /// The note as read. Empty if it could not be read, or is too large.
    pub text: String,
    #[serde(flatten)]
    pub status: Status,
}

/// Whether a note was analysed. Only `Ok` has findings, so an unread note never looks like a negative screen.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Status {
    Ok(Box<Analysis>),
    /// There was nothing to analyse.
    Skipped(Problem),
    Failed(Problem),
}

impl Report {
    /// The report of a note that was analysed, or that had a problem.
    pub fn new(note: Note, result: Result<Analysis, Problem>) -> Self {
        let Note { id, patient, date, mut text, .. } = note;
        let status = match result {
            Ok(analysis) => Status::Ok(Box::new(analysis)),
            Err(problem) if problem.cause == Cause::Empty => Status::Skipped(problem),
            Err(problem) => {
                if matches!(problem.cause, Cause::TooLarge | Cause::Binary) {
                    text = String::new();
                }
                Status::Failed(problem)
            }
        };
        Self { id, patient, date, text, status }
    }

    /// The findings, or why there are none.
    pub fn analysis(&self) -> Result<&Analysis, Problem> {
        match &self.status {
            Status::Ok(analysis) => Ok(analysis),
            Status::Skipped(problem) | Status::Failed(problem) => Err(problem.clone()),
        }
    }

    /// Whether the note or one of its rules failed.
    pub fn has_failure(&self) -> bool {
        match &self.status {
            Status::Ok(analysis) => analysis.rules.iter().any(|rule| rule.outcome == Outcome::Failed),
            Status::Skipped(_) => false,
            Status::Failed(_) => true,
        }
    }
}

impl From<Unreadable> for Report {
    fn from(unreadable: Unreadable) -> Self {
        let Unreadable { id, patient, date, problem } = unreadable;
        Self::new(Note { id, patient, date, ..Note::default() }, Err(problem))
    }
}

impl From<Report> for Record {
    fn from(report: Report) -> Self {
        let Report { id, patient, date, text, status } = report;
        let note = Self { id, patient, date, text, ..Self::default() };
        let Status::Ok(analysis) = status else { return note };
        let Analysis { labels, annotated, spans, criteria, screening, rules, labelled_by, .. } = *analysis;
        let (criteria, labelled_by) = (Some(criteria), Some(labelled_by.into()));
        Self { labels, annotated, spans, criteria, screening, rules, labelled_by, ..note }
    }
}

/// Each disorder's result, by name.
pub type Screening = BTreeMap<String, Screen>;

/// What was found in a note.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Analysis {
    /// Why the screener abstained, if it did. `labels` and `screening` are then absent.
    #[serde(rename = "reason", skip_serializing_if = "is_default")]
    pub abstention: Option<String>,
    /// The disorders over their threshold.
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub screening: Option<Screening>,
    /// The depression criteria that are met anywhere in the note.
    pub criteria: Vec<String>,
    pub rules: Vec<RuleResult>,
    pub medications: Vec<Medication>,
    pub spans: Vec<Span>,
    pub sections: Vec<Section>,
    /// Empty unless the note is a file of several dated entries.
    #[serde(skip_serializing_if = "is_default")]
    pub entries: Vec<Entry>,
    /// The text that the models did not read.
    pub unread: Vec<Unread>,
    /// The span labels that were looked for.
    pub annotated: Vec<String>,
    /// Always `model`.
    pub labelled_by: &'static str,
    pub provenance: Provenance,
}

/// A stretch of a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub start: usize,
    pub end: usize,
}

/// What a positive screen rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The note states that the patient has the disorder.
    Documented,
    /// The screener infers it from what the note describes.
    Inferred,
}

/// The screener's answer for one disorder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    pub probability: f32,
    /// Present for a disorder that is over its threshold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub basis: Option<Basis>,
    /// The sentences that raise the probability most, strongest first.
    #[serde(default)]
    pub evidence: Vec<Passage>,
}

/// What a rule concludes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Met,
    NotMet,
    InsufficientEvidence,
    /// The rule's component failed.
    Failed,
}

/// What a note says about one criterion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CriterionStatus {
    Present,
    Denied,
    NotMentioned,
}

/// One part of a rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub name: String,
    pub status: CriterionStatus,
    /// The positions of the spans that show it.
    pub spans: Vec<usize>,
}

/// A rule's conclusion about one of several entries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryResult {
    /// The entry's position in [`Analysis::entries`].
    pub entry: usize,
    pub outcome: Outcome,
    pub evidence: Vec<Criterion>,
}

/// A rule's conclusion about a note.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleResult {
    pub id: String,
    pub outcome: Outcome,
    /// Why the rule failed, if it did.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    /// The criteria that explain the outcome.
    #[serde(default)]
    pub evidence: Vec<Criterion>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub entries: Vec<EntryResult>,
}

/// Where the patient stands with a drug.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MedicationStatus {
    Current,
    /// Possibly taken.
    Uncertain,
    /// Planned, or being considered.
    Proposed,
    /// Taken before, and stopped.
    Past,
    /// An allergy, or a drug that is avoided, refused or denied.
    NotTaken,
}

/// An effect that a note puts down to a drug.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Effect {
    pub concept: Option<String>,
    #[serde(flatten)]
    pub attributes: Attributes,
    /// The position of its span.
    pub span: usize,
}

/// All that a note says about the patient and one drug.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Medication {
    /// The generic name, or the class.
    pub name: String,
    pub status: MedicationStatus,
    #[serde(skip_serializing_if = "is_default")]
    pub dose: Option<Parsed>,
    /// Doses given beside `dose`, as in "50 mg in the morning and 100 mg at night".
    #[serde(skip_serializing_if = "is_default")]
    pub further_doses: Vec<Parsed>,
    /// How many tablets, puffs and so on of the strength `dose` are taken at a time.
    #[serde(skip_serializing_if = "is_default")]
    pub count: Option<Parsed>,
    /// The doses before `dose`.
    #[serde(skip_serializing_if = "is_default")]
    pub former_doses: Vec<Parsed>,
    /// A dose that is planned for a drug that is already taken.
    #[serde(skip_serializing_if = "is_default")]
    pub proposed_dose: Option<Parsed>,
    #[serde(skip_serializing_if = "is_default")]
    pub route: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub times_a_day: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub as_needed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub duration: Option<Parsed>,
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub prescriber: crate::Prescriber,
    #[serde(skip_serializing_if = "is_default")]
    pub responses: Vec<Effect>,
    #[serde(skip_serializing_if = "is_default")]
    pub adverse_effects: Vec<Effect>,
    #[serde(skip_serializing_if = "is_default")]
    pub categories: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub codes: Vec<Code>,
    /// The positions of the spans that name it.
    pub spans: Vec<usize>,
}

/// A headed part of a note.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Section {
    pub start: usize,
    pub end: usize,
    /// Such as `family_history`.
    pub kind: String,
    /// Whether it lies inside the section before it.
    #[serde(skip_serializing_if = "is_default")]
    pub subsection: bool,
}

/// One contact in a file of several.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    pub start: usize,
    pub end: usize,
    /// Absent if the note's way of writing it is ambiguous.
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<String>,
}

impl Entry {
    /// Each entry's place in time: by date if all have one, since files may put the newest first, and else as written.
    pub fn chronology(entries: &[Self]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..entries.len()).collect();
        if entries.iter().all(|entry| entry.date.is_some()) {
            if entries.first().map(|entry| &entry.date) > entries.last().map(|entry| &entry.date) {
                order.reverse();
            }
            order.sort_by_key(|&entry| &entries[entry].date);
        }
        let mut places = vec![0; entries.len()];
        order.into_iter().enumerate().for_each(|(place, entry)| places[entry] = place);
        places
    }
}

/// Why text was kept from the models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum UnreadReason {
    OtherLanguage,
    /// Encoded data, or damaged characters.
    NotText,
}

/// Text that the models did not read.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unread {
    pub start: usize,
    pub end: usize,
    pub reason: UnreadReason,
}

/// What produced a report.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Provenance {
    /// psynote's version.
    pub version: &'static str,
    /// The SHA-256 that identifies the models.
    pub model: String,
    /// The SHA-256 of each component, by stage or rule.
    pub components: BTreeMap<String, String>,
}
