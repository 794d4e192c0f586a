//! Layouts, normalizations and verdicts that break the contract are refused.

use std::sync::LazyLock;

use psynote_sandbox::wit::{Layout, Normalization, Verdict};
use psynote_sandbox::{Call, Normalize, Rule, Sandbox, Sections};
use rand::{RngExt, SeedableRng};

use crate::guests::*;
use crate::records::*;

/// Twelve bytes, with a space at 4 and a character from 8 to 12.
const TEXT: &str = "Hx:a bcd😀";

type Span = [u32; 2];

/// Its range, heading and kind, and whether it is a subsection.
type Section<'a> = (Span, Span, &'a str, bool);

/// Its range, then the two words of its optional date.
type Entry = [u32; 4];

const WHOLE: &[Span] = &[[0, 12]];
const ONE_ENTRY: &[Entry] = &[[0, 12, 0, 0]];

/// Shared, so that good and bad results alternate on one worker.
static SANDBOX: LazyLock<Sandbox> = LazyLock::new(sandbox);

fn split(text: &str, sections: &[Section], sentences: &[Span], entries: &[Entry]) -> Call<Layout> {
    let mut script = Script::sections("");
    let encode = |&([start, end], [heading_start, heading_end], kind, subsection): &Section| {
        let [kind, length] = script.bytes(kind);
        [start, end, heading_start, heading_end, kind, length, subsection.into()]
    };
    let sections: Vec<_> = sections.iter().map(encode).collect();
    let ([a, b], [c, d], [e, f]) = (script.list(&sections), script.list(sentences), script.list(entries));
    script.returning([a, b, c, d, e, f]).load::<Sections>(&SANDBOX).split(text)
}

fn normalize(text: &str, edits: &[(Span, &str)], unread: &[Span], titles: &[Span]) -> Call<Normalization> {
    let mut script = Script::normalize("");
    let encode = |&([start, end], replacement): &(Span, &str)| {
        let [replacement, length] = script.bytes(replacement);
        [start, end, replacement, length]
    };
    let edits: Vec<_> = edits.iter().map(encode).collect();
    let unread: Vec<_> = unread.iter().map(|&[start, end]| [start, end, 0]).collect();
    let ([a, b], [c, d], [e, f]) = (script.list(&edits), script.list(&unread), script.list(titles));
    script.returning([a, b, c, d, e, f]).load::<Normalize>(&SANDBOX).normalize(text, &[])
}

/// A rule that gives each of these entries, or the note if there are none, `count` criteria that cite one finding.
fn apply(name: &str, finding: u32, count: usize, entries: &[u32], entries_in_note: u32) -> Call<Verdict> {
    let mut script = Script::rule();
    let ([name, length], [findings, one]) = (script.bytes(name), script.list(&[[finding]]));
    let [criteria, count] = script.list(&vec![[name, length, 0, findings, one]; count]);
    let by_entry: Vec<_> = entries.iter().map(|&entry| [entry, 0, criteria, count]).collect();
    let [by_entry, listed] = script.list(&by_entry);
    let verdict = [0, criteria, if entries.is_empty() { count } else { 0 }, by_entry, listed];
    script.returning(verdict).load::<Rule>(&SANDBOX).apply(&facts(entries_in_note), 100)
}

#[test]
fn offsets_lie_on_characters_of_the_note() {
    for bad in [[3, 2], [0, 13], [0, 9], [9, 12], [u32::MAX, u32::MAX]] {
        let words = "a range is";
        assert_invalid(split(TEXT, &[], &[bad], ONE_ENTRY), words);
        assert_invalid(split(TEXT, &[], WHOLE, &[[bad[0], bad[1], 0, 0]]), words);
        assert_invalid(split(TEXT, &[([0, 12], bad, "plan", false)], WHOLE, ONE_ENTRY), words);
        assert_invalid(normalize(TEXT, &[(bad, "")], &[], &[]), words);
        assert_invalid(normalize(TEXT, &[], &[bad], &[]), words);
        assert_invalid(normalize(TEXT, &[], &[], &[bad]), words);
    }
    assert_invalid(split(TEXT, &[([0, 9], [0, 3], "plan", false)], WHOLE, ONE_ENTRY), "a range is");
}

#[test]
fn sections_nest_and_do_not_overlap() {
    let with = |sections: &[Section]| split(TEXT, sections, WHOLE, ONE_ENTRY);
    let outer = |start, end| ([start, end], [start, start + 1], "plan", false);
    let inner = |start, end| ([start, end], [start, start + 1], "plan", true);
    assert_invalid(with(&[outer(0, 4), outer(3, 8)]), "sections are out of order");
    assert_invalid(with(&[outer(4, 8), outer(0, 4)]), "sections are out of order");
    assert_invalid(with(&[inner(0, 4)]), "outside its section");
    assert_invalid(with(&[outer(0, 4), inner(3, 5)]), "outside its section");
    assert_invalid(with(&[outer(0, 4), outer(4, 8), inner(1, 2)]), "outside its section");
    assert_invalid(with(&[outer(0, 8), inner(1, 4), inner(3, 5)]), "subsections are out of order");
    assert_invalid(with(&[([1, 4], [0, 3], "plan", false)]), "a heading is outside");
    for kind in ["", "Plan", "a b", "é", &"a".repeat(65)] {
        assert_invalid(with(&[([0, 4], [0, 3], kind, false)]), "not a name");
    }
    let longest_kind = "a_1z".repeat(16);
    let good = [([0, 5], [0, 3], &longest_kind[..], false), inner(1, 2), inner(2, 5), outer(6, 12), inner(6, 8)];
    assert_eq!(with(&good).result.unwrap().sections.len(), 5);
}

