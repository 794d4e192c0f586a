//! Nothing of a note outlives its call, and nothing but the input decides a result.

use psynote_sandbox::wit::Edit;
use psynote_sandbox::{Fault, Limits, Normalize, Rule, Sections};
use rayon::prelude::*;

use crate::guests::*;
use crate::records::*;

#[test]
fn a_guest_forgets_each_note() {
    // Returns the start of the last note as a replacement, and that note's length in the edit's range.
    // A note that starts with `!` is kept, and then the guest traps.
    let hoarder = Script::normalize(
        "(memory.copy (i32.const 512) (i32.const 256) (i32.const 4))
        (memory.copy (i32.const 256) (local.get $text) (i32.const 4))
        (i32.store (i32.const 132) (i32.add (global.get $last) (i32.const 1)))
        (global.set $last (local.get $length))
        (if (i32.eq (i32.load8_u (local.get $text)) (i32.const 33)) (then unreachable))
        (i32.store (i32.const 136) (i32.const 512)) (i32.store (i32.const 140) (i32.const 4))
        (i32.store (i32.const 64) (i32.const 128)) (i32.store (i32.const 68) (i32.const 1))
        (i32.const 64)",
    );
    let mut hoarder = hoarder.with_items("(global $last (mut i32) (i32.const 0))");
    hoarder.prepare = "(global.set $last (i32.const 2))".into();
    let guest = hoarder.load::<Normalize>(&sandbox());
    for (first, fault) in [("Alice", None), ("!Alice", Some(Fault::Trap))] {
        assert_eq!(guest.normalize(first, &[]).result.err(), fault);
        let edits = guest.normalize(NOTE, &[]).result.unwrap().edits;
        assert_eq!(edits, [Edit { range: range(0, 1), replacement: "\0\0\0\0".into() }]);
    }
}

#[test]
fn results_and_fuel_are_the_same_on_any_number_of_threads() {
    let facts = facts(4);
    let expected = load::<Rule>(&sandbox(), MDD_RULE.into()).unwrap().apply(&facts, 40);
    assert!(expected.result.is_ok() && expected.usage.fuel_used > 0);
    let sandbox = sandbox_with(Limits::default(), 4);
    let rule = load::<Rule>(&sandbox, MDD_RULE.into()).unwrap();
    sandbox.workers().install(|| (0..64).into_par_iter().for_each(|_| assert_eq!(rule.apply(&facts, 40), expected)));
}

#[test]
fn nan_has_the_same_bits_on_every_processor() {
    // x86-64 sets the sign bit of 0/0, and ARM does not.
    let script = Script::sections(
        "(f32.div (f32.load (i32.const 0)) (f32.load (i32.const 4)))
        (if (i32.ne (i32.reinterpret_f32) (i32.const 0x7fc00000)) (then unreachable))",
    );
    assert!(script.load::<Sections>(&sandbox()).split(NOTE).result.is_ok());
}

#[test]
fn a_failed_call_holds_nothing_that_the_guest_wrote() {
    let note_as_kind = "
        (i32.store (i32.const 272) (local.get $text)) (i32.store (i32.const 276) (local.get $length))
        (i32.store (i32.const 64) (i32.const 256)) (i32.store (i32.const 68) (i32.const 1))";
    let spoil_last_byte =
        "(i32.store8 (i32.add (local.get $text) (i32.sub (local.get $length) (i32.const 1))) (i32.const 0xff))";
    let mut trap_after_returning = Script::sections(note_as_kind);
    trap_after_returning.post_return = "unreachable".into();
    let sandbox = sandbox();
    for (script, expected) in [
        (Script::sections(note_as_kind), Fault::InvalidResult("a section's kind is not a name")),
        (Script::sections(&format!("{note_as_kind} {spoil_last_byte}")), Fault::UnreadableResult),
        (Script::sections("(call $MARKER)").with_items("(func $MARKER unreachable)"), Fault::Trap),
        (trap_after_returning, Fault::Trap),
    ] {
        let call = script.load::<Sections>(&sandbox).split("MARKER is low.");
        assert_eq!(call.result, Err(expected));
        assert!(!format!("{call:?} {}", call.result.as_ref().unwrap_err()).contains("MARKER"));
        assert!(call.usage.fuel_used > 0 && call.usage.peak_memory > 0);
        assert_still_serves(&sandbox);
    }
}
