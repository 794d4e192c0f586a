//! Whether a finding belongs to an earlier episode, or a drug has been stopped.

use psynote_guest::Temporality;

use super::roles::*;
use super::{Evidence, Item, Place, course, strongest};
use crate::lexicon::{self, PAST_TENSE};
use crate::policy::Weight::{Against, Decisive, Hint, Likely};
use crate::span::Label;
use crate::values::time;

pub fn evidence(place: &Place, negated: bool) -> Option<Evidence> {
    if let Some(cue) = course::of_this_episode(place) {
        return place.by(Against, cue);
    }
    match place.span.label {
        Label::Medication => stopped(place).or_else(|| {
            let listed =
                place.by_section(Likely, &["past_medications"]).or_else(|| place.by_lead_in(Likely, PAST | STOPS_DRUG));
            let earlier = strongest([was_taken(place), listed, in_treatment_history(place)]);
            strongest([dated(place), cued(place), earlier.filter(|_| !is_now(place) && !is_still_taken(place))])
        }),
        Label::History => strongest([dated(place), cued(place), life_event(place)]),
        // Most illnesses outlast the year that they were diagnosed in.
        Label::Diagnosis => course::of_illness(place, negated)
            .or_else(|| cued(place))
            .or_else(|| in_treatment_history(place))
            .or_else(|| {
                dated(place)
                    .filter(|_| !course::is_beside_a_date(place))
                    .map(|found| Evidence { weight: Hint, ..found })
            }),
        _ => strongest([
            allergic_reaction(place),
            dated(place),
            cued(place),
            listed(place),
            looking_back(place),
            in_treatment_history(place),
        ]),
    }
}

/// "Was on lithium and Prozac", "had been taking it from 2019 to 2021".
fn was_taken(place: &Place) -> Option<Evidence> {
    let is_listed = |item: &Item| item.is(FILLER | AND | COMMA) || item.label.is_some_and(Label::is_prescription);
    let (note, on) = (place.note, place.left().find(|item| !is_listed(item))?);
    let at = on.words.start;
    let is_over = note.is(at, &["on", "taking"])
        && (note.follows(at, &["was"]) || (note.follows(at, &["been"]) && note.follows(at - 1, &["had"])));
    let has_end = place.right().find(|item| !is_listed(item)).is_some_and(|next| {
        note.is(next.words.start, &["from"]) && place.right_of(next).take(3).any(|item| item.label == Some(Label::Time))
    });
    place.by(if has_end { Decisive } else { Likely }, on).filter(|_| is_over)
}

/// A drug, or what it was for, told in the past tense under a psychiatric history's heading.
fn in_treatment_history(place: &Place) -> Option<Evidence> {
    let section = place.by_section(Likely, &["psychiatric_history"])?;
    let is_treatment = place.span.label == Label::Medication
        || (place.item_before(place.item).is_some_and(|item| item.is(TREATS))
            && place.left().any(|item| item.label == Some(Label::Medication)));
    let is_over = place.left().any(|item| PAST_TENSE.holds(place.note, item.words.start))
        && !place.sentence().any(|item| item.is(NOW));
    (is_treatment && is_over).then_some(section)
}

/// The reaction that an allergy list names happened once, and is over.
fn allergic_reaction(place: &Place) -> Option<Evidence> {
    if place.span.label != Label::AdverseEffect {
        return None;
    }
    let is_allergy =
        |item: &&Item| item.is(AVOIDS_DRUG) && place.note.is(item.words.start, &["allergic", "allergy", "allergies"]);
    let cue = place.left().take_while(|item| !item.is(TURNS | NOW)).chain(place.lead_in()).find(is_allergy);
    cue.and_then(|cue| place.by(Decisive, cue)).or_else(|| place.by_section(Likely, &["allergies"]))
}

/// "At that time" and "in the past" govern the whole clause that they open.
fn looking_back(place: &Place) -> Option<Evidence> {
    let first = place.left().take_while(|item| !item.is(TURNS | NOW)).last()?;
    let looks_back =
        first.is(PAST) && place.note.follows(first.words.end, &["time", "past", "then"]) && first.words.len() > 1;
    place.by(Likely, first).filter(|_| looks_back && !is_now(place))
}

/// As in "Past medication: Prozac; lithium since May".
fn is_still_taken(place: &Place) -> bool {
    place.right().take_while(|item| item.label != Some(Label::Medication)).any(|item| item.is(NOW))
}

fn is_act(place: &Place) -> bool {
    matches!(place.span.concept(), "suicide_attempt" | "self_harm")
}

