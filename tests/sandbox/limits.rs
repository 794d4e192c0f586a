//! Work, memory, stack and results are bounded, and honest guests fit.

use psynote_record::MAX_NOTE_BYTES;
use psynote_record::schema::Schema;
use psynote_sandbox::wit::Reading;
use psynote_sandbox::{Allowance, Fault, Findings, Limits, Normalize, Sections, Source};

use crate::guests::*;
use crate::records::*;

const PAGE: u64 = 1 << 16;

fn with_memory(pages: u64) -> Limits {
    Limits { memory_bytes: Allowance::fixed(pages * PAGE), ..Limits::default() }
}

#[test]
fn endless_loops_run_out_of_fuel() {
    let sandbox = sandbox_with(Limits { fuel: Allowance::fixed(1_000_000), ..Limits::default() }, 1);
    let mut scripts = [FOREVER, "", "", ""].map(Script::sections);
    scripts[1].realloc = format!("(if (local.get $size) (then {FOREVER}))");
    scripts[2].post_return = FOREVER.into();
    scripts[3].prepare = FOREVER.into();
    for in_call in &scripts[..3] {
        assert_eq!(fault(&sandbox, in_call), Fault::OutOfFuel);
    }
    let in_start = Script::sections("").with_items(format!("(func $start {FOREVER}) (start $start)"));
    for at_load in [&scripts[3], &in_start] {
        assert_eq!(fault_at_load(&sandbox, at_load.build()), Fault::OutOfFuel);
    }
}

#[test]
fn slow_instructions_cost_more() {
    let sandbox = sandbox();
    let fuel = |mischief| Script::sections(mischief).load::<Sections>(&sandbox).split(NOTE).usage.fuel_used;
    assert!(fuel("(memory.fill (i32.const 0) (i32.const 0) (i32.const 60000))") > fuel("") + 60_000);
    assert!(fuel("(drop (memory.grow (i32.const 0)))") > fuel("") + 200);
}

#[test]
fn limits_grow_with_the_note_and_settings_and_nothing_else() {
    let sandbox = sandbox_with(Limits { fuel: Allowance { base: 5000, per_byte: 10 }, ..Limits::default() }, 1);
    let mut script = Script::sections(FOREVER);
    script.prepare = format!("(return (i32.const {}))", script.list(&[[0, 0, 50_000]])[0]);
    let guest = sandbox.load::<Sections>(&Source::from_bytes("g", script.build()), &[setting("ab", &["c"])]).unwrap();
    let call = guest.split("1234567");
    assert_eq!(call.result, Err(Fault::OutOfFuel));
    assert_eq!((call.usage.fuel_used, call.usage.fuel_allowed), (5100, 5100));
}

#[test]
fn memory_is_limited_to_the_page() {
    // The guest has one page, and takes a second for the note.
    let grow = |pages| Script::sections(&format!("(drop (memory.grow (i32.const {pages})))"));
    let sandbox = sandbox_with(with_memory(10), 1);
    assert_eq!(fault(&sandbox, &grow(9)), Fault::OutOfMemory);
    let call = grow(8).load::<Sections>(&sandbox).split(NOTE);
    assert!(call.result.is_ok());
    assert_eq!((call.usage.peak_memory, call.usage.memory_allowed), (10 * PAGE, 10 * PAGE));
}

#[test]
fn memories_and_tables_share_one_limit() {
    let sandbox = sandbox_with(with_memory(100), 1);
    for (growth, items) in [
        ("(memory.grow (i32.const 1))", ""),
        ("(table.grow (ref.null func) (i32.const 10000))", "(table 0 funcref)"),
        ("(memory.grow $capped (i32.const 1))", "(memory $capped 0 2)"),
    ] {
        let script = Script::sections(&format!("(loop $again (drop {growth}) (br $again))")).with_items(items);
        assert_eq!(fault(&sandbox, &script), Fault::OutOfMemory, "{growth}");
    }
    for items in ["(memory 65536)", "(memory 40) (memory 40) (memory 40)", "(table 1000000 funcref)"] {
        assert_eq!(fault_at_load(&sandbox, Script::sections("").with_items(items).build()), Fault::OutOfMemory);
    }
}

#[test]
fn instances_memories_and_tables_are_counted() {
    let sandbox = sandbox();
    let limits = sandbox.limits();
    for (items, most) in [("", limits.instances), ("(memory 0)", limits.memories), ("(table 0 funcref)", limits.tables)]
    {
        let many =
            |count| with_child(&format!("(core module {items}) {}", "(core instance (instantiate 0))".repeat(count)));
        assert_eq!(fault_at_load(&sandbox, many(most + 1)), Fault::CannotStart, "{items}");
        assert!(load::<Sections>(&sandbox, many(most - 1)).is_ok(), "{items}");
    }
}

#[test]
fn recursion_is_stopped_even_on_a_small_thread() {
    let sandbox = sandbox();
    let script = Script::sections("(call $recurse)").with_items("(func $recurse (call $recurse))");
    let guest = script.load::<Sections>(&sandbox);
    let caller = std::thread::Builder::new().stack_size(128 << 10).spawn(move || guest.split(NOTE)).unwrap();
    assert_eq!(caller.join().unwrap().result, Err(Fault::StackOverflow));
    assert_still_serves(&sandbox);

    let roomy = sandbox_with(Limits { stack_bytes: 24 << 20, ..Limits::default() }, 1);
    assert_eq!(fault(&roomy, &script), Fault::StackOverflow);
}

