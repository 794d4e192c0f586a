//! Fine-tunes the encoder on labelled spans.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use psynote::stages::{Prepared, Stages};
use psynote_model::manifest::{ExtractorManifest, Windowing};
use psynote_model::{Case, Heads, Token, Tokenizer, Window, WindowInput, windows};
use psynote_record::Record;
use psynote_record::schema::Schema;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::bert::{self, Bert, Task, Treatment};
use crate::checkpoint::Checkpoint;
use crate::example::Example;
use crate::onnx::{Graph, Size};
use crate::optimizer::{AdamW, Pace, schedule};
use crate::output::Staging;
use crate::pretrained::{self, Pretrained};
use crate::recipe::ExtractorRecipe;
use crate::tensors::{self, Parameters, Tensors};
use crate::{Progress, Recipe, Weights, fused};

/// A batch is computed in this many parts at once. It is fixed, so that the number of cores does not change the model.
const SHARDS: usize = 2;

const MAX_GRADIENT_NORM: f32 = 1.0;

type Gradients = HashMap<String, Vec<f32>>;

/// One window of one example.
type Item<'a> = (&'a Example, Window);

struct Trainer<'a> {
    recipe: &'a ExtractorRecipe,
    bert: &'a Bert,
    heads: Heads,
    windowing: Windowing,
    mask: u32,
}

