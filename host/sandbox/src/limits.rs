//! What a guest may use, and the meter that holds one call to it.

use wasmtime::{Engine, ResourceLimiter, Store};

use crate::Fault;

const MIB: u64 = 1 << 20;

/// A limit that grows with the input: the note and the guest's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// What every call gets.
    pub base: u64,
    /// What each byte of input adds.
    pub per_byte: u64,
}

impl Allowance {
    /// The same amount whatever the input.
    pub const fn fixed(amount: u64) -> Self {
        Self { base: amount, per_byte: 0 }
    }

    /// The amount for an input of this size.
    pub fn for_input(self, bytes: usize) -> u64 {
        self.base.saturating_add(self.per_byte.saturating_mul(bytes as u64))
    }
}

/// What a component may be, and what one call may use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The size of a component's file.
    pub component_bytes: u64,
    /// Work: about one unit an instruction, and one for each byte copied in bulk.
    pub fuel: Allowance,
    /// All of a guest's memories and tables together.
    pub memory_bytes: Allowance,
    /// The size of a result in the host's memory.
    pub result_bytes: Allowance,
    /// The native stack that a guest's calls may fill.
    pub stack_bytes: usize,
    /// Core instances in a component.
    pub instances: usize,
    /// Memories in a component.
    pub memories: usize,
    /// Tables in a component.
    pub tables: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            // A component with Python inside is 18 MB, starts with 13 MiB of memory and has 38 instances.
            component_bytes: 64 * MIB,
            // Over twice the 20,000 a byte that a heavy guest needs. A 3 KB note gets about 250 million.
            fuel: Allowance { base: 100_000_000, per_byte: 50_000 },
            // The worst draft has a 36-byte reading for each byte and a finding for every few, which the guest
            // holds in two forms, coming and going. An 8 MiB note stays under the 4 GiB that a guest can address.
            memory_bytes: Allowance { base: 128 * MIB, per_byte: 384 },
            // A finding, with its cues and strings, for every third byte.
            result_bytes: Allowance { base: 4 * MIB, per_byte: 128 },
            // Twice Wasmtime's default, for interpreters.
            stack_bytes: 1 << 20,
            // These three are arbitrary: a few times what any toolchain that we know of emits.
            instances: 128,
            memories: 8,
            tables: 32,
        }
    }
}

/// What one call used, beside what it was allowed. The same input gives the same figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Fuel burnt, starting the instance included.
    pub fuel_used: u64,
    /// Fuel allowed.
    pub fuel_allowed: u64,
    /// The most bytes of memories and tables held.
    pub peak_memory: u64,
    /// Bytes of memories and tables allowed.
    pub memory_allowed: u64,
}

/// Sums a store's memories and tables. Wasmtime's own limiter caps each apart, and refuses growth silently.
pub(crate) struct Meter {
    limits: Limits,
    usage: Usage,
}

impl Meter {
    /// A store for one call on an input of this size.
    pub(crate) fn store(engine: &Engine, limits: &Limits, input_bytes: usize) -> Store<Self> {
        let usage = Usage {
            fuel_allowed: limits.fuel.for_input(input_bytes),
            memory_allowed: limits.memory_bytes.for_input(input_bytes),
            ..Usage::default()
        };
        let mut store = Store::new(engine, Self { limits: limits.clone(), usage });
        store.limiter(|meter| meter);
        store.set_fuel(usage.fuel_allowed).expect("the engine counts fuel");
        store.set_hostcall_fuel(usize::try_from(limits.result_bytes.for_input(input_bytes)).unwrap_or(usize::MAX));
        // The contract has no resources, and their handles would be host memory that nothing else counts.
        store.set_max_component_handles(0);
        store
    }

    /// What the store has used so far.
    pub(crate) fn usage(store: &Store<Self>) -> Usage {
        let usage = store.data().usage;
        let fuel_left = store.get_fuel().expect("the engine counts fuel");
        Usage { fuel_used: usage.fuel_allowed.saturating_sub(fuel_left), ..usage }
    }

    /// Memories and tables never shrink, so their sum is also the peak.
    fn grow(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        let total = self.usage.peak_memory.saturating_add(bytes as u64);
        if total > self.usage.memory_allowed {
            return Err(Fault::OutOfMemory.into());
        }
        self.usage.peak_memory = total;
        Ok(true)
    }
}

impl ResourceLimiter for Meter {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.grow(desired.saturating_sub(current).saturating_mul(size_of::<u64>()))
    }

    // A guest that carried on after the system refused it would give an answer that depends on the machine.
    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        Err(Fault::OutOfMemory.into())
    }

    fn table_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        Err(Fault::OutOfMemory.into())
    }

    fn instances(&self) -> usize {
        self.limits.instances
    }

    fn memories(&self) -> usize {
        self.limits.memories
    }

    fn tables(&self) -> usize {
        self.limits.tables
    }
}
