//! A note that cannot be read says why, costs only itself, and never looks like a negative screen.

use psynote::{Cause, MAX_NOTE_BYTES, Note, Span};

use crate::support::{Desk, ENGINE, LETTER, analyze};

/// Stands for a note's private words.
const SECRET: &str = "Zebediah";

#[test]
fn each_bad_note_has_its_cause_and_the_run_goes_on() {
    let lines = format!(
        "{{\"id\": \"a\", \"text\": [\"{SECRET}\"]}}\n{{\"text\": \"{SECRET}\n{{\"id\": \"c\", \"note\": \"{SECRET}\"}}\n"
    );
    let utf16: Vec<u8> = format!("{SECRET} is low").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let oversized = format!("{SECRET} ").repeat(MAX_NOTE_BYTES / SECRET.len());
    let cases: [(&str, &[u8], &[&str]); 11] = [
        ("01.txt", b" \r\n\t", &["empty"]),
        ("02.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR Zebediah", &["binary"]),
        ("03.txt", b"Zebediah is low and won\x92t eat", &["undecodable"]),
        ("04.txt", oversized.as_bytes(), &["too_large"]),
        ("05.txt", "病人最近心情低落,失眠,食慾不振,有自殺意念。Zebediah".as_bytes(), &["not_english"]),
        (
            "06.txt",
            "Zebediah refiere que está muy triste desde hace dos meses y que no puede dormir por las noches."
                .as_bytes(),
            &["not_english"],
        ),
        ("07.txt", b"%PDF-1.7 Zebediah", &["unsupported_format"]),
        ("08.csv", b"id,text\n1,Zebediah is low", &["unsupported_format"]),
        ("09.txt", &utf16, &["binary"]),
        ("10.jsonl", lines.as_bytes(), &["bad_record"; 3]),
        ("11.txt", LETTER.as_bytes(), &[]),
    ];
    let run = Desk::with(&cases.map(|(name, bytes, _)| (name, bytes))).run("analyze . --format jsonl");
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("10.jsonl:2") && !run.stderr.contains(SECRET), "{}", run.stderr);

    let mut records = run.records();
    assert_eq!(records.pop().unwrap()["status"], "ok");
    let causes: Vec<_> = records.iter().map(|record| record["cause"].as_str().unwrap()).collect();
    assert_eq!(causes, cases.map(|(.., causes)| causes).concat());
    for record in &records {
        assert_eq!(record["status"], if record["cause"] == "empty" { "skipped" } else { "failed" });
        assert!(!record["reason"].as_str().unwrap().contains(SECRET));
        assert!(["labels", "screening", "spans", "criteria", "rules"].iter().all(|key| record.get(key).is_none()));
    }
}

#[test]
fn an_empty_note_is_no_failure() {
    let run = Desk::with(&[("empty.txt", b"\xef\xbb\xbf")]).run("analyze empty.txt");
    assert_eq!(run.status, 0);
    assert!(run.stdout.contains("not screened"), "{}", run.stdout);
}

#[test]
fn the_library_refuses_the_same_notes() {
    let cause = |note: Note| ENGINE.analyze(note).analysis().unwrap_err().cause;
    assert_eq!(cause(Note::new("n", "a ".repeat(MAX_NOTE_BYTES / 2 + 1))), Cause::TooLarge);
    assert_eq!(cause(Note::new("n", "low\0mood")), Cause::Binary);
    assert_eq!(cause(Note::new("n", r"{\rtf1 low mood}")), Cause::UnsupportedFormat);
    for date in ["03/04/2021", "2023-02-29"] {
        assert_eq!(cause(Note { date: Some(date.into()), ..Note::new("n", "low mood") }), Cause::BadRecord);
    }
    let beyond = Span { start: 4, end: 99, label: "target".into(), ..Span::default() };
    assert_eq!(cause(Note { given_spans: Some(vec![beyond]), ..Note::new("n", "low mood") }), Cause::BadRecord);
}

#[test]
fn the_screener_abstains_when_there_is_too_little() {
    let template =
        "HISTORY OF PRESENT ILLNESS:\nPAST MEDICAL HISTORY:\nMENTAL STATUS EXAMINATION:\nAppearance:\nPLAN:\n"
            .repeat(3);
    let swahili = "Mgonjwa anasema hajalala vizuri kwa wiki tatu. Amepoteza hamu ya kula chakula, analia kila siku asubuhi. \
                   Familia yake ina wasiwasi mkubwa kuhusu hali yake tangu alipopoteza kazi yake mwaka jana.";
    for text in
        ["See attached.", "Please see the scanned letter from the clinic for full details.", "...", &template, swahili]
    {
        let analysis = analyze(text);
        assert!(analysis.abstention.is_some() && analysis.labels.is_none() && analysis.screening.is_none(), "{text}");
    }
}
