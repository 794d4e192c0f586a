//! Says which screened disorder a diagnosis names when no term matched it as written.

use crate::drugs::slips;
use crate::lexicon::{Term, term};
use crate::note::Note;
use crate::span::Span;

const fn disorder(concept: &'static str, category: &'static str) -> Term<'static> {
    term("diagnosis", concept, category)
}

/// The word that each disorder is named by, and how few of its first letters still name it.
const NAMES: [(&str, usize, Term); 7] = [
    ("bipolar", 5, disorder("bipolar", "bipolar")),
    ("schizophrenia", 7, disorder("schizophrenia", "schizophrenia")),
    ("schizoaffective", 7, disorder("schizophrenia", "schizophrenia")),
    ("dementia", 6, disorder("dementia", "dementia")),
    ("alzheimers", 3, disorder("dementia", "dementia")),
    ("dysthymia", 7, disorder("depression", "minor_depression")),
    ("depression", 7, disorder("depression", "unspecified_depression")),
];

/// These have other senses, so they count only as a whole span whose concept the model agrees with.
const ABBREVIATIONS: [(&[&str], Term); 4] = [
    (&["ad", "vad", "pca", "senile"], disorder("dementia", "dementia")),
    (&["bad", "bd"], disorder("bipolar", "bipolar")),
    (&["sz", "scz"], disorder("schizophrenia", "schizophrenia")),
    (&["sad"], disorder("depression", "major_depression")),
];

pub fn is_screened(concept: &str) -> bool {
    NAMES.iter().any(|(_, _, named)| named.concept == concept)
}

/// The model's concept alone gives no category, since it also lands on fragments such as "early onset".
pub fn identify(note: &Note, span: &mut Span) {
    span.term = match span.term {
        Some(site) if site.has("site") => {
            NAMES.iter().rev().map(|(_, _, named)| *named).find(|named| named.concept == site.concept).or(span.term)
        }
        None if span.finding.concept.is_some() => named(note, span),
        listed => listed,
    };
    if let Some(term) = span.term.filter(|term| is_screened(term.concept)) {
        span.finding.concept = Some(term.concept.into());
    }
}

/// By a word that is the disorder's name cut short, misspelt or abbreviated.
fn named(note: &Note, span: &Span) -> Option<Term<'static>> {
    let words: Vec<String> = span.words.clone().take(8).map(|at| note.word(at).to_ascii_lowercase()).collect();
    let found = NAMES.iter().find(|(name, stem, named)| {
        let agrees = named.concept == span.concept();
        words.iter().any(|word| {
            let is_misspelt = slips(word.as_bytes(), name.as_bytes(), if agrees { 2 } else { 1 }).is_some();
            (agrees && word.starts_with(&name[..*stem])) || (is_misspelt && word.starts_with(&name[..1]))
        })
    });
    let abbreviated = ABBREVIATIONS.iter().find(|(short, named)| {
        named.concept == span.concept() && span.words.len() == 1 && note.is(span.words.start, short)
    });
    found.map(|(_, _, named)| *named).or(abbreviated.map(|(_, named)| *named))
}
