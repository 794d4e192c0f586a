//! Makes a note's typography plain before any component sees it, so that how a file was saved cannot change a finding.

use psynote_model::{Bytes, Rewrite};

/// The printable ASCII characters, in the order of their full-width forms.
const PRINTABLE: &str =
    r##"!"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~"##;

/// UTF-8 that some earlier system took for Windows-1252. Left alone, the first would turn "doesn't" into an affirmation.
const GARBLED: [(&str, &str); 2] = [("\u{e2}\u{20ac}\u{2122}", "'"), ("\u{c2}\u{a0}", " ")];

/// What to read in place of a character, if not the character itself. `rest` is the text after it.
fn plain_form(character: char, rest: &str) -> Option<&'static str> {
    Some(match character {
        '\r' if rest.trim_start_matches('\r').starts_with('\n') => "",
        '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => "\n",
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => " ",
        '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => "",
        '\u{2018}'..='\u{201b}' | '\u{2bc}' | '\u{b4}' => "'",
        '\u{201c}'..='\u{201f}' => "\"",
        '\u{2010}'..='\u{2013}' | '\u{2212}' => "-",
        '\u{2026}' => "...",
        '\u{fb00}'..='\u{fb04}' => ["ff", "fi", "fl", "ffi", "ffl"][character as usize - 0xfb00],
        '\u{ff01}'..='\u{ff5e}' => &PRINTABLE[character as usize - 0xff01..][..1],
        _ => return None,
    })
}

/// The text that components see, and the way between its bytes and the code points of the note as read.
pub struct Plain {
    rewrite: Rewrite,
    /// Where each code point of the note starts, and where the last ends. Absent if the note is ASCII.
    code_points: Option<Vec<u32>>,
}

impl Plain {
    pub fn new(note: &str) -> Self {
        let mut done = 0;
        let edits = note.char_indices().filter_map(|(start, character)| {
            let end = start + character.len_utf8();
            if start < done {
                return None;
            } else if let Some((garbled, plain)) =
                GARBLED.iter().find(|(garbled, _)| !character.is_ascii() && note[start..].starts_with(garbled))
            {
                done = start + garbled.len();
                return Some((start..done, *plain));
            }
            // Two characters of look-ahead cover "\r\r\n", and keep a long run of returns linear.
            let rest = &note[end..note.floor_char_boundary(end + 2)];
            Some((start..end, plain_form(character, rest)?))
        });
        let starts = || note.char_indices().map(|(start, _)| start).chain([note.len()]).map(|at| at as u32).collect();
        Self { rewrite: Rewrite::new(note, edits), code_points: (!note.is_ascii()).then(starts) }
    }

    pub fn text(&self) -> &str {
        self.rewrite.text()
    }

    /// The code points of the note that some bytes of the plain text stand for.
    pub fn to_note(&self, range: Bytes) -> std::ops::Range<usize> {
        let source = self.rewrite.to_source(range);
        let code_point = |byte: usize| match &self.code_points {
            Some(starts) => starts.partition_point(|&start| (start as usize) < byte),
            None => byte,
        };
        code_point(source.start)..code_point(source.end)
    }

    /// The bytes of the plain text that stand for some code points of the note, if there are any.
    pub fn to_plain(&self, start: usize, end: usize) -> Option<Bytes> {
        let byte = |code_point: usize| match &self.code_points {
            Some(starts) => starts.get(code_point).map(|&start| self.rewrite.to_result(start as usize)),
            None => Some(self.rewrite.to_result(code_point)).filter(|&byte| byte <= self.text().len()),
        };
        Some(byte(start)?..byte(end)?).filter(|range| !range.is_empty())
    }
}
