//! JSON Lines: one object a line.

use std::io::{BufRead, Read};

use psynote_record::{Cause, MAX_NOTE_BYTES, Problem};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::decode::{self, Opened, io_problem};

/// Room for a note of the largest size with every character escaped.
const MAX_LINE_BYTES: u64 = 6 * MAX_NOTE_BYTES as u64 + (1 << 20);

/// One line's keys.
pub struct Object(Map<String, Value>);

fn bad_record(reason: impl Into<String>) -> Problem {
    Problem::new(Cause::BadRecord, reason)
}

/// Each line that is not blank, with its number.
pub fn objects(mut file: Opened) -> impl Iterator<Item = (usize, Result<Object, Problem>)> + Send {
    let (mut number, mut broken) = (0, false);
    std::iter::from_fn(move || {
        while !broken {
            number += 1;
            let mut line = Vec::new();
            let object = match file.reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
                Ok(0) => break,
                Ok(length) if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") => {
                    broken = file.reader.skip_until(b'\n').is_err();
                    Err(Problem::too_large())
                }
                Ok(_) => match decode::text(line, file.encoding) {
                    // Files that were joined end to end keep their byte-order marks.
                    Ok(line) => match line.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').trim() {
                        "" => continue,
                        line => Object::parse(line),
                    },
                    Err(problem) => Err(problem),
                },
                Err(error) => {
                    broken = true;
                    Err(io_problem(error))
                }
            };
            return Some((number, object));
        }
        None
    })
}

// serde's own messages quote the values that they reject, so none is passed on.
impl Object {
    fn parse(line: &str) -> Result<Self, Problem> {
        match serde_json::from_str(line) {
            Ok(Value::Object(keys)) if keys.contains_key("resourceType") => {
                Err(Problem::unsupported("a FHIR resource"))
            }
            Ok(Value::Object(keys)) => Ok(Self(keys)),
            Ok(_) => Err(bad_record("the line is not a JSON object")),
            Err(_) if line.contains("}\r{") => Err(bad_record("its lines end in CR alone: save it with LF or CRLF")),
            Err(error) if error.is_eof() => Err(bad_record("the line is not valid JSON: it ends too soon")),
            Err(error) => Err(bad_record(format!("the line is not valid JSON, at column {}", error.column()))),
        }
    }

    /// A key's value, if it has one. `shape` says what it should be.
    pub fn take<T: DeserializeOwned>(&mut self, key: &str, shape: &str) -> Result<Option<T>, Problem> {
        let value = self.0.remove(key).unwrap_or_default();
        serde_json::from_value(value).map_err(|_| bad_record(format!("`{key}` is not {shape}")))
    }

    /// An identifier, which databases often export as a number.
    pub fn take_id(&mut self, key: &str) -> Result<Option<String>, Problem> {
        match self.0.get(key) {
            Some(Value::Number(number)) if !number.is_f64() => Ok(Some(number.to_string())),
            _ => self.take(key, "a string or a whole number"),
        }
    }

    /// A key that must be there.
    pub fn require<T: DeserializeOwned>(&mut self, key: &str, shape: &str) -> Result<T, Problem> {
        self.take(key, shape)?.ok_or_else(|| bad_record(format!("the record has no `{key}`")))
    }
}

pub const SPANS: &str = "a list of spans, each with `start`, `end`, `label` and known attribute values";
