//! Reconciles the model's candidates with what the rules recognise.

use psynote_guest::{Finding, Reading};

use crate::mentions::{LOOKALIKE, Mention, overlapping};
use crate::note::Note;
use crate::span::{Label, Span, is_suicidality, mean_reading};
use crate::{diagnoses, policy};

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
    let candidates: Vec<Span> = candidates.into_iter().map(|candidate| informed(note, candidate, mentions)).collect();
    let mut replaced = vec![false; candidates.len()];
    let mut spans = Vec::new();
    for mention in mentions {
        let range = note.range(&mention.words);
        let first = candidates.partition_point(|span| span.finding.range.end <= range.start);
        let count = candidates[first..].iter().take_while(|span| span.finding.range.start < range.end).count();
        let under = &candidates[first..first + count];
        let wins = match under {
            [] => policy::adds_term(
                mention.is_sure(),
                is_essential(mention),
                mean_reading(readings, range, |reading| reading.in_span),
            ),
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

/// Whether missing it would be worse than overruling the model.
fn is_essential(mention: &Mention) -> bool {
    let concept = mention.term.concept;
    is_suicidality(concept) || diagnoses::is_screened(concept) || mention.term.has("site")
}

/// Whether a mention takes the place of a candidate that it overlaps.
fn corrects(note: &Note, mention: &Mention, candidate: &Span) -> bool {
    let (ours, theirs) = (note.range(&mention.words), candidate.finding.range);
    if theirs.start < ours.start || theirs.end > ours.end {
        return false;
    }
    if mention.term.label == candidate.finding.label {
        // The model knows better whether "mood is" or "a" starts a span, and whether "as needed" stands apart.
        let defers = match mention.label {
            Label::Symptom => theirs.end == ours.end && !mention.term.has("lack"),
            Label::Time => {
                theirs.end == ours.end
                    && note.is(candidate.words.start, &["few", "couple"])
                    && note.is(mention.words.start, &["a"])
            }
            Label::Frequency => note.is(candidate.words.start, &["as", "prn"]) && theirs != ours,
            _ => false,
        };
        if defers {
            return false;
        }
        return mention.is_sure() || matches!(mention.label, Label::Time | Label::Medication) || theirs.end < ours.end;
    }
    // Only the sentence tells an effect from a symptom, or a relative's illness from a childhood event.
    let needs_context = matches!(candidate.label, Label::AdverseEffect | Label::History | Label::Response);
    match mention.label {
        _ if !mention.is_sure() => false,
        // "Respiratory depression" is no mood, but may be a drug's effect or an illness.
        Label::Other if ours == theirs && (needs_context || candidate.concept() == "physical") => false,
        Label::Other | Label::Assessment | Label::Medication => true,
        _ if mention.term.has("site") => true,
        // A rule counts only symptoms, so suicidality is one even when a drug is blamed.
        Label::Symptom if candidate.label == Label::AdverseEffect => is_suicidality(mention.term.concept),
        // "Accidental overdose"
        Label::Diagnosis if candidate.is_suicidality() && mention.term.concept == "physical" => true,
        Label::Symptom | Label::Diagnosis => !needs_context && (ours != theirs || candidate.label == Label::Medication),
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

    let alike = overlapping(mentions, &span.words).iter().take(16).filter(|mention| mention.confirms(&candidate.label));
    let alike: Vec<&Mention> = alike.collect();
    // What a rule or the screener counts comes first: the dementia of "Parkinson's dementia".
    let rank = |mention: &&&Mention| {
        let counts = is_suicidality(mention.term.concept) || diagnoses::is_screened(mention.term.concept);
        (counts && mention.is_sure(), counts, mention.term.concept == span.concept(), mention.words.len())
    };
    let Some(mention) = alike.iter().rev().max_by_key(rank) else { return span };
    span.within_term = mention.words.start <= span.words.start && span.words.end <= mention.words.end;
    if span.within_term && matches!(label, Label::Symptom | Label::AdverseEffect | Label::Response) {
        span.words = mention.words.clone();
    }
    // Only the sentence tells an attempt from a death, and a term must not talk suicidality down.
    let is_grave = span.is_suicidality() || span.concept() == "completed_suicide";
    let names_it = match label {
        Label::Medication | Label::Assessment => true,
        Label::Diagnosis => span.within_term || diagnoses::is_screened(mention.term.concept),
        Label::Symptom => mention.is_sure() && (span.within_term || !is_grave),
        _ => mention.is_sure() && span.within_term,
    };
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
