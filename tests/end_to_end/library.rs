//! Building and sharing an engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use psynote::{BuildError, Cause, Engine, Limits, LoadError, ModelError, Note, Outcome, Source, Stage};

use crate::support::{Desk, ENGINE, LETTER, analyze, analyze_with, project, span_with};

/// A folder with the default model's files, one of them changed.
fn changed_model(file: &str, change: impl Fn(Vec<u8>) -> Vec<u8>) -> Desk {
    let desk = Desk::with(&[]);
    for entry in std::fs::read_dir(project("models/default")).unwrap().map(Result::unwrap) {
        let bytes = std::fs::read(entry.path()).unwrap();
        let name = entry.file_name().into_string().unwrap();
        std::fs::write(desk.path(&name), if name == file { change(bytes) } else { bytes }).unwrap();
    }
    desk
}

fn changed_manifest(change: impl Fn(&mut serde_json::Value)) -> Desk {
    changed_model("manifest.json", |bytes| {
        let mut manifest = serde_json::from_slice(&bytes).unwrap();
        change(&mut manifest);
        manifest.to_string().into()
    })
}

fn model_error(desk: &Desk) -> ModelError {
    match Engine::builder().model_folder(desk.path("")).build() {
        Err(BuildError::Model(error)) => error,
        _ => panic!("the model was not refused"),
    }
}

#[test]
fn threads_with_small_stacks_share_one_engine() {
    let expected = analyze(LETTER);
    let threads: Vec<_> =
        (0..4).map(|_| std::thread::Builder::new().stack_size(128 << 10).spawn(|| analyze(LETTER)).unwrap()).collect();
    threads.into_iter().for_each(|thread| assert_eq!(thread.join().unwrap(), expected));
}

#[test]
fn a_stream_reads_only_a_little_ahead() {
    let read = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&read);
    let endless =
        std::iter::repeat_with(move || Ok(Note::new(counter.fetch_add(1, Ordering::SeqCst).to_string(), "Low mood.")));
    let ids: Vec<_> = ENGINE.analyze_stream(endless).take(3).map(|report| report.id).collect();
    assert_eq!(ids, ["0", "1", "2"]);
    assert!(read.load(Ordering::SeqCst) < 8 + 4 * std::thread::available_parallelism().unwrap().get());
}

#[test]
#[should_panic(expected = "the caller's own fault")]
fn a_panic_in_the_source_does_not_pass_for_its_end() {
    ENGINE.analyze_stream(std::iter::from_fn(|| panic!("the caller's own fault"))).for_each(drop);
}

#[test]
fn a_damaged_or_mismatched_model_is_refused() {
    let damaged = model_error(&changed_model("screener.onnx", |bytes| bytes[1..].into()));
    assert!(matches!(&damaged, ModelError::WrongDigest { file } if file.ends_with("screener.onnx")));
    let future = model_error(&changed_manifest(|manifest| manifest["format"] = 99.into()));
    assert!(matches!(future, ModelError::UnknownFormat { found: 99, .. }));
    let mismatched = model_error(&changed_manifest(|manifest| manifest["screener"]["extractor"] = "0".into()));
    assert!(matches!(mismatched, ModelError::Mismatched { .. }));
    let escaping = model_error(&changed_manifest(|manifest| manifest["screener"]["network"]["file"] = "../x".into()));
    assert!(escaping.to_string().contains("outside its folder"));
}

#[test]
fn a_folder_with_only_a_screener_takes_the_default_extractor() {
    let desk = changed_manifest(|manifest| {
        manifest.as_object_mut().unwrap().remove("extractor");
        manifest["screener"]["disorders"][4]["threshold"] = 0.into();
    });
    let (ours, default) =
        (analyze_with(&Engine::builder().model_folder(desk.path("")).build().unwrap(), LETTER), analyze(LETTER));
    assert_eq!(ours.spans, default.spans);
    assert_eq!(ours.labels.unwrap(), ["major_depression", "dementia"]);
    assert_ne!(ours.provenance.model, default.provenance.model);
}

#[test]
fn a_component_of_another_stage_is_refused() {
    let rule = Source::from_file(&project("guest/components/mdd-five-symptom.wasm"), &Limits::default()).unwrap();
    let built = Engine::builder().component(Stage::Sections, rule).build();
    assert!(matches!(built, Err(BuildError::Component(LoadError::Export { world: "sections", .. }))));
}

#[test]
fn a_failed_stage_fails_the_note() {
    let mut limits = Limits::default();
    (limits.fuel.base, limits.fuel.per_byte) = (20_000, 0);
    let report = Engine::builder().limits(limits).build().unwrap().analyze(Note::new("n", LETTER));
    let problem = report.analysis().unwrap_err();
    assert_eq!(
        (problem.cause, problem.reason.as_str()),
        (Cause::Component, "the sections component failed: it ran out of fuel")
    );
}

#[test]
fn a_failed_rule_hides_nothing_else() {
    let trapping = Source::from_bytes("broken.wasm", crate::guests::Script::rule().build());
    let engine = Engine::builder().rule("broken", trapping).build().unwrap();
    let report = engine.analyze(Note::new("n", LETTER));
    let analysis = report.analysis().unwrap();
    assert!(report.has_failure());
    assert_eq!(analysis.rules.iter().map(|rule| rule.outcome).collect::<Vec<_>>(), [Outcome::Met, Outcome::Failed]);
    assert_eq!(analysis.spans, analyze(LETTER).spans);
}

#[test]
fn a_sites_settings_reach_the_components() {
    let engine = Engine::builder()
        .setting(Stage::Sections, "heading", ["Kin", "family_history"])
        .setting(Stage::Findings, "brand", ["Sunnyvex", "sertraline"])
        .date_order(psynote::DateOrder::MonthFirst)
        .build()
        .unwrap();
    let text = "Started Sunnyvex on 03/04/2021.\nKin:\nSchizophrenia.";
    let analysis = analyze_with(&engine, text);
    assert_eq!(analysis.medications[0].name, "sertraline");
    assert_eq!(span_with(&analysis, text, "03/04").parsed.date.as_deref(), Some("2021-03-04"));
    assert_eq!(span_with(&analysis, text, "Schizophrenia").sections, ["family_history"]);
    assert_eq!(span_with(&analyze(text), text, "03/04").parsed.date, None);
}
