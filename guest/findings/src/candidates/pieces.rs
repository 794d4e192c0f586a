//! Joins the fragments of one finding, and parts a candidate that runs over several.

use psynote_guest::Finding;

use super::{holds_term, part};
use crate::mentions::{Mention, overlapping};
use crate::note::{Note, Words};
use crate::span::Label;

/// Joins neighbours of one label that a term bridges, or that touch and mean the same.
pub fn join_fragments(note: &Note, candidates: Vec<Finding>, mentions: &[Mention]) -> Vec<Finding> {
    let mut joined: Vec<Finding> = Vec::with_capacity(candidates.len());
    for next in candidates {
        let start = note.words(next.range).start;
        let goes_on = |last: &&mut Finding| {
            let end = note.words(last.range).end;
            let is_bridged = overlapping(mentions, &(start..start + 1)).iter().any(|mention| {
                mention.words.start < end && mention.term.label == next.label && mention.label != Label::Frequency
            });
            let touches = start == end
                && note.tokens.get(start).is_some_and(|token| token.newlines == 0)
                && matches!(Label::named(&next.label), Label::Symptom | Label::History | Label::Response)
                && last.concept == next.concept
                && last.attributes == next.attributes;
            last.label == next.label && (is_bridged || touches)
        };
        match joined.last_mut().filter(goes_on) {
            Some(last) => (last.range.end, last.confidence) = (next.range.end, last.confidence.max(next.confidence)),
            None => joined.push(next),
        }
    }
    joined
}

/// Of a candidate that crosses the end of a sentence or of a list's line, keeps the pieces that hold a term, or else
/// the longest.
pub fn split_sentences(note: &Note, candidate: Finding, mentions: &[Mention]) -> Vec<Finding> {
    let words = note.words(candidate.range);
    let opens_line = |at: usize| note.tokens[at].newlines > u8::from(!note.word(at).starts_with(char::is_uppercase));
    let is_in_term = |at| overlapping(mentions, &(at..at + 1)).iter().any(|mention| mention.words.start < at);
    let breaks = words.clone().skip(1).filter(|&at| !note.continues(at) || (opens_line(at) && !is_in_term(at)));
    let mut start = words.start;
    let pieces: Vec<Words> = breaks.chain([words.end]).map(|end| std::mem::replace(&mut start, end)..end).collect();
    if pieces.len() == 1 {
        return vec![candidate];
    }
    let named = pieces.iter().filter(|piece| holds_term(piece, &candidate, mentions));
    let mut kept: Vec<_> = named.map(|piece| Finding { concept: None, ..part(note, &candidate, piece) }).collect();
    if kept.is_empty() {
        kept.extend(pieces.iter().max_by_key(|piece| piece.len()).map(|piece| part(note, &candidate, piece)));
    }
    kept
}

/// Parts a candidate such as "guilt, insomnia", which runs over several terms that name different things.
pub fn split_list(note: &Note, candidate: Finding, mentions: &[Mention]) -> Vec<Finding> {
    let inside = overlapping(mentions, &note.words(candidate.range));
    let is_symptom = Label::named(&candidate.label) == Label::Symptom;
    let listed = |pair: &[Mention]| {
        let mut between = pair[0].words.end..pair[1].words.start;
        (pair[0].term.concept != pair[1].term.concept || pair[0].term.concept == "physical")
            && match is_symptom {
                true => between.is_empty() || between.any(|at| note.is(at, &[",", "and", "or", "/", "with"])),
                false => !between.is_empty() && between.all(|at| note.is(at, &[",", "and", "or"])),
            }
    };
    let is_list = inside.len() > 1
        && inside.iter().all(|mention| mention.term.label == candidate.label)
        && inside.windows(2).all(listed);
    if !is_list {
        return vec![candidate];
    }
    inside.iter().map(|mention| Finding { concept: None, ..part(note, &candidate, &mention.words) }).collect()
}
