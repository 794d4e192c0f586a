//! The default model's floors, on the fold of the project's corpus that it was not trained on.

use psynote::Record;
use psynote_evaluate::Evaluation;
use psynote_formats::read_corpus;

use crate::support::{ENGINE, project};

/// A little under the figures in `models/README.md`.
const FLOORS: [(&str, f64); 9] = [
    ("spans.overlap", 0.915),
    ("spans.exact", 0.83),
    ("concept", 0.96),
    ("negated", 0.95),
    ("experiencer", 0.90),
    ("certainty", 0.85),
    ("temporality", 0.83),
    ("criteria", 0.86),
    ("screening.micro", 0.94),
];
const SUICIDALITY_RECALL_FLOOR: f64 = 0.93;

fn evaluate(gold: &[Record]) -> Evaluation {
    let notes: Vec<_> = gold.iter().map(|record| Ok(record.note())).collect();
    let predicted: Vec<Record> = ENGINE.analyze_stream(notes).map(Record::from).collect();
    psynote_evaluate::evaluate(gold, &predicted).unwrap()
}

fn assert_finds_suicidality(evaluation: &Evaluation) {
    let recall = serde_json::json!(evaluation)["measures"]["suicidality"]["recall"].as_f64().unwrap();
    assert!(recall >= SUICIDALITY_RECALL_FLOOR, "{evaluation}");
}

#[test]
fn accuracy_on_the_held_back_fold_is_above_its_floors() {
    let mut gold = read_corpus(vec![project("models/corpus")]).unwrap();
    gold.retain(|record| record.fold() == 0);
    let evaluation = evaluate(&gold);
    for (measure, floor) in FLOORS {
        assert!(evaluation.f1(measure).unwrap() >= floor, "{measure} is under {floor}\n{evaluation}");
    }
    assert_finds_suicidality(&evaluation);
}

/// These passages are fictional and model-labelled. Add no term for one of them, or they measure nothing.
#[test]
fn current_suicidality_is_found_in_passages_that_nothing_was_tuned_on() {
    assert_finds_suicidality(&evaluate(&read_corpus(vec![project("tests/risk-passages.txt")]).unwrap()));
}

#[test]
fn the_default_model_leaves_room_for_a_compact_one() {
    let files = std::fs::read_dir(project("models/default")).unwrap();
    assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() < 20_000_000);
}
