//! Finds the generic name of a drug that no term matched as written.

use crate::lexicon::{DRUG_SPELLINGS, FINDINGS, Term};
use crate::note::Note;
use crate::span::Span;

const LONGEST_CONCEPT: usize = 128;

pub fn is_concept(text: &str) -> bool {
    !text.trim().is_empty() && text.chars().count() <= LONGEST_CONCEPT && !text.contains(char::is_control)
}

/// The listed drug that has exactly this name.
pub fn listed(name: &str) -> Option<Term<'static>> {
    let note = Note::new(Some(name).filter(|name| name.len() <= LONGEST_CONCEPT)?, &[]);
    let (term, end) = FINDINGS.find(&note, 0)?;
    (term.label == "medication" && end == note.tokens.len()).then_some(term)
}

/// The generic name, or else the text itself in lower case.
pub fn concept_of(name: &str) -> String {
    if let Some(term) = listed(name) {
        return term.concept.into();
    }
    let words = name.split(|character: char| character.is_whitespace() || character.is_control());
    let spaced = words.filter(|word| !word.is_empty()).flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    spaced.flat_map(char::to_lowercase).take(LONGEST_CONCEPT).collect()
}

/// Gives a medication its concept and the term that holds its categories.
pub fn identify(span: &mut Span, text: &str) {
    if span.finding.concept.is_none() {
        let written = concept_of(span.finding.range.of(text));
        let corrected = span.marked.then(|| misspelt(&written)).flatten().and_then(listed);
        let concept = corrected.map_or(written, |term| term.concept.into());
        span.finding.concept = Some(concept).filter(|concept| !concept.is_empty());
    }
    span.term = listed(span.concept()).or(span.term);
}

/// The one drug name that is a slip or two away, and has the same initial.
fn misspelt(written: &str) -> Option<&'static str> {
    let written = written.as_bytes();
    let allowed = match written.len() {
        5..=8 => 1,
        9..=24 => 2,
        _ => return None,
    };
    let first = DRUG_SPELLINGS.partition_point(|name| name.as_bytes()[0] < written[0]);
    let same_initial = DRUG_SPELLINGS[first..].iter().take_while(|name| name.as_bytes()[0] == written[0]);
    let (mut best, mut fewest) = (None, allowed + 1);
    for &name in same_initial.filter(|name| name.len().abs_diff(written.len()) <= allowed) {
        let concept = |name| listed(name).map(|term| term.concept);
        match slips(written, name.as_bytes(), allowed) {
            Some(count) if count < fewest => (best, fewest) = (Some(name), count),
            Some(count) if count == fewest && best.is_some_and(|best| concept(best) != concept(name)) => best = None,
            _ => {}
        }
    }
    best
}

/// The insertions, deletions, substitutions and swaps between two words, if no more than `allowed`.
pub fn slips(one: &[u8], other: &[u8], allowed: usize) -> Option<usize> {
    let shared = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[shared..], &other[shared..]);
    if one.is_empty() || other.is_empty() {
        return Some(one.len() + other.len()).filter(|&left| left <= allowed);
    }
    let allowed = allowed.checked_sub(1)?;
    let swapped = one.get(1) == other.first() && other.get(1) == one.first();
    let edits = [(1, 1), (1, 0), (0, 1), (2, 2)].into_iter().take(3 + usize::from(swapped));
    edits.filter_map(|(a, b)| slips(&one[a..], &other[b..], allowed)).min().map(|count| count + 1)
}