pub fn is_now(place: &Place) -> bool {
    let is_also_now = place.cue_before(NOW, STOP | COMMA, 3).is_some();
    is_also_now || place.is_admitted_later() || place.cue_after(NOW, STOP | COMMA | AND | PRONOUN, 2).is_some()
}

/// "In 2011", "ten years ago"; not "since 2011".
fn dated(place: &Place) -> Option<Evidence> {
    let is_time = |item: &&Item| item.label == Some(Label::Time);
    let after =
        place.right().take_while(|item| !item.is(TURNS | STOP | NOW | PRONOUN | ENDS_NEGATION)).take(8).find(is_time);
    let before = || place.left().take_while(|item| !item.is(TURNS | STOP | NOW)).take(12).find(is_time);
    let when = after.or_else(before).filter(|when| time::is_long_ago(place.note, &when.words, place.today()))?;
    let began = place.note.follows(when.words.start, &["since", "from"])
        || place.left_of(when).take(6).any(|item| item.is(BEGAN));
    let (first, last) = (when.position.min(place.item.position), when.position.max(place.item.position));
    let is_apart = place.context.items[first..last].iter().any(|item| item.is(AND | COMMA));
    let goes_on = place.right_of(when).take(2).any(|item| item.is(NOW));
    let is_doubtful = began
        || goes_on
        || is_now(place)
        || (is_apart && after.is_some())
        || place.cue_before(BEGAN, STOP, 2).is_some();
    // A full date may be that of this admission.
    let is_year = after.is_some() && when.words.len() == 1 && place.note.follows(when.words.start, &["in"]);
    let weight = match () {
        () if is_apart => Hint,
        () if is_act(place) && last - first <= 2 && is_year => Decisive,
        () => Likely,
    };
    place.by(weight, when).filter(|_| !is_doubtful)
}

fn cued(place: &Place) -> Option<Evidence> {
    let label = place.span.label;
    // A span such as "previous attempt" holds its own cue.
    let first = place.span.words.start;
    if is_act(place) && lexicon::cue(place.note, first, first + 1).is_some_and(|(roles, _)| roles & PAST != 0) {
        return place.by(Likely, place.item);
    }
    if let Some(cue) = place.cue_before(PAST | HISTORY_OF, NOW | STOP | AFFIRMS | ENDS_NEGATION, 5) {
        // "A six-week history of", "current or past" and "recent history of" are about now.
        let mut outer = place.left_of(cue).take(2);
        if outer.clone().next().is_some_and(|item| item.label == Some(Label::Time))
            || outer.any(|item| item.is(NOW))
            || is_now(place)
        {
            return None;
        }
        let passed = place.between(cue);
        let is_near =
            passed.clone().filter(|item| item.is_plain()).count() <= 2 && !passed.clone().any(|item| item.is(COLON));
        // "History of" leaves open whether an illness or a symptom goes on, and "a former nurse with" is about the job.
        let may_go_on = !cue.is(PAST) && !is_act(place) && label != Label::History && label != Label::Other;
        if may_go_on && label == Label::Diagnosis {
            return None;
        }
        let is_recent = place
            .right()
            .take(6)
            .any(|item| item.label == Some(Label::Time) && !time::is_long_ago(place.note, &item.words, place.today()));
        let is_lasting = may_go_on
            || (!cue.is(PAST) && is_recent)
            || passed.clone().any(|item| item.is(QUALIFIES) && item.is(PREPOSITION));
        let weight = match () {
            () if is_plainly_over(place, cue) => Decisive,
            () if !is_near || is_lasting => Hint,
            () => Likely,
        };
        return place.by(weight, cue);
    }
    let cue = place.cue_after(PAST_BEFORE, NOW | STOP | PRONOUN | ENDS_NEGATION | BEGAN, 3)?;
    let is_apart = place.between(cue).any(|item| item.is(AND | COMMA));
    let is_also_now = is_now(place) || place.cue_after(NOW, STOP | COMMA, 3).is_some();
    let weight = match () {
        () if is_apart || is_also_now => Hint,
        () if is_plainly_over(place, cue) => Decisive,
        () => Likely,
    };
    place.by(weight, cue)
}

/// "A prior history of X", "in the past with X" and "X in the past" leave the model no say, except on suicidality.
fn is_plainly_over(place: &Place, cue: &Item) -> bool {
    cue.is(PAST)
        && cue.words.len() == 3
        && place.note.follows(cue.words.end, &["past", "of"])
        && place.between(cue).all(|item| item.is(FILLER) || place.note.is(item.words.start, &["with", "on"]))
        && !place.span.is_suicidality()
        && !place.left().any(|item| item.is(PLANS_DRUG | NOW))
}

