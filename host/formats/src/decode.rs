//! Opens a file as UTF-8, and says which of the readers it is for.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use psynote_record::{Cause, Problem};

use crate::STANDARD_INPUT;

/// How much is looked at to tell JSON Lines from text.
const OPENING_BYTES: u64 = 256;

/// Files that hold many notes, or wrap one. Read as one note of plain text, they would give a wrong result.
const UNSUPPORTED_EXTENSIONS: [(&str, &str); 10] = [
    ("csv", "a CSV file"),
    ("tsv", "a TSV file"),
    ("xls", "a spreadsheet"),
    ("xlsx", "a spreadsheet"),
    ("doc", "a Word document"),
    ("docx", "a Word document"),
    ("htm", "HTML"),
    ("html", "HTML"),
    ("xml", "XML"),
    ("hl7", "an HL7 message"),
];

/// An open file, whose bytes should be UTF-8.
pub struct Opened {
    pub reader: Box<dyn BufRead + Send>,
    pub is_json_lines: bool,
    pub encoding: Option<&'static Encoding>,
}

pub fn io_problem(error: io::Error) -> Problem {
    Problem::new(Cause::Io, format!("cannot read it: {error}"))
}

/// A byte-order mark decides the charset; otherwise `encoding` does; otherwise it is UTF-8.
pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Opened, Problem> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if let Some((_, format)) = UNSUPPORTED_EXTENSIONS.iter().find(|(known, _)| *known == extension) {
        return Err(Problem::unsupported(format));
    }
    let bytes: Box<dyn Read + Send> = if path == Path::new(STANDARD_INPUT) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(io_problem)?)
    };
    let encoding = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
    // UTF-8 passes through, so that its faults can be seen. With passing on, its mark would not override `encoding`.
    let mut decoder = DecodeReaderBytesBuilder::new();
    let mut reader = BufReader::new(
        decoder.encoding(encoding).bom_override(true).strip_bom(true).utf8_passthru(encoding.is_none()).build(bytes),
    );

    // No more than the first line with anything on it, since a pipe may send the next only when it has an answer.
    let (mut opening, mut limited) = (Vec::new(), reader.by_ref().take(OPENING_BYTES));
    while opening.trim_ascii().is_empty() && limited.read_until(b'\n', &mut opening).map_err(io_problem)? > 0 {}
    let is_json = matches!(extension.as_str(), "json" | "jsonl" | "ndjson");
    let marks: Vec<u8> = opening.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    let is_json_lines = match marks[..] {
        [b'{'] | [b'['] | [b'[', b'{'] | [b'[', b'{', b'"'] => {
            return Err(Problem::unsupported("JSON that is not one object a line"));
        }
        [b'{', b'"', _] => true,
        _ => is_json,
    };
    Ok(Opened { reader: Box::new(Cursor::new(opening).chain(reader)), is_json_lines, encoding })
}

/// The text of some bytes that [`open`] gave.
pub fn text(bytes: Vec<u8>, encoding: Option<&'static Encoding>) -> Result<String, Problem> {
    let undecodable = |name: &str| {
        Problem::new(
            Cause::Undecodable,
            format!("it is not valid {name}: name its encoding, as in `--encoding windows-1252`"),
        )
    };
    match (String::from_utf8(bytes), encoding) {
        // The decoder puts this character for bytes that the charset does not have.
        (Ok(text), Some(encoding)) if text.contains(char::REPLACEMENT_CHARACTER) => Err(undecodable(encoding.name())),
        (Ok(text), _) => Ok(text),
        (Err(error), _) => Err(Problem::of_content(error.as_bytes()).unwrap_or_else(|| undecodable("UTF-8"))),
    }
}

impl Opened {
    /// The whole file, if it is no longer than `limit`.
    pub fn read_text(self, limit: usize) -> Result<Option<String>, Problem> {
        let mut bytes = Vec::new();
        self.reader.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(io_problem)?;
        (bytes.len() <= limit).then(|| text(bytes, self.encoding)).transpose()
    }
}
