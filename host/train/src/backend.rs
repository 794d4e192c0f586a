//! The operations that architectures are written in.

use anyhow::Result;
use psynote_model::manifest::Input;

/// The epsilon of every layer normalisation, as in BERT.
pub const LAYER_NORM_EPSILON: f32 = 1e-12;

/// Builds or runs a network. Every value is a matrix with a row for each token, sentence or note.
/// An operation with weights finds them as `NAME.weight` and `NAME.bias`.
pub trait Backend {
    type Value;

    /// Looks up one of the inputs in a table.
    fn embed(&mut self, name: &str, input: Input) -> Result<Self::Value>;
    /// A dense layer, whose weight has a row for each output. It need not have a bias.
    fn linear(&mut self, name: &str, x: &Self::Value) -> Result<Self::Value>;
    fn layer_norm(&mut self, name: &str, x: &Self::Value) -> Result<Self::Value>;
    /// GELU, in its tanh form.
    fn gelu(&mut self, x: &Self::Value) -> Result<Self::Value>;
    fn add(&mut self, a: &Self::Value, b: &Self::Value) -> Result<Self::Value>;
    fn scale(&mut self, x: &Self::Value, factor: f32) -> Result<Self::Value>;
    /// Each row between the row before it and the row after it, so three times as wide. Only a window's marks reach
    /// past its ends, and their outputs are not used.
    fn with_neighbours(&mut self, x: &Self::Value) -> Result<Self::Value>;
    /// The mean of the rows, as one row.
    fn mean(&mut self, x: &Self::Value) -> Result<Self::Value>;
    /// Scaled dot-product attention within each window, from queries, keys and values.
    fn attention(&mut self, inputs: [&Self::Value; 3], heads: usize, width: usize) -> Result<Self::Value>;
    /// Does nothing outside training.
    fn dropout(&mut self, x: Self::Value) -> Result<Self::Value>;
}
