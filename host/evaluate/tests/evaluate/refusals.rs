use psynote_evaluate::{EvaluateError, Side, evaluate};
use psynote_record::Record;

use crate::{fixture, note, screened};

/// The error for the fixture, once its gold and predictions are spoiled.
fn refusal(spoil: impl FnOnce(&mut Vec<Record>, &mut Vec<Record>)) -> String {
    let (mut gold, mut predicted) = fixture();
    spoil(&mut gold, &mut predicted);
    evaluate(&gold, &predicted).unwrap_err().to_string()
}

#[test]
fn records_must_match_by_id() {
    assert_eq!(refusal(|gold, _| gold.clear()), "there are no records in the gold");
    assert_eq!(refusal(|_, predicted| predicted.clear()), "there are no records in the predictions");
    assert_eq!(refusal(|gold, _| gold[1].id = "n1".into()), r#"the id "n1" is repeated in the gold"#);
    assert_eq!(refusal(|_, predicted| predicted[0].id = "n2".into()), r#"the id "n2" is repeated in the predictions"#);
    assert_eq!(
        refusal(|_, predicted| *predicted = vec![screened(1, true)]),
        r#"no id is in common: "n1", for one, is only in the gold"#
    );
}

#[test]
fn a_different_text_is_refused_without_being_quoted() {
    let message = refusal(|_, predicted| predicted[1].text.push('.'));
    assert_eq!(message, r#"the text of "n2" differs between the gold and the predictions"#);
}

#[test]
fn offsets_count_code_points_of_the_gold_text() {
    let gold = [note("café", &[(0, 4, "symptom")])];
    assert_eq!(evaluate(&gold, &[note("", &[(0, 4, "symptom")])]).unwrap().f1("spans.exact"), Some(1.0));
    for (start, end) in [(0, 5), (3, 2)] {
        let bad = [note("café", &[(start, end, "symptom")])];
        let error = |side| Err(EvaluateError::BadOffsets { side, id: "n".into(), start, end, length: 4 });
        assert_eq!(evaluate(&gold, &bad), error(Side::Predictions));
        assert_eq!(evaluate(&bad, &gold), error(Side::Gold));
    }
}

#[test]
fn a_screen_needs_a_probability_and_evidence_within_the_text() {
    for (probability, end, expected) in [(1.5, 48, "probability"), (f32::NAN, 48, "probability"), (0.5, 999, "offsets")]
    {
        let message = refusal(|_, predicted| {
            let screen = predicted[1].screening.as_mut().unwrap().get_mut("dementia").unwrap();
            (screen.probability, screen.evidence[0].end) = (probability, end);
        });
        assert!(message.starts_with(r#""n2" in the predictions"#) && message.contains(expected), "{message}");
    }
}

#[test]
fn only_so_many_spans_may_cover_one_place() {
    let stacked = |depth| [note("low", &vec![(0, 3, "symptom"); depth])];
    assert_eq!(evaluate(&stacked(100), &stacked(100)).unwrap().spans.overall.correct, 100);
    let error = EvaluateError::TooManyOverlaps { side: Side::Predictions, id: "n".into() };
    assert_eq!(evaluate(&stacked(1), &stacked(101)), Err(error));
}
