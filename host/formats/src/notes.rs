//! Streams the notes of text files and JSON Lines files.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use psynote_record::{MAX_NOTE_BYTES, Note, Problem, Unreadable};

use crate::jsonl::{self, Object};
use crate::{decode, files};

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// The charset of files that have no byte-order mark, if it is not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Whether each record's `spans` become its note's given spans.
    pub given_spans: bool,
}

type Notes = Box<dyn Iterator<Item = Result<Note, Unreadable>> + Send>;

/// The notes in some files and folders, in order. A text file is one note, whose id is its path.
pub fn read_notes(paths: Vec<PathBuf>, options: ReadOptions) -> impl Iterator<Item = Result<Note, Unreadable>> + Send {
    files(paths).flat_map(move |file| {
        file.and_then(|path| read_file(&path, options))
            .unwrap_or_else(|unreadable| Box::new([Err(unreadable)].into_iter()))
    })
}

fn read_file(path: &Path, options: ReadOptions) -> Result<Notes, Unreadable> {
    let name = path.display().to_string();
    let unreadable = |problem| Unreadable::new(&name, problem);
    let file = decode::open(path, options.encoding).map_err(unreadable)?;
    if file.is_json_lines {
        return Ok(Box::new(
            jsonl::objects(file).map(move |(line, object)| read_line(object, format!("{name}:{line}"), options)),
        ));
    }
    if options.given_spans {
        return Err(unreadable(Problem::new(
            psynote_record::Cause::BadRecord,
            "given spans need JSON Lines, and this is text",
        )));
    }
    let text =
        file.read_text(MAX_NOTE_BYTES).and_then(|text| text.ok_or_else(Problem::too_large)).map_err(unreadable)?;
    Ok(Box::new([Ok(Note::new(name, text))].into_iter()))
}

/// A record with no id is known by its `place`: its file and line.
fn read_line(object: Result<Object, Problem>, place: String, options: ReadOptions) -> Result<Note, Unreadable> {
    let mut note = Note::new(&place, "");
    let read = object.and_then(|mut object| {
        note.id = object.take_id("id")?.unwrap_or_else(|| place.clone());
        note.patient = object.take_id("patient")?;
        note.date = object.take("date", "a string")?;
        note.text = object.require("text", "a string")?;
        note.given_spans = options.given_spans.then(|| object.require("spans", jsonl::SPANS)).transpose()?;
        Ok(())
    });
    let Err(mut problem) = read else { return Ok(note) };
    if note.id != place {
        problem.reason = format!("{place}: {problem}");
    }
    Err(Unreadable { id: note.id, patient: note.patient, date: note.date, problem })
}
