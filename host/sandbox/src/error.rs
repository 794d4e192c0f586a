//! Why a component was refused, and why a call failed.

use std::path::PathBuf;

use wasmtime::Trap;

/// Why a call gave no result. It holds nothing that the guest wrote, so it is safe to log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It did more work than [`Limits::fuel`](crate::Limits::fuel) allows.
    #[error("it ran out of fuel")]
    OutOfFuel,
    /// It asked for more than [`Limits::memory_bytes`](crate::Limits::memory_bytes), or than could be given.
    #[error("it ran out of memory")]
    OutOfMemory,
    /// Its calls nested deeper than [`Limits::stack_bytes`](crate::Limits::stack_bytes) allows.
    #[error("it overflowed its stack")]
    StackOverflow,
    /// It panicked, threw an exception or did something that WebAssembly forbids.
    #[error("it trapped")]
    Trap,
    /// No instance of it could be made.
    #[error("it needs more instances, memories or tables than are allowed, or more than the system could give")]
    CannotStart,
    /// Its result is over [`Limits::result_bytes`](crate::Limits::result_bytes), or is not a value of its type.
    /// Wasmtime tells the two apart only in words.
    #[error("its result is too large or malformed")]
    UnreadableResult,
    /// Its result breaks the contract in the way given.
    #[error("its result is invalid: {0}")]
    InvalidResult(&'static str),
}

impl Fault {
    /// Keeps the kind of an error and drops its message, which may quote the guest's memory.
    pub(crate) fn classify(error: &wasmtime::Error, otherwise: Self) -> Self {
        match error.downcast_ref::<Trap>() {
            Some(Trap::OutOfFuel) => Self::OutOfFuel,
            Some(Trap::StackOverflow) => Self::StackOverflow,
            Some(_) => Self::Trap,
            None => error.downcast_ref::<Self>().copied().unwrap_or(otherwise),
        }
    }
}

/// Why the sandbox could not start, or a component was refused. `name` is the [`Source`](crate::Source)'s.
///
/// No guest has seen a note when one of these is made. Text from a component is escaped and cut short.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The runtime or its threads could not be started.
    #[error("cannot start the sandbox: {reason}")]
    Start { reason: String },
    /// The file could not be read.
    #[error("cannot read component {}: {cause}", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    /// It is over [`Limits::component_bytes`](crate::Limits::component_bytes).
    #[error("component {name} is over the limit of {limit} bytes: build it optimised and stripped")]
    TooLarge { name: String, limit: u64 },
    /// It is not the file that was pinned.
    #[error(
        "component {name} has SHA-256 {actual}, not the pinned {expected}: \
         restore the approved file, or review this one and pin its digest"
    )]
    WrongDigest { name: String, expected: String, actual: String },
    /// It is not WebAssembly at all.
    #[error("component {name} is not a WebAssembly binary: give the built .wasm file, not source or precompiled code")]
    NotWebAssembly { name: String },
    /// It is a core module.
    #[error("{name} is a core WebAssembly module, not a component: wrap it with `wasm-tools component new`")]
    CoreModule { name: String },
    /// It is damaged, or uses a feature that is turned off.
    #[error("component {name} does not compile: {reason}")]
    Compile { name: String, reason: String },
    /// It asks for something from the host.
    #[error(
        "component {name} imports `{import}`, and the sandbox grants nothing: \
         build it for wasm32-unknown-unknown, or with WASI stubbed out"
    )]
    Import { name: String, import: String },
    /// It lacks one of the stage's functions, or has it with another type.
    #[error(
        "component {name} does not export `{function}` as `{interface}` defines it: \
         build it against this release's WIT, for the `{world}` world"
    )]
    Export { name: String, world: &'static str, interface: &'static str, function: &'static str },
    /// It has no setting with this key.
    #[error("component {name} has no setting `{key}`")]
    UnknownSetting { name: String, key: String },
    /// It refused the values of the setting at `index` in the list given.
    #[error("component {name} refused the values of setting `{key}` (number {} of its settings)", index + 1)]
    BadSetting { name: String, key: String, index: usize },
    /// It failed while starting, or in `prepare`.
    #[error("component {name} failed while loading: {fault}")]
    Prepare { name: String, fault: Fault },
}

/// Makes untrusted text fit for one line of a terminal or a log.
pub(crate) fn printable(text: &str) -> String {
    const LONGEST: usize = 160;
    let mut characters = text.chars();
    let mut line = String::new();
    for character in characters.by_ref().take(LONGEST) {
        match character {
            ' '..='~' => line.push(character),
            _ => line.extend(character.escape_default()),
        }
    }
    if characters.next().is_some() {
        line.push_str("...");
    }
    line
}
