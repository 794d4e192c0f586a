//! Trains psynote's models with candle, and exports them to ONNX.
//!
//! [`train`] follows a [`Recipe`]. Each architecture is written once, against [`Backend`], which has two
//! implementations: candle tensors for training, and ONNX nodes for export. Training text comes through the same
//! sandboxed components, tokenizer and windows as the notes that the model will read.

mod backend;
pub mod bert;
mod checkpoint;
mod corpus;
mod example;
mod extractor;
mod fused;
pub mod onnx;
mod optimizer;
mod output;
mod pretrained;
mod recipe;
mod run;
pub mod screener;
pub mod tensors;
mod weights;

pub use backend::Backend;
pub use recipe::Recipe;
pub use run::{Job, Progress, train};
pub use weights::{Weight, Weights};
