//! Corrects the labels that depend on a word's company, which the model confuses.

use psynote_guest::Finding;

use crate::mentions::{Mention, overlapping};
use crate::note::Note;
use crate::span::Label;

/// The sections that list illnesses.
const ILLNESS_LISTS: [&str; 4] = ["past_history", "diagnosis", "discharge_diagnosis", "differential_diagnosis"];

pub fn correct(note: &Note, candidates: &mut [Finding], mentions: &[Mention]) {
    for at in 0..candidates.len() {
        let candidate = &candidates[at];
        let words = note.words(candidate.range);
        let [mention] = overlapping(mentions, &words) else { continue };
        let is_listed_illness = |other: &Finding| {
            let theirs = note.words(other.range);
            let mut between = theirs.end.min(words.end)..theirs.start.max(words.start);
            Label::named(&other.label) == Label::Diagnosis && between.all(|at| note.is(at, &[",", "and", "or", "/"]))
        };
        let among_illnesses = candidate.sections.iter().any(|kind| ILLNESS_LISTS.contains(&kind.as_str()))
            || [at.wrapping_sub(1), at + 1].iter().filter_map(|&other| candidates.get(other)).any(is_listed_illness);
        let is_wrong = match (Label::named(&candidate.label), mention.label) {
            (Label::Symptom, Label::Diagnosis) => among_illnesses || mention.is_sure(),
            // "Takes propranolol for anxiety"
            (Label::Diagnosis, Label::Symptom) => {
                !among_illnesses && mention.term.concept == "anxiety" && note.follows(words.start, &["for"])
            }
            _ => false,
        };
        if is_wrong && mention.words == words {
            candidates[at].label = mention.term.label.into();
            candidates[at].concept = Some(mention.term.concept.into());
        }
    }
}