#[test]
fn sentences_cover_everything_but_white_space() {
    let with = |sentences: &[Span]| split(TEXT, &[], sentences, ONE_ENTRY);
    for disordered in [[[0, 5], [4, 12]], [[5, 12], [0, 4]], [[0, 0], [0, 12]]] {
        assert_invalid(with(&disordered), "sentences are");
    }
    for partial in [&[][..], &[[1, 12]], &[[0, 8]], &[[0, 4], [6, 12]]] {
        assert_invalid(with(partial), "in no sentence");
    }
    assert!(with(&[[0, 4], [5, 12]]).result.is_ok());
    assert!(split(" \n\u{2003}", &[], &[], &[[0, 5, 0, 0]]).result.is_ok());
    assert!(split("", &[], &[], &[[0; 4]]).result.is_ok());
}

#[test]
fn entries_cover_the_note_and_have_real_dates() {
    let with = |entries: &[Entry]| split(TEXT, &[], WHOLE, entries);
    let two = |end, start| vec![[0, end, 0, 0], [start, 12, 0, 0]];
    for entries in [vec![], vec![[0, 8, 0, 0]], vec![[1, 12, 0, 0]], two(4, 5), two(5, 4)] {
        assert_invalid(with(&entries), "entries do not cover");
    }
    assert_invalid(split("", &[], &[], &[]), "entries do not cover");
    assert!(with(&two(4, 4)).result.is_ok());

    let february = |day| [0, 12, 1 | 2023 << 16, u32::from_le_bytes([1, 2, 1, day])];
    assert_invalid(with(&[february(29)]), "a day");
    assert!(with(&[february(28)]).result.is_ok());
}

#[test]
fn edits_unread_ranges_and_titles_are_in_order() {
    for bad in [[[0, 3], [2, 4]], [[3, 4], [0, 2]], [[1, 1], [2, 3]]] {
        assert_invalid(normalize(TEXT, &bad.map(|range| (range, "")), &[], &[]), "edits are");
        assert_invalid(normalize(TEXT, &[([0, 12], "")], &bad, &[]), "unread ranges are");
    }
    assert_invalid(normalize(TEXT, &[], &[], &[[0, 3], [2, 4]]), "titles are");
    assert!(normalize(TEXT, &[([0, 2], "History"), ([2, 4], "")], &[[2, 4]], &[[0, 3], [3, 4]]).result.is_ok());
}

#[test]
fn unread_text_is_accepted_exactly_when_edits_take_it_out() {
    let text = "ab c  d ef";
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
    let mut spans = |keep| {
        let cuts: Vec<u32> = (0..=10).filter(|at| at % 10 == 0 || random.random_bool(0.5)).collect();
        cuts.windows(2).filter(|_| random.random_bool(keep)).map(|pair| [pair[0], pair[1]]).collect::<Vec<Span>>()
    };
    let holds = |spans: &[Span], at| spans.iter().any(|&[start, end]| (start..end).contains(&at));
    for _ in 0..60 {
        let (edited, unread) = (spans(0.7), spans(0.4));
        let edits: Vec<_> = edited.iter().map(|&range| (range, "")).collect();
        let left_in =
            (0..).zip(text.bytes()).any(|(at, byte)| byte != b' ' && holds(&unread, at) && !holds(&edited, at));
        assert_eq!(normalize(text, &edits, &unread, &[]).result.is_err(), left_in, "{edited:?} {unread:?}");
    }
}

#[test]
fn edits_cannot_inflate_the_note() {
    let grown = |edits: u32, length| {
        let replacement = "x".repeat(length);
        let edits: Vec<_> = (0..edits).map(|at| ([at, at + 1], &replacement[..])).collect();
        normalize(&"a".repeat(256), &edits, &[], &[])
    };
    assert_invalid(grown(1, 258), "a replacement is too long");
    assert_invalid(grown(20, 257), "make the note too long");
    // 256 + 19 * 256 is just 4 * 256 + 4096.
    assert!(grown(19, 257).result.is_ok());
}

#[test]
fn verdicts_cite_what_exists() {
    for entries in [&[][..], &[0, 2]] {
        assert_invalid(apply("Low mood", 0, 1, entries, 3), "not a name");
        assert_invalid(apply("sleep", 5, 1, entries, 3), "cites a finding");
        assert_invalid(apply("sleep", 0, 65, entries, 3), "too many criteria");
        assert!(apply("sleep", 4, 64, entries, 3).result.is_ok());
    }
    assert_invalid(apply("sleep", 0, 1, &[0, 3], 3), "entry does not exist");
    assert_invalid(apply("sleep", 0, 1, &[1, 0], 3), "out of order");
    assert_invalid(apply("sleep", 0, 1, &[1, 1], 3), "repeated");
    assert_invalid(apply("sleep", 0, 1, &[0], 1), "a note of one entry");
}
