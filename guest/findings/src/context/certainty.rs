//! Whether a finding is only possible, planned, conditional or warned about.

use psynote_guest::Certainty::{self, Proposed, Uncertain};

use super::roles::*;
use super::{Evidence, Item, Place, answers};
use crate::lexicon::FOREIGN_NEGATOR;
use crate::policy::Weight::{Against, Decisive, Hint, Likely};
use crate::span::Label;

pub fn evidence(place: &Place, negated: bool) -> Option<(Certainty, Evidence)> {
    let uncertain = |evidence: Option<Evidence>| Some((Uncertain, evidence?));
    let proposed = |evidence: Option<Evidence>| Some((Proposed, evidence?));
    match place.span.label {
        _ if negated => None,
        Label::Assessment | Label::Response | Label::History => None,
        Label::Medication => proposed(planned_drug(place)),
        // "Possible dizziness explained" is a warning.
        Label::AdverseEffect => proposed(
            warned_about(place)
                .or_else(|| conditional(place))
                .or_else(|| place.by(Hint, place.cue_before(UNCERTAIN, STOP, 0)?)),
        ),
        _ => uncertain(after_unread_negator(place))
            .or_else(|| proposed(warned_about(place)))
            .or_else(|| uncertain(queried(place)))
            .or_else(|| proposed(declared(place).or_else(|| conditional(place)))),
    }
}

/// The text before was not read and may deny the finding, so it must not count as affirmed.
fn after_unread_negator(place: &Place) -> Option<Evidence> {
    let last = place.left().find(|item| !item.is(COLON | DASH | OPEN)).filter(|item| !item.words.is_empty())?;
    let (last, unread) = (place.note.range(&last.words), &place.context.draft.unread);
    let stretch =
        unread.get(unread.partition_point(|range| range.end <= last.start)).filter(|range| range.overlaps(last))?;
    let mut clause = place.left().take_while(|item| {
        !item.is(TURNS | COMMA) && !item.words.is_empty() && place.note.range(&item.words).end > stretch.start
    });
    let negator = clause.find(|item| {
        !item.is(INERT)
            && (item.is(DENIES | NEGATES | NEGATES_NEXT) || FOREIGN_NEGATOR.end(place.note, item.words.start).is_some())
    })?;
    place.by(Decisive, negator)
}

/// "If it comes to that he would rather be dead" is a wish that he has now.
fn declared(place: &Place) -> Option<Evidence> {
    let at = place.span.words.start;
    let is_modal = |at| place.note.is(at, &["would", "will", "rather", "wishes", "wants"]);
    let is_supposed = place
        .cue_before(CONDITIONAL, STOP | COMMA, 1)
        .is_some_and(|cue| place.between(cue).all(|item| item.label.is_none()));
    let is_wish = place.span.is_suicidality() && (at.saturating_sub(2)..=at + 1).any(is_modal) && !is_supposed;
    place.by(Against, place.item).filter(|_| is_wish)
}

/// In "possible pneumonia, diabetes and gout" the hedge belongs to the first item.
fn hedges_earlier_item(place: &Place, cue: &Item) -> bool {
    let is_adjective =
        place.note.is(cue.words.start, &["possible", "probable", "suspected", "questionable", "presumed", "likely"]);
    is_adjective
        && place.item_after(cue).is_some_and(|next| next.label.is_some())
        && place.between(cue).any(|item| item.is(COMMA))
        && !place.between(cue).chain(place.right()).any(|item| item.is(OR | UNCERTAIN_BEFORE | QUESTION))
}

fn queried(place: &Place) -> Option<Evidence> {
    let is_illness = matches!(place.span.label, Label::Diagnosis | Label::Other);
    let query = place.left().take(3).take_while(|item| item.label.is_none()).find(|item| item.is(QUESTION));
    // "?dementia", and not the end of the question before.
    if let Some(mark) = query.filter(|mark| {
        place
            .left_of(mark)
            .next()
            .is_none_or(|item| item.is(COLON | COMMA | DASH | OPEN | STOP) || !place.note.is_glued(mark.words.start))
    }) {
        return place.by(Decisive, mark);
    }
    let roles = if is_illness { UNCERTAIN | CONSIDERS } else { UNCERTAIN };
    let barriers = ENDS_NEGATION | AFFIRMS | CAUSED_BY | STOP | TREATS;
    if let Some(cue) = place.cue_before(roles, barriers, 4) {
        let mut passed = place.between(cue);
        let is_adjacent = passed.clone().all(|item| item.is(FILLER | COLON));
        let is_far = passed.clone().filter(|item| item.is_plain()).count() > 2
            || passed.any(|item| item.is(COMMA | AND | PREPOSITION) && !item.is(FILLER));
        let weight = match () {
            () if hedges_earlier_item(place, cue) => Against,
            () if is_adjacent && is_illness && cue.is(UNCERTAIN) => Decisive,
            () if is_far || !cue.is(UNCERTAIN) && !is_adjacent || (!is_illness && !is_adjacent) => Hint,
            () => Likely,
        };
        return place.by(weight, cue);
    }
    let after = place.cue_after(UNCERTAIN_BEFORE, AND | PRONOUN | STOP | ENDS_NEGATION, 0).filter(|cue| {
        let is_alternative = place.note.is(cue.words.start, &["vs", "versus"]);
        is_alternative
            || place
                .item_after(cue)
                .is_none_or(|next| next.is(STOP | COMMA | CLOSE | TURNS | AND | ENDS_NEGATION | PREPOSITION | NOW))
    });
    let asked = || {
        place.by(
            if is_illness { Likely } else { Hint },
            place.right().next().filter(|item| item.is(QUESTION) && answers::answer(place).is_none())?,
        )
    };
    let listed = || match place.lead_in().next() {
        Some(_) => place.by_lead_in(Likely, UNCERTAIN),
        None => place.by_section(Likely, &["differential_diagnosis"]),
    };
    after.and_then(|cue| place.by(Likely, cue)).or_else(asked).or_else(|| listed().filter(|_| is_illness))
}

