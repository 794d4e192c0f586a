//! What speaks against an attribute that no cue gave. The model's attributes leak into neighbouring clauses, lines and
//! sections, so its word alone counts for less, or for nothing, where the text offers no ground for it.

use psynote_guest::{Certainty, Experiencer};

use super::roles::*;
use super::{Item, Place, course};
use crate::policy::Weight::{self, Against, Doubtful};
use crate::span::Label;

const MAY_DENY: Roles = DENIES | NEGATES | NEGATES_NEXT | NEGATES_BEFORE | ANSWERS_NO | UNTICKED | RESOLVED | DISMISSES;

const EARLIER: Roles = PAST | PAST_BEFORE | STOPS_DRUG | DRUG_STOPPED | RESOLVED;

/// The most items that a relative stays the subject for.
const LONGEST_DIGRESSION: usize = 160;

pub fn of_negation(place: &Place) -> Option<Weight> {
    let span = place.span;
    let may_deny = if span.label == Label::Medication { MAY_DENY | AVOIDS_DRUG | DRUG_AVOIDED } else { MAY_DENY };
    // A paraphrase may be a normal finding, which needs no negator.
    let names_complaint = span.label != Label::Symptom || (span.term.is_some() && !span.term_has("normal"));
    if (!names_complaint && !span.is_suicidality()) || place.holds_cue(may_deny) {
        return None;
    }
    if span.label == Label::Other && !has_negator_in_reach(place) {
        return Some(Against);
    }
    let nearest = place.left().find(|item| item.is(may_deny | AFFIRMS | PERSISTS | UNCERTAIN | TURNS));
    let is_denied_before = nearest.is_some_and(|item| {
        let mut clause =
            place.left_of(item).take_while(|outer| outer.label.is_none() && !outer.is(COMMA | AND | TURNS));
        item.is(may_deny) || (item.is(AFFIRMS | UNCERTAIN) && clause.any(|outer| outer.is(may_deny | OR)))
    });
    let denies_after = if span.label == Label::Other { NEGATES_BEFORE | RESOLVED } else { may_deny };
    let is_answer = |item: &Item| item.is(denies_after) || item.label == Some(Label::Response);
    let rest = place.right().take_while(|item| !item.is(PERSISTS));
    let is_denied_after = rest
        .clone()
        .take_while(|item| !item.is(TURNS))
        .find(|item| item.label.is_some() || is_answer(item))
        .is_some_and(is_answer);
    if is_denied_before || is_denied_after || is_question(place) || place.lead_in().any(|item| item.is(may_deny)) {
        return None;
    }
    let is_affirmed = nearest.is_some_and(|item| !item.is(TURNS));
    // A diagnosis or a drug is set aside in many words, a form denies with a mark, and semicolons may part one list.
    let is_plain_statement = matches!(span.label, Label::Symptom | Label::Other)
        && !nearest.is_some_and(|item| item.is(STOP))
        && !place.sentence().any(|item| item.is(DASH | NUMBER | OPEN) || place.note.is(item.words.start, &["_"]));
    let is_ruled_out = names_complaint && (is_affirmed || is_plain_statement) && !rest.clone().any(is_answer);
    Some(if is_ruled_out { Against } else { Doubtful })
}

/// The model knows little of general hospital prose, so there it may only settle how far a negator reaches.
fn has_negator_in_reach(place: &Place) -> bool {
    const NEGATORS: Roles = MAY_DENY & !DISMISSES;
    let mut before = place.left().take_while(|item| !item.is(CONDITIONAL | WARNS | TURNS) || item.is(STOP));
    before.any(|item| item.is(NEGATORS))
        || place.right().any(|item| item.is(NEGATES_BEFORE | RESOLVED))
        || place.lead_in().any(|item| item.is(NEGATORS))
        || is_question(place)
}

/// Whether the answer may lie in the next sentence, as it does under a heading.
fn is_question(place: &Place) -> bool {
    let last = place.right().last().unwrap_or(place.item);
    let is_heading = place.left().next().is_none() && !place.right().any(|item| item.is(VERB));
    let is_bare_no = |next: &Item| next.is(ANSWERS_NO) && place.right_of(next).all(|item| item.label.is_none());
    last.is(QUESTION | COLON) || (is_heading && place.next(last).is_some_and(is_bare_no))
}

pub fn of_experiencer(place: &Place) -> Option<Weight> {
    const SOMEBODY: Roles = RELATIVE | OTHER_PERSON | FAMILY_HISTORY | IN_THE_FAMILY;
    let clause = place.left().take_while(|item| !item.is(SOMEBODY | PRONOUN));
    let is_patient = |item: &Item| item.is(PATIENT) && place.note.is(item.words.start, &["patient", "pt", "personal"]);
    let is_subject = |item: &Item| place.item_before(item).is_none_or(|before| before.is(TURNS | AND | COMMA | COLON));
    if place.right().any(|item| item.is(SOMEBODY)) {
        return None;
    } else if clause.clone().any(|item| is_patient(item) && is_subject(item)) {
        return Some(Against);
    } else if place.by_section(Against, &["family_history"]).is_some() {
        return None;
    }
    let section = place.spot.sections[0].map_or(0, |section| section.range.start);
    let earlier = place.context.items[..place.item.position].iter().rev().take(LONGEST_DIGRESSION);
    let in_section = |item: &&Item| place.note.tokens.get(item.words.start).is_some_and(|word| word.start >= section);
    // A life event may hide a relative in its words: "her husband died".
    let is_somebody = |item: &&Item| {
        item.is(SOMEBODY) || item.label == Some(Label::History) || place.note.is(item.words.start, &["family"])
    };
    let Some(person) = earlier.take_while(in_section).find(is_somebody) else {
        // A stranger can be named in more ways than a list holds.
        return Some(if place.span.finding.attributes.experiencer == Experiencer::Other { Doubtful } else { Against });
    };
    let is_informant = place.right_of(person).next().is_some_and(|next| next.is(INFORMS));
    let is_about_patient = match person.sentence == place.item.sentence {
        true => is_informant,
        false => clause.clone().any(|item| item.is(PATIENT)),
    };
    is_about_patient.then_some(Doubtful)
}

