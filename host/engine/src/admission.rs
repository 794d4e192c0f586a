//! Decides whether a text is a note that psynote can read, and whether there is enough of it to screen.

use psynote_record::{Cause, MAX_NOTE_BYTES, Problem, Span};
use psynote_sandbox::wit::{self, Unread, UnreadReason};

/// With no clinical finding and fewer words than this, a note is a pointer to another ("see attached").
const FEWEST_WORDS_TO_SCREEN: usize = 25;

/// Refuses what is too large, or is not text at all.
pub fn check_raw(text: &str) -> Result<(), Problem> {
    if text.len() > MAX_NOTE_BYTES {
        return Err(Problem::too_large());
    }
    Problem::of_content(text.as_bytes()).map_or(Ok(()), Err)
}

/// Refuses plain text that is only white space.
pub fn check_not_empty(text: &str) -> Result<(), Problem> {
    if text.trim().is_empty() { Err(Problem::new(Cause::Empty, "the note is empty")) } else { Ok(()) }
}

/// Refuses a note most of which the models would not read.
pub fn check_readable(text: &str, unread: &[Unread]) -> Result<(), Problem> {
    // A Chinese character says about as much as three Latin letters, and takes three bytes.
    let weight = |text: &str| -> usize {
        let is_wordlike = |&character: &char| character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER;
        text.chars().filter(is_wordlike).map(char::len_utf8).sum()
    };
    let unread_for = |reason| -> usize {
        let parts = unread.iter().filter(|part| part.reason == reason);
        parts.map(|part| weight(&text[crate::convert::bytes(part.range)])).sum()
    };
    let (foreign, not_text) = (unread_for(UnreadReason::OtherLanguage), unread_for(UnreadReason::NotText));
    match 2 * (foreign + not_text) > weight(text) {
        false => Ok(()),
        true if foreign >= not_text => Err(Problem::new(Cause::NotEnglish, "most of the note is not in English")),
        true => Err(Problem::new(Cause::Binary, "most of the note is encoded data or damaged characters, not text")),
    }
}

/// A note's date, if it has one. One that cannot be read is refused, since times would go unresolved without a word.
pub fn check_date(date: Option<&str>) -> Result<Option<wit::Date>, Problem> {
    let refusal = || Problem::new(Cause::BadRecord, "`date` is not an ISO 8601 date, such as 2024-03-14");
    date.filter(|date| !date.trim().is_empty()).map(|date| parse_date(date).ok_or_else(refusal)).transpose()
}

/// The day that an ISO 8601 date or time names, if it names one that exists.
fn parse_date(iso: &str) -> Option<wit::Date> {
    let mut parts = iso.trim().split(['T', ' ']).next()?.split(['-', '/']);
    let year: u16 = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
    let mut next = || parts.next().map(str::parse::<u8>).transpose().ok();
    let (month, day) = (next()?, next()?);
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let days = match month {
        Some(2) => 28 + u8::from(is_leap),
        Some(4 | 6 | 9 | 11) => 30,
        None | Some(1..=12) => 31,
        Some(_) => return None,
    };
    day.is_none_or(|day| (1..=days).contains(&day)).then_some(wit::Date { year, month, day })
}

/// Why the screener should abstain, if it should. `read` is the text that the models read.
pub fn reason_to_abstain(read: &str, spans: &[Span]) -> Option<String> {
    let words = read.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    let is_short = words.take(FEWEST_WORDS_TO_SCREEN).count() < FEWEST_WORDS_TO_SCREEN;
    let has_evidence = spans.iter().any(|span| matches!(span.label.as_str(), "symptom" | "diagnosis"));
    (is_short && !has_evidence).then(|| {
        format!("too little to screen: no symptom or diagnosis, and fewer than {FEWEST_WORDS_TO_SCREEN} words")
    })
}
