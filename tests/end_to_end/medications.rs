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
    let effects = table(LETTER, &["/responses/0/concept", "/adverse_effects/0/concept"]);
    assert_eq!(effects[0], json!(["minimal", "nausea"]));
    assert_eq!(table("Her GP started Zoloft six weeks ago.", &["/prescriber"]), json!([["gp"]]));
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

#[test]
fn the_latest_entry_decides_wherever_it_is_written() {
    let entries = [
        "2024-01-05\nTakes sertraline 50 mg daily, lithium 800 mg and mirtazapine 15 mg at night.\n\n",
        "2024-03-05\nSertraline was stopped. She is not taking lithium. Takes mirtazapine 45 mg at night.\n\n",
    ];
    let expected =
        json!([["sertraline", "past", 50.0], ["lithium", "not_taken", null], ["mirtazapine", "current", 45.0]]);
    for text in [entries.concat(), [entries[1], entries[0]].concat()] {
        assert_eq!(table(&text, &["/name", "/status", "/dose/value"]), expected);
    }
}

#[test]
fn each_kind_of_prescription_gives_its_record() {
    let keys = ["/status", "/dose/value", "/further_doses/0/value", "/count/value", "/times_a_day"];
    for (text, expected) in [
        (
            "Takes sertraline 100 mg daily. She previously took sertraline 50 mg in 2019.",
            json!(["current", 100.0, null, null, 1.0]),
        ),
        (
            "DISCHARGE MEDICATIONS: Sertraline 150 mg daily.\nHOSPITAL COURSE: She was started on sertraline 100 mg.",
            json!(["current", 150.0, null, null, 1.0]),
        ),
        (
            "Medications:\nSertraline 50 mg daily\nPlan:\nDiscontinue sertraline.",
            json!(["past", 50.0, null, null, 1.0]),
        ),
        (
            "Medications:\nQuetiapine 50 mg in the morning\nQuetiapine 300 mg at night",
            json!(["current", 50.0, 300.0, null, 2.0]),
        ),
        ("Takes quetiapine 100 mg every morning and at bedtime.", json!(["current", 100.0, null, null, 2.0])),
        ("Takes mirtazapine 30 mg once daily at bedtime.", json!(["current", 30.0, null, null, 1.0])),
        ("Takes Depakote 500 mg 2 tabs twice daily.", json!(["current", 500.0, null, 2.0, 2.0])),
        ("Takes sertraline 100 mg (two 50 mg tablets) daily.", json!(["current", 100.0, null, null, 1.0])),
        ("ALLERGIES: Lamotrigine.\nHPI: She tried lamotrigine in 2019.", json!(["not_taken", null, null, null, null])),
    ] {
        assert_eq!(table(text, &keys), json!([expected]), "{text}");
    }
}