fn listed(place: &Place) -> Option<Evidence> {
    if is_now(place) {
        return None;
    }
    let weight = if is_act(place) { Likely } else { Hint };
    let dead = (place.span.concept() == "completed_suicide").then(|| place.by(Hint, place.item)).flatten();
    place
        .by_lead_in(Likely, PAST)
        .or_else(|| place.by_section(weight, &["psychiatric_history", "past_history"]))
        .or(dead)
}

/// A life event is past unless it is recent enough to have set off this episode.
fn life_event(place: &Place) -> Option<Evidence> {
    let is_adult = matches!(place.span.concept(), "divorce" | "bereavement" | "job_loss" | "domestic_violence");
    let is_recent = place.left().chain(place.right()).any(|item| item.is(NOW) || item.label == Some(Label::Time));
    (!is_adult || !is_recent).then(|| place.by(if is_adult { Hint } else { Likely }, place.item))?
}

/// Whether this mention tells of stopping a drug, or orders it with no condition, and is not just of an earlier trial.
pub fn is_stopped(place: &Place, decided: Temporality) -> bool {
    let is_order = |cue: &Item| {
        place.note.is(cue.words.start, &["stop", "discontinue"])
            && place.left_of(cue).all(|item| {
                item.is(NUMBER | COLON | DASH | STOP)
                    || place.note.is(item.words.start, &["will", "we", "i", "plan", "please", ".", ")"])
            })
            && !place.sentence().any(|item| item.is(CONDITIONAL | CONSIDERS))
    };
    let is_long_ago = dated(place).is_some();
    stopped(place).is_some_and(|found| found.weight != Against)
        && ((decided == Temporality::Past && !is_long_ago) || place.item_before(place.item).is_some_and(is_order))
}

fn stopped(place: &Place) -> Option<Evidence> {
    let barriers = CONTINUES_DRUG | PLANS_DRUG | CHANGES_DOSE | STOP | ENDS_NEGATION | NOW | TREATS;
    if let Some(cue) = place.cue_before(STOPS_DRUG, barriers, 2) {
        let is_denied = place.item_before(cue).is_some_and(|item| item.is(NEGATES_NEXT));
        let passed = place.between(cue);
        // "Switched from Prozac to Effexor" stops only the first, and so does "Prozac was stopped and Effexor begun".
        let is_another = passed.clone().any(|item| place.note.is(item.words.start, &["to", "with", "by"]))
            || passed.last().is_some_and(|item| item.is(AND | COMMA));
        let is_replaced = place.note.follows(cue.words.end, &["from"])
            && place.is_next_to(cue)
            && place.note.word(cue.words.start).ends_with("ed");
        let weight = match () {
            () if is_replaced || (cue.is(ENDS_NEGATION) && place.is_next_to(cue)) => Decisive,
            // An order to stop may be refused, or wait on something.
            () if place.note.is(cue.words.start, &["stop", "discontinue"]) => Hint,
            () => Likely,
        };
        return place.by(weight, cue).filter(|_| !is_another && !is_denied);
    }
    let own = place.right().take_while(|item| {
        item.label != Some(Label::Medication)
            && !item.is(STOP | CONTINUES_DRUG | NEGATES_NEXT | CONDITIONAL | CONSIDERS)
    });
    let cue = own.take(12).find(|item| item.is(DRUG_STOPPED));
    // "Stopped lithium" and "stopped drinking" are about what follows.
    let has_object = |cue: &Item| {
        cue.words.len() == 1
            && place
                .item_after(cue)
                .is_some_and(|next| next.label == Some(Label::Medication) || next.roles == 0 && next.label.is_none())
    };
    match cue.filter(|cue| !has_object(cue)) {
        Some(cue) if is_trial(place, cue) => place.by(Decisive, cue),
        Some(cue) => place.by(if place.note.follows(cue.words.start, &["be"]) { Hint } else { Likely }, cue),
        None => place.by(
            Against,
            place.left().next().filter(|item| place.note.is(item.words.start, &["continue", "continues"]))?,
        ),
    }
}

/// "Lithium was tried", and nothing says that it goes on.
fn is_trial(place: &Place, cue: &Item) -> bool {
    place.note.is(cue.words.start, &["tried"])
        && place.note.follows(cue.words.start, &["was", "were"])
        && !place.sentence().any(|item| item.is(NOW | CONTINUES_DRUG))
}
