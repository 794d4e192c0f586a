//! What the whole pipeline makes of particular notes.

use psynote::schema::{CRITERIA, criteria_met};
use psynote::{Attribute, Basis, CriterionStatus, Experiencer, Note, Outcome, Quoter, UnreadReason};
use serde_json::{Value, json};

use crate::support::{DISCHARGE, ENGINE, LETTER, analyze, span_with};

/// Each line stands for a kind of fault. `expect` needs an overlapping span with its values; `absent` forbids one.
#[test]
fn every_context_case_passes() {
    let defaults =
        json!({"negated": false, "experiencer": "patient", "certainty": "factual", "temporality": "current"});
    let mut failures = Vec::new();
    for line in include_str!("../context-cases.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = case["text"].as_str().unwrap();
        let spans = analyze(text).spans;
        let is_found = |check: &Value| {
            let words = check["text"].as_str().unwrap();
            let start = text[..text.find(words).unwrap()].chars().count();
            let overlapping =
                spans.iter().filter(|span| span.start < start + words.chars().count() && start < span.end);
            overlapping.map(|span| json!(span)).any(|span| {
                let agrees = |(key, wanted): (&String, &Value)| {
                    let value = span.get(key).unwrap_or(&defaults[key]);
                    key == "text" || value == wanted || (wanted.is_number() && value.as_f64() == wanted.as_f64())
                };
                check.as_object().unwrap().iter().all(agrees)
            })
        };
        for (key, wanted) in [("expect", true), ("absent", false)] {
            let wrong = case[key].as_array().unwrap().iter().filter(|check| is_found(check) != wanted);
            failures.extend(wrong.map(|check| format!("{} {key} {check}", case["id"])));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_letter_is_screened_with_its_evidence() {
    let (analysis, quoter) = (analyze(LETTER), Quoter::new(LETTER));
    let screening = analysis.screening.as_ref().unwrap();
    let depression = &screening["major_depression"];
    assert_eq!(depression.basis, Some(Basis::Documented));
    assert!(
        depression.evidence.iter().any(|it| quoter.quote(it.start, it.end) == "Major depressive disorder, recurrent.")
    );
    assert_eq!(span_with(&analysis, LETTER, "bipolar").attributes.experiencer, Experiencer::Family);
    assert_eq!(screening["bipolar"].basis, None);
    assert_eq!(span_with(&analysis, LETTER, "PHQ-9").parsed.value, Some(19.0));
}

#[test]
fn a_disorder_that_is_only_described_is_inferred() {
    let text = "Over three years this 81-year-old has become steadily more forgetful. She repeats questions, gets lost in \
                her own street and no longer manages her money. She is disoriented to time. MMSE 17/30.";
    assert_eq!(analyze(text).screening.unwrap()["dementia"].basis, Some(Basis::Inferred));
}

#[test]
fn chinese_is_reported_as_unread_and_its_denial_holds() {
    let (analysis, quoter) = (analyze(DISCHARGE), Quoter::new(DISCHARGE));
    let is_reported = |it: &psynote::Unread| {
        it.reason == UnreadReason::OtherLanguage && quoter.quote(it.start, it.end).contains("覺得被跟蹤")
    };
    assert!(analysis.unread.iter().any(is_reported));
    let ideation = span_with(&analysis, DISCHARGE, "suicidal ideation");
    assert!(ideation.attributes.negated);
    assert!(
        ideation
            .cues
            .iter()
            .any(|cue| (cue.attribute, quoter.quote(cue.start, cue.end)) == (Attribute::Negated, "否認"))
    );
    assert_eq!(span_with(&analysis, DISCHARGE, "dementia").sections, ["brief_history", "family_history"]);
    assert_eq!(analysis.labels.unwrap(), ["schizophrenia"]);
}

#[test]
fn the_rule_agrees_with_the_schema_on_criteria() {
    let text = "Low mood, hopelessness, anhedonia, poor appetite, weight loss, insomnia, psychomotor retardation, fatigue, \
                guilt, worthlessness, poor concentration, anxiety and suicidal thoughts are all present.";
    let analysis = analyze(text);
    let criteria = &analysis.rules[0].evidence;
    assert!(criteria.iter().map(|criterion| &criterion.name).eq(CRITERIA.map(|(name, _)| name)));
    for criterion in criteria {
        let spans: Vec<_> = criterion.spans.iter().map(|&span| analysis.spans[span].clone()).collect();
        assert_eq!((criterion.status, criteria_met(&spans)), (CriterionStatus::Present, vec![criterion.name.clone()]));
    }
}

#[test]
fn dated_entries_are_counted_one_by_one() {
    let text = "2024-01-05 Ward review\nLow mood, insomnia and poor appetite.\n\n\
                2024-06-20 Ward review\nFatigue, guilt and poor concentration.\n";
    let analysis = analyze(text);
    assert_eq!(analysis.criteria.len(), 6);
    assert_eq!(analysis.rules[0].outcome, Outcome::InsufficientEvidence);
    assert_eq!(analysis.rules[0].entries.len(), 2);
    assert_eq!(analysis.entries[1].date.as_deref(), Some("2024-06-20"));
    assert_eq!(span_with(&analysis, text, "guilt").entry, Some(1));
}

#[test]
fn a_time_is_resolved_against_the_notes_date_and_linked_to_its_event() {
    let text = "She took an overdose three days ago.";
    let report = ENGINE.analyze(Note { date: Some("2024-03-01T09:30:00Z".into()), ..Note::new("n", text) });
    let analysis = report.analysis().unwrap();
    let time = span_with(analysis, text, "three days");
    assert_eq!(time.parsed.date.as_deref(), Some("2024-02-27"));
    assert_eq!(&analysis.spans[time.links[0].target], span_with(analysis, text, "overdose"));
}

#[test]
fn a_long_note_is_read_to_its_end_even_as_one_sentence() {
    let text = "he went to the shops and then he walked home and ".repeat(300) + "he now has suicidal thoughts";
    assert_eq!(analyze(&text).criteria, ["suicidality"]);
}