#[test]
fn aliased_strings_count_each_time() {
    let sandbox = sandbox();
    let aliasing = |count| {
        let mut script = Script::sections("");
        let [sections, count] = script.list(&vec![[0, 0, 0, 0, 0x20000, 1 << 20, 0]; count]);
        script.realloc = "(global.set $heap (i32.const 0x200000))".into();
        script.returning([sections, count, 0, 0, 0, 0])
    };
    assert_eq!(fault(&sandbox, &aliasing(500)), Fault::UnreadableResult);
    assert!(matches!(fault(&sandbox, &aliasing(2)), Fault::InvalidResult(_)));
}

#[test]
fn malformed_results_are_faults() {
    let sandbox = sandbox();
    let mut bad_text = Script::sections("");
    let [kind, length] = bad_text.bytes([0xff, 0xfe]);
    let [sections, count] = bad_text.list(&[[0, 0, 0, 0, kind, length, 0]]);
    for script in [
        bad_text.returning([sections, count, 0, 0, 0, 0]),
        Script::sections("").returning([0, 0, 0, u32::MAX, 0, 0]),
        Script::sections("").returning([0, 0, 0x7000_0000, 1, 0, 0]),
        Script::sections("(return (i32.const 0x70000000))"),
        Script::sections("(return (i32.const 1))"),
    ] {
        assert!(matches!(fault(&sandbox, &script), Fault::UnreadableResult | Fault::Trap));
    }
}

#[test]
fn resources_cannot_be_minted() {
    let sandbox = sandbox();
    let minting = |start| {
        with_child(&format!(
            r#"(type $thing (resource (rep i32)))
            (core func $new (canon resource.new $thing))
            (core module $m
                (import "thing" "new" (func $new (param i32) (result i32)))
                (func $mint (drop (call $new (i32.const 0))))
                {start})
            (core instance (instantiate $m (with "thing" (instance (export "new" (func $new))))))"#
        ))
    };
    assert!(load::<Sections>(&sandbox, minting("")).is_ok());
    assert!(matches!(fault_at_load(&sandbox, minting("(start $mint)")), Fault::Trap | Fault::CannotStart));
}

#[test]
fn the_defaults_fit_the_shape_of_a_python_component() {
    let interpreter = "(core module (memory 208) (table 5670 funcref)) (core instance (instantiate 0)) (core module)";
    let bytes = with_child(&format!("{interpreter} {}", "(core instance (instantiate 1))".repeat(37)));
    assert!(load::<Sections>(&sandbox(), bytes).unwrap().split(NOTE).result.is_ok());
}

#[test]
fn the_defaults_fit_the_longest_note_with_a_reading_for_every_byte() {
    let length = MAX_NOTE_BYTES as u32;
    let candidates = (0..length).step_by(64).map(|at| symptom(at, at + 1, "fatigue")).collect();
    let mut draft = draft(&".".repeat(MAX_NOTE_BYTES), candidates);
    let (in_span, negated, family, other_person, uncertain, proposed, past) = Default::default();
    let reading =
        |at| Reading { range: range(at, at + 1), in_span, negated, family, other_person, uncertain, proposed, past };
    draft.readings = (0..length).map(reading).collect();

    let call = Script::findings("").load::<Findings>(&sandbox()).find(&draft, &Schema::default());
    assert_eq!(call.result.unwrap().len(), draft.candidates.len());
    assert!(call.usage.peak_memory > 36 * u64::from(length));
    assert!(call.usage.fuel_allowed > 20_000 * u64::from(length));
}

#[test]
fn the_defaults_fit_the_longest_note_with_an_edit_for_every_other_byte() {
    let script = Script::normalize(
        "(local.set $list
            (call $allocate (i32.const 0) (i32.const 0) (i32.const 4) (i32.mul (local.get $length) (i32.const 8))))
        (i32.store (i32.const 64) (local.get $list))
        (i32.store (i32.const 68) (i32.div_u (local.get $length) (i32.const 2)))
        (loop $edit
            (i32.store (local.get $list) (local.get $at))
            (i32.store offset=4 (local.get $list) (i32.add (local.get $at) (i32.const 1)))
            (i32.store offset=8 (local.get $list) (local.get $text))
            (i32.store offset=12 (local.get $list) (i32.const 3))
            (local.set $list (i32.add (local.get $list) (i32.const 16)))
            (br_if $edit (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 2))) (local.get $length))))
        (i32.const 64)",
    );
    let call = script.load::<Normalize>(&sandbox()).normalize(&".".repeat(MAX_NOTE_BYTES), &[]);
    assert_eq!(call.result.unwrap().edits.len(), MAX_NOTE_BYTES / 2);
}

#[test]
#[cfg(target_os = "linux")]
fn guests_run_where_address_space_is_short() {
    let rerun = r#"ulimit -v 2000000 && exec "$0" --exact limits::memory_is_limited_to_the_page"#;
    let output = std::process::Command::new("sh").args(["-c", rerun]).arg(std::env::current_exe().unwrap()).output();
    let report = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
}
