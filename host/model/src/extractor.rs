//! One pass of the encoder over a whole note.

use anyhow::{Result, ensure};
use psynote_record::Attributes;
use psynote_record::schema::Schema;
use rayon::prelude::*;

use crate::decode::Decoder;
use crate::manifest::{self, ExtractorManifest};
use crate::{
    Bytes, Candidate, Document, Folder, Heads, ModelError, Network, Output, Reading, Tag, Token, Tokenizer, Window,
    WindowInput, tokens_within, windows,
};

/// Past this many, neighbouring sentences share a vector, which bounds the memory for a note of a million short lines.
const MAX_VECTORS: usize = 2_000;

/// A span that the caller supplied.
pub struct GivenSpan<'a> {
    pub range: Bytes,
    pub label: &'a str,
}

/// The mean of the encoder's states over a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct SentenceVector {
    pub range: Bytes,
    pub values: Vec<f32>,
    pub tokens: usize,
    sentence: usize,
}

/// What the extractor makes of a note, or of one window.
#[derive(Default)]
pub struct Extraction {
    /// In order; or one for each given span, in the order given.
    pub candidates: Vec<Candidate>,
    pub readings: Vec<Reading>,
    /// In order, for each sentence that has a token.
    pub sentences: Vec<SentenceVector>,
}

/// Finds spans, with their concepts and attributes.
pub struct Extractor {
    manifest: ExtractorManifest,
    heads: Heads,
    tokenizer: Tokenizer,
    network: Network,
}

/// One window's share of an [`Extraction`].
struct Part {
    extraction: Extraction,
    /// Whether its first candidate opens with a tag that continues a span.
    continues: bool,
}

impl Extractor {
    /// Loads the extractor that a folder's manifest describes.
    pub fn load(folder: &Folder, manifest: ExtractorManifest) -> Result<Self, ModelError> {
        if manifest.windowing.tokens < manifest.windowing.context.saturating_add(8) {
            return Err(folder.invalid(manifest::FILE_NAME, "its windows have no room beside their context"));
        }
        let (tokenizer, network) = rayon::join(
            || {
                let json = folder.read_pinned(&manifest.tokenizer)?;
                Tokenizer::load(&json, manifest.section_kinds.clone())
                    .map_err(|cause| folder.invalid(&manifest.tokenizer.file, cause))
            },
            || {
                let onnx = folder.read_pinned(&manifest.network)?;
                Network::load(&onnx).map_err(|cause| folder.invalid(&manifest.network.file, cause))
            },
        );
        let extractor =
            Self { heads: Heads::new(&manifest.schema), tokenizer: tokenizer?, network: network?, manifest };
        // An empty window shows now, and not on the first note, whether network and manifest agree.
        extractor.run(&[]).map_err(|cause| folder.invalid(&extractor.manifest.network.file, cause))?;
        Ok(extractor)
    }

    pub fn schema(&self) -> &Schema {
        &self.manifest.schema
    }

    /// Reads a whole note, spreading its windows over the current rayon pool.
    pub fn extract(&self, document: &Document, given: Option<&[GivenSpan]>) -> Result<Extraction> {
        let tokens = self.tokenizer.tokenize(document)?;
        let windows = windows(&tokens, &self.manifest.windowing, None);
        let group = document.sentences.len().div_ceil(MAX_VECTORS).max(1);

        // A given span is read in the window that owns its first token.
        let mut asked: Vec<Vec<usize>> = vec![Vec::new(); windows.len()];
        for (position, span) in given.into_iter().flatten().enumerate() {
            let within = tokens_within(&tokens, &span.range);
            if !within.is_empty() {
                asked[windows.partition_point(|window| window.own.end <= within.start)].push(position);
            }
        }
        let read = |(window, asked): (&Window, &Vec<usize>)| {
            let given = given.map(|given| asked.iter().map(|&position| &given[position]).collect());
            self.read_window(&tokens, window, given, group)
        };
        let parts: Vec<Part> = windows.par_iter().zip(&asked).map(read).collect::<Result<_>>()?;

        let mut whole = Extraction::default();
        for (part, window) in parts.into_iter().zip(&windows) {
            let previous_end = window.own.start.checked_sub(1).map(|token| tokens[token].end as usize);
            whole.append(part, previous_end);
        }
        for sentence in &mut whole.sentences {
            sentence.values.iter_mut().for_each(|sum| *sum /= sentence.tokens as f32);
        }
        if let Some(given) = given {
            whole.candidates = in_given_order(given, asked.concat(), whole.candidates);
        }
        Ok(whole)
    }

