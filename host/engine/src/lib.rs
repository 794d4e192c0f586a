//! Reads psychiatric notes: screens for five disorders, extracts findings, and applies rules.
//!
//! Build an [`Engine`] once, and share it between threads. Each [`Note`] gives a [`Report`], whose [`Status`] says
//! whether it was read: a note that was not has a [`Problem`], and never looks like a negative screen.
//!
#![cfg_attr(feature = "embedded-model", doc = include_str!("../../../docs/library.md"))]

mod admission;
mod builder;
mod convert;
mod engine;
mod medications;
mod plain;
pub mod stages;
mod stream;

pub use builder::{BuildError, Builder, DateOrder, Stage};
pub use engine::Engine;
pub use psynote_model::ModelError;
pub use psynote_record::*;
pub use psynote_sandbox::{Limits, LoadError, Source};
pub use stream::Reports;
