//! Only approved components that ask for nothing are loaded.

use std::path::Path;

use psynote_sandbox::wit::Outcome;
use psynote_sandbox::{Fault, Limits, LoadError, Rule, Sections, Source};
use rand::{RngExt, SeedableRng};
use sha2::{Digest, Sha256};

use crate::guests::*;
use crate::records::*;

fn component(items: &str) -> Vec<u8> {
    wat::parse_str(format!("(component {items})")).unwrap()
}

/// A good guest with one word of its interface changed for another as long.
fn renamed(from: &str, to: &str) -> Vec<u8> {
    let mut bytes = Script::sections("").build();
    while let Some(at) = bytes.windows(from.len()).position(|window| window == from.as_bytes()) {
        bytes[at..at + to.len()].copy_from_slice(to.as_bytes());
    }
    bytes
}

#[test]
fn imports_are_refused_by_name() {
    let sandbox = sandbox();
    for (name, item) in [
        ("wasi:clocks/monotonic-clock@0.2.0", r#"(instance (export "now" (func (result u64))))"#),
        ("wasi:sockets/tcp@0.2.0", r#"(instance (export "tcp-socket" (type (sub resource))))"#),
        ("psynote:pipeline/types@0.1.0", r#"(instance (export "inner" (instance (export "leak" (func)))))"#),
        ("unknown", "(func)"),
        ("library", "(core module)"),
    ] {
        let error = refusal(&sandbox, component(&format!(r#"(import "{name}" {item})"#)));
        assert_eq!(
            error.to_string(),
            format!(
                "component guest imports `{name}`, and the sandbox grants nothing: \
                 build it for wasm32-unknown-unknown, or with WASI stubbed out"
            )
        );
    }
}

#[test]
fn a_components_words_are_escaped_and_cut_short() {
    let name = format!(r"url=<\1b[2J\n{}>", "x".repeat(5000));
    let message = refusal(&sandbox(), component(&format!(r#"(import "{name}" (func))"#))).to_string();
    assert!(message.contains(r"\u{1b}[2J\nxxx"), "{message}");
    assert!(message.len() < 400 && !message.contains(char::is_control), "{message}");
}

#[test]
fn a_real_rule_imports_only_types_and_runs() {
    let rule = load::<Rule>(&sandbox(), MDD_RULE.into()).unwrap();
    assert_eq!(rule.imports(), ["psynote:pipeline/types@0.1.0"]);
    assert_eq!(rule.apply(&facts(1), 10).result.unwrap().outcome, Outcome::Met);
    assert_eq!(rule.apply(&facts(3), 30).result.unwrap().entries.len(), 3);
}

#[test]
fn wrong_exports_are_refused_by_name() {
    let sandbox = sandbox();
    for (bytes, lacking) in [
        (component(""), "split"),
        (MDD_RULE.into(), "split"),
        (renamed("@0.1.0", "@0.2.0"), "split"),
        (renamed("sentences", "utterance"), "split"),
        (renamed("prepare", "prelude"), "prepare"),
        (renamed("bad-value", "bad-vibes"), "prepare"),
    ] {
        let error = refusal(&sandbox, bytes);
        assert!(matches!(error, LoadError::Export { function, .. } if function == lacking), "{error}");
        assert!(error.to_string().contains("psynote:pipeline/sectioner@0.1.0"));
    }
}

#[test]
fn only_the_pinned_bytes_load() {
    let sandbox = sandbox();
    let digest = format!("{:x}", Sha256::digest(MDD_RULE));
    let pinned =
        |bytes: &[u8], pin: &str| sandbox.load::<Rule>(&Source::from_bytes("r", bytes.to_vec()).pinned(pin), &[]);
    let mut flipped = MDD_RULE.to_vec();
    flipped[MDD_RULE.len() / 2] ^= 1;
    for (bytes, pin) in
        [(&flipped[..], &digest[..]), (&MDD_RULE[..1000], &digest), (MDD_RULE, &digest[..8]), (MDD_RULE, "")]
    {
        assert!(matches!(pinned(bytes, pin), Err(LoadError::WrongDigest { .. })));
    }
    assert_eq!(pinned(MDD_RULE, &digest.to_uppercase()).unwrap().sha256(), digest);
}

#[test]
fn other_kinds_of_file_are_refused() {
    let sandbox = sandbox();
    assert!(matches!(refusal(&sandbox, wat::parse_str("(module)").unwrap()), LoadError::CoreModule { .. }));
    assert!(matches!(refusal(&sandbox, MDD_RULE[..1000].into()), LoadError::Compile { .. }));
    assert!(matches!(refusal(&sandbox, "(component)".into()), LoadError::NotWebAssembly { .. }));
    assert!(matches!(refusal(&sandbox, vec![]), LoadError::NotWebAssembly { .. }));
}

#[test]
fn precompiled_code_is_refused() {
    let engine = wasmtime::Engine::new(wasmtime::Config::new().macos_use_mach_ports(false)).unwrap();
    let native = engine.precompile_component(&Script::sections("").build()).unwrap();
    assert!(matches!(refusal(&sandbox(), native), LoadError::NotWebAssembly { .. }));
}

#[test]
fn oversized_and_missing_files_are_refused() {
    let path = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../guest/components/mdd-five-symptom.wasm"));
    let up_to = |bytes: usize| Limits { component_bytes: bytes as u64, ..Limits::default() };
    let (exact, short) = (up_to(MDD_RULE.len()), up_to(MDD_RULE.len() - 1));

    let source = Source::from_file(path, &exact).unwrap();
    assert!(matches!(Source::from_file(path, &short), Err(LoadError::TooLarge { .. })));
    assert!(matches!(Source::from_file(&path.with_extension("none"), &exact), Err(LoadError::Read { .. })));
    assert!(matches!(sandbox_with(short, 1).load::<Rule>(&source, &[]), Err(LoadError::TooLarge { .. })));
    assert_eq!(sandbox_with(exact, 1).load::<Rule>(&source, &[]).unwrap().name(), path.display().to_string());
}

#[test]
fn damaged_components_do_not_harm_the_host() {
    let sandbox = sandbox();
    let good = Script::sections("").build();
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut refused = 0;
    for _ in 0..100 {
        let noise = good[..8].iter().copied().chain((0..200).map(|_| random.random::<u8>())).collect();
        assert!(matches!(load::<Sections>(&sandbox, noise), Err(LoadError::Compile { .. })));

        let mut damaged = good.clone();
        damaged[random.random_range(8..good.len())] = random.random();
        refused +=
            usize::from(!load::<Sections>(&sandbox, damaged).is_ok_and(|guest| guest.split(NOTE).result.is_ok()));
    }
    assert!(refused > 50, "{refused}");
    assert_still_serves(&sandbox);
}

#[test]
fn unneeded_features_are_refused() {
    let sandbox = sandbox();
    for (items, feature) in [
        ("(memory 1 1 shared)", "threads"),
        ("(memory i64 1)", "memory64"),
        ("(type (struct))", "gc"),
        ("(tag)", "exceptions"),
        ("(func (param v128) (result v128) (i32x4.relaxed_trunc_f32x4_s (local.get 0)))", "relaxed SIMD"),
    ] {
        let error = refusal(&sandbox, with_child(&format!("(core module {items})")));
        assert!(matches!(&error, LoadError::Compile { reason, .. } if reason.contains(feature)), "{error}");
    }
}

#[test]
fn a_composed_component_with_simd_loads() {
    let composed = with_child(
        r#"(component $callee
            (core module $m
                (memory (export "memory") 1)
                (func (export "realloc") (param i32 i32 i32 i32) (result i32) (i32.const 0))
                (func (export "take") (param i32 i32) (drop (i8x16.popcnt (v128.load (local.get 0))))))
            (core instance $i (instantiate $m))
            (func (export "take") (param "text" string)
                (canon lift (core func $i "take")
                    (memory (core memory $i "memory")) (realloc (core func $i "realloc")))))
        (component $caller
            (import "take" (func $take (param "text" string)))
            (core module $m (memory (export "memory") 1))
            (core instance $i (instantiate $m))
            (core func $lowered (canon lower (func $take) (memory (core memory $i "memory"))))
            (core module $user (import "callee" "take" (func (param i32 i32))))
            (core instance (instantiate $user (with "callee" (instance (export "take" (func $lowered)))))))
        (instance $first (instantiate $callee))
        (instance (instantiate $caller (with "take" (func $first "take"))))"#,
    );
    assert!(load::<Sections>(&sandbox(), composed).unwrap().split(NOTE).result.is_ok());
}

#[test]
fn settings_reach_every_call_or_are_refused_by_key() {
    let sandbox = sandbox();
    let with = |last| {
        sandbox.load::<Rule>(&Source::from_bytes("mdd", MDD_RULE), &[setting("sections", &["assessment"]), last])
    };
    assert_eq!(with(setting("colour", &[])).unwrap_err().to_string(), "component mdd has no setting `colour`");
    assert_eq!(
        with(setting("sections", &[])).unwrap_err().to_string(),
        "component mdd refused the values of setting `sections` (number 2 of its settings)"
    );
    let rule = with(setting("sections", &["plan"])).unwrap();
    assert_eq!(rule.apply(&facts(1), 10).result.unwrap().outcome, Outcome::InsufficientEvidence);
}

#[test]
fn refusing_a_setting_that_was_not_given_is_a_fault() {
    let mut script = Script::sections("");
    script.prepare = format!("(return (i32.const {}))", script.list(&[[1, 7, 0]])[0]);
    assert!(matches!(fault_at_load(&sandbox(), script.build()), Fault::InvalidResult(_)));
}
