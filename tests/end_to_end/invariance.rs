//! A note's findings do not depend on how it was saved, what it was batched with, or how many threads there are.

use std::num::NonZeroUsize;

use psynote::{Engine, Note, Quoter};
use psynote_formats::read_corpus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::{DISCHARGE, Desk, ENGINE, LETTER, project};

/// A record with each pair of offsets replaced by the ASCII letters and digits between them.
fn without_offsets(value: &Value, quoter: &Quoter) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| without_offsets(item, quoter)).collect(),
        Value::Object(keys) => {
            let kept = keys.iter().filter(|(key, _)| !["id", "text", "start", "end"].contains(&key.as_str()));
            let mut kept: Value = kept.map(|(key, value)| (key.clone(), without_offsets(value, quoter))).collect();
            if let (Some(start), Some(end)) = (value["start"].as_u64(), value["end"].as_u64()) {
                kept["words"] = json!(
                    quoter.quote(start as usize, end as usize).replace(|it: char| !it.is_ascii_alphanumeric(), "")
                );
            }
            kept
        }
        other => other.clone(),
    }
}

#[test]
fn how_a_file_was_saved_changes_nothing() {
    let typed = LETTER.replace('\'', "\u{2019}").replace(" mg", "\u{a0}mg").replace("low mood", "low\u{a0}mo\u{ad}od");
    let windows = format!("\u{feff}{}", typed.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let legacy = psynote_formats::Encoding::for_label(b"windows-1252").unwrap().encode(&typed).0.into_owned();
    let line = format!("\u{feff}{}\r\n", json!({"text": windows}));
    let desk = Desk::with(&[
        ("0-clean.txt", LETTER.as_bytes()),
        ("1-utf8.txt", windows.as_bytes()),
        ("2-utf16le.txt", &utf16(u16::to_le_bytes)),
        ("3-utf16be.txt", &utf16(u16::to_be_bytes)),
        ("4-mac.txt", LETTER.replace('\n', "\r").as_bytes()),
        ("5-legacy.txt", &legacy),
        ("6-lines.jsonl", line.as_bytes()),
        ("7-utf8-misread.txt", LETTER.replace('\'', "\u{2019}").as_bytes()),
    ]);
    let records = desk.run("analyze . --encoding windows-1252 --format jsonl").records();
    let findings = |record: &Value| without_offsets(record, &Quoter::new(record["text"].as_str().unwrap()));
    assert_eq!((records.len(), &records[0]["status"]), (8, &json!("ok")));
    for record in &records[1..] {
        assert_eq!(findings(record), findings(&records[0]), "{}", record["id"]);
    }
}

#[test]
fn a_note_gives_the_same_report_alone_or_in_a_stream_on_any_number_of_threads() {
    let records = read_corpus(vec![project("models/corpus/progress.txt")]).unwrap();
    let long = Note::new("long", [LETTER, DISCHARGE].concat().repeat(3));
    let notes: Vec<Note> = [long].into_iter().chain(records.iter().take(12).map(|record| record.note())).collect();
    let alone: Vec<_> = notes.iter().map(|note| ENGINE.analyze(note.clone())).collect();
    assert!(alone.iter().all(|report| report.analysis().is_ok()));
    for threads in [1, 5] {
        let engine = Engine::builder().threads(NonZeroUsize::new(threads).unwrap()).build().unwrap();
        assert!(
            engine.analyze_stream(notes.clone().into_iter().map(Ok)).eq(alone.iter().cloned()),
            "{threads} threads"
        );
    }
}

#[test]
fn offsets_point_into_the_note_whatever_comes_before() {
    let pieces = [
        "😢", "é", "e\u{301}", "İ", "ß", "\r\n", "\r", "\u{200b}", "\u{feff}", "’", "…", "ﬁ", "失眠", "否認", "w/o",
        "PT", "(", "\u{a0}", "Ａ", " ", ".",
    ];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..60 {
        let noise: String = (0..random.random_range(0..25)).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        let text = format!(
            "Seen in the clinic this morning with her daughter {noise}\n\nPlan:\nContinue sertraline 50\u{a0}mg."
        );
        let report = ENGINE.analyze(Note::new("n", &text));
        let (analysis, quoter) =
            (report.analysis().unwrap_or_else(|problem| panic!("{text:?}: {problem}")), Quoter::new(&text));
        let quoted: Vec<_> = analysis.spans.iter().map(|span| quoter.quote(span.start, span.end)).collect();
        assert!(quoted.ends_with(&["sertraline", "50\u{a0}mg"]), "{text:?}: {quoted:?}");
        assert!(analysis.spans.windows(2).all(|pair| pair[0].end <= pair[1].start), "{text:?}");
    }
}
