//! Numbers in digits and in words.

use crate::lexicon::NUMBER;
use crate::note::Note;
use crate::tokens::Kind;

/// Digits with a decimal point or comma, or a thousands comma. Longer ones than a note has use for are refused.
pub fn decimal(written: &str) -> Option<f64> {
    let (mut digits, mut scale) = (0.0, None);
    let has_thousands = written.split_once(',').is_some_and(|(whole, rest)| whole != "0" && rest.len() >= 3);
    for byte in written.bytes() {
        match byte {
            b'0'..=b'9' => (digits, scale) = (digits * 10.0 + f64::from(byte - b'0'), scale.map(|scale| scale * 10.0)),
            b',' if has_thousands => {}
            b'.' | b',' => scale = Some(1.0),
            _ => return None,
        }
    }
    (1..=12).contains(&written.len()).then(|| digits / scale.unwrap_or(1.0))
}

pub fn digits(note: &Note, at: usize) -> Option<f64> {
    note.is_kind(at, Kind::Number).then(|| decimal(note.word(at)))?
}

/// A number, such as "12.5", "twenty-five" or "two hundred and fifty", and where it ends.
pub fn parse(note: &Note, at: usize) -> Option<(f64, usize)> {
    if note.is_kind(at, Kind::Number) {
        return Some((digits(note, at)?, at + 1));
    }
    let (value, end) = under_a_hundred(note, at)?;
    if !note.is(end, &["hundred"]) {
        return Some((value, end));
    }
    let rest = under_a_hundred(note, end + 1 + usize::from(note.is(end + 1, &["and"])));
    Some(rest.map_or((value * 100.0, end + 1), |(rest, end)| (value * 100.0 + rest, end)))
}

fn under_a_hundred(note: &Note, at: usize) -> Option<(f64, usize)> {
    let word = |at| NUMBER.find(note, at).and_then(|(term, end)| Some((decimal(term.concept)?, end)));
    let (value, end) = word(at).filter(|_| !note.is_kind(at, Kind::Number))?;
    let ones = word(end).filter(|&(ones, _)| value >= 20.0 && ones < 10.0 && note.is_kind(end, Kind::Word));
    Some(ones.map_or((value, end), |(ones, end)| (value + ones, end)))
}

/// A number or a rising range such as "25-50" or "two to three": its ends, and where it stops.
pub fn range(note: &Note, at: usize) -> Option<(f64, Option<f64>, usize)> {
    let (value, end) = parse(note, at)?;
    let upper = note.is(end, &["-", "to", "or", "~"]).then(|| parse(note, end + 1)).flatten();
    Some(upper.filter(|&(upper, _)| upper > value).map_or((value, None, end), |(upper, end)| (value, Some(upper), end)))
}

/// Whether a number is the tail of something else, such as "B12" or "120/80".
pub fn is_tail(note: &Note, at: usize) -> bool {
    note.is_glued(at) && note.is_kind(at, Kind::Number) && !note.follows(at, &["x"]) && {
        let in_digits = note.follows(at, &["/", ":", "."]) && note.is_kind(at.wrapping_sub(2), Kind::Number);
        in_digits || (note.is_kind(at - 1, Kind::Word) && note.word(at - 1).len() < 4)
    }
}
