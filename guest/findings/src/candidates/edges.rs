//! Takes off the words that a span never starts or ends with.

use psynote_guest::Finding;

use super::{holds_term, part};
use crate::context::roles::{DENIES, NEGATES, NEGATES_NEXT};
use crate::lexicon::{self, DANGLING, MODIFIER, NEVER_FIRST, NEVER_LAST};
use crate::mentions::{Mention, overlapping};
use crate::note::{Note, Words};
use crate::span::Label;
use crate::tokens::Kind;

const LONGEST_PHRASE: usize = 4;

/// Nothing if only function words and modifiers are left.
pub fn trim(note: &Note, candidate: Finding, mentions: &[Mention]) -> Option<Finding> {
    let (label, mut words) = (Label::named(&candidate.label), note.words(candidate.range));
    let is_free = |at| !holds_term(&(at..at + 1), &candidate, mentions);
    // A long span is a paraphrase, which may end as a sentence does: "does not know where he is".
    let is_short = words.len() <= LONGEST_PHRASE;
    // "Her father died" and "at night" start as they should.
    let is_bare = matches!(label, Label::Diagnosis | Label::Symptom | Label::Medication | Label::AdverseEffect);
    let is_lead =
        |at| note.is(at, &[",", ";", ":", ")", "and", "or"]) || (is_bare && is_short && NEVER_FIRST.holds(note, at));
    let is_listed = |at| NEVER_LAST.holds(note, at) || (is_short && DANGLING.holds(note, at));
    // "Tab. Dolo"
    let is_abbreviated = |at| label.is_dosing() && note.is(at, &["."]);
    // "Hepatitis A"
    let is_tail = |at| is_listed(at) && !note.tokens[at].capitals && !is_abbreviated(at);
    let is_form = |at| {
        let is_sure_form = |mention: &Mention| mention.label.is_dosing() && mention.is_sure();
        label == Label::Medication && overlapping(mentions, &(at..at + 1)).iter().any(is_sure_form)
    };
    if label == Label::Symptom {
        words.start = after_negator(note, &words, mentions).unwrap_or(words.start);
    } else if matches!(label, Label::Time | Label::Duration) {
        words.start = after_article(note, &words);
    }
    while !words.is_empty() && is_lead(words.start) && is_free(words.start) {
        words.start += 1;
    }
    words.end = unclosed_bracket(note, &words).filter(|&at| at > words.start).unwrap_or(words.end);
    while !words.is_empty() && (is_tail(words.end - 1) || is_form(words.end - 1)) && is_free(words.end - 1) {
        words.end -= 1;
    }
    if !words.is_empty() && note.is(words.end - 1, &[")"]) && !words.clone().any(|at| note.is(at, &["("])) {
        words.end -= 1;
    }
    let is_chinese = |at| !note.word(at).is_ascii() && note.word(at).starts_with(char::is_alphabetic);
    let says_nothing = |at| {
        (note.is_kind(at, Kind::Mark) && !is_chinese(at))
            || NEVER_FIRST.holds(note, at)
            || (matches!(label, Label::Diagnosis | Label::Medication | Label::Time) && MODIFIER.holds(note, at))
    };
    let is_empty = words.is_empty() || (words.clone().all(says_nothing) && overlapping(mentions, &words).is_empty());
    (!is_empty).then(|| part(note, &candidate, &words))
}

/// A negator inside a span would be hidden from the rules, so "denies insomnia" loses its first word.
fn after_negator(note: &Note, words: &Words, mentions: &[Mention]) -> Option<usize> {
    let (roles, end) = lexicon::cue(note, words.start, words.end)?;
    let is_denied = match overlapping(mentions, words).first() {
        Some(mention) => mention.words.start == end && !mention.term.has("normal"),
        None => end == words.end,
    };
    (roles & (DENIES | NEGATES | NEGATES_NEXT) != 0 && is_denied).then_some(end)
}

/// "For the past month" is marked as "past month".
fn after_article(note: &Note, words: &Words) -> usize {
    let is_spare = |&at: &usize| {
        note.is(at, &["for", "since"])
            || (note.is(at, &["the"]) && note.is(at + 1, &["past", "last"]))
            || (note.is(at, &["a"]) && note.is(at + 1, &["few", "couple"]))
    };
    words.start + words.clone().take_while(is_spare).count()
}

fn unclosed_bracket(note: &Note, words: &Words) -> Option<usize> {
    words.clone().rev().find(|&at| note.is(at, &["(", ")"])).filter(|&at| note.is(at, &["("]))
}
