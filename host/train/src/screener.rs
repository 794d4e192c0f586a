//! The screener: logistic regression on a note's predicted findings, its words and its mean sentence vector, then calibrated.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use psynote_model::features::{Describer, Features};
use psynote_model::manifest::{Disorder, ScreenerManifest};
use psynote_model::math::{sigmoid, sum};
use psynote_model::{ScreenerInput, WindowInput};
use psynote_record::Record;
use psynote_record::schema::DISORDERS;
use rayon::prelude::*;

use crate::onnx::{Graph, Size};
use crate::optimizer::{AdamW, Pace, schedule};
use crate::output::Staging;
use crate::recipe::ScreenerRecipe;
use crate::tensors::{self, Tensors};
use crate::{Backend, Progress, Weight, Weights, fused};

const FINDINGS: &str = "findings.weight";
const VECTORS: &str = "vectors.weight";
const COUNT: usize = DISORDERS.len();
const CALIBRATION_FOLDS: u8 = 5;

/// A sentence's vector enters the note's mean at about this strength, so it counts as evidence at this strength.
const SENTENCE_SHARE: f32 = 0.15;

/// Each disorder's logit and each sentence's evidence, from the inputs that [`ScreenerManifest`] describes.
pub fn forward<B: Backend>(backend: &mut B, [note, sentences, vectors]: [&B::Value; 3]) -> Result<[B::Value; 2]> {
    let mean = backend.mean(vectors)?;
    let logits = score(backend, note, &mean, 1.0)?;
    Ok([backend.linear("calibration", &logits)?, score(backend, sentences, vectors, SENTENCE_SHARE)?])
}

fn score<B: Backend>(backend: &mut B, features: &B::Value, vectors: &B::Value, share: f32) -> Result<B::Value> {
    let (of_findings, of_vectors) = (backend.linear("findings", features)?, backend.linear("vectors", vectors)?);
    let of_vectors = backend.scale(&of_vectors, share)?;
    backend.add(&of_findings, &of_vectors)
}

/// One labelled note, as the screener sees it.
pub(crate) struct Case {
    features: Features,
    mean_vector: Vec<f32>,
    truth: [f32; COUNT],
    fold: u8,
}

impl Case {
    pub fn new(record: &Record, input: &ScreenerInput) -> Self {
        let mut mean_vector = vec![0.0; input.sentences[0].values.len()];
        for sentence in &input.sentences {
            mean_vector
                .iter_mut()
                .zip(&sentence.values)
                .for_each(|(mean, value)| *mean += value / input.sentences.len() as f32);
        }
        let truth = DISORDERS.map(|disorder| record.labels.iter().flatten().any(|label| label == disorder).into());
        Self { features: Describer::new(input).note(), mean_vector, truth, fold: record.fold() % CALIBRATION_FOLDS }
    }
}

struct Trainer<'a> {
    recipe: &'a ScreenerRecipe,
    features: Vec<String>,
    /// The mean of all the notes' vectors. Training is much quicker without it, and it goes back in as a bias.
    centre: Vec<f32>,
}

/// Trains a screener on an extractor's output, and writes its file.
pub(crate) fn train(
    cases: &[Case],
    recipe: &ScreenerRecipe,
    extractor_sha256: String,
    trained_with: BTreeMap<String, String>,
    staging: &Staging,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<ScreenerManifest> {
    let mut counts = BTreeMap::<&String, usize>::new();
    cases.iter().flat_map(|case| case.features.keys()).for_each(|name| *counts.entry(name).or_default() += 1);
    let features: Vec<String> =
        counts.into_iter().filter(|&(_, notes)| notes >= recipe.fewest_notes).map(|(name, _)| name.clone()).collect();
    ensure!(!features.is_empty(), "the labelled notes have too few findings to train a screener on");
    let mean = |column: usize| cases.iter().map(|case| case.mean_vector[column]).sum::<f32>() / cases.len() as f32;
    let trainer = Trainer { recipe, features, centre: (0..cases[0].mean_vector.len()).map(mean).collect() };

    // Calibration needs each note's logits from a model that did not see it.
    let unseen = |fold: u8| -> Result<Vec<(&Case, [f32; COUNT])>> {
        let (held, rest): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| case.fold == fold);
        if held.is_empty() || rest.is_empty() {
            return Ok(Vec::new());
        }
        let (weights, intercepts) = trainer.fit(&rest)?;
        let scores = fused::values(&scores(&tensors::parameters(&weights, false)?, &trainer.inputs(&held)?)?)?;
        let logits = scores.chunks(COUNT).map(|row| std::array::from_fn(|column| row[column] + intercepts[column]));
        Ok(held.into_iter().zip(logits).collect())
    };
    let unseen = (0..CALIBRATION_FOLDS).into_par_iter().map(unseen).collect::<Result<Vec<_>>>()?.concat();
    let pairs: Vec<(f32, f32)> =
        unseen.iter().flat_map(|(case, logits)| logits.iter().copied().zip(case.truth)).collect();
    let (slope, offset) = calibrate(&pairs);
    let positive = |logit: f32| f32::from(sigmoid(slope * logit + offset) >= recipe.threshold);
    let (right, total) = pairs.iter().fold((0.0, 0.0), |(right, total), &(logit, truth)| {
        (right + positive(logit) * truth, total + positive(logit) + truth)
    });
    report(Progress::Message(format!(
        "screener: micro F1 {:.3} in cross-validation on {} notes",
        2.0 * right / total,
        unseen.len()
    )));

    let (mut weights, intercepts) = trainer.fit(&cases.iter().collect::<Vec<_>>())?;
    let uncentred = weights[VECTORS].rows().map(|row| -sum(row, &trainer.centre, |a, b| a * b)).collect();
    let diagonal = (0..COUNT * COUNT).map(|at| if at % (COUNT + 1) == 0 { slope } else { 0.0 }).collect();
    weights.insert("vectors.bias".into(), Weight { shape: vec![COUNT], values: uncentred });
    weights.insert("calibration.weight".into(), Weight { shape: vec![COUNT, COUNT], values: diagonal });
    weights.insert(
        "calibration.bias".into(),
        Weight { shape: vec![COUNT], values: intercepts.iter().map(|it| slope * it + offset).collect() },
    );

    let disorder = |name: &str| Disorder {
        name: name.into(),
        threshold: recipe.threshold,
        documented_by: recipe.documented_by.get(name).cloned().unwrap_or_default(),
    };
    Ok(ScreenerManifest {
        network: staging.write("screener.onnx", &export(&weights)?)?,
        extractor: extractor_sha256,
        disorders: DISORDERS.map(disorder).into(),
        features: trainer.features,
        trained_with,
    })
}

