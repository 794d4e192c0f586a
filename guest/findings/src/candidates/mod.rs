//! Repairs the model's candidates before they meet the terms: one finding each, with clean edges and a fitting label.

mod edges;
mod labels;
mod pieces;

use psynote_guest::{Finding, Range};

use crate::mentions::{Mention, overlapping};
use crate::note::{Note, Words};
use crate::policy;
use crate::span::is_suicidality;

pub fn repair(note: &Note, candidates: Vec<Finding>, mentions: &[Mention]) -> Vec<Finding> {
    let mut candidates: Vec<Finding> = pieces::join_fragments(note, candidates, mentions)
        .into_iter()
        .flat_map(|candidate| pieces::split_sentences(note, candidate, mentions))
        .flat_map(|candidate| pieces::split_list(note, candidate, mentions))
        .filter_map(|candidate| edges::trim(note, candidate, mentions))
        .collect();
    labels::correct(note, &mut candidates, mentions);
    candidates.retain(|candidate| {
        let is_risk = is_suicidality(candidate.concept.as_deref().unwrap_or(""));
        policy::keeps_unconfirmed(&candidate.label, candidate.confidence, is_risk)
            || holds_term(&note.words(candidate.range), candidate, mentions)
    });
    candidates
}

/// Whether a term with the candidate's label touches these words.
fn holds_term(words: &Words, candidate: &Finding, mentions: &[Mention]) -> bool {
    overlapping(mentions, words).iter().any(|mention| mention.confirms(&candidate.label))
}

/// The part of a candidate that lies in these words.
fn part(note: &Note, candidate: &Finding, words: &Words) -> Finding {
    let (whole, wanted) = (candidate.range, note.range(words));
    Finding {
        range: Range { start: whole.start.max(wanted.start), end: whole.end.min(wanted.end) },
        ..candidate.clone()
    }
}
