//! One training run, from records to a model folder.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use psynote::Engine;
use psynote::stages::{Prepared, Stages};
use psynote_model::manifest::{self, ExtractorManifest};
use psynote_model::{Extractor, Folder, Manifest, sha256};
use psynote_record::Record;
use psynote_record::schema::Schema;
use rayon::prelude::*;

use crate::checkpoint::Checkpoint;
use crate::output::Staging;
use crate::screener::Case;
use crate::{Recipe, corpus, extractor, screener};

/// What to train, and on what.
pub struct Job {
    pub records: Vec<Record>,
    pub recipe: Recipe,
    /// A model folder whose extractor is kept, so that only the screener is trained.
    pub keep_extractor: Option<PathBuf>,
    pub output: PathBuf,
    pub threads: Option<NonZeroUsize>,
}

/// How a run is getting on.
pub enum Progress {
    Message(String),
    /// One more batch of the extractor's training is done.
    Step {
        done: usize,
        of: usize,
        loss: f32,
    },
}

/// Trains an extractor, then a screener on its findings, and writes both as a model folder.
/// The same job gives the same model, and goes on from its last whole epoch if it was interrupted.
pub fn train(job: Job, report: &(dyn Fn(Progress) + Sync)) -> Result<()> {
    let Job { records, recipe, keep_extractor, output, threads } = job;
    let records = corpus::training_records(records, &recipe, &Schema::default())?;
    let staging = Staging::new(&output)?;
    let stages = threads.into_iter().fold(Engine::builder(), psynote::Builder::threads).build_stages()?;
    let learned: Vec<_> = records.iter().filter(|record| corpus::has_spans(record)).collect();
    let identity = serde_json::to_vec(&(recipe.seed, &recipe.extractor, &recipe.source, learned, stages.digests()))?;
    let checkpoint = Checkpoint::new(staging.output(), &sha256(&identity));

    let manifest = stages.workers().install(|| -> Result<Manifest> {
        // Every record is prepared now, so that one that cannot be read stops the run before the training does.
        let used = records.par_iter().filter(|record| corpus::has_spans(record) || record.labels.is_some());
        let prepare = |record| Ok((record, prepare(record, &stages)?));
        let prepared: Vec<_> = used.map(prepare).collect::<Result<_>>()?;

        let extractor = if let Some(folder) = keep_extractor {
            let kept = copy_extractor(&Folder::OnDisk(folder), &staging)?;
            ExtractorManifest { decoding: recipe.decoding, ..kept }
        } else {
            let marked: Vec<_> = prepared.iter().filter(|(record, _)| corpus::has_spans(record)).collect();
            report(Progress::Message(format!("extractor: training on {} records", marked.len())));
            extractor::train(&marked, &recipe, &stages, &checkpoint, &staging, report)?
        };

        // The screener learns from the exported extractor's findings, mistakes and all, since it will be given those.
        let exported = Extractor::load(&Folder::OnDisk(staging.path()), extractor.clone())?;
        let labelled: Vec<_> = prepared.iter().filter(|(record, _)| record.labels.is_some()).collect();
        report(Progress::Message(format!("screener: reading {} notes", labelled.len())));
        let case = |(record, prepared): &(&Record, Prepared)| -> Result<Option<Case>> {
            let found = stages.find(&record.note(), prepared, &exported).context(record.id.clone())?;
            Ok(found.screener_input(prepared).ok().map(|input| Case::new(record, &input)))
        };
        let cases: Vec<_> = labelled.into_par_iter().filter_map(|it| case(it).transpose()).collect::<Result<_>>()?;
        let screener = screener::train(
            &cases,
            &recipe.screener,
            extractor.network.sha256.clone(),
            stages.digests(),
            &staging,
            report,
        )?;
        Ok(Manifest { format: manifest::FORMAT, extractor: Some(extractor), screener: Some(screener) })
    })?;
    staging.finish(&manifest)?;
    checkpoint.remove();
    Ok(())
}

fn prepare(record: &Record, stages: &Stages) -> Result<Prepared> {
    stages.prepare(&record.note()).with_context(|| format!("cannot train on {}", record.id))
}

fn copy_extractor(folder: &Folder, staging: &Staging) -> Result<ExtractorManifest> {
    let extractor = folder.manifest()?.extractor.context("the model to keep has no extractor")?;
    for pinned in [&extractor.network, &extractor.tokenizer] {
        staging.write(&pinned.file, &folder.read_pinned(pinned)?)?;
    }
    Ok(extractor)
}
