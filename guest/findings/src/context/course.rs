//! What an illness's usual course, and the reason for this visit, say about whether a finding is over.

use super::roles::*;
use super::{Evidence, Item, Place, temporality};
use crate::lexicon::ARRIVAL;
use crate::policy::Weight::{Against, Decisive, Likely};
use crate::span::Label;
use crate::values::time;

const HISTORIES: [&str; 2] = ["past_history", "psychiatric_history"];

/// The cue that ties a finding to this episode: "a recent history of", "admitted after an overdose".
pub fn of_this_episode<'a>(place: &Place<'a>) -> Option<&'a Item> {
    let history = place.cue_before(HISTORY_OF, STOP | COMMA | PAST, 2);
    let recent =
        history.filter(|cue| place.note.follows(cue.words.start, &["recent"]) && place.span.label != Label::Medication);
    recent.or_else(|| arrival(place).filter(|_| place.span.is_suicidality()))
}

/// The word for coming in, if the finding is the reason and nothing makes it an earlier admission.
fn arrival<'a>(place: &Place<'a>) -> Option<&'a Item> {
    const LINKS: [&str; 9] = ["after", "following", "for", "with", "because", "due", "s", "status", "post"];
    let note = place.note;
    let cue = place
        .left()
        .take_while(|item| !item.is(STOP | TURNS))
        .take(14)
        .find(|item| ARRIVAL.holds(note, item.words.start))?;
    let is_link = |item: &Item| note.is(item.words.start, &LINKS);
    let is_reason =
        place.between(cue).any(is_link) && !place.between(cue).any(|item| item.is(HISTORY_OF) && !is_link(item));
    let is_earlier = |item: &Item| {
        item.is(PAST | PAST_BEFORE)
            || note.is(item.words.start, &["once", "twice", "times", "aged"])
            || (item.label == Some(Label::Time) && is_distant(place, item))
    };
    let own_clause = place.right().take_while(|item| !item.is(COMMA | AND | STOP));
    let is_earlier = place.left().chain(own_clause).chain(place.lead_in()).any(is_earlier)
        || place.holds_cue(PAST)
        || note.is(place.span.words.start, &["previous", "prior", "past"])
        || place.by_section(Against, &HISTORIES).is_some();
    (is_reason && !is_earlier).then_some(cue)
}

/// Whether a time lies months or years back.
fn is_distant(place: &Place, when: &Item) -> bool {
    time::is_long_ago(place.note, &when.words, place.today())
        || when.words.clone().take(8).any(|at| place.note.is(at, &["year", "years", "months"]))
}

pub fn of_illness(place: &Place, negated: bool) -> Option<Evidence> {
    let history = place.cue_before(HISTORY_OF, STOP | NOW | ENDS_NEGATION, 12);
    if negated {
        // "No history of stroke" holds up to now.
        place.by(Against, history?)
    } else if place.span.term_has("one_off") {
        one_off(place, history)
    } else {
        place.by(Against, place.item).filter(|_| goes_on(place))
    }
}

/// A stroke or a fracture that is told as history is over.
fn one_off(place: &Place, history: Option<&Item>) -> Option<Evidence> {
    let is_fresh = |at| place.note.is(at, &["recent", "acute", "new", "chronic", "recurrent"]);
    let own_item = place.right().take_while(|item| !item.is(COMMA | AND | STOP)).take(4);
    let is_recent = own_item
        .chain(history.and_then(|cue| place.left_of(cue).next()))
        .any(|item| item.label == Some(Label::Time) && !is_distant(place, item));
    let start = place.span.words.start;
    if is_recent
        || is_fresh(start)
        || is_fresh(start.wrapping_sub(1))
        || temporality::is_now(place)
        || arrival(place).is_some()
    {
        return None;
    }
    let told = history.and_then(|cue| {
        let is_listed = place.between(cue).all(|item| !item.is(VERB | AFFIRMS | PREPOSITION) || item.is(FILLER));
        place.by(if is_listed { Decisive } else { Likely }, cue)
    });
    let listed = place.by_section(Decisive, &["past_history"]).or_else(|| place.by_lead_in(Decisive, HISTORY_OF));
    listed.or(told)
}

/// Whether it is the patient's own lifelong illness, and nothing says that it ended.
fn goes_on(place: &Place) -> bool {
    let says_ended = |item: &Item| {
        (item.is(PAST | PAST_BEFORE) && !place.note.follows(item.words.end, &["of"])) || item.is(DISMISSES)
    };
    let in_item = |item: &&Item| !item.is(COMMA | STOP);
    place.span.term_has("lasting")
        && !place.left().take_while(in_item).chain(place.right().take_while(in_item)).any(says_ended)
        && !place.right().take(3).any(|item| item.is(RESOLVED))
        && !place.sentence().any(|item| item.is(RELATIVE) || place.note.is(item.words.start, &["died"]))
}

/// Whether the sentence's dates all belong to other items of a list: "appendectomy in 1990, gout".
pub fn is_beside_a_date(place: &Place) -> bool {
    let mut dates = place.left().chain(place.right()).filter(|item| item.label == Some(Label::Time)).peekable();
    // A date that opens the sentence governs all of it.
    let is_anothers =
        |when: &Item| place.between(when).any(|item| item.is(COMMA)) && place.left_of(when).nth(1).is_some();
    place.span.label == Label::Diagnosis
        && !place.span.term_has("one_off")
        && dates.peek().is_some()
        && dates.all(is_anothers)
}