    fn run(&self, tokens: &[Token]) -> Result<[Output; 2]> {
        let mut input = WindowInput::default();
        input.push(tokens, &self.manifest.windowing);
        let inputs: Vec<_> = self.manifest.inputs.iter().map(|&name| input.get(name)).collect();
        let [logits, states] = self.network.run_ids(&inputs)?;
        ensure!(logits.columns == self.heads.width, "its logits do not fit the manifest's schema");
        ensure!([&logits, &states].iter().all(|output| output.rows() == tokens.len() + 2), "it needs a row a token");
        Ok([logits, states])
    }

    fn read_window(
        &self,
        all: &[Token],
        window: &Window,
        given: Option<Vec<&GivenSpan>>,
        group: usize,
    ) -> Result<Part> {
        let [mut logits, states] = self.run(&all[window.start..window.own.end])?;
        let (tokens, first_row, width) = (&all[window.own.clone()], window.row(window.own.start), self.heads.width);
        let probabilities = &mut logits.values[first_row * width..][..tokens.len() * width];
        probabilities.chunks_mut(width).for_each(|row| self.heads.softmax(row));
        let decoder = Decoder { tokens, probabilities, heads: &self.heads, schema: self.schema() };

        let (candidates, continues) = if let Some(given) = given {
            (given.iter().map(|span| decoder.describe(tokens_within(tokens, &span.range), span.label)).collect(), false)
        } else {
            let tags = decoder.tags(self.manifest.decoding);
            (decoder.spans(&tags), matches!(tags[0], Tag::Continues(_)))
        };
        let mut extraction = Extraction { candidates, readings: decoder.readings(), sentences: Vec::new() };
        for (row, token) in (first_row..).zip(tokens) {
            let range = token.start as usize..token.end as usize;
            extraction.add_to_sentence(token.sentence as usize / group, range, states.row(row), 1);
        }
        Ok(Part { extraction, continues })
    }
}

impl Extraction {
    fn add_to_sentence(&mut self, sentence: usize, range: Bytes, sums: &[f32], tokens: usize) {
        match self.sentences.last_mut().filter(|last| last.sentence == sentence) {
            Some(last) => {
                last.values.iter_mut().zip(sums).for_each(|(sum, more)| *sum += more);
                last.range.end = range.end;
                last.tokens += tokens;
            }
            None => self.sentences.push(SentenceVector { range, values: sums.to_vec(), tokens, sentence }),
        }
    }

    /// Adds the next window, whose predecessor's last token ended at `previous_end`.
    fn append(&mut self, part: Part, previous_end: Option<usize>) {
        let Extraction { mut candidates, mut readings, sentences } = part.extraction;
        if let (true, Some(last), Some(first)) = (part.continues, self.candidates.last_mut(), candidates.first())
            && Some(last.range.end) == previous_end
            && (last.label == first.label || first.range.start < last.range.end)
        {
            last.range.end = candidates.remove(0).range.end;
        }
        // Tokens that share a replacement share its range, and a window may end among them.
        readings.retain(|reading| previous_end.is_none_or(|end| reading.range.start as usize >= end));
        self.candidates.append(&mut candidates);
        self.readings.append(&mut readings);
        for sentence in sentences {
            self.add_to_sentence(sentence.sentence, sentence.range, &sentence.values, sentence.tokens);
        }
    }
}

/// One candidate for each given span, with its own range. A span with no token keeps the default attributes.
fn in_given_order(given: &[GivenSpan], positions: Vec<usize>, described: Vec<Candidate>) -> Vec<Candidate> {
    let unread = |span: &GivenSpan| Candidate {
        range: span.range.clone(),
        label: span.label.into(),
        concept: None,
        confidence: 0.0,
        attributes: Attributes::default(),
    };
    let mut candidates: Vec<_> = given.iter().map(unread).collect();
    for (position, candidate) in positions.into_iter().zip(described) {
        candidates[position] = Candidate { range: given[position].range.clone(), ..candidate };
    }
    candidates
}
