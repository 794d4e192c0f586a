//! Decides whether a text is a note that psynote can read, and whether there is enough of it to screen.

use psynote_record::{Cause, MAX_NOTE_BYTES, Problem, Span};
use psynote_sandbox::wit::{self, Unread, UnreadReason};

/// With no clinical finding and fewer words than this, a note is a pointer to another ("see attached").
const FEWEST_WORDS_TO_SCREEN: usize = 25;

/// Clinical English takes about 1.2 tokens a word, and a language that the vocabulary lacks well over two.
const MOST_TOKENS_PER_WORD: f32 = 2.0;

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
    let refusal = || Problem::new(Cause::BadRecord, "`date` is not a date in the form YYYY-MM-DD");
    date.filter(|date| !date.trim().is_empty()).map(|date| parse_date(date).ok_or_else(refusal)).transpose()
}

/// The day that an ISO 8601 date or time names, if it names one that exists.
fn parse_date(iso: &str) -> Option<wit::Date> {
    let mut parts = iso.trim().split(['T', ' ', 'Z', '+']).next()?.split(['-', '/']);
    let year: u16 = parts.next().filter(|year| year.len() == 4)?.parse().ok()?;
    let mut next = || parts.next().map(str::parse::<u8>).transpose().ok();
    Some(wit::Date { year, month: next()?, day: next()? }).filter(|&date| date.exists())
}

/// Why the screener should abstain, if it should. `sentences` are those that are not headings.
pub fn reason_to_abstain<'a>(
    sentences: impl Iterator<Item = &'a str>,
    tokens_per_word: f32,
    spans: &[Span],
) -> Option<String> {
    // A line that ends in a colon is a prompt, as in a template that nobody filled in.
    let lines = sentences.flat_map(str::lines).filter(|line| !line.trim_end().ends_with(':'));
    let words = lines.flat_map(str::split_whitespace).filter(|word| word.contains(|it: char| it.is_ascii_alphabetic()));
    let is_short = words.take(FEWEST_WORDS_TO_SCREEN).count() < FEWEST_WORDS_TO_SCREEN;
    let has = |label: &str| spans.iter().any(|span| span.label == label);
    if is_short && !has("symptom") && !has("diagnosis") {
        return Some(format!(
            "too little to screen: no symptom or diagnosis, and fewer than {FEWEST_WORDS_TO_SCREEN} words"
        ));
    }
    // The model can take a foreign word for a finding, but no term list then gives it a category.
    let has_known_term = spans.iter().any(|span| span.concept.is_some() && !span.categories.is_empty());
    (!is_short && tokens_per_word > MOST_TOKENS_PER_WORD && !has_known_term)
        .then(|| "too little to screen: the model does not know most of its words, so it may not be in English".into())
}
