//! The command's inputs, outputs and exit status.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::support::{DISCHARGE, Desk, LETTER, project};

#[test]
fn files_folders_and_standard_input_come_out_in_order() {
    let lines = "{\"id\": 7, \"patient\": \"p1\", \"date\": \"2024-03-14\", \"text\": \"Low mood.\"}\n\n{\"text\": \"Poor sleep.\"}\n";
    let desk = Desk::with(&[
        ("notes/b/letter.txt", LETTER.as_bytes()),
        ("notes/a.jsonl", lines.as_bytes()),
        ("notes/.hidden", b"\0"),
        ("last.txt", DISCHARGE.as_bytes()),
    ]);
    let run = desk.feed("analyze notes - last.txt --format jsonl", "Denies hallucinations.");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    let records = run.records();
    let ids: Vec<_> = records.iter().map(|record| record["id"].as_str().unwrap().replace('\\', "/")).collect();
    assert_eq!(ids, ["7", "notes/a.jsonl:3", "notes/b/letter.txt", "-", "last.txt"]);
    assert_eq!((&records[0]["patient"], &records[0]["date"]), (&json!("p1"), &json!("2024-03-14")));

    let letter = &records[2];
    assert_eq!(
        (&letter["status"], &letter["text"], &letter["labels"]),
        (&json!("ok"), &json!(LETTER), &json!(["major_depression"]))
    );
    assert_eq!(letter["screening"].as_object().unwrap().len(), 5);
    assert_eq!(
        (&letter["rules"][0]["id"], &letter["rules"][0]["outcome"]),
        (&json!("mdd-five-symptom"), &json!("met"))
    );
    assert_eq!(letter["provenance"]["components"].as_object().unwrap().len(), 4);
}

#[test]
fn the_summary_puts_risk_first_and_passes_no_escape_codes() {
    let note = LETTER.replace("fleeting", "\u{1b}[2J fleeting");
    let run = Desk::with(&[]).feed("analyze -", &note);
    let order = [
        "suicidal thoughts: CURRENT",
        "suicide attempt: past",
        "major depression",
        "depressed mood",
        "sertraline",
        "phq9",
    ];
    let places = order.map(|words| run.stdout.find(words).unwrap_or_else(|| panic!("no {words} in\n{}", run.stdout)));
    assert!(places.is_sorted(), "{}", run.stdout);
    assert!(!run.stdout.contains('\u{1b}'));
}

#[test]
fn a_pipe_gets_each_answer_before_it_sends_the_next_note() {
    let desk = Desk::with(&[]);
    let mut child = desk.command("analyze - --format jsonl").spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for id in ["first", "second"] {
        writeln!(input, "{}", json!({"id": id, "text": "Low mood."})).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()["id"], id);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn an_output_never_replaces_an_input() {
    let desk = Desk::with(&[("notes/a.txt", LETTER.as_bytes())]);
    for arguments in
        ["analyze notes/a.txt -o notes/../notes/a.txt", "analyze notes -o notes/a.txt", "evaluate notes -o notes/a.txt"]
    {
        let run = desk.run(arguments);
        assert_eq!(run.status, 2);
        assert!(run.stderr.contains("one of the inputs"), "{}", run.stderr);
        assert_eq!(desk.read("notes/a.txt"), LETTER);
    }
}

#[test]
fn a_killed_run_leaves_the_former_output_whole() {
    let desk = Desk::with(&[("out.jsonl", b"former"), ("note.txt", LETTER.as_bytes())]);
    let mut child = desk.command("analyze - -o out.jsonl").spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "{{\"text\": \"Low mood.\"}}\n{{\"text\": 1}}").unwrap();
    // The second line's failure is reported only after the first note is written.
    BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(desk.read("out.jsonl"), "former");
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2, "a partial file is left");

    assert_eq!(desk.run("analyze note.txt -o out.jsonl").status, 0);
    assert_eq!(serde_json::from_str::<Value>(&desk.read("out.jsonl")).unwrap()["status"], "ok");
}

#[test]
fn a_bad_call_names_its_cause() {
    let desk = Desk::with(&[("note.txt", LETTER.as_bytes()), ("rule.wasm", b"not wasm"), ("empty/.keep", b"")]);
    for (arguments, cause) in [
        ("analyze missing.txt", "missing.txt"),
        ("analyze empty", "no notes"),
        ("analyze note.txt --encoding klingon", "charset"),
        ("analyze note.txt --rule-sections histroy", "present_illness"),
        ("analyze note.txt --rule rule.wasm", "rule.wasm"),
        ("analyze note.txt --model empty", "manifest.json"),
        ("analyze note.txt -o nowhere/out.txt", "folder does not exist"),
        ("train note.txt -o model", "note.txt:1"),
    ] {
        let run = desk.run(arguments);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{arguments}");
        assert!(run.stderr.contains(cause), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn output_can_be_scored_against_markup_and_against_the_model_itself() {
    let gold = "### n1 none\nDenies [[low mood|symptom|low_mood|negated]]. Takes [[ibuprofen|medication|ibuprofen]].\n";
    let desk = Desk::with(&[("gold.txt", gold.as_bytes())]);
    let note = json!({"id": "n1", "text": "Denies low mood. Takes ibuprofen."});
    assert_eq!(desk.feed("analyze - -o predicted.jsonl", &note.to_string()).status, 0);

    let (from_file, from_model) =
        (desk.run("evaluate gold.txt --predictions predicted.jsonl"), desk.run("evaluate gold.txt"));
    assert_eq!((from_file.status, &from_file.stdout), (0, &from_model.stdout));
    assert!(from_file.stdout.contains("medication") && from_file.stdout.contains("1.000"), "{}", from_file.stdout);
    assert!(desk.run("evaluate --agreement gold.txt predicted.jsonl").stdout.contains("kappa"));
    assert_eq!(desk.run("evaluate gold.txt --predictions predicted.jsonl -o errors.html").status, 0);
    assert!(desk.read("errors.html").contains("<html"));
}

#[test]
fn given_spans_keep_their_places_and_get_attributes() {
    let spans = json!([{"start": 27, "end": 36, "label": "target"}, {"start": 5, "end": 13, "label": "symptom", "negated": true}]);
    let note = json!({"id": "n1", "text": "Has\u{a0} low mood. No signs of pneumonia.", "spans": spans});
    let records = Desk::with(&[]).feed("analyze - --given-spans --format jsonl", &note.to_string()).records();
    assert!(records[0].get("labels").is_none(), "a note that was not searched was screened");
    let summary = |span: &Value| json!([span["start"], span["end"], span["label"], span["concept"], span["negated"]]);
    let found: Vec<_> = records[0]["spans"].as_array().unwrap().iter().map(summary).collect();
    assert_eq!(found, [json!([27, 36, "target", null, true]), json!([5, 13, "symptom", "low_mood", null])]);
}

#[test]
fn a_rule_file_runs_beside_the_built_in_rule() {
    let rule = std::fs::read(project("guest/components/mdd-five-symptom.wasm")).unwrap();
    let desk = Desk::with(&[("note.txt", LETTER.as_bytes()), ("ours.wasm", &rule)]);
    let records =
        desk.run("analyze note.txt --rule ours.wasm --rule-sections mental_status,plan --format jsonl").records();
    let outcomes: Vec<_> =
        records[0]["rules"].as_array().unwrap().iter().map(|rule| json!([rule["id"], rule["outcome"]])).collect();
    assert_eq!(outcomes, [json!(["mdd-five-symptom", "insufficient_evidence"]), json!(["ours", "met"])]);
}
