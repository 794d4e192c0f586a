#[path = "../../sections/tests/arbitrary/mod.rs"]
mod arbitrary;

use psynote_guest::{Normalization, Normalizer, Range, Section, Setting, SettingProblem, UnreadReason};
use psynote_normalize::Normalize;

fn normalize(text: &str) -> Normalization {
    Normalize::normalize(Vec::new(), text.into(), Vec::new())
}

/// What the models read, with single spaces.
fn apply(text: &str, normalization: &Normalization) -> String {
    let mut read = text.to_owned();
    for edit in normalization.edits.iter().rev() {
        read.replace_range(edit.range.indices(), &edit.replacement);
    }
    read.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    let found = cases.iter().map(|&(text, expected)| (text, expected, apply(text, &normalize(text))));
    let wrong: Vec<_> = found.filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn unread(text: &str) -> Vec<(&str, UnreadReason)> {
    normalize(text).unread.iter().map(|unread| (unread.range.of(text), unread.reason)).collect()
}

fn abbreviation(short: &str, long: &str) -> Setting {
    Setting { key: "abbreviation".into(), values: vec![short.into(), long.into()] }
}

#[test]
fn lowers_each_run_of_capitals_in_one_edit() {
    let text = "MoCA LOW";
    let edits = normalize(text).edits;
    let edits: Vec<_> = edits.iter().map(|edit| (edit.range.of(text), edit.replacement.as_str())).collect();
    assert_eq!(edits, [("M", "m"), ("CA", "ca"), ("LOW", "low")]);
}

#[test]
fn writes_out_shorthand_and_symbols() {
    assert_reads(&[
        ("Pt c/o wt loss w/o sx", "patient complains of weight loss without symptoms"),
        ("54y/o w/anxiety & H/O mania", "54 year old with anxiety and history of mania"),
        ("☐SI ☑ guilt, sleep↓, ↑appetite", "[ ] si [x] guilt, sleep decreased, increased appetite"),
    ]);
}

#[test]
fn leaves_ambiguous_shorthand_and_other_symbols() {
    for text in [
        "OD SI HI MS d/c PT",
        "w/c 3 May, w/e leave",
        "A&E",
        "https://a.example/pt/hx?a=1&b",
        "5% w/v",
        "5 µg β-blocker → café",
    ] {
        assert_reads(&[(text, &text.to_ascii_lowercase())]);
        assert_eq!(unread(text), []);
    }
}

#[test]
fn translates_the_chinese_that_governs_english() {
    assert_reads(&[
        ("否認 suicidal ideation", "denies suicidal ideation"),
        ("病人否认有SI,但有insomnia", "denies si,but has insomnia"),
        ("無明顯delusion", "no delusion"),
        ("母親有 bipolar disorder", "mother has bipolar disorder"),
        ("無法排除 dementia", "possible dementia"),
        ("否認失眠及 anxiety", "no anxiety"),
        ("SI: 無 HI: 否認", "si: no hi: denied"),
        ("Thought: 無 delusion", "thought: no delusion"),
        ("depression(母親)", "depression(mother)"),
        ("AH: 無,情緒低落", "ah: no ,"),
    ]);
}

#[test]
fn a_negator_that_governs_chinese_is_not_translated() {
    assert_reads(&[
        ("全身無力 fatigue", "fatigue"),
        ("不安anxiety", "anxiety"),
        ("sleep不好", "sleep"),
        ("否認幻聽,insomnia", ",insomnia"),
        ("否認幻聽,仍有 insomnia", "has insomnia"),
    ]);
}

#[test]
fn reports_each_run_of_another_script() {
    let found = unread("Said 我很累, 睡不著。 and не могу спать today. 否認 SI.");
    assert_eq!(found, ["我很累, 睡不著。", "не могу спать"].map(|run| (run, UnreadReason::OtherLanguage)));
}

#[test]
fn a_short_note_in_another_language_is_mostly_unread() {
    let letters = |text: &str| text.chars().filter(|letter| letter.is_alphabetic()).count();
    let notes = [
        "Paciente de 45 años con ánimo bajo.\nNiega ideación suicida.",
        "PACIENTE CON INSOMNIO DESDE HACE DOS MESES.\nNO TIENE APETITO.",
        "Patientin berichtet über Schlafstörungen.\nKeine Suizidgedanken.",
        "Depressive Episode mit Antriebsminderung.\nSuizidalität wird verneint.",
        "Patient triste depuis trois mois.\nPas d'idées suicidaires.",
        "Doente com humor deprimido.\nNão tem ideação suicida.",
        "Il paziente riferisce umore depresso.\nNon dorme da due settimane.",
        "Patiënt is somber en slaapt slecht.\nGeen suïcidale gedachten.",
        "Pacjent zgłasza obniżony nastrój.\nMyśli samobójcze neguje.",
        "Hasta iki aydır mutsuz.\nİntihar düşüncesi yok.",
        "Bệnh nhân mất ngủ hai tháng.\nKhông có ý định tự sát.",
        "Pasien mengeluh sulit tidur.\nTidak ada ide bunuh diri.",
        "Patienten är nedstämd och sover dåligt.\nInga självmordstankar.",
        "Ο ασθενής αναφέρει αϋπνία.\nΑρνείται αυτοκτονικό ιδεασμό.",
    ];
    let read = notes
        .iter()
        .filter(|text| unread(text).iter().map(|(run, _)| letters(run)).sum::<usize>() * 2 <= letters(text));
    assert_eq!(read.collect::<Vec<_>>(), Vec::<&&str>::new());
}

#[test]
fn terse_english_names_and_latin_are_read() {
    for text in [
        "45M BIBA s/p OD. EtOH neg. ALS, MI, DES. LA 4.2 cm.",
        "Sertraline 50 mg po od\nZopiclone 7.5 mg nocte prn\nOlanzapine 10 mg im stat",
        "Dr María de los Ángeles Núñez, Dr van der Berg, Mme Le Roux",
        "Folie à deux, la belle indifférence, déjà vu.",
        "Carcinoma in situ, status quo ante, nil per os, sine qua non.",
        "Hamstrung, overstrung. Sober 2 yrs, pro con list, ADA form, Dan present.",
    ] {
        assert_eq!(unread(text), [], "{text}");
    }
    let quoted = unread("She said \"no tengo ganas de nada\" and wept.");
    assert_eq!(quoted, [("no tengo ganas de nada", UnreadReason::OtherLanguage)]);
}

#[test]
fn encoded_and_damaged_text_is_not_text() {
    let base64 = "JVBERi0xLjQKJcfsj6IKNSAwIG9iago8PC9MZW5ndGggNiAwIFI+Pg==";
    for run in [base64, &"00ff".repeat(16), "\u{fffd}\u{fffd}"] {
        assert_eq!(unread(&format!("See: {run} above")), [(run, UnreadReason::NotText)]);
    }
    assert_eq!(unread("insomnia/anhedonia/guilt/fatigue/hopelessness/PHQ9"), []);
    assert_reads(&[("doesn\u{fffd}t sleep", "doesn't sleep")]);
}

#[test]
fn subsection_headings_are_titles() {
    let section = |start, heading_end, subsection| Section {
        range: Range::new(start, 14),
        heading: Range::new(start, heading_end),
        kind: "other".into(),
        subsection,
    };
    let sections = vec![section(0, 4, false), section(5, 10, true)];
    assert_eq!(Normalize::normalize(Vec::new(), "MSE: Mood: low".into(), sections).titles, [Range::new(5, 10)]);
}

#[test]
fn follows_a_sites_abbreviations() {
    let settings =
        vec![abbreviation("OD", "Overdose"), abbreviation("d/c", "discharge"), abbreviation("sx", "surgery")];
    let text = "OD, 5 mg od, D/C after sx, ODD";
    let normalization = Normalize::normalize(Normalize::prepare(settings).unwrap(), text.into(), Vec::new());
    assert_eq!(apply(text, &normalization), "overdose, 5 mg od, discharge after surgery, odd");
}

#[test]
fn refuses_bad_settings() {
    let problem = |setting| Normalize::prepare(vec![setting]).unwrap_err().problem;
    assert_eq!(problem(Setting { key: "heading".into(), values: Vec::new() }), SettingProblem::UnknownKey);
    for (short, long) in [("", "nothing"), ("a b", "two words"), ("x", " "), ("x", &"y".repeat(300))] {
        assert_eq!(problem(abbreviation(short, long)), SettingProblem::BadValue);
    }
}

#[test]
fn any_text_gets_valid_edits() {
    for text in arbitrary::texts(20_000) {
        let Normalization { edits, unread, .. } = normalize(&text);
        arbitrary::assert_ordered(&text, edits.iter().map(|edit| edit.range));
        arbitrary::assert_ordered(&text, unread.iter().map(|unread| unread.range));
        assert!(unread.iter().all(|unread| edits.iter().any(|edit| edit.range == unread.range)), "{text:?}");
        for edit in edits {
            assert!(edit.replacement.len() <= edit.range.indices().len() + 256, "{text:?}");
            assert!(!edit.replacement.contains(|letter: char| letter.is_ascii_uppercase()), "{text:?}");
        }
    }
}
