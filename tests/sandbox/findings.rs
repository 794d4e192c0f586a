//! Findings that break the contract are refused. The guest echoes its candidates, so a test chooses what comes back.

use std::sync::LazyLock;

use psynote_record::schema::{Schema, TARGET};
use psynote_sandbox::wit::*;
use psynote_sandbox::{Call, Findings, Guest};

use crate::guests::*;
use crate::records::*;

/// The emoji takes up the first four bytes.
const TEXT: &str = "😀 tired and low";

static ECHO: LazyLock<Guest<Findings>> = LazyLock::new(|| Script::findings("").load(&sandbox()));

/// Two good findings, after `change` has been made to the first.
fn changed(change: impl FnOnce(&mut Finding)) -> Call<Vec<Finding>> {
    let mut findings = vec![symptom(5, 10, "fatigue"), symptom(15, 18, "low_mood")];
    change(&mut findings[0]);
    ECHO.find(&draft(TEXT, findings), &Schema::default())
}

fn labelled(label: &str, concept: Option<&str>) -> Call<Vec<Finding>> {
    changed(|finding| (finding.label, finding.concept) = (label.into(), concept.map(Into::into)))
}

fn valued(value: Value) -> Call<Vec<Finding>> {
    changed(|finding| finding.value = Some(value))
}

fn quantity(value: f64, upper: f64, unit: &str) -> Value {
    Value::Quantity(Quantity { value, upper: Some(upper), unit: Some(unit.into()) })
}

#[test]
fn findings_lie_in_the_note_in_order() {
    for bad in [range(10, 5), range(5, 19), range(1, 10)] {
        assert_invalid(changed(|finding| finding.range = bad), "a range is");
        let cue = Cue { attribute: Attribute::Negated, range: bad };
        assert_invalid(changed(|finding| finding.cues = vec![cue]), "a range is");
    }
    for bad in [range(5, 5), range(5, 16), range(16, 18)] {
        assert_invalid(changed(|finding| finding.range = bad), "findings are");
    }
    assert_eq!(changed(|finding| finding.range = range(0, 15)).result.unwrap()[1], symptom(15, 18, "low_mood"));
}

#[test]
fn labels_and_concepts_are_the_schemas() {
    assert_invalid(labelled("mood", None), "a label");
    assert_invalid(labelled(TARGET, None), "a label");
    assert_invalid(labelled("symptom", Some("bipolar")), "not one of its label's");
    assert_invalid(labelled("dosage", Some("high")), "not one of its label's");
    assert_invalid(labelled("medication", Some("lithium\u{1b}")), "control character");
    assert_invalid(labelled("medication", Some(&"é".repeat(129))), "too long");
    assert!(labelled("medication", Some(&"é".repeat(128))).result.is_ok());
    assert!(labelled("symptom", None).result.is_ok());
}

#[test]
fn numbers_are_finite_and_confidence_is_a_probability() {
    for bad in [f32::NAN, -0.1, 1.1] {
        assert_invalid(changed(|finding| finding.confidence = bad), "confidence");
    }
    let values = |number| {
        let score = |value, maximum| Value::Score(Score { value, maximum: Some(maximum), out_of_range: false });
        let frequency = Value::Frequency(Frequency { per_day: Some(number), as_needed: false });
        [score(number, 9.0), score(1.0, number), quantity(number, 9.0, "mg"), quantity(1.0, number, "mg"), frequency]
    };
    for value in [f64::NAN, f64::INFINITY].into_iter().flat_map(values) {
        assert_invalid(valued(value), "not finite");
    }
    assert!(values(2.0).into_iter().all(|value| valued(value).result.is_ok()));
}

#[test]
fn dates_exist() {
    let dated = |year, month, day| valued(Value::Date(Date { year, month, day }));
    for (year, month, day) in
        [(1900, 2, 29), (2023, 2, 29), (2024, 4, 31), (2024, 1, 0), (2024, 0, 1), (2024, 13, 1), (10_000, 1, 1)]
    {
        assert_invalid(dated(year, Some(month), Some(day)), "a date");
    }
    assert_invalid(dated(2024, None, Some(1)), "a date");
    for (year, month, day) in
        [(2000, Some(2), Some(29)), (2024, Some(12), Some(31)), (2024, Some(1), None), (1950, None, None)]
    {
        assert!(dated(year, month, day).result.is_ok());
    }
}

#[test]
fn strings_are_short_and_plain() {
    let coded = |system: &str, code: &str| {
        changed(|finding| finding.codes = vec![Code { system: system.into(), code: code.into() }])
    };
    let long = "x".repeat(129);
    for (system, code) in [(&long[..], "1"), ("urn:x", &long[..33]), ("urn:\n", "1"), ("urn:x", "\0")] {
        assert_invalid(coded(system, code), "a code");
    }
    assert!(coded(&long[..128], &long[..32]).result.is_ok());
    assert_invalid(valued(quantity(1.0, 2.0, &long[..33])), "a unit");
    assert_invalid(valued(quantity(1.0, 2.0, "mg\r")), "a unit");
    assert_invalid(valued(Value::Name("By mouth".into())), "not a name");
    assert_invalid(changed(|finding| finding.categories = vec!["SSRI".into()]), "not a name");
    assert_invalid(changed(|finding| finding.sections = vec![String::new()]), "not a name");
}

#[test]
fn links_and_entries_exist() {
    let linked = |target| changed(|finding| finding.links = vec![Link { target, relation: Relation::Describes }]);
    assert_invalid(linked(0), "a link");
    assert_invalid(linked(2), "a link");
    assert_invalid(changed(|finding| finding.entry = 1), "entry does not exist");
    assert!(linked(1).result.is_ok());
}

#[test]
fn given_spans_come_back_as_they_went() {
    let target = Finding { label: TARGET.into(), concept: None, ..symptom(5, 18, "") };
    let given = Draft { given: true, ..draft(TEXT, vec![symptom(15, 18, "the_callers_own"), target]) };
    let sandbox = sandbox();
    let find = |mischief: &str| Script::findings(mischief).load::<Findings>(&sandbox).find(&given, &Schema::default());
    // Takes one from the word at this offset in the first finding.
    let lessen = |offset| {
        find(&format!(
            "(local.set $at (i32.load (local.get $list)))
            (i32.store offset={offset} (local.get $at)
                (i32.sub (i32.load offset={offset} (local.get $at)) (i32.const 1)))"
        ))
    };
    let (end, label_length, concept_length) = (4, 12, 24);
    assert_invalid(find("(i32.store offset=4 (local.get $list) (i32.const 1))"), "given spans");
    assert_invalid(lessen(end), "given spans");
    assert_invalid(lessen(label_length), "given spans");
    assert_invalid(lessen(concept_length), "not one of its label's");
    assert_eq!(find("").result.unwrap(), given.candidates);
}
