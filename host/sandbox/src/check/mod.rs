//! Holds results to the rules that the WIT comments state, in time linear in the note and the result.

mod findings;
mod layout;
mod normalization;
mod verdict;

pub(crate) use findings::findings;
pub(crate) use layout::layout;
pub(crate) use normalization::normalization;
pub(crate) use verdict::verdict;

use crate::wit::{Date, Range};

/// The rule that was broken, in the host's own words.
pub(crate) type Checked<T = ()> = Result<T, &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn slice(text: &str, range: Range) -> Checked<&str> {
    text.get(range.start as usize..range.end as usize)
        .ok_or("a range is reversed, outside the note or inside a character")
}

fn contains(outer: Range, inner: Range) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Checks that ranges lie in the text, in order and not overlapping.
fn in_order(text: &str, ranges: impl Iterator<Item = Range>, otherwise: &'static str) -> Checked {
    let mut reached = 0;
    for range in ranges {
        slice(text, range)?;
        require(reached <= range.start, otherwise)?;
        reached = range.end;
    }
    Ok(())
}

/// As [`in_order`], and none is empty.
fn filled_in_order(text: &str, mut ranges: impl Iterator<Item = Range> + Clone, otherwise: &'static str) -> Checked {
    in_order(text, ranges.clone(), otherwise)?;
    require(ranges.all(|range| range.start < range.end), otherwise)
}

/// Whether `ranges` cover everything but white space in `wanted`. Both must have passed [`in_order`].
fn cover(text: &str, ranges: impl Iterator<Item = Range>, wanted: impl IntoIterator<Item = Range>) -> bool {
    let mut ranges = ranges.peekable();
    wanted.into_iter().all(|Range { start: mut reached, end }| {
        while reached < end {
            while ranges.next_if(|range| range.end <= reached).is_some() {}
            let next = ranges.peek().copied().unwrap_or(Range { start: end, end });
            let gap = Range { start: reached, end: next.start.clamp(reached, end) };
            if !slice(text, gap).is_ok_and(|gap| gap.trim_start().is_empty()) {
                return false;
            }
            reached = next.end;
        }
        true
    })
}

fn is_name(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// Whether text has at most so many characters, and none that could drive a terminal or break a line.
fn is_short_text(text: &str, characters: usize) -> bool {
    text.chars().nth(characters).is_none() && !text.contains(char::is_control)
}

impl Date {
    /// Whether it is a date that the contract allows.
    pub fn exists(self) -> bool {
        date(self).is_ok()
    }
}

fn date(date: Date) -> Checked {
    let is_leap = date.year.is_multiple_of(4) && (!date.year.is_multiple_of(100) || date.year.is_multiple_of(400));
    let days = match date.month {
        None => 0,
        Some(2) => 28 + u8::from(is_leap),
        Some(4 | 6 | 9 | 11) => 30,
        Some(1..=12) => 31,
        Some(_) => return Err("a date has a month that does not exist"),
    };
    // No lower bound: "2000 years ago" should not fail a note.
    require(date.year <= 9999, "a date's year has more than four digits")?;
    require(date.day.is_none_or(|day| (1..=days).contains(&day)), "a date has a day that is not in its month")
}
