//! Runs psynote's WebAssembly components under limits, and checks what they return.
//!
//! A [`Sandbox`] turns a [`Source`] into a [`Guest`] for one [`Stage`]. Each call on a guest gets a fresh instance
//! with no imports and a share of the [`Limits`], and yields a [`Call`]: a result that keeps every rule of the WIT
//! contract, or a [`Fault`], which holds nothing that the guest wrote. `docs/security.md` lists the promises.
//!
//! There is no cache of compiled code, since a cache entry is native code that nothing has approved, and no
//! deadline by the clock, since a note's result must not depend on the machine's load.

mod check;
mod error;
mod guest;
mod imports;
mod limits;
mod runtime;
mod sandbox;
mod source;
mod stage;
pub mod wit;

pub use error::{Fault, LoadError};
pub use guest::{Call, Guest};
pub use limits::{Allowance, Limits, Usage};
pub use sandbox::Sandbox;
pub use source::Source;
pub use stage::{Findings, Normalize, Rule, Sections, Stage};