pub fn of_certainty(place: &Place, negated: bool) -> Option<Weight> {
    if place.span.label == Label::Medication {
        let is_taken = place.left().find(|item| !item.is(FILLER)).is_some_and(|item| {
            item.is(CHANGES_DOSE)
                || place.note.is(item.words.start, &["continue", "continues", "stay", "takes", "started"])
        });
        let is_changed = place.cue_after(CHANGES_DOSE, COMMA | AND | STOP | CONSIDERS, 0);
        let is_done = is_changed.is_some_and(|cue| place.note.word(cue.words.start).ends_with("ed"));
        return (is_taken || is_done || is_in_use(place)).then_some(Against);
    }
    if place.note.follows(place.span.words.start, &["known", "confirmed", "definite"]) || is_indication_as_needed(place)
    {
        return Some(Against);
    }
    const HEDGES: Roles = UNCERTAIN | UNCERTAIN_BEFORE | QUESTION | CONDITIONAL | WARNS | CONSIDERS | DISMISSES;
    // A diagnosis is often left open in words that no list holds.
    let needs_hedge = match place.span.label {
        Label::Diagnosis => place.span.finding.attributes.certainty == Certainty::Proposed,
        label => label == Label::Symptom,
    };
    let is_hedged = place.sentence().any(|item| item.is(HEDGES));
    (negated || (needs_hedge && !is_hedged)).then_some(Doubtful)
}

/// "Her dose of metformin", "is on lithium".
fn is_in_use(place: &Place) -> bool {
    let (note, at) = (place.note, place.span.words.start);
    let owner = if note.follows(at, &["of"]) && note.follows(at - 1, &["dose"]) { at - 2 } else { at };
    let is_on = note.follows(at, &["on", "taking"])
        && note.follows(at - 1, &["is", "currently", "still", "remains", "already"]);
    is_on || (note.follows(owner, &["his", "her"]) && place.cue_before(PLANS_DRUG | CONSIDERS, STOP, 1).is_none())
}

/// The complaint in "as needed for anxiety" is one that the patient has.
fn is_indication_as_needed(place: &Place) -> bool {
    let before = place.item_before(place.item).filter(|item| item.is(TREATS));
    let frequency = before.and_then(|item| place.left_of(item).find(|item| !item.is(STOP)));
    frequency.is_some_and(|item| item.label == Some(Label::Frequency))
        && !place.sentence().any(|item| item.is(CONDITIONAL))
}

pub fn of_past(place: &Place) -> Option<Weight> {
    let is_drug = place.span.label == Label::Medication;
    if is_drug && is_replacement(place) && !place.right().any(|item| item.is(EARLIER | TURNS)) {
        return Some(if place.right().any(|item| item.is(NOW)) { Against } else { Doubtful });
    }
    if place.span.label == Label::History || place.sentence().any(|item| item.is(EARLIER)) {
        return None;
    }
    if !is_drug && (happened_today(place) || has_length_of_history(place)) {
        return Some(Against);
    }
    if course::is_beside_a_date(place) {
        return Some(Doubtful);
    }
    let is_listed = is_drug && place.by_section(Against, &["medications", "discharge_medications"]).is_some();
    (is_listed || is_present(place)).then_some(Doubtful)
}

/// The second drug of "switched from Prozac to Effexor".
fn is_replacement(place: &Place) -> bool {
    let follows_to = place.item_before(place.item).is_some_and(|item| place.note.follows(item.words.end, &["to"]));
    follows_to && place.left().take(6).any(|cue| cue.is(STOPS_DRUG | DRUG_STOPPED))
}

fn is_present(place: &Place) -> bool {
    let starts_with = |item: &Item, words: &[&str]| place.note.is(item.words.start, words);
    let is_this_time =
        |item: &Item| item.label == Some(Label::Time) && starts_with(item, &["this", "today", "yesterday", "recent"]);
    // These also lead to what is over: "since her stroke".
    let is_now = |cue: &Item| !starts_with(cue, &["since", "again", "recent", "recently", "still"]);
    let is_present_tense =
        place.item_before(place.item).is_some_and(|verb| starts_with(verb, &["is", "feels", "takes"]));
    is_present_tense || place.cue_before(NOW, STOP, 4).is_some_and(is_now) || place.sentence().any(is_this_time)
}

/// "An overdose this morning"
fn happened_today(place: &Place) -> bool {
    let (note, at) = (place.note, place.item.words.end);
    let is_part_of_day =
        note.is(at, &["this", "last"]) && note.is(at + 1, &["morning", "afternoon", "evening", "night"]);
    note.continues(at) && (is_part_of_day || note.is(at, &["today", "yesterday", "tonight"]))
}

/// "A six-week history of" tells how long the present complaint has lasted.
fn has_length_of_history(place: &Place) -> bool {
    let history = place.cue_before(HISTORY_OF, STOP | ENDS_NEGATION, 8);
    history.and_then(|cue| place.left_of(cue).next()).is_some_and(|item| item.label == Some(Label::Time))
}
