//! Turns a source into a guest.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use wasmtime::component::Component;

use crate::error::printable;
use crate::runtime::Runtime;
use crate::{Guest, Limits, LoadError, Source, Stage, wit};

/// Compiles components, and owns the threads that they run on. Its guests may outlive it.
pub struct Sandbox {
    runtime: Arc<Runtime>,
}

impl Sandbox {
    /// Starts the runtime and its workers. In a process that forks, or hosts a JVM or .NET, call this afterwards.
    pub fn new(limits: Limits, threads: NonZeroUsize) -> Result<Self, LoadError> {
        Ok(Self { runtime: Arc::new(Runtime::start(limits, threads)?) })
    }

    /// The pool on which every compile and call runs, whatever thread asks. Its stacks are over 16 MiB.
    pub fn workers(&self) -> &rayon::ThreadPool {
        &self.runtime.workers
    }

    /// The limits that its guests run under.
    pub fn limits(&self) -> &Limits {
        &self.runtime.limits
    }

    /// Checks a component's size and digest, compiles it, checks its imports and exports, and gives it its settings.
    pub fn load<S: Stage>(&self, source: &Source, settings: &[wit::Setting]) -> Result<Guest<S>, LoadError> {
        self.workers().install(|| {
            let (bytes, sha256) = source.approve(self.limits())?;
            let component = self
                .compile(bytes)
                .map_err(|reason| LoadError::Compile { name: source.name().into(), reason: printable(&reason) })?;
            Guest::prepare(Arc::clone(&self.runtime), source.name(), sha256, &component, settings)
        })
    }

    fn compile(&self, bytes: &[u8]) -> Result<Component, String> {
        // Wasmtime does not promise that its compiler never panics on hostile input.
        match catch_unwind(AssertUnwindSafe(|| Component::from_binary(&self.runtime.engine, bytes))) {
            Ok(compiled) => compiled.map_err(|error| error.root_cause().to_string()),
            Err(_) => Err("the compiler panicked".into()),
        }
    }
}
