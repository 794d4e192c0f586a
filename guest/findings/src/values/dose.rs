//! Doses: "12.5 mg", "25-50 mg", "5 mg/kg", "two" tablets, "1#".

use psynote_guest::Quantity;

use super::numbers;
use crate::lexicon::{COUNT, PERIOD, UNIT};
use crate::note::{Note, Words};
use crate::tokens::Kind;

pub struct Dose {
    pub quantity: Quantity,
    pub end: usize,
    pub has_written_unit: bool,
    /// Whether it is the "50" of "from 50 to 100 mg".
    pub is_replaced: bool,
}

pub fn parse(note: &Note, at: usize) -> Option<Dose> {
    let (value, upper, end) = amount(note, at).filter(|_| !numbers::is_tail(note, at))?;
    let (unit, end, has_written_unit) = match unit(note, end)? {
        (Some(unit), end) => (Some(unit), end, true),
        (None, end) => (COUNT.find(note, end).map(|(count, _)| count.concept.into()), end, false),
    };
    let new_unit = || self::unit(note, numbers::parse(note, replacement(note, at, end)?)?.1)?.0;
    let inherited = if unit.is_none() { new_unit() } else { None };
    let is_replaced = inherited.is_some();
    Some(Dose { quantity: Quantity { value, upper, unit: unit.or(inherited) }, end, has_written_unit, is_replaced })
}

fn amount(note: &Note, at: usize) -> Option<(f64, Option<f64>, usize)> {
    let (value, end) = numbers::parse(note, at)?;
    match numbers::digits(note, end + 1).filter(|_| note.is(end, &["/"])) {
        Some(parts @ (2.0 | 4.0)) if value < parts => Some((value / parts, None, end + 2)),
        // A combination's strengths, "25/100 mg": the first stands for it.
        Some(_) if UNIT.end(note, end + 2).is_some() => Some((value, None, end + 2)),
        _ if replacement(note, at, end).is_some() => Some((value, None, end)),
        _ => numbers::range(note, at),
    }
}

/// The unit, if one is written, and its end. Nothing for a concentration in the blood.
fn unit(note: &Note, at: usize) -> Option<(Option<String>, usize)> {
    if note.is(at, &["#"]) && note.is_glued(at) {
        return Some((Some("tablet".into()), at + 1));
    }
    let Some((unit, mut end)) = UNIT.find(note, at).filter(|_| note.continues(at)) else { return Some((None, at)) };
    let mut name = String::from(unit.concept);
    for _ in 0..2 {
        if !note.is(end, &["/"]) {
            break;
        } else if note.is(end + 1, &["l", "dl", "mol"]) {
            return None;
        }
        let period = PERIOD.find(note, end + 1).map(|(period, _)| period.concept);
        let Some(per) = period.or(["kg", "ml"].into_iter().find(|per| note.is(end + 1, &[per]))) else { break };
        name.extend(["/", per]);
        end += 2;
    }
    Some((Some(name), end))
}

/// Where the new dose starts, if the words from `start` to `end` are the old one of a change.
fn replacement(note: &Note, start: usize, end: usize) -> Option<usize> {
    const CHANGES: [&str; 8] =
        ["from", "increased", "increase", "reduced", "reduce", "decreased", "decrease", "raised"];
    if note.is(end, &["-", "="]) && note.is(end + 1, &[">"]) {
        Some(end + 2)
    } else {
        (note.is(end, &["→", ">"]) || (note.is(end, &["to"]) && note.follows(start, &CHANGES))).then_some(end + 1)
    }
}

/// The dose that a span ends on: the new one, if it holds both sides of a change.
pub fn of(note: &Note, words: &Words) -> Option<Quantity> {
    let (start, dose) = words.clone().take(8).find_map(|at| Some((at, parse(note, at)?)))?;
    let new = replacement(note, start, dose.end).filter(|&at| at < words.end).and_then(|at| parse(note, at));
    Some(new.unwrap_or(dose).quantity)
}

/// Whether a dose counts tablets, puffs or the like, and so gives no strength.
pub fn is_count(note: &Note, words: &Words, dose: &Quantity) -> bool {
    let is_counted = |at| COUNT.find(note, at).is_some_and(|(count, _)| Some(count.concept) == dose.unit.as_deref());
    let follows_strength = || (words.start.saturating_sub(2)..words.start).any(|at| UNIT.end(note, at).is_some());
    match dose.unit.as_deref() {
        Some(unit) => unit == "tablet" || (words.start..=words.end).take(8).any(is_counted),
        // "Citalopram 20 mg 1 daily", "two 50 mg tablets"
        None => dose.value <= 4.0 && (!note.is_kind(words.start, Kind::Number) || follows_strength()),
    }
}

/// Whether the span is a dose that has since been changed.
pub fn is_former(note: &Note, words: &Words) -> bool {
    let holds_change = words.clone().take(8).any(|at| note.is(at, &["to", ">", "→"]));
    let is_replaced = replacement(note, words.start, words.end).is_some_and(|new| numbers::parse(note, new).is_some());
    !holds_change && (is_replaced || note.follows(words.start, &["from", "previously", "formerly"]))
}