fn scores(parameters: &tensors::Parameters, [features, vectors]: &[Tensor; 2]) -> Result<Tensor> {
    score(&mut Tensors { parameters, windows: &WindowInput::default(), dropout: None }, features, vectors, 1.0)
}

impl Trainer<'_> {
    fn inputs(&self, cases: &[&Case]) -> Result<[Tensor; 2]> {
        let features = cases
            .iter()
            .flat_map(|case| self.features.iter().map(|name| case.features.get(name).copied().unwrap_or(0.0)));
        let vectors = cases
            .iter()
            .flat_map(|case| case.mean_vector.iter().zip(&self.centre).map(|(value, centre)| value - centre));
        let matrix =
            |values: Vec<f32>| Weight { shape: vec![cases.len(), values.len() / cases.len()], values }.to_tensor();
        Ok([matrix(features.collect())?, matrix(vectors.collect())?])
    }

    /// The weights and the intercepts that minimise the penalised cross-entropy.
    fn fit(&self, cases: &[&Case]) -> Result<(Weights, Vec<f32>)> {
        const INTERCEPTS: &str = "intercepts";
        let inputs = self.inputs(cases)?;
        let shapes = [
            (FINDINGS, vec![COUNT, self.features.len()]),
            (VECTORS, vec![COUNT, self.centre.len()]),
            (INTERCEPTS, vec![COUNT]),
        ];
        let mut optimizer =
            AdamW::new(shapes.into_iter().map(|(name, shape)| (name.into(), Weight::zeros(&shape))).collect());
        for step in 0..self.recipe.steps {
            let parameters = tensors::parameters(&optimizer.weights, true)?;
            let logits = scores(&parameters, &inputs)?.broadcast_add(&parameters[INTERCEPTS])?;
            let truth = cases.iter().flat_map(|case| case.truth);
            let errors =
                fused::values(&logits)?.into_iter().zip(truth).map(|(logit, truth)| sigmoid(logit) - truth).collect();
            let mut gradients = tensors::gradients(&parameters, &logits, errors)?;
            for (name, penalty) in [(FINDINGS, self.recipe.findings_penalty), (VECTORS, self.recipe.vectors_penalty)] {
                let gradient = gradients.get_mut(name).expect("every weight has a gradient");
                gradient
                    .iter_mut()
                    .zip(&optimizer.weights[name].values)
                    .for_each(|(gradient, value)| *gradient += penalty * value);
            }
            let rate = schedule((step as f32 + 0.5) / self.recipe.steps as f32);
            optimizer.step(&gradients, 1.0, |name, _| Pace {
                learning_rate: rate * if name == VECTORS { 0.02 } else { 0.2 },
                weight_decay: 0.0,
            });
        }
        let intercepts = optimizer.weights.remove(INTERCEPTS).expect("it was put there above");
        Ok((optimizer.weights, intercepts.values))
    }
}

/// Platt scaling: the slope and offset that make these logits the likeliest account of the truth, by Newton's method.
/// A weak pull towards leaving them alone keeps it finite on a corpus that separates perfectly.
fn calibrate(pairs: &[(f32, f32)]) -> (f32, f32) {
    let (mut slope, mut offset) = (1.0, 0.0);
    for _ in 0..50 {
        let (mut by_slope, mut by_offset, mut slopes, mut mixed, mut offsets) = (slope - 1.0, offset, 1.0, 0.0, 1.0);
        for &(logit, truth) in pairs {
            let probability = sigmoid(slope * logit + offset);
            let (error, spread) = (probability - truth, probability * (1.0 - probability));
            by_slope += error * logit;
            by_offset += error;
            slopes += spread * logit * logit;
            mixed += spread * logit;
            offsets += spread;
        }
        // Half steps, since a full one can overshoot.
        let step = 0.5 / (slopes * offsets - mixed * mixed);
        slope -= step * (offsets * by_slope - mixed * by_offset);
        offset -= step * (slopes * by_offset - mixed * by_slope);
    }
    (slope, offset)
}

fn export(weights: &Weights) -> Result<Vec<u8>> {
    let [features, width, count] = [weights[FINDINGS].shape[1], weights[VECTORS].shape[1], COUNT].map(Size::Fixed);
    let (one, sentences) = (Size::Fixed(1), Size::Named("S"));
    let mut graph = Graph::new(weights);
    let inputs = [("note", [one, features]), ("sentences", [sentences, features]), ("vectors", [sentences, width])];
    let inputs = inputs.map(|(name, sizes)| graph.input(name, sizes));
    let [logits, evidence] = forward(&mut graph, inputs.each_ref())?;
    graph.output("logits", &logits, [one, count]);
    graph.output("evidence", &evidence, [sentences, count]);
    graph.finish(&"linear-screener")
}
