//! The real engine and the real command, with the default model and the built-in components.

mod accuracy;
mod bad_input;
mod command;
mod findings;
#[allow(dead_code, reason = "the sandbox's tests use the rest")]
#[path = "../sandbox/guests.rs"]
mod guests;
mod invariance;
mod library;
mod medications;
#[allow(dead_code, reason = "the sandbox's tests use the rest")]
#[path = "../sandbox/records.rs"]
mod records;
mod support;
