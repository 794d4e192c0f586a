//! Forms: check boxes, "Insomnia: no" and questionnaire items scored 0.

use super::roles::*;
use super::{Evidence, Item, Place};
use crate::policy::Weight;
use crate::span::Label;

const BOX: Roles = TICKED | UNTICKED;

/// Evidence of negation: for it from a "no", against it from a "yes".
pub fn answer(place: &Place) -> Option<Evidence> {
    after_question(place)
        .or_else(|| box_before(place))
        .or_else(|| straight_after(place))
        .or_else(|| minus_sign(place))
        .or_else(|| spoken(place))
}

/// "Asked about suicidal thoughts, she said no", "wish to die, no;".
fn spoken(place: &Place) -> Option<Evidence> {
    let is_asked = place.left().any(|item| place.note.is(item.words.start, &["ask", "asked", "questioned"]));
    let answer = place
        .right()
        .take_while(|item| !item.is(TURNS | STOP))
        .take(10)
        .find(|item| item.is(ANSWERS_NO | ANSWERS_YES))?;
    let next = place.right_of(answer).next();
    let is_reply = is_asked
        && place.note.follows(answer.words.start, &["said", "says", "answered", "replied", "reported"])
        && next.is_none_or(|next| next.is(STOP | COMMA))
        && !place.right_of(answer).any(|item| item.is(TURNS) && !item.is(STOP));
    let is_bare = place.between(answer).map(|item| item.is(COMMA)).eq([true]) && next.is_some_and(|next| next.is(STOP));
    weigh(place, answer).filter(|_| is_reply || is_bare)
}

/// Boxes come before their items if the row starts with one.
fn box_before(place: &Place) -> Option<Evidence> {
    let row =
        place.left().take_while(|item| !item.is(COLON | COMMA | TURNS)).filter(|item| !item.is(DASH | NUMBER | STOP));
    let first_mark = row.clone().filter(|item| item.is(BOX) || item.label.is_some()).last();
    let own = row.take(8).find(|item| item.is(BOX)).filter(|_| first_mark.is_some_and(|item| item.is(BOX)))?;
    // "[x] Denies SI" ticks the denial.
    if place.between(own).any(|item| item.is(DENIES | NEGATES)) {
        return None;
    }
    place.by(if own.is(UNTICKED) { Weight::Decisive } else { Weight::Against }, own)
}

/// "SI (-)", "SI/HI - no", "insomnia [x]".
fn straight_after(place: &Place) -> Option<Evidence> {
    let mut joined = false;
    let answer = place.right().find(|item| {
        let passes = item.is(DASH | OPEN | FILLER | OR)
            || place.note.is(item.words.start, &["."])
            || (joined && item.label.is_some());
        joined = item.is(OR);
        !passes
    })?;
    if answer.is(BOX) {
        return place.by(if answer.is(UNTICKED) { Weight::Decisive } else { Weight::Against }, answer);
    }
    weigh(place, answer).filter(|_| stands_alone(place, answer))
}

/// "+insomnia -SI". A minus is a bullet or a dash unless it is glued on, mid-line, among plus signs.
fn minus_sign(place: &Place) -> Option<Evidence> {
    let is_sign = |item: &Item, sign| {
        let at = item.words.start;
        place.note.is(at, &[sign]) && !place.note.is_glued(at) && place.note.is_glued(at + 1)
    };
    let minus = place.left().next().filter(|item| is_sign(item, "-") && item.newlines == 0)?;
    place.left().chain(place.right()).any(|item| is_sign(item, "+")).then(|| place.by(Weight::Likely, minus))?
}

/// The answer after the colon or question mark that ends the finding's question.
fn after_question(place: &Place) -> Option<Evidence> {
    let question = place.right().take(24).take_while(|item| !item.is(COLON | QUESTION | TURNS | AFFIRMS));
    let end = place.next(question.clone().last().unwrap_or(place.item)).filter(|end| end.is(COLON | QUESTION))?;
    let mut answer = place.next(end)?;
    while answer.is(COLON | DASH | STOP) && answer.position < end.position + 4 {
        answer = place.next(answer)?;
    }
    if answer.is(BOX) {
        // "[ ] Yes [x] No"
        let ticked = std::iter::once(answer).chain(place.right_of(answer)).take(8).find(|item| item.is(TICKED));
        let chosen = ticked.and_then(|tick| place.next(tick)).filter(|item| item.is(ANSWERS_NO | ANSWERS_YES));
        answer = chosen.unwrap_or(answer);
    }
    // In "low mood, SI: none" the question is only the last item, unless it is worded or scored as one.
    let is_one_question = end.is(QUESTION) || answer.is(NUMBER) || question.clone().any(|item| item.is(OR));
    let has_other_answer = question.clone().any(|item| item.is(ANSWERS_NO | ANSWERS_YES | DENIES) || item.newlines > 0);
    let is_short = question.clone().filter(|item| item.is_plain() || item.is(COMMA)).count() <= 2
        && !question.clone().any(|item| item.is(COMMA));
    // "Sleep poor  SI: denies" is two questions.
    let mut pairs = std::iter::once(place.item).chain(question.clone()).zip(question.clone());
    let runs_on = pairs.any(|(last, next)| next.label.is_some() && !last.is(OR | AND | COMMA))
        && !end.is(QUESTION)
        && !answer.is(NUMBER);
    if has_other_answer
        || runs_on
        || !(is_one_question || is_short)
        || (answer.newlines > 0 && !stands_alone(place, answer))
    {
        return None;
    }
    let evidence = weigh(place, answer)?;
    if stands_alone(place, answer) || evidence.weight == Weight::Against {
        return Some(evidence);
    }
    // "SI: no current thoughts" answers the question; "SI: no plan" and "Depression: no longer drinking" do not.
    let next = place.item_after(answer);
    let is_about_something_else = next.is_some_and(|next| next.label.is_some());
    let is_denial = answer.is(NEGATES_BEFORE | DENIES) || next.is_none_or(|next| next.is(STOP | COMMA | NOW | AFFIRMS));
    (!is_about_something_else)
        .then_some(Evidence { weight: if is_denial { Weight::Likely } else { Weight::Hint }, ..evidence })
}

fn weigh(place: &Place, answer: &Item) -> Option<Evidence> {
    let score = (answer.is(NUMBER) && place.span.label == Label::Symptom).then(|| place.note.word(answer.words.start));
    match score {
        Some("0") => place.by(Weight::Decisive, answer),
        Some("1" | "2" | "3") if stands_alone(place, answer) => place.by(Weight::Against, answer),
        _ if answer.is(ANSWERS_NO) => place.by(Weight::Decisive, answer),
        _ if answer.is(ANSWERS_YES) => place.by(Weight::Against, answer),
        _ => None,
    }
}

/// Whether nothing follows on the line but punctuation or the next question.
fn stands_alone(place: &Place, answer: &Item) -> bool {
    let Some(next) = place.right_of(answer).next() else { return true };
    let asks_again = || place.right_of(answer).take(4).any(|item| item.is(COLON));
    let is_spaced = next.words.start > 0
        && place
            .note
            .tokens
            .get(next.words.start)
            .is_some_and(|token| token.start > place.note.tokens[next.words.start - 1].end + 1);
    next.is(STOP | COMMA | OPEN | CLOSE | DASH | BOX)
        || (next.newlines > 0 && !answer.is(NEGATES | DENIES))
        || is_spaced
        || asks_again()
}
