//! Matches records by id, and refuses those that cannot be compared.

use std::collections::HashMap;
use std::fmt;

use psynote_record::{Record, Span};

/// How many spans may cover one place. The limit keeps the number of overlapping pairs linear in the number of spans.
const MAX_DEPTH: usize = 100;

/// Whose records are at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Side {
    Gold,
    Predictions,
    Annotator(String),
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gold => formatter.write_str("the gold"),
            Self::Predictions => formatter.write_str("the predictions"),
            Self::Annotator(name) => write!(formatter, "the annotations of {name:?}"),
        }
    }
}

/// Why records cannot be compared. It never quotes a note.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EvaluateError {
    #[error("there are no records in {0}")]
    Empty(Side),
    #[error("the id {id:?} is repeated in {side}")]
    RepeatedId { side: Side, id: String },
    #[error("no id is in common: {id:?}, for one, is only in {side}")]
    NoCommonId { side: Side, id: String },
    #[error("the text of {id:?} differs between {first} and {second}")]
    TextDiffers { id: String, first: Side, second: Side },
    #[error("{id:?} in {side} has offsets {start}..{end}, which are not within its text of {length} code points")]
    BadOffsets { side: Side, id: String, start: usize, end: usize, length: usize },
    #[error("{id:?} in {side} has more than {MAX_DEPTH} spans over one place")]
    TooManyOverlaps { side: Side, id: String },
    #[error("{id:?} in {side} has a probability that is not between 0 and 1")]
    BadProbability { side: Side, id: String },
    #[error("agreement needs at least two annotators")]
    TooFewAnnotators,
}

/// Records whose ids are known to be distinct.
pub(crate) struct Corpus<'a> {
    side: Side,
    records: &'a [Record],
    by_id: HashMap<&'a str, &'a Record>,
}

impl<'a> Corpus<'a> {
    pub fn new(side: Side, records: &'a [Record]) -> Result<Self, EvaluateError> {
        if records.is_empty() {
            return Err(EvaluateError::Empty(side));
        }
        let mut by_id = HashMap::with_capacity(records.len());
        for record in records {
            if by_id.insert(record.id.as_str(), record).is_some() {
                return Err(EvaluateError::RepeatedId { side, id: record.id.clone() });
            }
        }
        Ok(Self { side, records, by_id })
    }

    /// Each record, in order, with the other side's record of the same id. One with no text has this side's.
    pub fn matched(&self, other: &Self) -> Result<Vec<(&'a Record, Option<&'a Record>)>, EvaluateError> {
        let with_counterpart = |record: &'a Record| {
            let length = record.text.chars().count();
            self.check(record, length)?;
            let Some(&counterpart) = other.by_id.get(record.id.as_str()) else { return Ok((record, None)) };
            if !counterpart.text.is_empty() && counterpart.text != record.text {
                let (first, second) = (self.side.clone(), other.side.clone());
                return Err(EvaluateError::TextDiffers { id: record.id.clone(), first, second });
            }
            other.check(counterpart, length)?;
            Ok((record, Some(counterpart)))
        };
        self.records.iter().map(with_counterpart).collect()
    }

    /// The error for when none of these records is on another side.
    pub fn no_common_id(&self) -> EvaluateError {
        EvaluateError::NoCommonId { side: self.side.clone(), id: self.records[0].id.clone() }
    }

    fn check(&self, record: &Record, length: usize) -> Result<(), EvaluateError> {
        let (side, id) = (self.side.clone(), record.id.clone());
        let screens = || record.screening.iter().flat_map(|screening| screening.values());
        let evidence = screens().flat_map(|screen| &screen.evidence).map(|passage| (passage.start, passage.end));
        let mut offsets = record.spans.iter().map(|span| (span.start, span.end)).chain(evidence);
        if let Some((start, end)) = offsets.find(|&(start, end)| start > end || end > length) {
            Err(EvaluateError::BadOffsets { side, id, start, end, length })
        } else if is_too_deep(&record.spans) {
            Err(EvaluateError::TooManyOverlaps { side, id })
        } else if screens().any(|screen| !(0.0..=1.0).contains(&screen.probability)) {
            Err(EvaluateError::BadProbability { side, id })
        } else {
            Ok(())
        }
    }
}

/// Whether some span starts while [`MAX_DEPTH`] others are still open.
fn is_too_deep(spans: &[Span]) -> bool {
    let (mut starts, mut ends): (Vec<_>, Vec<_>) = spans.iter().map(|span| (span.start, span.end)).unzip();
    starts.sort_unstable();
    ends.sort_unstable();
    starts.iter().skip(MAX_DEPTH).zip(&ends).any(|(start, end)| start < end)
}
