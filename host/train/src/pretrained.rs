//! Fetches a pretrained encoder, and prunes its vocabulary.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::bert::Bert;
use crate::{Weights, weights};

pub const OPEN: &str = "[CLS]";
pub const CLOSE: &str = "[SEP]";
pub const MASK: &str = "[MASK]";

/// A BERT encoder as its authors published it.
pub struct Pretrained {
    pub bert: Bert,
    pub weights: Weights,
    pub tokenizer: Value,
}

impl Pretrained {
    /// Reads a folder, or else downloads from the Hugging Face Hub into its usual cache.
    pub fn load(name: &str) -> Result<Self> {
        let file = |file: &str| -> Result<PathBuf> {
            if Path::new(name).is_dir() {
                return Ok(Path::new(name).join(file));
            }
            let hub = hf_hub::api::sync::ApiBuilder::from_env().with_progress(false).build()?;
            Ok(hub.model(name.into()).get(file)?)
        };
        let read_json = |name: &str| -> Result<Value> {
            serde_json::from_slice(&std::fs::read(file(name)?).context(name.to_owned())?).context(name.to_owned())
        };
        let (config, tokenizer) = (read_json("config.json")?, read_json("tokenizer.json")?);
        ensure!(
            config["model_type"] == "bert" && tokenizer["model"]["type"] == "WordPiece",
            "it is not a BERT with WordPiece"
        );
        Ok(Self {
            bert: serde_json::from_value(config)?,
            weights: weights::load(&file("model.safetensors")?)?,
            tokenizer,
        })
    }
}

/// A tokenizer with fewer words.
pub struct Pruned {
    pub json: Vec<u8>,
    /// For each of its ids, the id that the word had before.
    pub former_ids: Vec<usize>,
}

/// Keeps the marks and single characters, so that any Latin text can be spelled; then the words that the corpus uses;
/// then other word pieces; then the commonest other words, which WordPiece numbers first.
pub fn prune(tokenizer: &Value, used: &HashSet<u32>, size: usize) -> Result<Pruned> {
    let vocabulary = tokenizer["model"]["vocab"].as_object().context("the tokenizer has no vocabulary")?;
    let marks = [OPEN, CLOSE, MASK, tokenizer["model"]["unk_token"].as_str().unwrap_or_default()];
    let mut ranked = Vec::new();
    for (word, id) in vocabulary {
        let id = id.as_u64().context("an id in the vocabulary is not a number")? as usize;
        let letters = word.strip_prefix("##").unwrap_or(word);
        let rank = match () {
            () if marks.contains(&word.as_str()) || (letters.chars().count() == 1 && letters < "\u{400}") => 0,
            () if used.contains(&(id as u32)) => 1,
            () if !letters.is_ascii() || letters.starts_with('[') => continue,
            () if letters != word => 2,
            () => 3,
        };
        ranked.push((rank, id, word));
    }
    ranked.sort();
    ranked.truncate(size.max(ranked.partition_point(|&(rank, ..)| rank == 0)));
    ranked.sort_by_key(|&(_, id, _)| id);

    let mut pruned = tokenizer.clone();
    pruned["model"]["vocab"] = ranked.iter().zip(0..).map(|(&(.., word), id)| (word.clone(), json!(id))).collect();
    // The host adds the marks itself, so that the same letters in a note stay text.
    pruned["added_tokens"] = json!([]);
    for key in ["post_processor", "truncation", "padding"] {
        pruned[key] = Value::Null;
    }
    Ok(Pruned { json: serde_json::to_vec(&pruned)?, former_ids: ranked.iter().map(|&(_, id, _)| id).collect() })
}
