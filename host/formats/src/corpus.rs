//! Reads labelled records, as JSON Lines or as markup.

use std::path::{Path, PathBuf};

use psynote_record::{Problem, Record};

use crate::jsonl::{self, Object};
use crate::{decode, files, markup};

const MAX_MARKUP_BYTES: usize = 256 << 20;

/// A fault in a corpus, and where it is.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {reason}")]
pub struct CorpusError {
    /// The file, and the line where there is one.
    pub place: String,
    pub reason: String,
}

/// Every record in some files and folders.
pub fn read_corpus(paths: Vec<PathBuf>) -> Result<Vec<Record>, CorpusError> {
    let mut records = Vec::new();
    for file in files(paths) {
        let path =
            file.map_err(|unreadable| CorpusError { place: unreadable.id, reason: unreadable.problem.reason })?;
        records.append(&mut read_file(&path)?);
    }
    Ok(records)
}

fn read_file(path: &Path) -> Result<Vec<Record>, CorpusError> {
    let in_file = |reason: String| CorpusError { place: path.display().to_string(), reason };
    let at_line = |line: usize, reason: String| CorpusError { place: format!("{}:{line}", path.display()), reason };
    let file = decode::open(path, None).map_err(|problem| in_file(problem.reason))?;
    if file.is_json_lines {
        let read = |(line, object): (usize, Result<Object, Problem>)| {
            object.and_then(record).map_err(|it| at_line(line, it.reason))
        };
        return jsonl::objects(file).map(read).collect();
    }
    let text = file.read_text(MAX_MARKUP_BYTES).map_err(|problem| in_file(problem.reason))?;
    let text = text.ok_or_else(|| in_file(format!("a markup file may have up to {} MiB", MAX_MARKUP_BYTES >> 20)))?;
    markup::parse(&text).map_err(|error| at_line(error.line, error.reason.into()))
}

fn record(mut object: Object) -> Result<Record, Problem> {
    const NAMES: &str = "a list of names";
    let no_id = || Problem::new(psynote_record::Cause::BadRecord, "the record has no `id`");
    Ok(Record {
        id: object.take_id("id")?.ok_or_else(no_id)?,
        patient: object.take_id("patient")?,
        date: object.take("date", "a string")?,
        group: object.take_id("group")?,
        text: object.take("text", "a string")?.unwrap_or_default(),
        labels: object.take("labels", NAMES)?,
        annotated: object.take("annotated", NAMES)?.unwrap_or_default(),
        attributes: object.take("attributes", "a list of attributes")?,
        spans: object.take("spans", jsonl::SPANS)?.unwrap_or_default(),
        criteria: object.take("criteria", NAMES)?,
        screening: object.take("screening", "a `probability` for each disorder")?,
        rules: object.take("rules", "a list of rules, each with an `id` and an `outcome`")?.unwrap_or_default(),
        source: object.take("source", "a string")?,
        labelled_by: object.take("labelled_by", "a string")?,
    })
}
