//! How often a drug is taken: "b.i.d.", "q6h prn", "three times a day", "1-0-1".

use psynote_guest::Frequency;

use super::numbers;
use crate::lexicon::{DOSING, PERIOD};
use crate::note::{Note, Words};

/// A frequency with its "as needed", and where it ends. Shorthand that is also an ordinary word needs `after_dose`.
pub fn parse(note: &Note, at: usize, after_dose: bool) -> Option<(Frequency, usize)> {
    let (first, end) = single(note, at, after_dose)?;
    let second = note.continues(end).then(|| single(note, end, true)).flatten();
    Some(match second.filter(|(second, _)| second.as_needed != first.as_needed) {
        Some((second, end)) => (Frequency { per_day: first.per_day.or(second.per_day), as_needed: true }, end),
        None => (first, end),
    })
}

/// Whether the first frequency in some words names a time of day, and not a rate.
pub fn is_time_of_day(note: &Note, words: &Words) -> bool {
    let first = words.clone().take(8).find(|&at| single(note, at, true).is_some());
    first.and_then(|at| DOSING.find(note, at)).is_some_and(|(term, _)| term.has("time_of_day"))
}

fn single(note: &Note, at: usize, after_dose: bool) -> Option<(Frequency, usize)> {
    if let Some((per_day, end)) = times(note, at).or_else(|| interval(note, at)).or_else(|| by_meal(note, at)) {
        return Some((Frequency { per_day: Some(per_day), as_needed: false }, end));
    }
    let (term, end) = DOSING.find(note, at).filter(|(term, _)| term.label == "frequency")?;
    let frequency = Frequency { per_day: term.number("daily="), as_needed: term.has("as_needed") };
    (after_dose || !term.has("after_dose")).then_some((frequency, end))
}

/// How many of the period at this word make a day, and where it ends.
fn periods_a_day(note: &Note, at: usize) -> Option<(f64, usize)> {
    let (period, end) = PERIOD.find(note, at)?;
    let count = match period.concept {
        "minute" => 1440.0,
        "hour" => 24.0,
        "day" => 1.0,
        "week" => 1.0 / 7.0,
        "fortnight" => 1.0 / 14.0,
        "month" => 1.0 / 30.0,
        _ => 1.0 / 365.0,
    };
    Some((count, end))
}

/// "Twice a week", "3 times daily". Of a range, the most.
fn times(note: &Note, at: usize) -> Option<(f64, usize)> {
    let (count, end) = match (1..).zip(["once", "twice", "thrice"]).find(|(_, word)| note.is(at, &[word])) {
        Some((count, _)) => (f64::from(count), at + 1),
        None => {
            let (count, upper, end) =
                numbers::range(note, at).filter(|&(_, _, end)| note.is(end, &["times", "time", "x"]))?;
            (upper.unwrap_or(count), end + 1)
        }
    };
    let (periods, end) = periods_a_day(note, end + usize::from(note.is(end, &["a", "per", "/", "each", "every"])))?;
    Some((count * periods, end))
}

/// "Every 4-6 hours", "q8h", "6 hourly". Of a range, the shortest interval.
fn interval(note: &Note, at: usize) -> Option<(f64, usize)> {
    let introduced = note.is(at, &["every", "q"]);
    let first = at + usize::from(introduced) + usize::from(introduced && note.is(at + 1, &["."]));
    let (length, _, end) = numbers::range(note, first).filter(|&(length, ..)| length > 0.0)?;
    // "2 daily" counts tablets.
    let (periods, end) = periods_a_day(note, end).filter(|_| introduced || note.is(end, &["hourly", "weekly"]))?;
    Some((periods / length, end))
}

/// "1-0-1": the doses at morning, noon and night.
fn by_meal(note: &Note, at: usize) -> Option<(f64, usize)> {
    let dashed = [1, 3].iter().all(|dash| note.is(at + dash, &["-"]) && note.is_glued(at + dash));
    let doses = dashed.then(|| [0, 2, 4].map(|place| numbers::digits(note, at + place).filter(|&dose| dose <= 4.0)))?;
    let taken = doses.iter().flatten().filter(|&&dose| dose > 0.0).count();
    doses.iter().all(Option::is_some).then_some((taken as f64, at + 5))
}
