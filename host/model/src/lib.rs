//! Loads and runs psynote's ONNX models.
//!
//! A model folder holds a [`Manifest`] and the files that it names. Its [`Extractor`] reads a [`Document`] in windows,
//! and gives candidate spans and sentence vectors. Its [`Screener`] turns those vectors and the final findings into
//! disorder probabilities. Both follow the manifest, and know nothing of a network's architecture.
//!
//! Offsets here are UTF-8 bytes. Training uses [`Tokenizer`], [`windows`], [`Heads`] and [`features`] too, so that a
//! model learns from exactly what it will be given.

mod decode;
mod extractor;
pub mod features;
mod folder;
mod heads;
pub mod manifest;
pub mod math;
mod network;
mod rewrite;
mod screener;
mod tokens;
mod window;

pub use decode::{Candidate, Reading};
pub use extractor::{Extraction, Extractor, GivenSpan, SentenceVector};
pub use folder::{Folder, ModelError, Models, sha256};
pub use heads::{Heads, Tag};
pub use manifest::Manifest;
pub use network::{Network, Output};
pub use rewrite::Rewrite;
pub use screener::{Answer, Screener, ScreenerInput};
pub use tokens::{Case, Document, Gap, SHAPES, Token, Tokenizer, tokens_within};
pub use window::{Window, WindowInput, windows};

/// A stretch of text, in UTF-8 bytes.
pub type Bytes = std::ops::Range<usize>;
