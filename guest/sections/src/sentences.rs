//! Cuts a note into sentences.

use crate::lines::{self, Line, is_one_of};
use psynote_guest::{Entry, Range, Section};

const LONGEST_ABBREVIATION: usize = 12;

pub fn split(text: &str, lines: &[Line], sections: &[Section], entries: &[Entry]) -> Vec<Range> {
    let mut cuts: Vec<u32> = lines.iter().filter(|line| !line.wrapped).map(|line| line.start as u32).collect();
    cuts.extend(entries.iter().map(|entry| entry.range.end));
    cuts.extend(sections.iter().flat_map(|section| [section.heading.start, section.heading.end, section.range.end]));
    cuts.sort_unstable();
    let mut headings = sections.iter().map(|section| section.heading).peekable();
    let mut sentences = Vec::new();
    for pair in cuts.windows(2).filter(|pair| pair[0] < pair[1]) {
        let (mut start, end) = (pair[0] as usize, pair[1] as usize);
        while headings.next_if(|heading| heading.end <= pair[0]).is_some() {}
        let is_heading = headings.peek().is_some_and(|heading| heading.start <= pair[0]);
        loop {
            let rest = text[start..end].trim_start();
            if rest.is_empty() {
                break;
            }
            let length = if is_heading { rest.len() } else { first_sentence(rest) };
            start = end - rest.len();
            sentences.push(Range::new(start, start + rest[..length].trim_end().len()));
            start += length;
        }
    }
    sentences
}

/// The length of the sentence that opens `text`.
fn first_sentence(text: &str) -> usize {
    let mut from = text.len() - lines::after_number(text).unwrap_or(text).len();
    while let Some(stop) = text[from..].find(['.', '!', '?', '。']).map(|stop| from + stop) {
        let after = text[stop..].trim_start_matches(['.', '!', '?', '。']);
        let is_quoted = after.starts_with(['"', '\'', ')', ']']);
        let after = after.trim_start_matches(['"', '\'', ')', ']']);
        from = text.len() - after.len();
        let quotation_runs_on = is_quoted && after.trim_start().starts_with(char::is_lowercase);
        if !quotation_runs_on && ends_sentence(&text[..stop], &text[stop..from], after) {
            return from;
        }
    }
    text.len()
}

fn ends_sentence(before: &str, stop: &str, after: &str) -> bool {
    if stop.starts_with('。') {
        return true;
    }
    let next = after.trim_start();
    let is_capitalised = match next.as_bytes() {
        [first, second, ..] => first.is_ascii_uppercase() && (second.is_ascii_lowercase() || *second == b' '),
        _ => false,
    };
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'.';
    let word = &before[before.len() - before.bytes().rev().take(LONGEST_ABBREVIATION).take_while(in_word).count()..];
    let is_spaced = next.len() < after.len();
    if !is_spaced && !is_capitalised {
        return false;
    }
    if !stop.starts_with('.') {
        // A question mark before a word queries it: "?dementia".
        return !word.is_empty() || is_spaced && before.ends_with([')', '"']);
    }
    let is_dotted =
        word.contains('.') && word.split('.').all(|part| part.len() <= 2) && word.ends_with(char::is_alphabetic);
    match word.as_bytes() {
        _ if never_ends_sentence(word) => false,
        [letter] if letter.is_ascii_alphabetic() => opens_sentence(next),
        [b'A'..=b'Z', b'.', b'A'..=b'Z'] => opens_sentence(next),
        _ if is_dotted || may_end_sentence(word) => is_capitalised,
        _ if word.eq_ignore_ascii_case("no") => !next.starts_with(|first: char| first.is_ascii_digit()),
        _ => !stop.starts_with("..") || is_capitalised,
    }
}

fn never_ends_sentence(word: &str) -> bool {
    matches!(word, "Ms" | "St" | "Mr" | "Mx" | "Sr" | "mr" | "Fr" | "Tab" | "Cap" | "Inj" | "Syp")
        || is_one_of(word, &["dr", "drs", "mrs", "prof", "e.g", "i.e", "eg", "ie", "vs", "cf", "approx", "incl", "esp"])
}

/// Abbreviations that a sentence often, but not always, runs on after.
fn may_end_sentence(word: &str) -> bool {
    #[rustfmt::skip]
    const SHORT: [&str; 24] = [
        "pt", "pts", "mg", "mcg", "tab", "tabs", "cap", "caps", "etc", "hr", "hrs", "min", "wk", "wks", "yr", "yrs", "wt",
        "hx", "appt", "dept", "mat", "pat", "jr", "lbs",
    ];
    is_one_of(word, &SHORT) || word.len() <= 4 && psynote_guest::dates::month(word).is_some()
}

/// Tells "hepatitis C. She" from "Dr C. Shaw".
fn opens_sentence(text: &str) -> bool {
    #[rustfmt::skip]
    const OPENERS: [&str; 24] = [
        "He", "She", "They", "We", "I", "It", "The", "This", "There", "His", "Her", "No", "Not", "Denies", "Denied", "Reports",
        "Patient", "Pt", "In", "On", "Has", "Continue", "Mood", "Will",
    ];
    OPENERS.contains(&&text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()])
}
