//! Decides whether a text is a note that psynote can read, and whether there is enough of it to screen.

use psynote_record::{Cause, MAX_NOTE_BYTES, Problem, Span};
use psynote_sandbox::wit::{Unread, UnreadReason};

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

/// Why the screener should abstain, if it should. `read` is the text that the models read.
pub fn reason_to_abstain(read: &str, spans: &[Span]) -> Option<String> {
    let words = read.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    let is_short = words.take(FEWEST_WORDS_TO_SCREEN).count() < FEWEST_WORDS_TO_SCREEN;
    let has_evidence = spans.iter().any(|span| matches!(span.label.as_str(), "symptom" | "diagnosis"));
    (is_short && !has_evidence).then(|| {
        format!("too little to screen: no symptom or diagnosis, and fewer than {FEWEST_WORDS_TO_SCREEN} words")
    })
}
