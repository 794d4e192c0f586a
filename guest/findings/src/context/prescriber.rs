//! Who prescribed a drug, where its sentence says so.

use psynote_guest::Prescriber;

use super::roles::*;
use super::{Evidence, Item, Place};
use crate::policy::Weight::{Hint, Likely};
use crate::span::Label;

const PRESCRIBER: Roles = GP | SECONDARY_CARE | OTHER_PRESCRIBER;

pub fn evidence(place: &Place) -> Option<(Prescriber, Evidence)> {
    if place.span.label != Label::Medication {
        return None;
    }
    let is_agent = |cue: &&Item| {
        place
            .item_before(cue)
            .is_some_and(|item| item.is(OPEN) || place.note.is(item.words.start, &["by", "from", "per", "through"]))
    };
    let after = place.cue_after(PRESCRIBER, STOP, 6).filter(is_agent);
    let Some(cue) = after.or_else(|| place.cue_before(PRESCRIBER, STOP, 4)) else {
        return Some((Prescriber::SecondaryCare, place.by_section(Hint, &["discharge_medications"])?));
    };
    let who = match () {
        () if cue.is(GP) => Prescriber::Gp,
        () if cue.is(SECONDARY_CARE) => Prescriber::SecondaryCare,
        () => Prescriber::Other,
    };
    Some((who, place.by(Likely, cue)?))
}
