//! Whether a finding is denied, absent or normal.

use super::roles::*;
use super::{Evidence, Item, Place, answers, starts_clause, strongest};
use crate::policy::Weight::{self, Against, Decisive, Doubtful, Hint, Likely};
use crate::span::Label;

const NEGATOR: Roles = DENIES | NEGATES | NEGATES_NEXT;

pub fn evidence(place: &Place) -> Option<Evidence> {
    match place.span.label {
        Label::Assessment => None,
        Label::Response => place.by(Likely, adjacent_negator(place).filter(|_| place.span.concept() == "remission")?),
        Label::Medication => of_drug(place),
        _ if place.span.term_has("normal") => of_normal_finding(place),
        _ if place.span.term_has("lack") => of_lack(place),
        _ => answers::answer(place)
            .or_else(|| strongest([before(place), after(place), in_review(place)]))
            .or_else(|| listed(place)),
    }
}

/// Under "Denies:" or "Excluded:".
fn listed(place: &Place) -> Option<Evidence> {
    place.by_lead_in(Likely, DENIES | NEGATES_BEFORE).filter(|_| place.cue_before(AFFIRMS, COLON, 8).is_none())
}

/// In "no change in vision, cough or fever", only the first item is merely unchanged.
fn in_review(place: &Place) -> Option<Evidence> {
    let barriers = AFFIRMS | STOP | ENDS_NEGATION | QUALIFIES | POSSESSIVE;
    let cue = place.cue_before(PERSISTS, barriers, 16).filter(|_| place.span.label == Label::Other)?;
    let is_later_item = place.between(cue).any(|item| item.is(COMMA));
    let has_or = place.between(cue).chain(place.right()).any(|item| item.is(OR));
    place
        .by(Decisive, cue)
        .filter(|_| is_later_item && has_or && place.note.follows(cue.words.end, &["change", "changes"]))
}

fn adjacent_negator<'a>(place: &Place<'a>) -> Option<&'a Item> {
    let nearest = place.left().find(|item| !item.is(FILLER | IN | VERB))?;
    (nearest.is(NEGATOR) && !answers_earlier_finding(place, nearest)).then_some(nearest)
}

/// As in "SI: denied", whose negator is used up.
fn answers_earlier_finding(place: &Place, negator: &Item) -> bool {
    let mut left = place.left_of(negator);
    let is_answer =
        left.next().is_some_and(|item| item.is(COLON)) && left.next().is_some_and(|item| item.label.is_some());
    is_answer && negator.is(ANSWERS_NO) && place.right().next().is_some_and(|item| item.is(COLON))
}

/// "Sleeping well" denies the symptom, and "not sleeping well" or "Sleeping well: no" affirms it.
fn of_normal_finding(place: &Place) -> Option<Evidence> {
    let answered_no = answers::answer(place).filter(|answer| answer.weight == Decisive);
    if answered_no.is_some() || adjacent_negator(place).is_some() {
        return place.by(Against, place.item);
    }
    if place.holds_cue(NEGATOR) || place.cue_before(NEGATES_NEXT, COMMA | AND | STOP, 2).is_some() {
        return place.by(Hint, place.item);
    }
    let is_sure = place.span.within_term && !place.span.term_has("ambiguous");
    place.by(if is_sure { Decisive } else { Likely }, place.item)
}

/// "No appetite" is the symptom itself, so only a second denial counts.
fn of_lack(place: &Place) -> Option<Evidence> {
    let denied = || place.by(Likely, place.cue_before(DENIES, COMMA | AND | AFFIRMS | COLON | ENDS_NEGATION, 2)?);
    let weight = if place.span.is_suicidality() { Hint } else { Doubtful };
    let in_denied_list = || before(place).map(|found| Evidence { weight, ..found });
    answers::answer(place).or_else(denied).or_else(in_denied_list).or_else(|| place.by(Against, place.item))
}

