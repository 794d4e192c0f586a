//! Rating scales with their scores: "MMSE 28/30", "PHQ-9 = 18", "64/100 on the ACE-III".

use psynote_guest::Score;

use super::numbers;
use crate::lexicon::{FINDINGS, PERIOD, SCORE_FILLER, Term, UNIT, term};
use crate::note::{Note, Words};
use crate::tokens::Kind;

const MOST_FILLERS: usize = 5;

/// A scale, its score, and where the two end.
type Scored = Option<(Term<'static>, Score, usize)>;

fn scale(note: &Note, at: usize, limit: usize) -> Option<(Term<'static>, usize)> {
    FINDINGS.find_before(note, at, limit).filter(|(term, _)| term.label == "assessment")
}

/// A score that follows the scale which starts at this word.
pub fn after_scale(note: &Note, at: usize) -> Scored {
    let (found, end) = scale(note, at, usize::MAX)?;
    // "Beck Depression Inventory (BDI) 20" names it twice.
    let repeated = note.is(end, &["("]).then(|| scale(note, end + 1, usize::MAX)).flatten();
    let name_end = repeated.filter(|(again, _)| again.concept == found.concept).map_or(end, |(_, end)| end);
    following(note, found, name_end).or_else(|| {
        // In "HAM-D 17" the number is the score, not the version.
        let spaced =
            note.is_kind(end - 1, Kind::Number) && note.text[..note.tokens[end - 1].start as usize].ends_with(' ');
        let (found, end) = scale(note, at, end - 1).filter(|(shorter, _)| spaced && !shorter.has("scored"))?;
        following(note, found, end)
    })
}

fn following(note: &Note, scale: Term<'static>, name_end: usize) -> Scored {
    let places = std::iter::successors(Some(name_end), |&at| SCORE_FILLER.end(note, at));
    let at = places.take(MOST_FILLERS + 1).take_while(|&at| note.continues(at)).last()?;
    let (score, end) = number(note, at, scale)?;
    (scale.concept != "mood_rating" || end > at + 1).then_some((scale, score, end))
}

/// A score that starts at this word and is followed by its scale.
pub fn before_scale(note: &Note, at: usize) -> Scored {
    numbers::digits(note, at).filter(|_| !numbers::is_tail(note, at))?;
    let (_, end) = number(note, at, term("", "", "")).filter(|&(_, end)| note.is(end, &["on"]))?;
    let (found, end) = scale(note, end + 1 + usize::from(note.is(end + 1, &["the", "a", "his", "her"])), usize::MAX)?;
    Some((found, number(note, at, found)?.0, end))
}

fn number(note: &Note, at: usize, scale: Term) -> Option<(Score, usize)> {
    let (value, mut end) = numbers::parse(note, at)?;
    let top_at = end + if note.is(end, &["out"]) { 2 } else { 1 };
    let written_top = note.is(end, &["/", "out", "of"]).then(|| numbers::parse(note, top_at)).flatten();
    if let Some((_, top_end)) = written_top {
        end = top_end;
    }
    let is_date = note.is(end, &["/", "-"]) && note.is_glued(end) && note.is_kind(end + 1, Kind::Number);
    let is_measure = note.continues(end)
        && (UNIT.end(note, end).or(PERIOD.end(note, end)).is_some() || note.is(end, &["items", "item"]));
    if is_date || is_measure || value >= 1000.0 {
        return None;
    }
    let (written_top, known_top) = (written_top.map(|(top, _)| top), scale.number("max="));
    let maximum = if scale.has("varies") { written_top } else { written_top.or(known_top) };
    let ceiling = if scale.has("varies") { written_top.or(known_top) } else { known_top };
    let out_of_range = [ceiling, written_top].iter().flatten().any(|&top| value > top)
        || scale.number("min=").is_some_and(|bottom| value < bottom);
    Some((Score { value, maximum, out_of_range }, end))
}

/// The score in or straight after an assessment's span. `known` is the scale, where the span does not name it.
pub fn of(note: &Note, words: &Words, known: Term) -> Option<Score> {
    let mut places = words.clone().take(12);
    let named = places.clone().find_map(|at| before_scale(note, at).or_else(|| after_scale(note, at)));
    named.map(|(_, score, _)| score).or_else(|| {
        let name_end = places.clone().find_map(|at| scale(note, at, usize::MAX).map(|(_, end)| end)).unwrap_or(0);
        let stands_alone = |at: usize| {
            !note.text[..note.tokens[at].start as usize].ends_with(|last: char| last.is_alphabetic() || last == '-')
        };
        places
            .find_map(|at| (at >= name_end && stands_alone(at)).then(|| number(note, at, known))?)
            .map(|(score, _)| score)
    })
}
