//! One training run, from records to a model folder.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use psynote::Engine;
use psynote::stages::Stages;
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
    let identity = serde_json::to_vec(&(recipe.seed, &recipe.extractor, &recipe.source, &records, stages.digests()))?;
    let checkpoint = Checkpoint::new(staging.output(), &sha256(&identity));

    let manifest = stages.workers().install(|| -> Result<Manifest> {
        let extractor = if let Some(folder) = keep_extractor {
            let kept = copy_extractor(&Folder::OnDisk(folder), &staging)?;
            ExtractorManifest { decoding: recipe.decoding, ..kept }
        } else {
            let prepare = |record| Ok((record, prepare(record, &stages)?));
            let marked: Vec<_> =
                records.par_iter().filter(|record| corpus::has_spans(record)).map(prepare).collect::<Result<_>>()?;
            report(Progress::Message(format!("extractor: training on {} records", marked.len())));
            extractor::train(&marked, &recipe, &stages, &checkpoint, &staging, report)?
        };

        // The screener learns from the exported extractor's findings, mistakes and all, since it will be given those.
        let exported = Extractor::load(&Folder::OnDisk(staging.path()), extractor.clone())?;
        let labelled: Vec<_> = records.iter().filter(|record| record.labels.is_some()).collect();
        report(Progress::Message(format!("screener: reading {} notes", labelled.len())));
        let case = |record: &Record| -> Result<Option<Case>> {
            let prepared = prepare(record, &stages)?;
            let found = stages.find(&record.note(), &prepared, &exported).context(record.id.clone())?;
            Ok(found.screener_input(&prepared).ok().map(|input| Case::new(record, &input)))
        };
        let cases: Vec<_> =
            labelled.into_par_iter().filter_map(|record| case(record).transpose()).collect::<Result<_>>()?;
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

fn prepare(record: &Record, stages: &Stages) -> Result<psynote::stages::Prepared> {
    stages.prepare(&record.text).with_context(|| format!("cannot train on {}", record.id))
}

fn copy_extractor(folder: &Folder, staging: &Staging) -> Result<ExtractorManifest> {
    let extractor = folder.manifest()?.extractor.context("the model to keep has no extractor")?;
    for pinned in [&extractor.network, &extractor.tokenizer] {
        staging.write(&pinned.file, &folder.read_pinned(pinned)?)?;
    }
    Ok(extractor)
}
