//! One record for each drug.

use serde_json::{Value, json};

use crate::support::{LETTER, analyze};

/// Some keys of each medication record in a note.
fn table(text: &str, keys: &[&str]) -> Value {
    let row = |medication| {
        keys.iter().map(|key| json!(medication).pointer(key).cloned().unwrap_or_default()).collect::<Value>()
    };
    analyze(text).medications.iter().map(row).collect()
}

#[test]
fn a_brand_and_its_generic_share_a_record_with_one_current_dose() {
    let keys = ["/name", "/status", "/dose", "/former_doses", "/times_a_day", "/duration"];
    let milligrams = |value: f64| json!({"value": value, "unit": "mg"});
    let expected = json!([
        ["sertraline", "current", milligrams(100.0), [milligrams(50.0)], 1.0, null],
        ["zopiclone", "current", milligrams(3.75), null, 1.0, {"value": 7.0, "unit": "day"}],
    ]);
    assert_eq!(table(LETTER, &keys), expected);
    let effects = table(LETTER, &["/prescriber", "/responses/0/concept", "/adverse_effects/0/concept"]);
    assert_eq!(effects[0], json!(["gp", "minimal", "nausea"]));
}

#[test]
fn allergies_plans_and_relatives_drugs_are_not_medication_taken() {
    let text = "Her mother takes lithium. Fluoxetine was stopped last year. We could consider mirtazapine. Avoid diazepam.\n\
                Allergies: penicillin.";
    let expected = json!([
        ["fluoxetine", "past"],
        ["mirtazapine", "proposed"],
        ["diazepam", "not_taken"],
        ["penicillin", "not_taken"]
    ]);
    assert_eq!(table(text, &["/name", "/status"]), expected);
}

#[test]
fn a_planned_dose_is_not_the_current_one() {
    let text = "Takes sertraline 50 mg daily. If there is no change, consider increasing to 100 mg.";
    assert_eq!(table(text, &["/dose/value", "/proposed_dose/value"]), json!([[50.0, 100.0]]));
}

#[test]
fn a_split_dose_keeps_both_parts() {
    let text = "Continue quetiapine 50 mg in the morning and 200 mg at night by mouth.";
    assert_eq!(
        table(text, &["/dose/value", "/further_doses/0/value", "/times_a_day", "/route"]),
        json!([[50.0, 200.0, 2.0, "oral"]])
    );
}

#[test]
fn an_earlier_trial_does_not_stop_a_current_drug() {
    let text = "Medications:\nVenlafaxine 150 mg daily.\n\nPast psychiatric history:\nShe took venlafaxine 75 mg in 2010 and then stopped it.";
    assert_eq!(table(text, &["/status", "/dose/value"]), json!([["current", 150.0]]));
}
