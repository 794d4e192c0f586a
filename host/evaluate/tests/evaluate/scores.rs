use std::collections::BTreeMap;

use psynote_evaluate::{Categories, Evaluation, WronglyAffirmed, evaluate};
use psynote_record::{Attribute, Record};

use crate::{assert_close, fixture, note, screened};

fn evaluation() -> Evaluation {
    let (gold, predicted) = fixture();
    evaluate(&gold, &predicted).unwrap()
}

/// A measure's correct, gold and predicted counts.
fn counts(evaluation: &Evaluation, measure: &str) -> Option<[u64; 3]> {
    let counts = evaluation.measures.get(measure)?.counts?;
    Some([counts.correct, counts.gold, counts.predicted])
}

#[test]
fn f1_equals_that_of_an_independent_scorer() {
    let expected: BTreeMap<String, f64> = serde_json::from_str(include_str!("fixture/f1.json")).unwrap();
    let evaluation = evaluation();
    for (measure, f1) in expected {
        assert_close(evaluation.f1(&measure).expect(&measure), f1);
    }
    assert_eq!(evaluation.f1("disorder.schizophrenia"), None);
}

#[test]
fn every_span_falls_in_one_category() {
    let evaluation = evaluation();
    let overall = Categories { correct: 14, partial: 2, incorrect: 1, missing: 4, spurious: 1 };
    assert_eq!(evaluation.spans.overall, overall);
    assert_eq!(evaluation.spans.labels["adverse_effect"], Categories { incorrect: 1, ..Categories::default() });
    assert_eq!(counts(&evaluation, "spans.exact"), Some([14, 21, 18]));
    assert_eq!(evaluation.measures["spans.overlap"].precision, Some(16.0 / 18.0));
    assert_eq!(evaluation.measures["spans.overlap"].recall, Some(16.0 / 21.0));
    assert_eq!(evaluation.measures["spans.overlap"].specificity, None);
    assert_eq!(counts(&evaluation, "exact.time"), Some([0, 2, 1]));
}

#[test]
fn unanswered_notes_abstentions_and_extra_predictions_are_counted() {
    let (gold, mut predicted) = fixture();
    predicted.extend([screened(8, true), screened(9, true)]);
    let found = evaluate(&gold, &predicted).unwrap();
    assert_eq!([found.notes, found.unanswered, found.abstained, found.ignored], [5, 1, 1, 2]);
    assert_eq!(found.measures, evaluation().measures);
}

#[test]
fn safety_measures_count_missed_suicidality_and_wrongly_affirmed_symptoms() {
    let evaluation = evaluation();
    assert_eq!(counts(&evaluation, "suicidality"), Some([1, 2, 2]));
    assert_eq!(evaluation.wrongly_affirmed, WronglyAffirmed { count: 2, out_of: 4 });
}

#[test]
fn the_rule_is_scored_against_major_depression_only_if_it_ran() {
    let evaluation = evaluation();
    assert_eq!(counts(&evaluation, "rule.mdd-five-symptom"), Some([1, 2, 2]));
    assert_eq!(evaluation.measures["rule.mdd-five-symptom"].specificity, Some(2.0 / 3.0));
    assert_eq!(evaluation.measures["disorder.major_depression"].specificity, Some(1.0));
    let (gold, _) = fixture();
    assert_eq!(evaluate(&gold, &gold).unwrap().f1("rule.mdd-five-symptom"), None);
}

#[test]
fn calibration_compares_each_bin_with_the_truth() {
    let calibration = evaluation().calibration.unwrap();
    let bins: Vec<_> = calibration.bins.iter().map(|bin| (bin.from, bin.count, bin.observed)).collect();
    assert_eq!(bins, [(0.0, 1, 0.0), (0.7, 2, 0.5), (0.9, 1, 1.0)]);
    assert_close(calibration.expected_error, 2.0 * 0.25 / 4.0);
    assert_close(calibration.brier, (0.25 * 0.25 + 0.75 * 0.75) / 4.0);
}

#[test]
fn what_the_gold_does_not_label_is_not_scored() {
    let (gold, predicted) = fixture();
    let attributes = Some(vec![Attribute::Negated]);
    let partly = |record| Record { labels: None, criteria: None, annotated: vec![], ..record };
    let gold: Vec<_> = gold.into_iter().map(|r| Record { attributes: attributes.clone(), ..partly(r) }).collect();
    let evaluation = evaluate(&gold, &predicted).unwrap();
    assert_eq!(Vec::from_iter(evaluation.measures.keys()), ["concept", "negated"]);
    assert_eq!((evaluation.abstained, &evaluation.calibration), (0, &None));
    assert_eq!(evaluation.to_string().matches("precision").count(), 1);
}

#[test]
fn intervals_repeat_and_match_the_binomial() {
    let gold: Vec<_> = (0..400).map(|id| screened(id, true)).collect();
    let predicted: Vec<_> = (0..400).map(|id| screened(id, id % 2 == 0)).collect();
    let evaluation = evaluate(&gold, &predicted).unwrap();
    assert_eq!(evaluation, evaluate(&gold, &predicted).unwrap());
    // A share of 0.5 in 400 has a standard error of 0.025.
    let [low, high] = evaluation.measures["disorder.bipolar"].recall_interval.unwrap();
    assert!((low - 0.451).abs() < 0.01 && (high - 0.549).abs() < 0.01, "{low} {high}");
    for score in evaluation.measures.values() {
        assert!(score.f1_interval.is_some_and(|[low, high]| low < score.f1 && score.f1 < high));
    }
    assert_eq!(evaluate(&gold[..1], &predicted).unwrap().measures["disorder.bipolar"].f1_interval, None);
}

#[test]
fn a_long_note_of_staggered_spans_pairs_them_all() {
    let spans = |shift: usize| Vec::from_iter((0..50_000).map(|at| (4 * at + shift, 4 * at + shift + 4, "symptom")));
    let gold = note(&"é".repeat(200_001), &spans(0));
    let evaluation = evaluate(&[gold], &[note("", &spans(1))]).unwrap();
    assert_eq!(evaluation.spans.overall, Categories { partial: 50_000, ..Categories::default() });
}

#[test]
fn the_table_is_aligned() {
    assert_eq!(evaluation().to_string(), include_str!("fixture/table.txt"));
}

#[test]
fn the_json_names_each_figure() {
    let json = serde_json::to_value(evaluation()).unwrap();
    assert_eq!(json["measures"]["prescriber"]["predicted"], 2);
    assert_eq!(json["measures"]["criterion.fatigue"]["precision"], 0.5);
    assert_eq!(json["spans"]["labels"]["time"]["partial"], 1);
    assert!(json["measures"]["screening.macro"]["f1_interval"].is_array());
}
