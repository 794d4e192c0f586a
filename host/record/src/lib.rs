//! The records that go into psynote and come out of it.
//!
//! A [`Note`] goes in and a [`Report`] comes out. A [`Record`] is a note with labels, for training and evaluation;
//! a report's JSON reads back as one. All offsets count Unicode code points of the text, and are half-open.

mod corpus;
mod note;
mod report;
pub mod schema;
mod span;

pub use corpus::Record;
pub use note::{Cause, MAX_NOTE_BYTES, Note, Problem, Unreadable};
pub use report::*;
pub use span::*;
