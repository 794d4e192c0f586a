//! Drops a span, or changes its label, where the company that it needs is missing.

use crate::context::roles::DENIES;
use crate::lexicon;
use crate::links::{self, neighbours};
use crate::note::Note;
use crate::policy;
use crate::span::{Label, Span};
use crate::values::time;

/// The most words between a prescription and the next thing that adds to it.
const DOSING_GAP: usize = 3;

pub fn prune(note: &Note, spans: &mut Vec<Span>) {
    let mut keep = Vec::with_capacity(spans.len());
    let mut prescription_end = None;
    for at in 0..spans.len() {
        let span = &spans[at];
        let start = span.words.start;
        let goes_on = prescription_end.is_some_and(|end: usize| {
            start.saturating_sub(end) <= DOSING_GAP && note.sentence(end.saturating_sub(1)) == note.sentence(start)
        });
        let leads = || links::drug_ahead(note, spans, at).is_some();
        let beside = |test: fn(&Span) -> bool| neighbours(note, spans, at).any(|other| test(&spans[other]));
        let is_duration = span.label == Label::Time
            && !span.marked
            && time::is_length(note, &span.words)
            && ((goes_on && note.follows(start, &["for", "x", "×", "about", "over"])) || leads());
        let lacks_drug = || links::drug_of(note, spans, at).is_none();
        // "Low mood for three months"
        let is_time = span.label == Label::Duration
            && !beside(|other| other.label.is_prescription() && other.label != Label::Duration)
            && beside(|other| matches!(other.label, Label::Symptom | Label::Diagnosis))
            && (lacks_drug() || (at > 0 && start.saturating_sub(spans[at - 1].words.end) <= 1));
        keep.push(match span.label {
            Label::Frequency | Label::Route if span.marked => {
                span.finding.confidence >= policy::TO_KEEP_WITHOUT_DRUG
                    || !lacks_drug()
                    || beside(|other| other.label == Label::Dosage)
            }
            // The "free" of "free of SI" denies what follows, and is no response.
            Label::Response if spans.get(at + 1).is_some_and(|next| is_denial_of(note, span, next)) => false,
            _ if span.marked || span.term_has("site") || is_duration => true,
            Label::Dosage if !span.term_has("ambiguous") => links::drug_of(note, spans, at).is_some(),
            label if label.is_dosing() => goes_on || leads(),
            Label::Time => beside(|other| other.label.is_asserted()),
            _ if span.term_has("with_drug") => beside(|other| other.label == Label::Medication),
            _ if span.term_has("after_risk") => follows_risk(note, spans, at),
            _ => true,
        });
        if is_duration {
            spans[at].relabel(Label::Duration, None);
        } else if is_time && !spans[at].term_has("site") {
            spans[at].relabel(Label::Time, None);
        }
        if keep[at] && spans[at].label.is_prescription() {
            prescription_end = Some(spans[at].words.end);
        }
    }
    let mut keep = keep.into_iter();
    spans.retain(|_| keep.next() == Some(true));
}

fn is_denial_of(note: &Note, span: &Span, next: &Span) -> bool {
    let cue = lexicon::cue(note, span.words.start, next.words.start);
    cue.is_some_and(|(roles, end)| roles & DENIES != 0 && end == next.words.start && end > span.words.end)
}

/// "Plan" and "attempts" are about suicide in "no suicidal ideation, plan or attempts", but "Plan:" is a heading.
fn follows_risk(note: &Note, spans: &[Span], at: usize) -> bool {
    const GAP: usize = 6;
    let words = &spans[at].words;
    let is_risk = |other: &Span| {
        other.is_suicidality() && !other.term_has("after_risk") && words.start.saturating_sub(other.words.end) <= GAP
    };
    !note.is(words.end, &[":", "to", "is", "for"])
        && neighbours(note, spans, at).any(|other| other < at && is_risk(&spans[other]))
}
