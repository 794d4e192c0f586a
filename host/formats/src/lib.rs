//! Reads notes and corpora, and writes reports.
//!
//! [`read_notes`] streams notes from files, folders and standard input; one that cannot be read costs that note alone.
//! [`read_corpus`] reads labelled records, and stops at the first fault. [`write_report`] writes each [`Format`].
//! No message quotes a note.

mod corpus;
mod decode;
mod jsonl;
pub mod markup;
mod notes;
mod sources;
mod terminal;

use std::io::{self, Write};

pub use corpus::{CorpusError, read_corpus};
pub use encoding_rs::Encoding;
pub use notes::{ReadOptions, read_notes};
use psynote_record::Report;
pub use sources::{STANDARD_INPUT, files};
pub use terminal::printable;

/// How reports are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A summary for people, with ANSI colours.
    Text,
    /// The whole record, one line a note.
    JsonLines,
}

pub fn write_report(output: &mut impl Write, report: &Report, format: Format) -> io::Result<()> {
    match format {
        Format::Text => output.write_all(terminal::Summary(report).to_string().as_bytes()),
        Format::JsonLines => {
            serde_json::to_writer(&mut *output, report)?;
            output.write_all(b"\n")
        }
    }
}
