//! The default model's floors, on the fold of the project's corpus that it was not trained on.

use psynote::Record;
use psynote_formats::read_corpus;

use crate::support::{ENGINE, project};

/// A little under the figures in `models/README.md`.
const FLOORS: [(&str, f64); 9] = [
    ("spans.overlap", 0.90),
    ("spans.exact", 0.80),
    ("concept", 0.90),
    ("negated", 0.92),
    ("experiencer", 0.85),
    ("certainty", 0.78),
    ("temporality", 0.75),
    ("criteria", 0.86),
    ("screening.micro", 0.80),
];

#[test]
fn accuracy_on_the_held_back_fold_is_above_its_floors() {
    let mut gold = read_corpus(vec![project("models/corpus")]).unwrap();
    gold.retain(|record| record.fold() == 0);
    let notes: Vec<_> = gold.iter().map(|record| Ok(record.note())).collect();
    let predicted: Vec<Record> = ENGINE.analyze_stream(notes).map(Record::from).collect();
    let evaluation = psynote_evaluate::evaluate(&gold, &predicted).unwrap();
    for (measure, floor) in FLOORS {
        assert!(evaluation.f1(measure).unwrap() >= floor, "{measure} is under {floor}\n{evaluation}");
    }
}

#[test]
fn the_default_model_leaves_room_for_a_compact_one() {
    let files = std::fs::read_dir(project("models/default")).unwrap();
    assert!(files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() < 20_000_000);
}
