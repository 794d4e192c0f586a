//! Parses what a finding's words say.

pub mod dose;
pub mod frequency;
pub mod numbers;
pub mod score;
pub mod time;

use psynote_guest::dates::DayOrder;
use psynote_guest::{Date, Draft, Value};

use crate::lexicon::{self, DOSING};
use crate::note::Note;
use crate::span::{Label, Span};

pub fn of(note: &Note, span: &Span, draft: &Draft, order: Option<DayOrder>) -> Option<Value> {
    let words = &span.words;
    let mut places = words.clone().take(8);
    match span.label {
        Label::Assessment => {
            let scale = span.term.or_else(|| lexicon::scale_named(span.concept()));
            score::of(note, words, scale.unwrap_or(lexicon::term("", "", ""))).map(Value::Score)
        }
        Label::Dosage => dose::of(note, words).map(Value::Quantity),
        Label::Frequency => {
            places.find_map(|at| frequency::parse(note, at, true)).map(|(found, _)| Value::Frequency(found))
        }
        Label::Route | Label::Form => places
            .find_map(|at| DOSING.find(note, at).filter(|(term, _)| term.label == span.finding.label))
            .map(|(term, _)| Value::Name(term.concept.into())),
        Label::Duration => time::length_in(note, words).map(Value::Quantity),
        Label::Time => time::date_in(note, words, today(draft, span), order)
            .map(Value::Date)
            .or_else(|| time::length_in(note, words).map(Value::Quantity)),
        _ => None,
    }
}

/// What a medication record needs to know of a dose or a frequency beside its value.
pub fn category(note: &Note, span: &Span) -> Option<&'static str> {
    match (span.label, span.finding.value.as_ref()?) {
        (Label::Dosage, Value::Quantity(dose)) => dose::is_count(note, &span.words, dose).then_some("count"),
        (Label::Frequency, _) => frequency::is_time_of_day(note, &span.words).then_some("time_of_day"),
        _ => None,
    }
}

/// The date of a span's entry, or else of the note.
pub fn today(draft: &Draft, span: &Span) -> Option<Date> {
    let entries = &draft.layout.entries;
    let entry = entries.get(entries.partition_point(|entry| entry.range.end <= span.finding.range.start));
    entry.and_then(|entry| entry.date).or(draft.date)
}
