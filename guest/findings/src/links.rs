//! Links doses and effects to their drugs, and times to their events.

use psynote_guest::{Link, Relation};

use crate::note::{Note, Words};
use crate::span::{Label, Span};
use crate::values::dose;

/// The most spans that a link passes over.
const REACH: usize = 16;

pub fn link(note: &Note, spans: &mut [Span]) {
    for at in 0..spans.len() {
        let targets = match spans[at].label {
            label if label.is_dosing() => drug_of(note, spans, at).into_iter().collect(),
            Label::Response | Label::AdverseEffect => drugs_behind_effect(note, spans, at),
            Label::Time => event_of(note, spans, at).into_iter().collect(),
            _ => Vec::new(),
        };
        let is_former = spans[at].label == Label::Dosage && dose::is_former(note, &spans[at].words);
        let relation = if is_former { Relation::DescribedFormerly } else { Relation::Describes };
        spans[at].finding.links = targets.into_iter().map(|target| Link { target: target as u32, relation }).collect();
    }
}

fn sentence(note: &Note, span: &Span) -> u32 {
    note.sentence(span.words.start)
}

fn earlier(note: &Note, spans: &[Span], at: usize) -> impl Iterator<Item = usize> {
    (0..at).rev().take(REACH).take_while(move |&other| sentence(note, &spans[other]) == sentence(note, &spans[at]))
}

fn later(note: &Note, spans: &[Span], at: usize) -> impl Iterator<Item = usize> {
    (at + 1..spans.len())
        .take(REACH)
        .take_while(move |&other| sentence(note, &spans[other]) == sentence(note, &spans[at]))
}

/// The other spans of the sentence.
pub fn neighbours(note: &Note, spans: &[Span], at: usize) -> impl Iterator<Item = usize> {
    earlier(note, spans, at).chain(later(note, spans, at))
}

/// The words between two spans, or the first of them if they are far apart.
fn between(spans: &[Span], first: usize, second: usize) -> Words {
    const MOST: usize = 64;
    let start = spans[first].words.end;
    start..spans[second].words.start.min(start + MOST)
}

/// Whether only these words lie between a span and the next.
fn joined_by(note: &Note, spans: &[Span], first: usize, words: &[&str]) -> bool {
    between(spans, first, first + 1).all(|at| note.is(at, words))
}

fn is_drug(span: &Span) -> bool {
    span.label == Label::Medication
}

/// The drug in "50 mg of sertraline", "IM haloperidol" or "a six-week trial of lithium".
pub fn drug_ahead(note: &Note, spans: &[Span], at: usize) -> Option<usize> {
    later(note, spans, at)
        .take_while(|&next| spans[next].label.is_prescription())
        .take_while(|&next| {
            joined_by(note, spans, next - 1, &["of", "the", "her", "his", "dose", "doses", "course", "trial"])
        })
        .find(|&next| is_drug(&spans[next]))
}

/// The drug that a dose, route, frequency, duration or form describes.
pub fn drug_of(note: &Note, spans: &[Span], at: usize) -> Option<usize> {
    let attached = earlier(note, spans, at)
        .take_while(|&last| {
            spans[last].label.is_prescription() && joined_by(note, spans, last, &["(", ")", ":", "-", "at"])
        })
        .find(|&last| is_drug(&spans[last]));
    attached
        .or_else(|| drug_ahead(note, spans, at))
        .or_else(|| neighbours(note, spans, at).find(|&other| is_drug(&spans[other])))
        .or_else(|| drug_still_in_mind(note, spans, at))
}

/// The last drug of the two sentences before, within the paragraph.
fn drug_still_in_mind(note: &Note, spans: &[Span], at: usize) -> Option<usize> {
    let last = (0..at).rev().take(REACH).find(|&last| is_drug(&spans[last]))?;
    let is_recent = sentence(note, &spans[at]).saturating_sub(sentence(note, &spans[last])) <= 2;
    let gap = between(spans, last, at);
    let parted = (gap.start..=gap.end).any(|word| note.tokens.get(word).is_some_and(|token| token.newlines > 1));
    (is_recent && !parted).then_some(last)
}

/// The words that part two spans, with clause ends counting heavily.
fn distance(note: &Note, spans: &[Span], first: usize, second: usize) -> usize {
    let cost = |at| match () {
        () if note.is(at, &[";", "then", "so", "whereas", "while"]) => 12,
        () if note.is(at, &[",", "but", "and", ")"]) => 3,
        () => 1,
    };
    (first..second).flat_map(|span| between(spans, span, span + 1)).map(cost).sum()
}

fn nearest(note: &Note, spans: &[Span], at: usize, wanted: impl Fn(&Span) -> bool) -> Option<usize> {
    let before = earlier(note, spans, at).find(|&other| wanted(&spans[other]));
    let after = later(note, spans, at).find(|&other| wanted(&spans[other]));
    match (before, after) {
        (Some(before), Some(after)) if distance(note, spans, at, after) < distance(note, spans, before, at) => {
            Some(after)
        }
        _ => before.or(after),
    }
}

fn drugs_behind_effect(note: &Note, spans: &[Span], at: usize) -> Vec<usize> {
    // A list of effects shares its drug, which is the next one only if a word such as "on" leads to it.
    const LEADS: [&str; 10] = ["on", "with", "to", "from", "after", "since", "by", "of", "starting", "taking"];
    let is_listed =
        |&next: &usize| spans[next].label == spans[at].label && joined_by(note, spans, next - 1, &[",", "and", "or"]);
    let last = later(note, spans, at).take_while(is_listed).last().unwrap_or(at);
    let ahead = later(note, spans, last).find(|&next| is_drug(&spans[next]));
    let led_to = ahead.filter(|&drug| {
        let mut words = (last..drug).flat_map(|span| between(spans, span, span + 1));
        let stays_in_clause =
            !words.clone().any(|word| note.is(word, &[",", ";", ")", "and", "but", "so", "switched", "changed"]));
        stays_in_clause && words.any(|word| note.is(word, &LEADS))
    });
    let behind = || earlier(note, spans, at).find(|&last| is_drug(&spans[last]));
    match (led_to, behind()) {
        (Some(drug), _) => with_coordinated(note, spans, drug, later(note, spans, drug)),
        (None, Some(drug)) => with_coordinated(note, spans, drug, earlier(note, spans, drug)),
        (None, None) => drug_still_in_mind(note, spans, at).or(ahead).into_iter().collect(),
    }
}

/// A drug and those listed with it: "sertraline and citalopram did nothing".
fn with_coordinated(note: &Note, spans: &[Span], drug: usize, outwards: impl Iterator<Item = usize>) -> Vec<usize> {
    let is_listed = |&other: &usize| {
        let first = if other < drug { other } else { other - 1 };
        spans[other].label.is_prescription()
            && joined_by(note, spans, first, &[",", "and", "or", "nor", "/", "+", "plus"])
    };
    let mut drugs = vec![drug];
    for other in outwards.take_while(is_listed).filter(|&other| is_drug(&spans[other])) {
        drugs.insert(if other < drug { 0 } else { drugs.len() }, other);
    }
    drugs
}

fn event_of(note: &Note, spans: &[Span], at: usize) -> Option<usize> {
    let is_event = |span: &Span| span.label.is_asserted();
    let introduces = note.is(spans[at].words.end, &["history", "hx", "of", ":"]);
    let introduced = later(note, spans, at).find(|&next| introduces && is_event(&spans[next]));
    introduced.or_else(|| nearest(note, spans, at, is_event))
}
