//! What speaks against an attribute that no cue gave. The model's attributes leak into neighbouring clauses, lines and
//! sections, so its word alone counts for less, or for nothing, where the text offers no ground for it.

use psynote_guest::Experiencer;

use super::roles::*;
use super::{Item, Place};
use crate::policy::Weight::{self, Against, Doubtful};
use crate::span::Label;

const MAY_DENY: Roles = DENIES | NEGATES | NEGATES_NEXT | NEGATES_BEFORE | ANSWERS_NO | UNTICKED | RESOLVED | DISMISSES;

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
    let nearest = place.left().find(|item| item.is(may_deny | AFFIRMS | PERSISTS | UNCERTAIN | TURNS));
    let is_denied_before = nearest.is_some_and(|item| {
        let mut clause =
            place.left_of(item).take_while(|outer| outer.label.is_none() && !outer.is(COMMA | AND | TURNS));
        item.is(may_deny) || (item.is(AFFIRMS | UNCERTAIN) && clause.any(|outer| outer.is(may_deny)))
    });
    let denies_after = if span.label == Label::Other { NEGATES_BEFORE | RESOLVED } else { may_deny };
    let is_answer = |item: &Item| item.is(denies_after) || item.label == Some(Label::Response);
    let rest = place.right().take_while(|item| !item.is(PERSISTS));
    let is_denied_after = rest
        .clone()
        .take_while(|item| !item.is(TURNS))
        .find(|item| item.label.is_some() || is_answer(item))
        .is_some_and(is_answer);
    let is_question = place.right().last().is_some_and(|last| last.is(QUESTION | COLON));
    if is_denied_before || is_denied_after || is_question || place.lead_in().any(|item| item.is(may_deny)) {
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
        return (is_taken || is_done).then_some(Against);
    }
    if place.note.follows(place.span.words.start, &["known", "confirmed", "definite"]) {
        return Some(Against);
    }
    const HEDGES: Roles = UNCERTAIN | UNCERTAIN_BEFORE | QUESTION | CONDITIONAL | WARNS | CONSIDERS | DISMISSES;
    let is_hedged = place.sentence().any(|item| item.is(HEDGES));
    (negated || (place.span.label == Label::Symptom && !is_hedged)).then_some(Doubtful)
}

pub fn of_past(place: &Place) -> Option<Weight> {
    const EARLIER: Roles = PAST | PAST_BEFORE | STOPS_DRUG | DRUG_STOPPED | RESOLVED;
    let looks_back = place.sentence().any(|item| item.is(EARLIER));
    let is_this_time = |item: &Item| {
        item.label == Some(Label::Time)
            && place.note.is(item.words.start, &["this", "today", "yesterday", "past", "recent"])
    };
    let is_now = |cue: &Item| !place.note.is(cue.words.start, &["since", "again", "recent", "recently", "still"]);
    let is_present = place.cue_before(NOW, STOP | EARLIER, 4).is_some_and(is_now) || place.sentence().any(is_this_time);
    match place.span.label {
        Label::Medication => {
            let is_listed = place.by_section(Against, &["medications", "discharge_medications"]).is_some();
            let is_replacement = place.left().find(|item| !item.is(FILLER)).is_some_and(|item| {
                place.note.follows(item.words.end, &["to"])
                    && std::iter::once(item)
                        .chain(place.left_of(item))
                        .take(6)
                        .any(|cue| cue.is(STOPS_DRUG | DRUG_STOPPED))
            });
            let ends_later = place.right().any(|item| item.is(EARLIER | TURNS));
            if is_replacement && !ends_later {
                Some(if place.right().any(|item| item.is(NOW)) { Against } else { Doubtful })
            } else {
                (!looks_back && (is_listed || is_present)).then_some(Doubtful)
            }
        }
        Label::History => None,
        _ if has_length_of_history(place) && !looks_back => Some(Against),
        _ => (is_present && !looks_back).then_some(Doubtful),
    }
}

/// "A six-week history of" tells how long the present complaint has lasted.
fn has_length_of_history(place: &Place) -> bool {
    let history = place.cue_before(HISTORY_OF, STOP | ENDS_NEGATION, 8);
    history.and_then(|cue| place.left_of(cue).next()).is_some_and(|item| item.label == Some(Label::Time))
}
