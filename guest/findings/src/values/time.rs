//! Times: dates, lengths ("three months", "6/52") and dates relative to the note's ("3 days ago", "last May").

use psynote_guest::dates::{self, DayOrder};
use psynote_guest::{Date, Quantity, Range};

use super::numbers;
use crate::lexicon::{AGE, PERIOD, SEASON, VAGUE_NUMBER, WEEKDAY};
use crate::note::{Note, Words};
use crate::tokens::Kind;

const BEFORE_A_DATE: [&str; 14] =
    ["in", "since", "from", "until", "till", "around", "about", "by", "during", "early", "late", "mid", "last", "this"];

const BEFORE_A_LENGTH: [&str; 11] =
    ["for", "x", "×", "over", "about", "nearly", "almost", "approximately", "lasted", "lasting", "since"];
const AFTER_A_LENGTH: [&str; 8] = ["history", "hx", "h", "of", "duration", "course", "trial", "prior"];

/// A length of time. "Several weeks" has no number.
struct Length {
    count: Option<(f64, Option<f64>)>,
    unit: &'static str,
    end: usize,
}

/// Where the time that starts at this word ends. Ages, intervals and appointments are not times.
pub fn end(note: &Note, at: usize) -> Option<usize> {
    if numbers::is_tail(note, at) || note.follows(at, &["age", "aged", "every", "next", "dob"]) {
        return None;
    }
    if let Some((_, end)) = calendar(note, at, None, None) {
        return Some(end);
    }
    let is_recent = note.is(at, &["past", "last"]);
    let length = length(note, at + usize::from(is_recent))?;
    if note.is(length.end, &["ago", "earlier", "previously", "later", "back"]) {
        return Some(length.end + 1);
    }
    // "A day" is mostly a rate: "ten cigarettes a day".
    let is_rate = note.is(at, &["a", "an"]) && !note.follows(at, &["for", "about", "over", "nearly", "almost"]);
    let is_other =
        AGE.end(note, length.end).is_some() || note.follows(at, &["in", "within"]) || length.unit == "minute";
    let is_worded = is_recent || note.follows(at, &BEFORE_A_LENGTH) || note.is(length.end, &AFTER_A_LENGTH);
    (is_worded && !is_rate && !is_other && length.unit != "hour").then_some(length.end)
}

fn length(note: &Note, at: usize) -> Option<Length> {
    let (count, end) = match (numbers::range(note, at), VAGUE_NUMBER.end(note, at)) {
        (Some((value, upper, end)), _) => (Some((value, upper)), end),
        (None, Some(end)) => (None, end),
        (None, None) => (note.is(at, &["a", "an"]).then_some(Some((1.0, None)))?, at + 1),
    };
    if note.is(end, &["/"]) && !note.is(end + 2, &["/"]) && count.is_some_and(|(value, _)| value != 24.0) {
        let unit =
            [("7", "day"), ("52", "week"), ("12", "month")].into_iter().find(|(below, _)| note.is(end + 1, &[below]));
        // "3/12" is a date too, unless it is worded as a length.
        let is_length =
            note.follows(at, &["for", "x", "last", "past", "over"]) || note.is(end + 2, &["ago", "history", "hx"]);
        return unit.filter(|(_, unit)| *unit == "week" || is_length).map(|(_, unit)| Length {
            count,
            unit,
            end: end + 2,
        });
    }
    let is_adverb = note.word(end).ends_with("ly") || (note.word(end).len() == 1 && !note.is_glued(end));
    let (period, end) = PERIOD.find(note, end).filter(|_| note.continues(end) && !is_adverb)?;
    Some(Length { count, unit: period.concept, end })
}

/// Whether the words are a length and nothing more.
pub fn is_length(note: &Note, words: &Words) -> bool {
    length(note, words.start).is_some_and(|length| length.end == words.end)
}

pub fn length_in(note: &Note, words: &Words) -> Option<Quantity> {
    let length = words.clone().take(8).find_map(|at| length(note, at))?;
    length.count.map(|(value, upper)| Quantity { value, upper, unit: Some(length.unit.into()) })
}

/// The date that the words name, no more precise than they are.
pub fn date_in(note: &Note, words: &Words, today: Option<Date>, order: Option<DayOrder>) -> Option<Date> {
    let mut places = words.clone().take(8);
    if let Some((date, _)) = places.clone().find_map(|at| calendar(note, at, today, order)) {
        return date;
    }
    let is_only_year = |at| year(note, at).filter(|_| length(note, at).is_none());
    if let Some(year) = places.clone().find_map(is_only_year) {
        return Some(Date { year, month: None, day: None });
    }
    let length = places.find_map(|at| length(note, at)).filter(|length| note.is(length.end, &["ago", "back"]))?;
    let (count, None) = length.count? else { return None };
    (count.fract() == 0.0 && count < 1000.0).then(|| before(today?, count as i32, length.unit))?
}

