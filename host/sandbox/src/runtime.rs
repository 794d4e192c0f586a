//! Wasmtime's settings, and the threads that it runs on.

use std::num::NonZeroUsize;

use rayon::{ThreadPool, ThreadPoolBuilder};
use wasmtime::{Config, Engine, Memory, MemoryType, OperatorCost, Store};

use crate::{Limits, LoadError};

/// A worker's stack beyond the guest's share. Wasmtime assumes that the share is there, and the process dies if not.
const HOST_STACK_BYTES: usize = 16 << 20;

/// What a sandbox and its guests share.
pub(crate) struct Runtime {
    pub(crate) engine: Engine,
    pub(crate) limits: Limits,
    pub(crate) workers: ThreadPool,
}

impl Runtime {
    pub(crate) fn start(limits: Limits, threads: NonZeroUsize) -> Result<Self, LoadError> {
        let workers = ThreadPoolBuilder::new()
            .num_threads(threads.get())
            .stack_size(HOST_STACK_BYTES.saturating_add(limits.stack_bytes))
            .thread_name(|index| format!("psynote-{index}"))
            .build()
            .map_err(|error| LoadError::Start { reason: error.to_string() })?;
        let engine = engine(&limits, threads).map_err(|error| LoadError::Start { reason: format!("{error:#}") })?;
        Ok(Self { engine, limits, workers })
    }
}

/// Reserving 4 GiB of addresses for each memory removes its bounds checks. Under `ulimit -v` that fails, and small
/// reservations with explicit checks give the same results and fuel, more slowly.
fn engine(limits: &Limits, threads: NonZeroUsize) -> wasmtime::Result<Engine> {
    const SMALL_RESERVATION: u64 = 64 << 20;
    let mut config = config(limits);
    let engine = Engine::new(&config)?;
    if can_reserve(&engine, threads.get().saturating_mul(limits.memories)) {
        return Ok(engine);
    }
    config.memory_reservation(SMALL_RESERVATION).memory_reservation_for_growth(SMALL_RESERVATION);
    Engine::new(config.memory_guard_size(64 << 10))
}

fn can_reserve(engine: &Engine, memories: usize) -> bool {
    let mut store = Store::new(engine, ());
    (0..memories).all(|_| Memory::new(&mut store, MemoryType::new(0, None)).is_ok())
}

/// Threads, GC, exceptions, async, the cache and core dumps are left out by Cargo features. Traps by signal stay on:
/// without them guests are up to twice as slow and lose the Spectre mitigations. Memories are mapped on demand,
/// since a pool would reserve terabytes of a vendor's address space and reuse one note's pages for the next.
fn config(limits: &Limits) -> Config {
    let mut config = Config::new();

    // Growing is a call into the host, far slower than the one unit that it costs by default.
    let costs = OperatorCost { MemoryGrow: u8::MAX, TableGrow: u8::MAX, ..OperatorCost::new() };
    config.consume_fuel(true).operator_cost(costs);
    // Nothing is async, but Wasmtime refuses a stack limit above this one.
    config.max_wasm_stack(limits.stack_bytes).async_stack_size(limits.stack_bytes);

    // One answer on every processor. Plain SIMD is deterministic, and the built-in guests use it.
    config.cranelift_nan_canonicalization(true).wasm_relaxed_simd(false);
    // Multi-memory stays on: composed components need it.
    config.wasm_memory64(false);

    // Function names are the guest's words. With no backtraces, their tables would only slow start-up.
    config.wasm_backtrace_max_frames(None).generate_address_map(false).debug_symbols(false);
    // With Mach ports, a forked child could not run a guest.
    config.macos_use_mach_ports(false);
    config
}
