use psynote_evaluate::{Agreement, EvaluateError};
use psynote_record::{Attribute, Record};

use crate::{assert_close, fixture, note, screened};

fn agreement<const N: usize>(annotators: [Vec<Record>; N]) -> Result<Agreement, EvaluateError> {
    psynote_evaluate::agreement(&Vec::from_iter(["a", "b", "c"].map(String::from).into_iter().zip(annotators)))
}

#[test]
fn kappa_discounts_chance_and_is_averaged_over_pairs() {
    // Both say yes to 20 and no to 15, of 50: 0.7 observed against 0.5 by chance.
    let first: Vec<_> = (0..50).map(|id| screened(id, id < 25)).collect();
    let second = (0..60).map(|id| screened(id, (5..35).contains(&id))).collect();
    let found = agreement([first.clone(), second, first]).unwrap();
    assert_close(found.mean.kappa["disorder.bipolar"], 0.6);
    assert_eq!(
        found.to_string(),
        "agreement               a / b  a / c  b / c   mean\n\
         notes shared               50     50     50      -\n\
         kappa disorder.bipolar  0.400  1.000  0.400  0.600\n"
    );
}

#[test]
fn spans_and_words_are_compared_on_the_labels_that_both_marked() {
    let text = "Très low mood, not eating";
    let mut first = note(text, &[(0, 13, "symptom"), (15, 18, "time")]);
    first.annotated.push("time".into());
    let found = agreement([vec![first], vec![note(text, &[(5, 13, "symptom")])]]).unwrap();
    assert_eq!((found.mean.f1["spans.exact"], found.mean.f1["spans.overlap"]), (0.0, 1.0));
    // Four of five words agree, and 0.6 * 0.4 + 0.4 * 0.6 would by chance.
    assert_close(found.mean.kappa["words"], (0.8 - 0.48) / (1.0 - 0.48));
}

#[test]
fn attributes_and_disorders_are_compared_where_both_labelled_them() {
    let (first, second) = fixture();
    let partly = |record| Record { attributes: Some(vec![Attribute::Negated]), labels: None, ..record };
    let found = agreement([first, second.into_iter().map(partly).collect()]).unwrap();
    assert_eq!(Vec::from_iter(found.mean.kappa.keys()), ["negated"]);
    // Of 14 paired spans, one annotator negates two and the other one of those.
    let by_chance = (2.0 * 1.0 + 12.0 * 13.0) / 196.0;
    assert_close(found.mean.kappa["negated"], (13.0 / 14.0 - by_chance) / (1.0 - by_chance));
}

#[test]
fn annotators_must_share_a_record_and_its_text() {
    let only = |id| vec![screened(id, true)];
    assert_eq!(agreement([only(1)]), Err(EvaluateError::TooFewAnnotators));
    assert!(matches!(agreement([only(1), only(2)]), Err(EvaluateError::NoCommonId { .. })));
    let pairs = agreement([only(1), only(2), only(2)]).unwrap().pairs;
    assert_eq!(Vec::from_iter(pairs.into_iter().map(|pair| pair.annotators)), [["b", "c"]]);
    let message = agreement([vec![note("one", &[])], vec![note("two", &[])]]).unwrap_err().to_string();
    assert_eq!(message, r#"the text of "n" differs between the annotations of "a" and the annotations of "b""#);
}
