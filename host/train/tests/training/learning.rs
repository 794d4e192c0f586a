//! Whole runs.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Mutex;

use psynote::{Engine, Record};
use psynote_train::{Job, Progress, Recipe, train};

use crate::tiny;

fn records() -> Vec<Record> {
    let mut records = psynote_formats::read_corpus(vec![tiny::project("models/corpus/progress.txt")]).unwrap();
    records.truncate(90);
    records
}

fn job(folder: &Path, output: &str, threads: usize) -> Job {
    let encoder = folder.join("encoder");
    if !encoder.exists() {
        tiny::save_encoder(&encoder);
    }
    let mut recipe = Recipe::load(None).unwrap();
    recipe.held_back_folds.clear();
    recipe.screener.steps = 60;
    let settings = &mut recipe.extractor;
    settings.encoder = encoder.display().to_string();
    (settings.epochs, settings.batch_tokens, settings.learning_rate, settings.head_learning_rate) =
        (24, 300, 5e-3, 1e-2);
    Job {
        records: records(),
        recipe,
        keep_extractor: None,
        output: folder.join(output),
        threads: NonZeroUsize::new(threads),
    }
}

#[test]
fn it_learns_and_gives_the_same_model_after_an_interruption_and_on_other_threads() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let manifest = |model: &str| std::fs::read_to_string(folder.join(model).join("manifest.json")).unwrap();
    let losses = Mutex::new(Vec::new());
    let record_loss = |progress| {
        if let Progress::Step { loss, .. } = progress {
            losses.lock().unwrap().push(loss);
        }
    };
    train(job(folder, "model", 2), &record_loss).unwrap();
    let whole_run = std::mem::take(&mut *losses.lock().unwrap());
    let tenth = whole_run.len() / 10;
    let (early, late): (f32, f32) = (whole_run[..tenth].iter().sum(), whole_run.iter().rev().take(tenth).sum());
    assert!(late < 0.5 * early, "the loss went from {early} to {late}");

    let engine = Engine::builder().model_folder(folder.join("model")).build().unwrap();
    let predicted: Vec<Record> = records().iter().map(|record| engine.analyze(record.note()).into()).collect();
    let evaluation = psynote_evaluate::evaluate(&records(), &predicted).unwrap();
    assert!(
        evaluation.f1("spans.overlap").unwrap() > 0.6 && evaluation.f1("screening.micro").unwrap() > 0.8,
        "{evaluation}"
    );

    let first = manifest("model");
    let interrupt =
        |progress| assert!(!matches!(progress, Progress::Step { done, of, .. } if done > of / 2), "interrupted");
    assert!(catch_unwind(AssertUnwindSafe(|| train(job(folder, "model", 1), &interrupt))).is_err());
    assert_eq!(manifest("model"), first);
    train(job(folder, "model", 3), &record_loss).unwrap();
    assert!(losses.lock().unwrap().len() < whole_run.len() * 2 / 3);
    assert_eq!(manifest("model"), first);

    train(Job { keep_extractor: Some(folder.join("model")), ..job(folder, "again", 2) }, &drop).unwrap();
    assert_eq!(manifest("again"), first);
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), 3, "a checkpoint or a scratch folder is left");
}

#[test]
fn faults_are_reported_before_training_starts() {
    let scratch = tempfile::tempdir().unwrap();
    let refusal = |change: &dyn Fn(&mut Job)| {
        let mut job = job(scratch.path(), "model", 1);
        change(&mut job);
        format!("{:#}", train(job, &|_| panic!("training started")).unwrap_err())
    };
    assert!(
        refusal(&|job| job.records[0].spans[0].label = "sign".into())
            .contains("progress-001: span 1 has an unknown label")
    );
    assert!(
        refusal(&|job| job.records[0].labels = Some(vec!["flu".into()]))
            .contains("progress-001: a disorder is not one of")
    );
    assert!(refusal(&|job| job.records.truncate(1)).contains("no training note is labelled minor_depression"));
    assert!(refusal(&|job| job.records[1].id = "progress-001".into()).contains("two different notes"));
    assert!(refusal(&|job| job.output = scratch.path().join("encoder")).contains("no part of a model"));
}
