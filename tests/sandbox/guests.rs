//! Builds small guests from WAT and the real WIT.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use psynote_sandbox::{Fault, Guest, Limits, LoadError, Sandbox, Sections, Source, Stage};
use wit_component::{ComponentEncoder, StringEncoding};

pub const NOTE: &str = "Low mood. Sleeps badly.";
pub const FOREVER: &str = "(loop $again (br $again))";

/// Where a script's data starts. The bytes below are zero, which at address 0 reads as `ok([])` from `prepare`.
const DATA: u32 = 1024;

/// Lays out any note as one sentence and one entry, at address 64.
pub const ONE_SENTENCE: &str = "
    (i32.store (i32.const 132) (local.get $length))
    (i32.store (i32.const 72) (i32.const 128)) (i32.store (i32.const 76) (i32.const 1))
    (i32.store (i32.const 80) (i32.const 128)) (i32.store (i32.const 84) (i32.const 1))
    (i32.const 64)";

static WIT: LazyLock<(wit_parser::Resolve, wit_parser::PackageId)> = LazyLock::new(|| {
    let mut resolve = wit_parser::Resolve::new();
    let (package, _) = resolve.push_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../wit")).unwrap();
    (resolve, package)
});

/// The parts of a guest that a test may replace. Each is WAT.
#[derive(Default)]
pub struct Script {
    world: &'static str,
    interface: &'static str,
    function: &'static str,
    parameters: &'static str,
    /// The stage's function.
    pub body: String,
    /// More functions, globals, memories and the like.
    pub items: String,
    /// Runs first in `prepare`.
    pub prepare: String,
    /// Runs first in `cabi_realloc`, which has `$size`.
    pub realloc: String,
    /// Runs after the host has read the stage's result.
    pub post_return: String,
    data: Vec<u8>,
}

impl Script {
    fn new([world, interface, function]: [&'static str; 3], parameters: &'static str, body: &str) -> Self {
        Self { world, interface, function, parameters, body: body.into(), ..Self::default() }
    }

    /// A good sections guest that first runs `mischief`. The note is at `$text`, and has `$length`.
    pub fn sections(mischief: &str) -> Self {
        let parameters = "(param i32 i32) (param $text i32) (param $length i32)";
        Self::new(["sections", "sectioner", "split"], parameters, &format!("{mischief} {ONE_SENTENCE}"))
    }

    pub fn normalize(body: &str) -> Self {
        let parameters = "(param i32 i32) (param $text i32) (param $length i32) (param i32 i32)";
        Self::new(["normalize", "normalizer", "normalize"], parameters, body)
    }

    /// A findings guest that runs `mischief`, then returns the draft's candidates, whose list is at `$list`.
    pub fn findings(mischief: &str) -> Self {
        let body =
            format!("(local.set $list (i32.add (local.get $arguments) (i32.const 56))) {mischief} (local.get $list)");
        Self::new(["findings", "finder", "find"], "(param $arguments i32)", &body)
    }

    pub fn rule() -> Self {
        Self::new(["rule", "judge", "apply"], "(param i32 i32 i32 i32 i32 i32 i32 i32)", "unreachable")
    }

    pub fn with_items(self, items: impl Into<String>) -> Self {
        Self { items: items.into(), ..self }
    }

    /// Puts bytes in the guest's memory, and returns their address and length.
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> [u32; 2] {
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        let address = DATA + self.data.len() as u32;
        self.data.extend(bytes.as_ref());
        [address, bytes.as_ref().len() as u32]
    }

    /// The same for a list of records, each given as its words in the canonical ABI.
    pub fn list<const WORDS: usize>(&mut self, records: &[[u32; WORDS]]) -> [u32; 2] {
        let bytes: Vec<u8> = records.iter().flatten().flat_map(|word| word.to_le_bytes()).collect();
        [self.bytes(bytes)[0], records.len() as u32]
    }

    /// Makes the stage's function return this record, whatever it is given.
    pub fn returning<const WORDS: usize>(mut self, record: [u32; WORDS]) -> Self {
        self.body = format!("(i32.const {})", self.list(&[record])[0]);
        self
    }

    pub fn build(&self) -> Vec<u8> {
        let Self { world, interface, function, parameters, body, items, prepare, realloc, post_return, data } = self;
        let interface = format!("psynote:pipeline/{interface}@0.1.0");
        let data: String = data.iter().map(|byte| format!("\\{byte:02x}")).collect();
        let mut module = wat::parse_str(format!(
            r#"(module
                (memory (export "memory") 1)
                (data (i32.const {DATA}) "{data}")
                (global $heap (mut i32) (i32.const 0x10000))
                {items}
                (func $allocate (export "cabi_realloc") (param i32 i32 i32) (param $size i32) (result i32)
                    {realloc}
                    (global.get $heap)
                    (global.set $heap
                        (i32.and (i32.add (i32.add (global.get $heap) (local.get $size)) (i32.const 7)) (i32.const -8)))
                    (drop (memory.grow
                        (i32.sub (i32.add (i32.shr_u (global.get $heap) (i32.const 16)) (i32.const 1)) (memory.size)))))
                (func (export "{interface}#prepare") (param i32 i32) (result i32) {prepare} (i32.const 0))
                (func (export "{interface}#{function}") {parameters} (result i32) (local $list i32) (local $at i32)
                    {body})
                (func (export "cabi_post_{interface}#{function}") (param i32) {post_return}))"#
        ))
        .unwrap();
        let (resolve, package) = &*WIT;
        let world = resolve.select_world(&[*package], Some(world)).unwrap();
        wit_component::embed_component_metadata(&mut module, resolve, world, StringEncoding::UTF8).unwrap();
        ComponentEncoder::default().module(&module).unwrap().encode().unwrap()
    }

