//! A note, and the reasons why one may go unread.

use serde::Serialize;

use crate::Span;

/// The longest note that is read, in UTF-8 bytes.
pub const MAX_NOTE_BYTES: usize = 8 << 20;

/// One note to analyse. It has no `Debug`, so that its text cannot slip into a log.
#[derive(Clone, Default, PartialEq)]
pub struct Note {
    pub id: String,
    pub patient: Option<String>,
    /// ISO 8601. Times such as "three days ago" are resolved against it.
    pub date: Option<String>,
    pub text: String,
    /// Spans to keep as they are, so that only their attributes are decided.
    pub given_spans: Option<Vec<Span>>,
}

impl Note {
    pub fn new(id: impl Into<String>, text: impl Into<String>) -> Self {
        Self { id: id.into(), text: text.into(), ..Self::default() }
    }
}

/// Why a note was not analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// It has no text. This alone makes a note `skipped` rather than `failed`.
    Empty,
    /// Its file could not be read.
    Io,
    /// It is not text.
    Binary,
    /// It is in a format that psynote does not read.
    UnsupportedFormat,
    /// Its bytes are not valid in the charset that was expected.
    Undecodable,
    /// It is longer than [`MAX_NOTE_BYTES`].
    TooLarge,
    /// Most of it is not in English.
    NotEnglish,
    /// Its record is malformed.
    BadRecord,
    /// A sandboxed component failed on it.
    Component,
    /// A model failed on it.
    Model,
}

/// A cause, and the same in words. The words never quote the note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub cause: Cause,
    pub reason: String,
}

impl Problem {
    pub fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self { cause, reason: reason.into() }
    }

    /// The problem of a note that is longer than [`MAX_NOTE_BYTES`].
    pub fn too_large() -> Self {
        Self::new(Cause::TooLarge, format!("the note is over the limit of {} MiB", MAX_NOTE_BYTES >> 20))
    }

    /// The problem of content that is not plain text, if this is such. Read as prose, it would screen as negative.
    pub fn of_content(content: &[u8]) -> Option<Self> {
        const SIGNATURES: [(&[u8], &str); 10] = [
            (b"%PDF-", "a PDF"),
            (b"{\\rtf", "RTF"),
            (b"PK\x03\x04", "a zip archive or an Office document"),
            (b"<?xml", "XML"),
            (b"<!doctype html", "HTML"),
            (b"<html", "HTML"),
            (b"<body", "HTML"),
            (b"<div", "HTML"),
            (b"<ClinicalDocument", "a CDA document"),
            (b"MSH|^~", "an HL7 message"),
        ];
        let start = content.trim_ascii_start();
        let opens_with =
            |signature: &[u8]| start.get(..signature.len()).is_some_and(|it| it.eq_ignore_ascii_case(signature));
        if let Some((_, format)) = SIGNATURES.iter().find(|(signature, _)| opens_with(signature)) {
            return Some(Self::unsupported(format));
        }
        // Exports leave a stray control character here and there; binary data is a tenth control characters.
        let controls = content.iter().filter(|byte| matches!(byte, 1..=8 | 14..=25 | 27..=31)).count();
        (content.contains(&0) || controls * 20 > content.len()).then(|| {
            Self::new(
                Cause::Binary,
                "the note is binary data, not text (UTF-16 with no byte-order mark needs its encoding named)",
            )
        })
    }

    /// The problem of a format that psynote does not read.
    pub fn unsupported(format: &str) -> Self {
        Self::new(Cause::UnsupportedFormat, format!("this is {format}: convert it to plain text or JSON Lines"))
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.reason)
    }
}

impl std::error::Error for Problem {}

/// A note that a reader could not get at. It keeps its place in a stream, and comes out as a failed report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub id: String,
    pub patient: Option<String>,
    pub date: Option<String>,
    pub problem: Problem,
}

impl Unreadable {
    pub fn new(id: impl Into<String>, problem: Problem) -> Self {
        Self { id: id.into(), patient: None, date: None, problem }
    }
}
