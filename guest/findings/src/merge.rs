//! Reconciles the model's candidates with what the rules recognise.

use psynote_guest::{Finding, Reading};

use crate::mentions::{LOOKALIKE, Mention};
use crate::note::{Note, Words};
use crate::policy;
use crate::span::{Label, Span, is_suicidality, mean_reading};

/// Keeps every candidate, and lets the terms say what they know of it.
pub fn given<'a>(note: &Note, candidates: Vec<Finding>, mentions: &[Mention<'a>]) -> Vec<Span<'a>> {
    candidates.into_iter().map(|candidate| informed(note, candidate, mentions)).collect()
}

/// Confirms, corrects, removes and adds.
pub fn open<'a>(
    note: &Note,
    candidates: Vec<Finding>,
    mentions: &[Mention<'a>],
    readings: &[Reading],
) -> Vec<Span<'a>> {
    let candidates = candidates.into_iter().flat_map(|candidate| split_list(note, candidate, mentions));
    let candidates: Vec<Span> = candidates.map(|candidate| informed(note, candidate, mentions)).collect();
    let mut replaced = vec![false; candidates.len()];
    let mut spans = Vec::new();
    for mention in mentions {
        let range = note.range(&mention.words);
        let first = candidates.partition_point(|span| span.finding.range.end <= range.start);
        let count = candidates[first..].iter().take_while(|span| span.finding.range.start < range.end).count();
        let under = &candidates[first..first + count];
        let wins = match under {
            [] => policy::adds_term(mention.is_sure(), mean_reading(readings, range, |reading| reading.in_span)),
            _ => under.iter().all(|candidate| corrects(note, mention, candidate)),
        };
        if wins {
            replaced[first..first + count].fill(true);
            spans.extend((mention.term.label != LOOKALIKE).then(|| from_mention(note, mention, under)));
        }
    }
    spans.extend(candidates.into_iter().zip(replaced).filter(|(_, replaced)| !replaced).map(|(span, _)| span));
    spans.sort_unstable_by_key(|span| span.finding.range.start);
    spans
}

fn overlapping<'m, 'a>(mentions: &'m [Mention<'a>], words: &Words) -> &'m [Mention<'a>] {
    let first = mentions.partition_point(|mention| mention.words.end <= words.start);
    &mentions[first..mentions.partition_point(|mention| mention.words.start < words.end).max(first)]
}

/// Whether a mention takes the place of a candidate that it overlaps.
fn corrects(note: &Note, mention: &Mention, candidate: &Span) -> bool {
    let (ours, theirs) = (note.range(&mention.words), candidate.finding.range);
    if theirs.start < ours.start || theirs.end > ours.end {
        return false;
    }
    if mention.term.label == candidate.finding.label {
        return mention.is_sure() || matches!(mention.label, Label::Time | Label::Medication);
    }
    // Only the sentence tells an effect from a symptom, or a relative's illness from a childhood event.
    let needs_context = matches!(candidate.label, Label::AdverseEffect | Label::History | Label::Response);
    match mention.label {
        _ if !mention.is_sure() => false,
        Label::Other | Label::Assessment | Label::Medication => true,
        _ if mention.term.has("site") => true,
        // A rule counts only symptoms, so suicidality is one even when a drug is blamed.
        Label::Symptom if candidate.label == Label::AdverseEffect => is_suicidality(mention.term.concept),
        Label::Symptom | Label::Diagnosis => !needs_context && ours != theirs,
        _ => false,
    }
}

fn concept(mention: &Mention) -> Option<String> {
    Some(mention.term.concept).filter(|concept| mention.label.is_asserted() && !concept.is_empty()).map(Into::into)
}

fn from_mention<'a>(note: &Note, mention: &Mention<'a>, replaced: &[Span]) -> Span<'a> {
    let mut finding = Finding::new(note.range(&mention.words), mention.term.label, None);
    finding.concept = concept(mention);
    finding.confidence = policy::term_confidence(mention.is_sure());
    if let Some(candidate) =
        replaced.iter().find(|candidate| candidate.label.is_asserted() == mention.label.is_asserted())
    {
        finding.attributes = candidate.finding.attributes;
        finding.confidence = finding.confidence.max(candidate.finding.confidence);
    }
    let (words, marked) = (mention.words.clone(), !replaced.is_empty());
    Span { finding, label: mention.label, words, term: Some(mention.term), within_term: true, marked }
}

fn informed<'a>(note: &Note, candidate: Finding, mentions: &[Mention<'a>]) -> Span<'a> {
    let (label, words) = (Label::named(&candidate.label), note.words(candidate.range));
    let mut finding = Finding::new(candidate.range, &candidate.label, candidate.concept.as_deref());
    (finding.confidence, finding.attributes) = (candidate.confidence, candidate.attributes);
    let mut span = Span { finding, label, words, term: None, within_term: false, marked: true };

    let alike = |mention: &&Mention| {
        mention.term.label == candidate.label || (label == Label::AdverseEffect && mention.label == Label::Symptom)
    };
    let alike: Vec<&Mention> = overlapping(mentions, &span.words).iter().take(16).filter(alike).collect();
    let Some(mention) =
        alike.iter().rev().max_by_key(|mention| (mention.term.concept == span.concept(), mention.words.len()))
    else {
        return span;
    };
    span.within_term = mention.words.start <= span.words.start && span.words.end <= mention.words.end;
    if span.within_term && matches!(label, Label::Symptom | Label::AdverseEffect | Label::Response) {
        span.words = mention.words.clone();
    }
    let names_it = matches!(label, Label::Medication | Label::Assessment) || (span.within_term && mention.is_sure());
    if mention.label != label {
        span.finding.concept.get_or_insert_with(|| crate::effects::concept_as_effect(mention.term.concept).into());
    } else if label == Label::Medication {
        span.finding.concept = combination(&alike).or(candidate.concept);
    } else if names_it || candidate.concept.is_none() {
        span.finding.concept = concept(mention).or(candidate.concept);
    }
    let agrees = mention.label != label || !label.is_asserted() || mention.term.concept == span.concept();
    span.term = agrees.then_some(mention.term);
    span
}

fn combination(drugs: &[&Mention]) -> Option<String> {
    const MOST_INGREDIENTS: usize = 4;
    let mut names: Vec<&str> = drugs.iter().map(|drug| drug.term.concept).take(MOST_INGREDIENTS).collect();
    names.dedup();
    Some(names.join("/")).filter(|joined| crate::drugs::is_concept(joined))
}

/// Parts a candidate such as "guilt, insomnia", which runs over several terms with different concepts.
fn split_list(note: &Note, candidate: Finding, mentions: &[Mention]) -> Vec<Finding> {
    let inside = overlapping(mentions, &note.words(candidate.range));
    let listed = |pair: &[Mention]| {
        let mut between = pair[0].words.end..pair[1].words.start;
        pair[0].term.concept != pair[1].term.concept
            && !between.is_empty()
            && between.all(|at| note.is(at, &[",", "and", "or"]))
    };
    let is_list = inside.len() > 1
        && inside.iter().all(|mention| mention.term.label == candidate.label)
        && inside.windows(2).all(listed)
        && note.range(&(inside[0].words.start..inside[inside.len() - 1].words.end)) == candidate.range;
    if !is_list {
        return vec![candidate];
    }
    inside
        .iter()
        .map(|mention| Finding { range: note.range(&mention.words), concept: None, ..candidate.clone() })
        .collect()
}
