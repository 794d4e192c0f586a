//! Saves the state of training after each epoch, so that an interrupted run can go on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::optimizer::AdamW;
use crate::{Weight, weights};

const PROGRESS: &str = "progress";

/// A file beside the output folder. Its name holds the digest of the recipe and corpus, so no other run takes it up.
pub struct Checkpoint(PathBuf);

impl Checkpoint {
    pub fn new(output: &Path, digest: &str) -> Self {
        Self(output.with_added_extension(format!("{}.checkpoint", &digest[..12])))
    }

    pub fn save(&self, optimizer: &AdamW, epochs: usize) -> Result<()> {
        let progress = Weight { shape: vec![2], values: vec![epochs as f32, optimizer.steps as f32] };
        let parts = [("weight", &optimizer.weights), ("mean", &optimizer.means), ("variance", &optimizer.variances)];
        let named =
            parts.into_iter().flat_map(|(part, all)| all.iter().map(move |(name, it)| (format!("{part}:{name}"), it)));
        let partial = self.0.with_added_extension("partial");
        weights::save(named.chain([(PROGRESS.into(), &progress)]), &partial)?;
        Ok(std::fs::rename(partial, &self.0)?)
    }

    /// Restores the optimizer if there is a checkpoint, and returns the number of epochs that are done.
    pub fn restore(&self, optimizer: &mut AdamW) -> Result<usize> {
        if !self.0.exists() {
            return Ok(0);
        }
        let damaged = || format!("the checkpoint {} is damaged: delete it", self.0.display());
        let mut saved = weights::load(&self.0).with_context(damaged)?;
        for (part, all) in
            [("weight", &mut optimizer.weights), ("mean", &mut optimizer.means), ("variance", &mut optimizer.variances)]
        {
            for (name, weight) in all {
                *weight = saved.remove(&format!("{part}:{name}")).with_context(damaged)?;
            }
        }
        let progress = saved.remove(PROGRESS).with_context(damaged)?.values;
        optimizer.steps = progress[1] as usize;
        Ok(progress[0] as usize)
    }

    pub fn remove(self) {
        // There is none if the extractor was kept, and one that is left behind does no harm.
        let _ = std::fs::remove_file(self.0);
    }
}
