use psynote_formats::{Encoding, ReadOptions, markup, read_corpus, read_notes};
use psynote_record::{Cause, Prescriber, Quoter};

/// The text or the cause of each note in a file.
fn read(name: &str, bytes: &[u8], encoding: Option<&str>) -> Vec<Result<String, Cause>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let options =
        ReadOptions { encoding: encoding.and_then(|label| Encoding::for_label(label.as_bytes())), given_spans: false };
    read_notes(vec![folder.path().into()], options)
        .map(|note| note.map(|note| note.text).map_err(|it| it.problem.cause))
        .collect()
}

#[test]
fn a_bad_line_costs_only_itself() {
    let notes = read(
        "notes.jsonl",
        b"{\"text\": \"a\"}\r\n{\"text\": \"\xff\"}\n[]\n{\"text\": null}\n\xef\xbb\xbf{\"text\": \"b\"}",
        None,
    );
    assert_eq!(
        notes,
        [Ok("a".into()), Err(Cause::Undecodable), Err(Cause::BadRecord), Err(Cause::BadRecord), Ok("b".into())]
    );
}

#[test]
fn json_is_never_read_as_prose() {
    assert_eq!(
        read("export.txt", b"\n{ \"text\": \"a\"}\n{\"text\": \"b\"}\n", None),
        [Ok("a".into()), Ok("b".into())]
    );
    for json in [
        "{\n  \"text\": \"a\"\n}",
        "[{\"text\": \"a\"}]",
        "[ { \"text\": \"a\"}]",
        "[\n{\"text\": \"a\"}]",
        "{\"resourceType\": \"Bundle\"}",
    ] {
        assert_eq!(read("export", json.as_bytes(), None), [Err(Cause::UnsupportedFormat)], "{json}");
    }
    for prose in ["[x] insomnia", "{draft} low mood"] {
        assert_eq!(read("note", prose.as_bytes(), None), [Ok(prose.into())]);
    }
}

#[test]
fn a_named_charset_is_decoded_or_refused() {
    assert_eq!(read("note.txt", b"\xa7\x5f\xbb\x7b SI", Some("big5")), [Ok("否認 SI".into())]);
    assert_eq!(read("note.txt", b"SI \xa7", Some("big5")), [Err(Cause::Undecodable)]);
}

#[test]
fn markup_gives_spans_in_code_points() {
    let text = "### n1 dementia,bipolar\r\nZoë: [[[sad|symptom|low_mood]]] on [[Zoloft|medication|sertraline|gp]]. [[PHQ-9 14|assessment|phq9|=14]]\r\n\r\n\
                ### n2 - unmarked\r\nWell.";
    let records = markup::parse(text).unwrap();
    let [first, second] = records.as_slice() else { panic!("not two records") };
    assert_eq!(first.text, "Zoë: [sad] on Zoloft. PHQ-9 14");
    let quoted: Vec<_> = first.spans.iter().map(|span| Quoter::new(&first.text).quote(span.start, span.end)).collect();
    assert_eq!(quoted, ["sad", "Zoloft", "PHQ-9 14"]);
    assert_eq!((first.spans[1].attributes.prescriber, first.spans[2].parsed.value), (Prescriber::Gp, Some(14.0)));
    assert_eq!(first.labels.as_deref().unwrap(), ["bipolar", "dementia"]);
    assert_eq!((first.criteria.as_deref().unwrap(), first.annotated.len()), (&["depressed_mood".to_owned()][..], 13));
    assert!(second.labels.is_none() && second.criteria.is_none() && second.annotated.is_empty());
}

#[test]
fn a_fault_in_markup_names_its_line_and_not_its_text() {
    for body in [
        "[[secret|symptom|sadness]]",
        "[[secret|sign]]",
        "[[secret|time|negated]]",
        "[[secret|time] [[b|time]]",
        "secret]]",
        "### secret flu",
    ] {
        let error = markup::parse(&format!("### n1 none\nFirst line.\n{body}\nLast line.")).unwrap_err();
        assert_eq!(error.line, 3, "{body}");
        assert!(!error.to_string().contains("secret"));
    }
}

#[test]
fn the_projects_corpus_is_well_formed_with_distinct_ids() {
    let records = read_corpus(vec![concat!(env!("CARGO_MANIFEST_DIR"), "/../../models/corpus").into()]).unwrap();
    let ids: std::collections::HashSet<_> = records.iter().map(|record| &record.id).collect();
    assert!(records.len() > 2000);
    assert_eq!(ids.len(), records.len());
}
