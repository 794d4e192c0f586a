//! An encoder that is small enough to train in seconds, saved as Hugging Face saves one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use psynote_model::manifest::Windowing;
use psynote_model::{Case, Gap, Token, WindowInput};
use psynote_train::bert::Bert;
use psynote_train::{Weight, Weights};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const BERT: Bert = Bert { hidden_size: 32, num_hidden_layers: 1, num_attention_heads: 2 };

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Random weights for [`BERT`], with these tables of embeddings.
pub fn weights(tables: &[(&str, usize)]) -> Weights {
    let (mut random, width) = (ChaCha8Rng::seed_from_u64(1), BERT.hidden_size);
    let mut weights = Weights::new();
    for (table, rows) in tables {
        weights.insert(format!("embeddings.{table}.weight"), Weight::random(&[*rows, width], 0.3, &mut random));
    }
    let square = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
        .map(|name| (name, [width; 2]));
    for (name, shape) in
        square.into_iter().chain([("intermediate.dense", [2 * width, width]), ("output.dense", [width, 2 * width])])
    {
        weights.insert(format!("encoder.layer.0.{name}.weight"), Weight::random(&shape, 0.2, &mut random));
        weights.insert(format!("encoder.layer.0.{name}.bias"), Weight::random(&shape[..1], 0.1, &mut random));
    }
    for name in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        let mut gains = Weight::random(&[width], 0.2, &mut random);
        gains.values.iter_mut().for_each(|gain| *gain += 1.0);
        weights.insert(format!("{name}.LayerNorm.weight"), gains);
        weights.insert(format!("{name}.LayerNorm.bias"), Weight::random(&[width], 0.1, &mut random));
    }
    weights
}

pub fn save_encoder(folder: &Path) {
    let weights = weights(&[("word_embeddings", 20_000), ("position_embeddings", 160), ("token_type_embeddings", 2)]);
    let tensors: HashMap<_, _> =
        weights.into_iter().map(|(name, weight)| (name, weight.to_tensor().unwrap())).collect();
    let mut config = serde_json::to_value(BERT).unwrap();
    config["model_type"] = "bert".into();
    std::fs::create_dir(folder).unwrap();
    candle_core::safetensors::save(&tensors, folder.join("model.safetensors")).unwrap();
    std::fs::write(folder.join("config.json"), config.to_string()).unwrap();
    std::fs::copy(project("models/default/tokenizer.json"), folder.join("tokenizer.json")).unwrap();
}

/// Windows of these lengths, end to end, with random ids below `words`.
pub fn windows(lengths: &[usize], words: u32, windowing: &Windowing) -> WindowInput {
    let mut input = WindowInput::default();
    for &length in lengths {
        let mut random = ChaCha8Rng::seed_from_u64(length as u64);
        let token = |at: usize| {
            let (case, gap) =
                ([Case::Lower, Case::Initial, Case::Upper][at % 3], [Gap::Space, Gap::None, Gap::Line][at % 5 % 3]);
            Token {
                id: random.random_range(0..words),
                start: 0,
                end: 0,
                sentence: 0,
                section: 1,
                case,
                gap,
                joined: false,
            }
        };
        input.push(&(0..length).map(token).collect::<Vec<_>>(), windowing);
    }
    input
}