    pub fn load<S: Stage>(&self, sandbox: &Sandbox) -> Guest<S> {
        load(sandbox, self.build()).unwrap()
    }
}

/// A good sections guest that also instantiates a component with these items.
pub fn with_child(items: &str) -> Vec<u8> {
    const COMPONENT_SECTION: u8 = 4;
    // One instance of component 1, with no arguments. Component 0 is the encoder's wrapper for the export.
    const INSTANCE_SECTION: [u8; 6] = [5, 4, 1, 0, 1, 0];
    let child = wat::parse_str(format!("(component {items})")).unwrap();
    let length = child.len();
    let leb128 = [length as u8 | 0x80, (length >> 7) as u8 | 0x80, (length >> 14) as u8];
    [&Script::sections("").build()[..], &[COMPONENT_SECTION], &leb128, &child, &INSTANCE_SECTION].concat()
}

pub fn sandbox_with(limits: Limits, threads: usize) -> Sandbox {
    Sandbox::new(limits, NonZeroUsize::new(threads).unwrap()).unwrap()
}

/// One worker, so that a good call runs on the very thread that a fault happened on.
pub fn sandbox() -> Sandbox {
    sandbox_with(Limits::default(), 1)
}

pub fn load<S: Stage>(sandbox: &Sandbox, bytes: Vec<u8>) -> Result<Guest<S>, LoadError> {
    sandbox.load(&Source::from_bytes("guest", bytes), &[])
}

pub fn assert_still_serves(sandbox: &Sandbox) {
    let layout = Script::sections("").load::<Sections>(sandbox).split(NOTE).result.unwrap();
    assert_eq!(layout.sentences, [crate::records::range(0, NOTE.len() as u32)]);
}

/// Why a sections component is refused.
#[track_caller]
pub fn refusal(sandbox: &Sandbox, bytes: Vec<u8>) -> LoadError {
    let error = load::<Sections>(sandbox, bytes).unwrap_err();
    assert_still_serves(sandbox);
    error
}

/// Why a sections component fails while it is loaded.
#[track_caller]
pub fn fault_at_load(sandbox: &Sandbox, bytes: Vec<u8>) -> Fault {
    match refusal(sandbox, bytes) {
        LoadError::Prepare { fault, .. } => fault,
        other => panic!("refused for another reason: {other}"),
    }
}

/// Why a sections guest fails on a note.
#[track_caller]
pub fn fault(sandbox: &Sandbox, script: &Script) -> Fault {
    let fault = script.load::<Sections>(sandbox).split(NOTE).result.unwrap_err();
    assert_still_serves(sandbox);
    fault
}
