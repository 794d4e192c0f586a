//! Whether a finding is about somebody other than the patient.

use psynote_guest::Experiencer;

use super::roles::*;
use super::{Evidence, Item, Place, starts_clause};
use crate::policy::Weight::{self, Decisive, Hint, Likely};
use crate::span::Label;

const PERSON: Roles = RELATIVE | OTHER_PERSON;

pub fn evidence(place: &Place) -> Option<(Experiencer, Evidence)> {
    // A life event names other people, and is the patient's all the same.
    if place.span.label == Label::History && place.span.concept() != "job_loss" {
        return None;
    }
    let named = [subject(place), named_after(place)].into_iter().flatten();
    let named = named.map(|(weight, person)| {
        (if person.is(OTHER_PERSON) { Experiencer::Other } else { Experiencer::Family }, place.by(weight, person))
    });
    let listed = std::iter::once((Experiencer::Family, under_heading(place)));
    let found = named.chain(listed).filter_map(|(who, evidence)| Some((who, evidence?)));
    found.reduce(|best, next| if next.1.weight > best.1.weight { next } else { best })
}

fn under_heading(place: &Place) -> Option<Evidence> {
    let mut left = place.left().take_while(|item| !item.is(PERSON));
    let is_patients =
        left.any(|item| item.is(PATIENT) || (item.is(PRONOUN) && !place.note.is(item.words.start, &["there", "it"])));
    let weight = if is_patients || place.span.label == Label::History { Hint } else { Likely };
    let speaks = || place.lead_in().any(|item| item.is(INFORMS | PREPOSITION));
    place
        .by_section(weight, &["family_history"])
        .or_else(|| place.by_lead_in(weight, FAMILY_HISTORY))
        .or_else(|| place.by_lead_in(weight, RELATIVE).filter(|_| !speaks()))
}

/// The person that the sentence is about where the finding stands: "her mother has ...".
fn subject<'a>(place: &Place<'a>) -> Option<(Weight, &'a Item)> {
    let (mut words, mut met, mut inner) = (0, 0, place.item);
    let mut in_new_clause = false;
    for item in place.left() {
        if item.is(FAMILY_HISTORY) {
            if in_new_clause {
                break;
            }
            // "No personal or family history of"
            if place.left_of(item).take(2).any(|outer| outer.is(PATIENT))
                && place.left_of(item).next().is_some_and(|outer| outer.is(OR | AND))
            {
                return Some((Hint, item));
            }
            return Some((if words <= 3 && met & (AND | COMMA | VERB) == 0 { Decisive } else { Likely }, item));
        }
        if item.is(PERSON) && !(inner.is(COMMA | AND) && is_object(place, item) && !is_described(place, item)) {
            return weigh(place, item, words, met).map(|weight| (weight, item));
        }
        let turns_to_patient = item.is(AFFIRMS) && place.note.is(item.words.start, &["presents", "presenting"]);
        if item.is(PATIENT | TURNS) || turns_to_patient || (starts_clause(item, inner) && inner.is(PRONOUN)) {
            break;
        }
        words += usize::from(item.is_plain() && !item.is(SUFFERS));
        met |= item.roles;
        in_new_clause |= starts_clause(item, inner);
        inner = item;
    }
    None
}

/// As in "lives with her mother" or "told his wife".
fn is_object(place: &Place, person: &Item) -> bool {
    let mut left = place.left_of(person).skip_while(|item| item.is(FILLER | PERSON | NUMBER) && !item.is(PREPOSITION));
    left.next().is_some_and(|item| {
        item.is(PREPOSITION | IN) || (item.is_plain() && !item.is(TURNS | ENDS_NEGATION | INFORMS | NEGATES | PATIENT))
    })
}

/// As in "her sister, who has" or "a son with".
fn is_described(place: &Place, person: &Item) -> bool {
    let next = place.right_of(person).find(|item| !item.is(FILLER | COMMA | NUMBER));
    next.is_some_and(|next| place.note.is(next.words.start, &["who", "with"]))
}

/// In "her daughter says that her mother forgets things" the second relative is the patient.
fn is_relayed(place: &Place, person: &Item) -> bool {
    let mut speaker = place.left_of(person).skip_while(|item| !item.is(INFORMS));
    speaker.any(|item| item.is(RELATIVE))
}

fn weigh(place: &Place, person: &Item, words: usize, met: Roles) -> Option<Weight> {
    let next = place.right_of(person).find(|item| !item.is(FILLER | COMMA | NUMBER))?;
    let is_described = is_described(place, person);
    let owns = place.note.word(person.words.start).ends_with("'s");
    let is_symptom = place.span.label == Label::Symptom && place.span.concept() != "completed_suicide";
    let is_adjacent = next.position == place.item.position;
    let is_subject = place.item_before(person).is_none() && place.span.concept() == "suicide_attempt";
    match () {
        () if owns => is_adjacent.then_some(if place.span.label == Label::Medication { Hint } else { Likely }),
        () if met & (INFORMS | PRONOUN) != 0 && !is_described => None,
        () if is_object(place, person) && !is_described => None,
        () if met & (PRONOUN | ENDS_NEGATION) != 0 && !is_described => Some(Hint),
        // "Brought in by a friend with suicidal thoughts", "husband left, tearful since".
        () if is_symptom && is_object(place, person) && next.is(PREPOSITION) => Some(Hint),
        () if is_symptom && words > 0 && met & (AND | COMMA) != 0 && !next.is(SUFFERS) => Some(Hint),
        () if is_symptom && is_relayed(place, person) => Some(Hint),
        () if ((!is_symptom && next.is(SUFFERS)) || (is_adjacent && (!is_symptom || is_subject)))
            && words == 0
            && met & (AND | COMMA) == 0 =>
        {
            Some(Decisive)
        }
        () if words <= 2 || (next.is(SUFFERS) && words <= 6) => Some(Likely),
        () => Some(Hint),
    }
}

/// "Depression in her mother", "bipolar disorder (father)", "runs in the family".
fn named_after<'a>(place: &Place<'a>) -> Option<(Weight, &'a Item)> {
    if let Some(cue) = place.cue_after(IN_THE_FAMILY, PRONOUN | PATIENT | STOP | NEGATES | COLON, 2) {
        let in_list = place.between(cue).any(|item| item.is(COMMA | AND));
        return Some((if in_list { Hint } else { Likely }, cue));
    }
    let mut rest = place.right().skip_while(|item| item.is(OR | AND) || item.label == Some(place.span.label));
    let joiner = rest.next()?;
    let person = std::iter::once(joiner)
        .chain(rest)
        .find(|item| !item.is(IN | OPEN | DASH | COLON | FILLER | NUMBER))
        .filter(|item| item.is(PERSON))?;
    let ends = place.right_of(person).next().is_none_or(|next| next.is(CLOSE | STOP | COMMA | AND | OPEN));
    let owns = place.note.word(person.words.start).ends_with("'s");
    let is_listed = person.is(RELATIVE) && place.by_section(Likely, &["family_history"]).is_some();
    (!owns && (joiner.is(IN) || ends)).then_some((if is_listed { Decisive } else { Likely }, person))
}
