//! The extractor's architecture: a BERT encoder that is also told each token's shape and section, under one head.

use anyhow::{Context, Result, ensure};
use psynote_model::SHAPES;
use psynote_model::manifest::Input;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::{Backend, Weight, Weights};

/// The network's inputs, in order.
pub const INPUTS: [Input; 4] = [Input::Tokens, Input::Positions, Input::Shapes, Input::Sections];

/// The table of each input. Weights keep the names that Hugging Face gives them.
const TABLES: [&str; 4] = [WORDS, POSITIONS, "embeddings.shapes", "embeddings.sections"];
const WORDS: &str = "embeddings.word_embeddings";
const POSITIONS: &str = "embeddings.position_embeddings";
const HEAD: &str = "head.direct";
const HEAD_LOCAL: &str = "head.local";
const HEAD_OF_LOCAL: &str = "head.of_local";

/// The encoder's size, under the names of a Hugging Face `config.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bert {
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
}

/// What fine-tuning does with a weight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Treatment {
    /// Word vectors stay as they are, so that words that training never saw keep their place among those it did.
    Frozen,
    Pretrained,
    Head,
}

pub(crate) fn treatment(weight: &str) -> Treatment {
    match weight.rsplit_once('.') {
        Some((WORDS, _)) => Treatment::Frozen,
        Some((HEAD | HEAD_LOCAL | HEAD_OF_LOCAL, _)) => Treatment::Head,
        _ => Treatment::Pretrained,
    }
}

/// The sizes that a task sets.
pub(crate) struct Task<'a> {
    /// The rows of the pretrained vocabulary to keep.
    pub words: &'a [usize],
    pub positions: usize,
    pub section_kinds: usize,
    pub logits: usize,
}

impl Bert {
    /// Each token's logits and its last state.
    pub fn forward<B: Backend>(&self, backend: &mut B) -> Result<[B::Value; 2]> {
        let mut x = backend.embed(TABLES[0], INPUTS[0])?;
        for (table, input) in TABLES.into_iter().zip(INPUTS).skip(1) {
            let more = backend.embed(table, input)?;
            x = backend.add(&x, &more)?;
        }
        x = backend.layer_norm("embeddings.LayerNorm", &x)?;
        x = backend.dropout(x)?;
        for layer in 0..self.num_hidden_layers {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            let [query, key, value] =
                ["query", "key", "value"].map(|part| backend.linear(&name(&format!("attention.self.{part}")), &x));
            let attended = backend.attention([&query?, &key?, &value?], self.num_attention_heads, self.hidden_size)?;
            x = project_and_merge(backend, &name("attention.output"), &attended, &x)?;
            let wide = backend.linear(&name("intermediate.dense"), &x)?;
            let wide = backend.gelu(&wide)?;
            x = project_and_merge(backend, &name("output"), &wide, &x)?;
        }

        // Where a span begins or ends is a question about two tokens, so part of the head sees a token's neighbours.
        let local = backend.with_neighbours(&x)?;
        let local = backend.linear(HEAD_LOCAL, &local)?;
        let local = backend.gelu(&local)?;
        let (direct, of_local) = (backend.linear(HEAD, &x)?, backend.linear(HEAD_OF_LOCAL, &local)?);
        Ok([backend.add(&direct, &of_local)?, x])
    }

    /// The weights to start fine-tuning from. The new inputs start at zero, and so leave the encoder as it was.
    pub(crate) fn adapt(&self, pretrained: Weights, task: &Task, random: &mut ChaCha8Rng) -> Result<Weights> {
        let renamed = pretrained.into_iter().map(|(name, weight)| {
            (name.trim_start_matches("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"), weight)
        });
        let mut weights: Weights =
            renamed.filter(|(name, _)| name.starts_with("embeddings.") || name.starts_with("encoder.")).collect();
        let mut take =
            |table: &str| weights.remove(&format!("{table}.weight")).with_context(|| format!("it has no {table}"));
        let (words, positions, segments) = (take(WORDS)?, take(POSITIONS)?, take("embeddings.token_type_embeddings")?);
        ensure!(task.positions <= positions.shape[0], "it takes at most {} tokens", positions.shape[0]);
        ensure!(task.words.iter().all(|&word| word < words.shape[0]), "its tokenizer has more words than its weights");

        // Every token is of the first segment, so that vector can live in the positions.
        let mut positions = positions.select_rows(0..task.positions);
        positions
            .values
            .iter_mut()
            .zip(segments.values[..self.hidden_size].iter().cycle())
            .for_each(|(value, more)| *value += more);
        let zeros = |rows| Weight::zeros(&[rows, self.hidden_size]);
        let tables =
            [words.select_rows(task.words.iter().copied()), positions, zeros(SHAPES), zeros(task.section_kinds + 1)];
        weights.extend(TABLES.iter().map(|table| format!("{table}.weight")).zip(tables));
        let (width, local) = (self.hidden_size, self.hidden_size / 2);
        for (name, shape) in
            [(HEAD, [task.logits, width]), (HEAD_LOCAL, [local, 3 * width]), (HEAD_OF_LOCAL, [task.logits, local])]
        {
            weights.insert(format!("{name}.weight"), Weight::random(&shape, 0.03, random));
            weights.insert(format!("{name}.bias"), Weight::zeros(&shape[..1]));
        }
        Ok(weights)
    }
}

fn project_and_merge<B: Backend>(backend: &mut B, name: &str, x: &B::Value, residual: &B::Value) -> Result<B::Value> {
    let projected = backend.linear(&format!("{name}.dense"), x)?;
    let projected = backend.dropout(projected)?;
    let merged = backend.add(&projected, residual)?;
    backend.layer_norm(&format!("{name}.LayerNorm"), &merged)
}