fn warned_about(place: &Place) -> Option<Evidence> {
    let cue = place.cue_before(WARNS, AFFIRMS | STOP | ENDS_NEGATION, 10)?;
    let is_told = || place.left_of(cue).any(|item| item.is(WARNS));
    place.by(
        match place.span.label {
            Label::AdverseEffect if is_told() => Decisive,
            Label::Diagnosis => Hint,
            _ if place.span.is_suicidality() => Hint,
            _ => Likely,
        },
        cue,
    )
}

/// Inside an "if" clause, which a comma ends unless it only parts the items of a list.
fn conditional(place: &Place) -> Option<Evidence> {
    let cue = place.cue_before(CONDITIONAL, STOP | ENDS_NEGATION, 10);
    let Some(cue) = cue else { return place.by_lead_in(Likely, CONDITIONAL | WARNS) };
    let passed = place.between(cue);
    let is_list = passed.clone().any(|item| item.is(OR)) || place.right().any(|item| item.is(OR));
    let left_clause = passed.clone().any(|item| item.is(COMMA)) && !is_list;
    // "If her depression worsens" takes the depression as given.
    let is_given = place.span.label == Label::Diagnosis
        || place.left().next().is_some_and(|item| item.is(POSSESSIVE) || place.note.is(item.words.start, &["the"]));
    let is_advice = place
        .left_of(cue)
        .take(8)
        .any(|item| place.note.is(item.words.start, &["call", "ring", "contact", "return", "seek"]));
    place.by(
        match () {
            () if left_clause || is_given => Hint,
            () if is_advice && !passed.clone().any(|item| item.is(COMMA | AND)) => Decisive,
            () => Likely,
        },
        cue,
    )
}

fn planned_drug(place: &Place) -> Option<Evidence> {
    let barriers = CONTINUES_DRUG | STOPS_DRUG | CHANGES_DOSE | STOP | ENDS_NEGATION | POSSESSIVE;
    let Some(cue) = place.cue_before(PLANS_DRUG | CONSIDERS, barriers, 3) else {
        return place.by(Hint, place.cue_before(CONDITIONAL, barriers, 10)?);
    };
    let is_near = !place.item_before(cue).is_some_and(|item| item.is(NEGATES_NEXT))
        && place.between(cue).filter(|item| item.is_plain()).count() <= 1;
    let is_considered = place.is_next_to(cue) && place.note.follows(cue.words.start, &["consider"]);
    place.by(
        match () {
            () if is_considered && cue.is(PLANS_DRUG) => Decisive,
            () if is_near && cue.is(PLANS_DRUG) => Likely,
            () => Hint,
        },
        cue,
    )
}

/// Whether a dose is only considered or conditional: "consider increasing to 100 mg".
pub fn is_proposed_dose(place: &Place) -> bool {
    let Some(change) =
        place.cue_before(CHANGES_DOSE, STOP | CONTINUES_DRUG, 5).or_else(|| place.item_before(place.item))
    else {
        return false;
    };
    let is_done =
        place.note.word(change.words.start).ends_with("ed") && !place.note.follows(change.words.start, &["be"]);
    let mut clause = place.left_of(change).take_while(|item| !item.is(STOP | TURNS));
    let is_considered = change.is(CONSIDERS) || clause.clone().take(4).any(|item| item.is(CONSIDERS));
    let is_conditional = clause.any(|item| item.is(CONDITIONAL)) || place.cue_after(CONDITIONAL, STOP, 4).is_some();
    !is_done && (is_considered || (change.is(CHANGES_DOSE) && is_conditional))
}
