//! Write a psynote component in Rust: implement one stage's trait, and name the type in that stage's export macro.
//!
//! | stage | trait | macro |
//! | --- | --- | --- |
//! | sections | [`Sectioner`] | [`export_sections!`] |
//! | normalize | [`Normalizer`] | [`export_normalize!`] |
//! | findings | [`Finder`] | [`export_findings!`] |
//! | rule | [`Judge`] | [`export_rule!`] |
//!
//! Offsets are UTF-8 bytes, so [`Range::of`] cuts a `&str` directly. Every note gets a fresh instance: whatever is
//! built at run time is built again for each note, so keep tables in statics.

#[doc(hidden)]
pub mod bindings;
pub mod dates;
mod helpers;
pub mod settings;

pub use bindings::findings::export_findings;
pub use bindings::findings::exports::psynote::pipeline::finder::{Draft, Guest as Finder, Reading};
pub use bindings::normalize::export_normalize;
pub use bindings::normalize::exports::psynote::pipeline::normalizer::{
    Edit, Guest as Normalizer, Normalization, Unread, UnreadReason,
};
pub use bindings::rule::export_rule;
pub use bindings::rule::exports::psynote::pipeline::judge::{
    Criterion, CriterionStatus, EntryVerdict, Facts, Guest as Judge, Outcome, Probability, Verdict,
};
pub use bindings::sections::export_sections;
pub use bindings::sections::exports::psynote::pipeline::sectioner::Guest as Sectioner;
pub use bindings::shared::psynote::pipeline::types::*;
pub use helpers::is_name;
