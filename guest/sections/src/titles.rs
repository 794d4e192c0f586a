//! What the words of a would-be heading mean.

use crate::kinds;
use psynote_guest::settings;

pub const LONGEST_TITLE: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Title<'a> {
    /// A site's own heading, of this kind.
    Own(&'a str),
    /// A usual heading, of this kind.
    Usual(&'a str),
    /// An everyday word that may head a section of this kind, name a part of an examination, or both.
    Label {
        kind: Option<&'a str>,
        examined: bool,
    },
    /// "Axis I" to "Axis V".
    Axis,
    Unknown,
}

/// The built-in titles and a site's own.
pub struct Titles<'a> {
    own: Vec<(String, &'a str)>,
}

impl<'a> Titles<'a> {
    pub fn new(prepared: &'a [u8]) -> Self {
        Self { own: settings::values(prepared, "heading").map(|values| (fold(values[0]), values[1])).collect() }
    }

    /// Reads a title that may have a gloss: "Medications (on arrival)", "主訴 (Chief complaint)".
    pub fn read(&self, text: &str) -> Title<'a> {
        match (self.look_up(text), text.split_once('(')) {
            (Title::Unknown, Some((before, gloss))) if before.is_ascii() && gloss.ends_with(')') => {
                self.look_up(before)
            }
            (Title::Unknown, _) if !text.is_ascii() && text.contains(|letter: char| letter.is_ascii_alphabetic()) => {
                self.look_up(text.trim_matches(|letter: char| !letter.is_ascii_alphabetic()))
            }
            (title, _) => title,
        }
    }

    fn look_up(&self, text: &str) -> Title<'a> {
        let key = fold(text);
        if let Some((_, kind)) = self.own.iter().rfind(|(own, _)| *own == key) {
            return Title::Own(kind);
        }
        if let Some(kind) = kinds::of_title(&key) {
            return Title::Usual(kind);
        }
        if matches!(key.strip_prefix("axis "), Some("i" | "ii" | "iii" | "iv" | "v" | "1" | "2" | "3" | "4" | "5")) {
            return Title::Axis;
        }
        match (kinds::of_label(&key), kinds::is_examined(&key)) {
            (None, false) => Title::Unknown,
            (kind, examined) => Title::Label { kind, examined },
        }
    }
}

/// Whether a heading with this text could ever be found.
pub fn can_be_title(text: &str) -> bool {
    text.len() <= LONGEST_TITLE && !text.trim_end_matches(':').contains([':', '\n']) && !fold(text).is_empty()
}

/// One spelling for the many ways to write a title: "Hx of the Present Illness" is "history present illness".
pub fn fold(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    for word in text.to_ascii_lowercase().replace("(s)", "").split(|letter: char| !letter.is_alphanumeric()) {
        let (stem, ending) = match word {
            "" | "of" | "the" | "and" | "for" | "on" | "at" | "in" | "to" | "current" | "relevant" | "pertinent" => {
                continue;
            }
            "hx" => ("history", ""),
            "dx" | "diagnoses" => ("diagnosis", ""),
            "med" | "meds" | "medicines" => ("medication", ""),
            "psych" => ("psychiatric", ""),
            "exam" => ("examination", ""),
            "lab" | "labs" => ("laboratory", ""),
            "fam" => ("family", ""),
            "soc" => ("social", ""),
            "previous" | "prior" => ("past", ""),
            _ if word.len() <= 3 || word.ends_with("ss") || word.ends_with("is") || word.ends_with("us") => (word, ""),
            _ => word.strip_suffix("ies").map_or((word.strip_suffix('s').unwrap_or(word), ""), |stem| (stem, "y")),
        };
        key.extend([if key.is_empty() { "" } else { " " }, stem, ending]);
    }
    key
}
