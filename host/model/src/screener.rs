//! From findings and sentence vectors to disorder probabilities.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use psynote_record::Span;

use crate::features::{self, Describer, Features};
use crate::manifest::{Disorder, ScreenerManifest};
use crate::{Bytes, Folder, ModelError, Network, SentenceVector};

const MAX_EVIDENCE: usize = 3;

/// A sentence is evidence if it raises the logit by this share of what the strongest one does.
const EVIDENCE_SHARE: f32 = 0.3;

/// What a screener is given of a note.
pub struct ScreenerInput<'a> {
    /// The text that the sentences index.
    pub text: &'a str,
    pub spans: &'a [Span],
    /// Where each span starts, in the sentences' unit.
    pub span_starts: Vec<usize>,
    /// At least one.
    pub sentences: Vec<&'a SentenceVector>,
}

/// A screener's answer for one disorder.
pub struct Answer<'a> {
    pub disorder: &'a Disorder,
    pub probability: f32,
    /// Whether the note states that the patient has it.
    pub documented: bool,
    /// The sentences that raise the probability most, strongest first.
    pub evidence: Vec<Bytes>,
}

/// Gives a probability for each disorder.
pub struct Screener {
    disorders: Vec<Disorder>,
    columns: HashMap<String, usize>,
    width: usize,
    network: Network,
}

impl Screener {
    /// Loads the screener that a folder's manifest describes.
    pub fn load(folder: &Folder, manifest: ScreenerManifest) -> Result<Self, ModelError> {
        let onnx = folder.read_pinned(&manifest.network)?;
        let network = Network::load(&onnx).map_err(|cause| folder.invalid(&manifest.network.file, cause))?;
        let width = manifest.features.len();
        Ok(Self {
            disorders: manifest.disorders,
            columns: manifest.features.into_iter().zip(0..).collect(),
            width,
            network,
        })
    }

    pub fn screen<'a>(&'a self, input: &ScreenerInput) -> Result<Vec<Answer<'a>>> {
        let (rows, width) = (input.sentences.len(), self.width);
        let mut note = vec![0.0; width];
        let (describer, stated) = (Describer::new(input), features::stated(input.spans));
        self.fill(&mut note, describer.note());
        let mut sentences = vec![0.0; rows * width];
        for (row, features) in describer.sentences().enumerate() {
            self.fill(&mut sentences[row * width..][..width], features);
        }
        let vectors: Vec<f32> = input.sentences.iter().flat_map(|sentence| &sentence.values).copied().collect();
        let [logits, evidence] = self.network.run_matrices(&[(&note, 1), (&sentences, rows), (&vectors, rows)])?;
        let count = self.disorders.len();
        ensure!(
            logits.values.len() == count && evidence.values.len() == rows * count,
            "its outputs do not fit its manifest"
        );

        let answer = |(column, disorder): (usize, &'a Disorder)| {
            let mut ranked: Vec<_> = (0..rows).map(|row| (evidence.values[row * count + column], row)).collect();
            ranked.sort_by(|a: &(f32, usize), b| b.0.total_cmp(&a.0));
            let least = (ranked[0].0 * EVIDENCE_SHARE).max(0.0);
            let strong = ranked.iter().take(MAX_EVIDENCE).filter(|(score, _)| *score > least);
            Answer {
                disorder,
                probability: crate::math::sigmoid(logits.values[column]),
                documented: disorder.documented_by.iter().any(|category| stated.contains(category.as_str())),
                evidence: strong.map(|&(_, row)| input.sentences[row].range.clone()).collect(),
            }
        };
        Ok(self.disorders.iter().enumerate().map(answer).collect())
    }

    fn fill(&self, row: &mut [f32], features: Features) {
        for (name, value) in features {
            if let Some(&column) = self.columns.get(&name) {
                row[column] = value;
            }
        }
    }
}
