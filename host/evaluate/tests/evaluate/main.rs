//! Tests of the public interface, on a few fictional notes.

mod agreement;
mod page;
mod refusals;
mod scores;

use psynote_record::{Record, Span};

fn read(lines: &str) -> Vec<Record> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Gold records, and predictions with every kind of mistake.
fn fixture() -> (Vec<Record>, Vec<Record>) {
    (read(include_str!("fixture/gold.jsonl")), read(include_str!("fixture/predicted.jsonl")))
}

/// A note in which symptoms and diagnoses are marked exhaustively.
fn note(text: &str, spans: &[(usize, usize, &str)]) -> Record {
    let spans = spans.iter().map(|&(start, end, label)| Span { start, end, label: label.into(), ..Span::default() });
    let annotated = vec!["symptom".into(), "diagnosis".into()];
    Record { id: "n".into(), text: text.into(), annotated, spans: spans.collect(), ..Record::default() }
}

/// A note with no text, labelled for disorders alone.
fn screened(id: usize, bipolar: bool) -> Record {
    let labels = Some(Vec::from_iter(bipolar.then(|| "bipolar".into())));
    Record { id: id.to_string(), labels, ..Record::default() }
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
}