/// A drug is negated when it is not taken, avoided or an allergy; not in "no benefit from sertraline".
fn of_drug(place: &Place) -> Option<Evidence> {
    let passes = |item: &&Item| {
        item.is(FILLER | OR | COMMA | AND | VERB | CONTINUES_DRUG | PLANS_DRUG | STOPS_DRUG | OPEN)
            || item.label == Some(Label::Medication)
    };
    let passed = place.left().take_while(passes).last().unwrap_or(place.item);
    let cue = place.left_of(passed).next().filter(|cue| cue.is(NEGATOR | AVOIDS_DRUG) && !passed.is(COMMA | AND));
    let is_taken = || place.cue_before(CONTINUES_DRUG | PLANS_DRUG, AVOIDS_DRUG | COLON, 2).is_some();
    if let Some(cue) = cue.filter(|cue| cue.is(NEGATOR) || !is_taken()) {
        return place.by(Likely, cue);
    }
    let avoided = place.cue_after(DRUG_AVOIDED, COMMA | AND | OPEN | DASH | PRONOUN, 0);
    let listed = || place.by_section(Likely, &["allergies"]).or_else(|| place.by_lead_in(Likely, AVOIDS_DRUG));
    avoided.and_then(|cue| place.by(Likely, cue)).or_else(|| listed().filter(|_| !is_taken()))
}

/// What lies between a negator and the finding.
#[derive(Default)]
struct Path {
    words: usize,
    commas: usize,
    /// The roles met.
    roles: Roles,
    /// Whether an item opens as a statement does: ", mild anxiety".
    qualified: bool,
    /// Whether another finding comes first and this one hangs on it: "no benefit for her depression".
    dependent: bool,
    /// Whether "any" leads to the finding, which only a denial governs.
    has_any: bool,
}

fn before(place: &Place) -> Option<Evidence> {
    let mut path = Path::default();
    let mut inner = place.item;
    for item in place.left() {
        if item.is(NEGATOR) {
            let is_spent = inner.is(COMMA | AND | OR | STOP) || answers_earlier_finding(place, item);
            let weight = weigh(place, item, &path).filter(|_| !is_spent)?;
            let weight = match () {
                () if is_doubled(place, item) => Against,
                () if is_suspended(place, item) => Hint,
                () => weight,
            };
            return place.by(weight, item);
        }
        let outer = place.left_of(item).next();
        let belongs_to_negator = item.is(AFFIRMS | COLON) && outer.is_some_and(|outer| outer.is(NEGATOR));
        let introduces_list = item.is(COLON) && place.left_of(item).take(3).any(|outer| outer.is(DENIES));
        let ends_scope =
            item.is(TURNS | ENDS_NEGATION | AFFIRMS | CONDITIONAL | COLON) && !belongs_to_negator && !introduces_list;
        if ends_scope || starts_clause(item, inner) {
            return None;
        }
        path.qualified |= item.is(COMMA | AND) && inner.is(QUALIFIES | VERB);
        let is_definite =
            inner.is(POSSESSIVE) || (place.note.is(inner.words.start, &["the"]) && !item.is(FILLER) && !path.has_any);
        path.dependent |= (item.is(PREPOSITION | IN) && is_definite) || (item.label.is_some() && inner.is(TREATS));
        path.words += usize::from(item.is_plain());
        path.commas += usize::from(item.is(COMMA));
        path.has_any |= path.words == 0 && place.note.is(item.words.start, &["any"]);
        path.roles |= item.roles;
        inner = item;
    }
    None
}

/// The words that lead up to a negator in its clause.
fn lead_up<'a>(place: &Place<'a>, negator: &'a Item) -> impl Iterator<Item = &'a Item> {
    place.left_of(negator).take_while(|item| item.label.is_none() && !item.is(COMMA | AND | TURNS | STOP)).take(8)
}

/// Whether a negator is itself denied: "not a day passes without".
fn is_doubled(place: &Place, negator: &Item) -> bool {
    let denies =
        |outer: &Item| outer.is(NEGATES_NEXT) || place.note.is(outer.words.start, &["nor", "cannot", "hardly"]);
    place.note.is(negator.words.start, &["without", "free"]) && lead_up(place, negator).any(denies)
}

/// Whether a negator is only supposed, or taken back: "if there is no".
fn is_suspended(place: &Place, negator: &Item) -> bool {
    lead_up(place, negator).any(|outer| outer.is(CONDITIONAL)) || place.is_admitted_later()
}

