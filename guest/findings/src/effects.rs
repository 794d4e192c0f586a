//! Tells a drug's adverse effects from symptoms and from complaints that are not marked.

use crate::context::roles::*;
use crate::context::{Context, Place};
use crate::links::neighbours;
use crate::note::Note;
use crate::span::{Label, Span};

/// The most words between a cue and the effect that it introduces, other effects aside.
const REACH: usize = 4;

pub fn concept_as_effect(symptom: &str) -> &'static str {
    match symptom {
        "sleep_change" => "insomnia",
        "fatigue" => "fatigue",
        _ => "other",
    }
}

/// Relabels the symptoms that only a rule marked and that a drug caused. Returns which spans are findings.
pub fn settle(note: &Note, context: &Context, spans: &mut [Span]) -> Vec<bool> {
    let mut keep = vec![true; spans.len()];
    for at in 0..spans.len() {
        let span = &spans[at];
        if span.marked || span.term_has("site") || !matches!(span.label, Label::Symptom | Label::AdverseEffect) {
            continue;
        }
        let place = context.place(note, spans, at);
        let drug_near = spans[at.saturating_sub(8)..at].iter().any(|other| {
            other.label == Label::Medication && note.sentence(other.words.start) + 2 >= note.sentence(span.words.start)
        });
        let drug_beside = || neighbours(note, spans, at).any(|other| spans[other].label == Label::Medication);
        if span.label == Label::AdverseEffect {
            let blamed =
                || is_introduced(&place, CAUSES | CAUSED_BY | WARNS | OPEN) || precedes_drug(&place, CONTINUES_DRUG);
            keep[at] = (drug_near || drug_beside()) && (blamed() || precedes_drug(&place, CAUSED_BY));
        } else if !span.is_suicidality() && !span.term_has("normal") {
            // Suicidality stays a symptom whatever caused it, so that no rule overlooks it.
            if (drug_near && is_introduced(&place, CAUSES)) || precedes_drug(&place, CAUSED_BY) {
                let concept = concept_as_effect(span.concept());
                spans[at].relabel(Label::AdverseEffect, Some(concept));
            }
        }
    }
    keep
}

/// As in "gave her nausea and headache".
fn is_introduced(place: &Place, by: Roles) -> bool {
    let mut words = 0;
    for item in place.left() {
        if item.is(by) {
            // "Mood caused insomnia" blames no drug.
            return !place
                .item_before(item)
                .is_some_and(|cause| matches!(cause.label, Some(Label::Symptom | Label::Diagnosis)));
        }
        words += usize::from(item.is_plain());
        if item.is(TURNS | TREATS) || words > REACH {
            break;
        }
    }
    false
}

/// As in "nausea and headache from sertraline".
fn precedes_drug(place: &Place, joined_by: Roles) -> bool {
    let is_effect = |label| matches!(label, Some(Label::Symptom | Label::AdverseEffect));
    let mut rest =
        place.right().filter(|item| !item.is(FILLER)).skip_while(|item| item.is(COMMA | AND) || is_effect(item.label));
    rest.next().is_some_and(|item| item.is(joined_by))
        && rest.next().is_some_and(|item| item.label == Some(Label::Medication))
}