/// Trains an extractor, and writes its files.
pub fn train(
    records: &[&(&Record, Prepared)],
    recipe: &Recipe,
    stages: &Stages,
    checkpoint: &Checkpoint,
    staging: &Staging,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<ExtractorManifest> {
    let (settings, schema) = (&recipe.extractor, Schema::default());
    ensure!(!records.is_empty(), "no training note has labelled spans");
    let unusable = || format!("cannot use the encoder {}", settings.encoder);
    let Pretrained { bert, weights, tokenizer } = Pretrained::load(&settings.encoder).with_context(unusable)?;

    let whole = Tokenizer::load(&serde_json::to_vec(&tokenizer)?, Vec::new()).with_context(unusable)?;
    let (mut used, mut section_kinds) = (HashSet::new(), BTreeSet::new());
    for document in records.iter().map(|(_, prepared)| prepared.document()) {
        used.extend(whole.tokenize(&document)?.iter().map(|token| token.id));
        section_kinds.extend(document.sections.iter().map(|&(_, kind)| kind.to_owned()));
    }
    // A subsection of no known kind then keeps the kind of its section.
    section_kinds.remove("other");
    let section_kinds = Vec::from_iter(section_kinds);
    let pruned = pretrained::prune(&tokenizer, &used, settings.vocabulary).with_context(unusable)?;
    let tokenizer = Tokenizer::load(&pruned.json, section_kinds.clone())?;
    let id = |mark| tokenizer.id(mark).with_context(|| format!("the encoder's vocabulary has no {mark}"));
    let windowing = Windowing {
        tokens: settings.window,
        context: settings.context,
        open: id(pretrained::OPEN)?,
        close: id(pretrained::CLOSE)?,
    };

    let example = |(record, prepared): &&(&Record, Prepared)| {
        let source = record.source.as_ref().and_then(|source| recipe.source.get(source));
        Example::new(record, prepared, &tokenizer, &schema, source.map_or(1.0, |source| source.share))
            .context(record.id.clone())
    };
    let examples: Vec<Example> = records.par_iter().map(example).collect::<Result<_>>()?;

    let trainer =
        Trainer { recipe: settings, bert: &bert, heads: Heads::new(&schema), windowing, mask: id(pretrained::MASK)? };
    let task = Task {
        words: &pruned.former_ids,
        positions: settings.window,
        section_kinds: section_kinds.len(),
        logits: trainer.heads.width,
    };
    let mut random = ChaCha8Rng::seed_from_u64(recipe.seed);
    let weights = bert.adapt(weights, &task, &mut random).with_context(unusable)?;
    let weights = trainer.fit(weights, &examples, &mut random, checkpoint, report)?;

    Ok(ExtractorManifest {
        network: staging.write("extractor.onnx", &export(&bert, &weights, trainer.heads.width)?)?,
        tokenizer: staging.write("tokenizer.json", &pruned.json)?,
        inputs: bert::INPUTS.into(),
        windowing,
        section_kinds,
        schema,
        decoding: recipe.decoding,
        trained_with: stages
            .digests()
            .into_iter()
            .filter(|(stage, _)| stage != psynote::Stage::Findings.name())
            .collect(),
    })
}

fn export(bert: &Bert, weights: &Weights, logits: usize) -> Result<Vec<u8>> {
    let mut graph = Graph::new(weights);
    let outputs = bert.forward(&mut graph)?;
    graph.output("logits", &outputs[0], [Size::Named("T"), Size::Fixed(logits)]);
    graph.output("states", &outputs[1], [Size::Named("T"), Size::Fixed(bert.hidden_size)]);
    graph.finish(bert)
}

impl Trainer<'_> {
    fn fit(
        &self,
        weights: Weights,
        examples: &[Example],
        random: &mut ChaCha8Rng,
        checkpoint: &Checkpoint,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<Weights> {
        let (mut frozen, trained): (Weights, Weights) =
            weights.into_iter().partition(|(name, _)| bert::treatment(name) == Treatment::Frozen);
        let frozen_parameters = tensors::parameters(&frozen, false)?;
        let mut optimizer = AdamW::new(trained);
        let epochs: Vec<_> = (0..self.recipe.epochs).map(|_| self.plan_epoch(examples, random)).collect();
        let steps: usize = epochs.iter().map(Vec::len).sum();
        let seed = random.random();

        for (epoch, batches) in epochs.iter().enumerate().skip(checkpoint.restore(&mut optimizer)?) {
            for shards in batches {
                let mut parameters = tensors::parameters(&optimizer.weights, true)?;
                parameters.extend(frozen_parameters.clone());
                let step = optimizer.steps;
                let learn = |(shard, items): (usize, &Vec<Item>)| {
                    let mut random = ChaCha8Rng::seed_from_u64(seed);
                    random.set_stream((step * SHARDS + shard) as u64);
                    self.learn(items, &parameters, random)
                };
                let results: Vec<_> = shards.par_iter().enumerate().map(learn).collect::<Result<_>>()?;
                let (loss, gradients, norm) = combine(results);
                ensure!(norm.is_finite(), "training diverged: lower the learning rate");

                let rate = schedule((step as f32 + 0.5) / steps as f32);
                optimizer.step(&gradients, (MAX_GRADIENT_NORM / norm).min(1.0), |name, weight| Pace {
                    learning_rate: rate
                        * if bert::treatment(name) == Treatment::Head {
                            self.recipe.head_learning_rate
                        } else {
                            self.recipe.learning_rate
                        },
                    weight_decay: if weight.shape.len() == 2 { self.recipe.weight_decay } else { 0.0 },
                });
                report(Progress::Step { done: optimizer.steps, of: steps, loss });
            }
            checkpoint.save(&optimizer, epoch + 1)?;
        }
        frozen.append(&mut optimizer.weights);
        Ok(frozen)
    }

    /// One epoch's batches, each in shards of about the same size.
    fn plan_epoch<'a>(&self, examples: &'a [Example], random: &mut ChaCha8Rng) -> Vec<Vec<Vec<Item<'a>>>> {
        let mut items = Vec::new();
        for example in examples {
            if random.random_bool(example.share) {
                let size = self.windowing.tokens;
                let first = (example.tokens.len() > size).then(|| random.random_range(size / 3..=size));
                items.extend(
                    windows(&example.tokens, &self.windowing, first).into_iter().map(|window| (example, window)),
                );
            }
        }
        items.shuffle(random);

        let length = |(_, window): &Item| window.own.end - window.start + 2;
        let (mut batches, mut batch, mut tokens) = (Vec::new(), Vec::new(), 0);
        let mut items = items.into_iter().peekable();
        while let Some(item) = items.next() {
            tokens += length(&item);
            batch.push(item);
            if tokens >= self.recipe.batch_tokens || items.peek().is_none() {
                batch.sort_by_key(|item| std::cmp::Reverse(length(item)));
                let mut shards: Vec<Vec<Item>> = vec![Vec::new(); SHARDS.min(batch.len())];
                for item in batch.drain(..) {
                    let lightest = shards.iter_mut().min_by_key(|shard| shard.iter().map(length).sum::<usize>());
                    lightest.expect("there is a shard").push(item);
                }
                batches.push(shards);
                tokens = 0;
            }
        }
        batches
    }

    /// The loss of some windows, and its gradients.
    fn learn(&self, items: &[Item], parameters: &Parameters, mut random: ChaCha8Rng) -> Result<(f32, Gradients)> {
        let mut input = WindowInput::default();
        for (example, window) in items {
            input.push(&self.augment(&example.tokens[window.start..window.own.end], &mut random), &self.windowing);
        }
        let mut backend = Tensors { parameters, windows: &input, dropout: Some((self.recipe.dropout, random)) };
        let [logits, _] = self.bert.forward(&mut backend)?;

        let (mut values, width) = (fused::values(&logits)?, self.heads.width);
        let (mut gradient, mut loss, mut first_row) = (vec![0.0; values.len()], 0.0, 0);
        for (example, window) in items {
            // A token of the context may have lost the start of its own sentence, so it teaches nothing.
            for token in window.own.clone() {
                let start = (first_row + window.row(token)) * width;
                let row = &mut values[start..][..width];
                self.heads.softmax(row);
                loss += example.loss(token, &self.heads, row, &mut gradient[start..][..width]);
            }
            first_row += window.row(window.own.end) + 1;
        }
        let per_token = (self.recipe.batch_tokens as f32).recip();
        gradient.iter_mut().for_each(|value| *value *= per_token);
        Ok((loss * per_token, tensors::gradients(parameters, &logits, gradient)?))
    }

    fn augment(&self, tokens: &[Token], random: &mut ChaCha8Rng) -> Vec<Token> {
        let hide_sections = random.random_bool(self.recipe.hide_sections);
        let case = random
            .random_bool(self.recipe.flatten_case)
            .then(|| if random.random() { Case::Lower } else { Case::Upper });
        let mut masked = false;
        let vary = |token: &Token| {
            if !token.joined {
                masked = random.random_bool(self.recipe.mask_words);
            }
            Token {
                id: if masked { self.mask } else { token.id },
                section: if hide_sections { 0 } else { token.section },
                case: case.unwrap_or(token.case),
                ..token.clone()
            }
        };
        tokens.iter().map(vary).collect()
    }
}

/// Sums the shards' losses and gradients, and gives the norm of the whole gradient.
fn combine(mut shards: Vec<(f32, Gradients)>) -> (f32, Gradients, f32) {
    let loss = shards.iter().map(|(loss, _)| loss).sum();
    let (_, mut total) = shards.remove(0);
    let mut squares: Vec<f32> = total
        .par_iter_mut()
        .map(|(name, sums)| {
            for (_, gradients) in &shards {
                sums.iter_mut().zip(&gradients[name]).for_each(|(sum, more)| *sum += more);
            }
            psynote_model::math::sum(sums, sums, |a, b| a * b)
        })
        .collect();
    // The map's order differs from run to run, and rounding depends on order.
    squares.sort_by(f32::total_cmp);
    (loss, total, squares.iter().sum::<f32>().sqrt())
}
