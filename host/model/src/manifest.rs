//! `manifest.json`: what a model folder holds, and how to feed it.

use std::collections::BTreeMap;

use psynote_record::schema::Schema;
use serde::{Deserialize, Serialize};

/// The manifest's name in a model folder.
pub const FILE_NAME: &str = "manifest.json";

/// The version of the folder format that this release writes.
pub const FORMAT: u32 = 1;

/// Describes a model folder. A role that it lacks comes from the default model.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extractor: Option<ExtractorManifest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screener: Option<ScreenerManifest>,
}

/// A file in the same folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PinnedFile {
    pub file: String,
    pub sha256: String,
}

/// Something that the host can tell an extractor about each token, as a vector of 64-bit integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Its id in the tokenizer's vocabulary.
    Tokens,
    /// Its place in the window.
    Positions,
    /// Its case and the gap before it, which the tokenizer drops.
    Shapes,
    /// The kind of its section: one more than its position in `section_kinds`, or 0.
    Sections,
}

/// How a note is cut into windows. Each runs alone and unpadded, so no result depends on a batch.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Windowing {
    /// The most tokens in a window, with its context and the two marks.
    pub tokens: usize,
    /// The most tokens that are repeated from the window before, as context.
    pub context: usize,
    /// The id of the token that opens a window.
    pub open: u32,
    /// The id of the token that closes it.
    pub close: u32,
}

/// What decoding takes off the log-probability of a sequence of tags.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decoding {
    /// For each token outside a span. More gives longer spans, and more of them.
    pub outside_penalty: f32,
    /// For each span. More gives fewer, and joins fragments.
    pub span_penalty: f32,
    /// For a span that begins straight after another with the same label.
    pub split_penalty: f32,
}

/// A network from `inputs` to `logits` (tokens by [`crate::Heads::width`]) and `states` (tokens by any width).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExtractorManifest {
    pub network: PinnedFile,
    pub tokenizer: PinnedFile,
    /// In the order of the network's inputs.
    pub inputs: Vec<Input>,
    pub windowing: Windowing,
    pub section_kinds: Vec<String>,
    pub schema: Schema,
    pub decoding: Decoding,
    /// The SHA-256 of each component that prepared its training text.
    pub trained_with: BTreeMap<String, String>,
}

/// A disorder that a screener gives a probability for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Disorder {
    pub name: String,
    /// The probability from which it is among a note's `labels`.
    pub threshold: f32,
    /// The categories of diagnosis that document it.
    pub documented_by: Vec<String>,
}

/// A network from `note` (1 by features), `sentences` (sentences by features) and `vectors` (sentences by the width of
/// the extractor's states) to `logits` (1 by disorders) and `evidence` (sentences by disorders).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScreenerManifest {
    pub network: PinnedFile,
    /// The SHA-256 of the extractor's network, whose vectors it takes.
    pub extractor: String,
    pub disorders: Vec<Disorder>,
    /// The names of its features, as [`crate::features`] makes them.
    pub features: Vec<String>,
    /// The SHA-256 of each component that made its training findings.
    pub trained_with: BTreeMap<String, String>,
}
