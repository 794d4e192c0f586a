//! The settings of a training run.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use psynote_model::manifest::Decoding;
use psynote_record::{Attribute, Record};
use serde::{Deserialize, Serialize};

/// The recipe of the default model, which documents each key.
const DEFAULT: &str = include_str!("../../../models/recipe.toml");

/// Everything that decides a model, besides its corpus. See `models/recipe.toml`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub seed: u64,
    pub held_back_folds: Vec<u8>,
    pub extractor: ExtractorRecipe,
    pub decoding: Decoding,
    pub screener: ScreenerRecipe,
    pub source: BTreeMap<String, SourceRecipe>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExtractorRecipe {
    pub encoder: String,
    pub vocabulary: usize,
    pub window: usize,
    pub context: usize,
    pub epochs: usize,
    pub batch_tokens: usize,
    pub learning_rate: f32,
    pub head_learning_rate: f32,
    pub weight_decay: f32,
    pub dropout: f32,
    pub mask_words: f64,
    pub hide_sections: f64,
    pub flatten_case: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScreenerRecipe {
    pub fewest_notes: usize,
    pub steps: usize,
    pub findings_penalty: f32,
    pub vectors_penalty: f32,
    pub threshold: f32,
    pub documented_by: BTreeMap<String, Vec<String>>,
}

/// What the extractor learns from the records of one `source`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SourceRecipe {
    pub labels: Vec<String>,
    pub attributes: Vec<Attribute>,
    pub share: f64,
}

impl Recipe {
    /// The default model's recipe, with whatever keys a TOML file sets.
    pub fn load(changes: Option<&Path>) -> Result<Self> {
        let mut table: toml::Table = DEFAULT.parse()?;
        let Some(path) = changes else { return Ok(table.try_into()?) };
        let read = || -> Result<Self> {
            overlay(&mut table, std::fs::read_to_string(path)?.trim_start_matches('\u{feff}').parse()?);
            let recipe: Self = table.try_into()?;
            recipe.check()?;
            Ok(recipe)
        };
        read().with_context(|| format!("cannot use the recipe {}", path.display()))
    }

    fn check(&self) -> Result<()> {
        let ExtractorRecipe { window, context, epochs, mask_words, hide_sections, flatten_case, dropout, .. } =
            self.extractor;
        ensure!(window >= context + 8, "`window` must be at least 8 more than `context`");
        ensure!(epochs > 0 && self.screener.steps > 0, "`epochs` and `steps` must be at least 1");
        ensure!(
            self.held_back_folds.iter().all(|&fold| fold < Record::FOLDS),
            "folds go from 0 to {}",
            Record::FOLDS - 1
        );
        let shares = [mask_words, hide_sections, flatten_case, dropout.into(), self.screener.threshold.into()];
        let mut shares = shares.into_iter().chain(self.source.values().map(|source| source.share));
        ensure!(shares.all(|share| (0.0..=1.0).contains(&share)), "shares and thresholds go from 0 to 1");
        Ok(())
    }
}

fn overlay(table: &mut toml::Table, changes: toml::Table) {
    for (key, value) in changes {
        match (table.get_mut(&key), value) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(changes)) => overlay(inner, changes),
            (_, value) => drop(table.insert(key, value)),
        }
    }
}