/// Whether the words put an event well before this episode: a bare year, or years ago.
pub fn is_long_ago(note: &Note, words: &Words, today: Option<Date>) -> bool {
    let is_old = |year: u16| today.is_none_or(|today| year + 1 < today.year);
    let years_ago =
        |at| length(note, at).is_some_and(|length| length.unit == "year" && note.is(length.end, &["ago", "earlier"]));
    words.clone().take(8).any(|at| year(note, at).is_some_and(is_old) || years_ago(at))
}

fn year(note: &Note, at: usize) -> Option<u16> {
    numbers::digits(note, at)
        .filter(|year| note.word(at).len() == 4 && (1900.0..2100.0).contains(year))
        .map(|year| year as u16)
}

fn month(note: &Note, at: usize) -> Option<u8> {
    dates::month(note.word(at)).filter(|_| note.word(at).starts_with(char::is_uppercase))
}

/// A point in the calendar: its date where that is certain, and where its words end.
fn calendar(note: &Note, at: usize, today: Option<Date>, order: Option<DayOrder>) -> Option<(Option<Date>, usize)> {
    let token = note.tokens.get(at)?;
    if token.kind == Kind::Number || dates::month(note.word(at)).is_some() {
        if let Some(written) = dates::parse(&note.text[token.start as usize..], order) {
            let start = token.start as usize;
            return Some((written.date, note.words(Range::new(start, start + written.length)).end));
        }
        if let Some(year) = year(note, at) {
            let is_placed = note.follows(at, &BEFORE_A_DATE) || note.follows(at, &["(", "and", ",", "of", "to"]);
            return is_placed.then_some((Some(Date { year, month: None, day: None }), at + 1));
        }
        return month_without_year(note, at, today);
    }
    if note.is(at, &["yesterday"]) {
        return Some((today.and_then(|today| before(today, 1, "day")), at + 1));
    }
    if !note.is(at, &["last", "this"]) {
        let is_weekday = WEEKDAY.end(note, at).is_some() && note.follows(at, &["on", "since"]);
        return is_weekday.then_some((None, at + 1));
    }
    if month(note, at + 1).is_some() {
        return calendar(note, at + 1, today, order);
    }
    if let Some(end) = SEASON.end(note, at + 1).or_else(|| WEEKDAY.end(note, at + 1)) {
        return Some((None, end));
    }
    let (period, end) = PERIOD.find(note, at + 1).filter(|_| note.is(at + 1, &["night", "week", "month", "year"]))?;
    // "The last year" is the twelve months up to now.
    let today = today.filter(|_| !note.follows(at, &["the"]));
    Some((today.and_then(|today| before(today, note.is(at, &["last"]).into(), period.concept)), end))
}

/// "In May", "14 March" or "March 14th": the latest one up to today.
fn month_without_year(note: &Note, at: usize, today: Option<Date>) -> Option<(Option<Date>, usize)> {
    let day_at = |at| {
        let day = numbers::digits(note, at).filter(|day| (1.0..=31.0).contains(day) && note.word(at).len() <= 2)?;
        Some((day as u8, at + 1 + usize::from(note.is(at + 1, &["st", "nd", "rd", "th"]))))
    };
    let (month, day, end) = match day_at(at) {
        Some((day, end)) => {
            let name = end + usize::from(note.is(end, &["of"]));
            (month(note, name)?, Some(day), name + 1)
        }
        None => match day_at(at + 1).filter(|_| note.continues(at + 1)) {
            Some((day, end)) => (month(note, at)?, Some(day), end),
            None => (month(note, at).filter(|_| note.follows(at, &BEFORE_A_DATE))?, None, at + 1),
        },
    };
    let is_last = note.follows(at, &["last"]);
    let date = today.and_then(|today| {
        let is_to_come = (month, day) > (today.month?, today.day.or(day)) || (is_last && month == today.month?);
        let year = today.year.checked_sub((is_to_come && !note.follows(at, &["this"])).into())?;
        let date = Date { year, month: Some(month), day };
        (day.is_none() || dates::to_days(date).is_some()).then_some(date)
    });
    if note.is(end, &["last"]) && note.is(end + 1, &["year"]) {
        let year = today.and_then(|today| today.year.checked_sub(1));
        return Some((year.map(|year| Date { year, month: Some(month), day: None }), end + 2));
    }
    Some((date.filter(|_| !note.follows(at, &["next", "until", "till", "by"])), end))
}

/// A number of periods before a date. Weeks give only the month.
fn before(today: Date, count: i32, unit: &str) -> Option<Date> {
    let days_before = |days| dates::to_days(today).map(|today| dates::from_days(today - days));
    let date = match unit {
        "day" => days_before(count)?,
        "week" => Date { day: None, ..days_before(count * 7)? },
        "fortnight" => Date { day: None, ..days_before(count * 14)? },
        "month" => {
            let months = u32::try_from(i32::from(today.year) * 12 + i32::from(today.month?) - 1 - count).ok()?;
            Date { year: (months / 12) as u16, month: Some((months % 12 + 1) as u8), day: None }
        }
        "year" => Date { year: u16::try_from(i32::from(today.year) - count).ok()?, month: None, day: None },
        _ => return None,
    };
    (date.year >= 1900).then_some(date)
}