fn weigh(place: &Place, negator: &Item, path: &Path) -> Option<Weight> {
    // Chinese runs on without spaces or commas, so its negators reach only what is next to them.
    if !place.note.word(negator.words.start).is_ascii() {
        let reach = if negator.is(NEGATES_NEXT) { 0 } else { 2 };
        return (path.words <= reach).then_some(if path.commas == 0 || negator.is(DENIES) { Decisive } else { Likely });
    }
    let rest = place.right().take_while(|item| !item.is(NEGATOR | TURNS | AFFIRMS | PRONOUN | COLON | STOP));
    let has_or = path.roles & OR != 0 || place.span.term_has("after_risk") || rest.clone().any(|item| item.is(OR));
    let is_list = has_or || path.commas + rest.filter(|item| item.is(COMMA)).count() > 1;
    let has = |roles: Roles| path.roles & roles != 0;
    let words_an_item = path.words / (path.commas + 1);
    // "No psychosis, suicidal thoughts persist"
    let has_own_verb = has(COMMA | AND)
        && place.span.label != Label::Other
        && place.right().next().is_some_and(|item| item.is(VERB | AFFIRMS));
    Some(match () {
        () if path.dependent || (has_own_verb && !has_or) || (path.qualified && !has_or) || words_an_item > 8 => Hint,
        () if negator.is(DENIES) => {
            let is_object = path.has_any && path.words <= 3 && !has(AND | COMMA | VERB);
            if is_object || (path.words <= usize::from(!has(AND)) && !has(DASH | OPEN | VERB | PREPOSITION)) {
                Decisive
            } else {
                Likely
            }
        }
        () if path.words == 0 && !has(COMMA | AND | DASH | OPEN | PRONOUN) => Decisive,
        () if negator.is(NEGATES) => match () {
            () if has(VERB | DASH) && !has(OR) => Hint,
            () if path.commas == 0 && has(AND) && place.span.label != Label::Other && path.words > 0 => Hint,
            () if path.commas == 0 || has_or => Likely,
            () if place.span.label == Label::Other || (is_list && path.words == 0) => Likely,
            () => Hint,
        },
        () if has(AND | DASH) || (path.commas > 0 && !has_or) || words_an_item > 3 => Hint,
        () => Likely,
    })
}

/// "Hallucinations were not elicited", "SI and HI denied".
fn after(place: &Place) -> Option<Evidence> {
    let roles = if place.span.label == Label::Other { NEGATES_BEFORE | RESOLVED } else { NEGATES_BEFORE };
    let mut passed = place
        .right()
        .take_while(|item| !item.is(roles | TURNS | AFFIRMS | PRONOUN | PATIENT | STOP | COLON | ENDS_NEGATION));
    let last = passed.clone().last().unwrap_or(place.item);
    let cue = place.right_of(last).next().filter(|cue| cue.is(roles))?;
    // "Low mood, denied SI" denies what follows.
    let has_object = place
        .item_after(cue)
        .is_some_and(|next| !next.is(STOP | COMMA | AND | CLOSE | OPEN | PREPOSITION | NOW | TURNS | IN | DASH));
    if cue.is(RESOLVED) && !has_object && place.between(cue).all(|item| item.is(COMMA | OPEN | DASH)) {
        return place.by(Decisive, cue);
    }
    if last.is(COMMA | AND) || (cue.is(NEGATOR | ANSWERS_NO) && has_object) {
        return None;
    }
    let words = passed.clone().filter(|item| item.is_plain()).count();
    let is_list = passed.clone().any(|item| item.is(COMMA | AND));
    let is_plural = cue.is(RESOLVED) || passed.any(|item| place.note.is(item.words.start, &["are", "were", "all"]));
    match (words, is_list) {
        (0, false) => place.by(Decisive, cue),
        (0..=2, false) => place.by(Likely, cue),
        (0..=2, true) if is_plural => place.by(Likely, cue),
        (0..=4, _) => place.by(Hint, cue),
        _ => None,
    }
}
