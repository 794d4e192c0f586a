use psynote_guest::{Layout, Sectioner, Setting, SettingProblem};
use psynote_sections::Sections;

fn setting(key: &str, values: &[&str]) -> Vec<Setting> {
    vec![Setting { key: key.into(), values: values.iter().map(|&value| value.into()).collect() }]
}

fn split(text: &str) -> Layout {
    Sections::split(Vec::new(), text.into())
}

/// The kinds in order, with `>` before a subsection's.
fn outline(layout: &Layout) -> String {
    let kinds =
        layout.sections.iter().map(|section| [if section.subsection { ">" } else { "" }, &section.kind].concat());
    kinds.collect::<Vec<_>>().join(" ")
}

/// Each entry's month and day, or `?`.
fn dates(layout: &Layout) -> String {
    let days = layout.entries.iter().map(|entry| Some(format!("{}-{}", entry.date?.month?, entry.date?.day?)));
    days.map(|day| day.unwrap_or("?".into())).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_each(describe: fn(&Layout) -> String, cases: &[(&str, &str)]) {
    let found: Vec<_> = cases.iter().map(|&(text, expected)| (text, expected, describe(&split(text)))).collect();
    let wrong: Vec<_> = found.iter().filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn finds_a_heading_in_every_style() {
    let own_line = ["Family history", "FAMILY HX", "## Family History", "Family History\n-----", "3. Family history"];
    let inline =
        ["FHx:", "[Family History]", "【Family History】", "**Family history:**", "Family history -", "三、家族史:"];
    for text in
        own_line.map(|title| format!("{title}\nNil.")).into_iter().chain(inline.map(|title| format!("{title} Nil.")))
    {
        assert_eq!(outline(&split(&text)), "family_history", "{text}");
    }
}

#[test]
fn tells_headings_from_what_looks_like_them() {
    assert_each(
        outline,
        &[
            (
                "CC: Low mood. HISTORY OF PRESENT ILLNESS: Two weeks.,PLAN: Admit.",
                "chief_complaint present_illness plan",
            ),
            ("S: tired\nO: flat\nA: depression\nP: review", "subjective objective assessment plan"),
            ("S: wakes early\nI: low\nG: none\nE: low\nC: poor\nA: fair\nP: slow\nS: none", ""),
            ("Suicidal thoughts: No\nLow mood: Yes\nHALLUCINATIONS: NO\nBP: 120/80\nP: 72", ""),
            ("SUICIDAL IDEATION: Denies any at present.", ""),
            ("PROCEDURE: Bilateral ECT.", "other"),
            ("FAMILY HISTORY:\nMOTHER: Depression.\nFATHER: Gout.", "family_history"),
            ("Diagnoses:\n1. Depression\n2. Substance use", "diagnosis"),
            ("Diagnoses:\nDepression\nSubstance use\nPlan\nReview.", "diagnosis plan"),
            ("Medications:\nLITHIUM: 400 mg at night\nSERTRALINE: 50 mg", "medications"),
            ("We went over her medications and the plan: she agreed.", ""),
        ],
    );
}

#[test]
fn nests_subsections() {
    assert_each(
        outline,
        &[
            (
                "Brief History\nLow.\n[Past History] Gout.\n2. Family: an aunt.\nLaboratory\nNormal.",
                "brief_history >past_history >family_history investigations",
            ),
            ("MSE: Mood: low. Affect: flat. Hallucinations: none.", "mental_status >other >other"),
            ("ROS:\nHEENT: Clear.\nPsychiatric: Anxious.\nPlan: Rest.", "review_of_systems >other >other plan"),
            ("IMPRESSION:\nAxis I: Dysthymia.\nAXIS II: Deferred.", "assessment >diagnosis >diagnosis"),
            ("Plan:\n- Medications: no change\nSocial: housing letter", "plan >medications"),
        ],
    );
}

#[test]
fn a_section_does_not_run_on_over_other_matters() {
    for (section, rest) in [
        ("FHx: mother had depression", "\n\nHer mother says that she is low."),
        ("FHx: mother had depression\nFather drank.", "\nShe is low in mood."),
        ("Family history\nMother has gout.\n\nHer brother is well.", "\n\nShe is low in mood."),
        ("Allergies: penicillin", "\nTakes sertraline.\nHPI: Low.\nPlan: Review."),
        ("Diagnosis: dysthymia", "\n\nI saw her today."),
        ("HPI: Low.\n\nAlso tired.", "\nPlan: Review."),
    ] {
        let text = [section, rest].concat();
        assert_eq!(split(&text).sections[0].range.of(&text), section);
    }
}

#[test]
fn cuts_sentences() {
    // Each bar is a boundary.
    for marked in [
        "Dr. J. Rao gave 0.5 mg p.o. b.i.d. for tremor, e.g. at rest. |It helped.",
        "Takes it b.i.d. |She has hepatitis C. |No jaundice.",
        "Denies paranoia.|Reports insomnia.",
        "Imp: |?dementia, ? delirium. |Is he safe? |Yes.",
        "1. Stop lithium. |2. Review.\n|- no panic\n|- low mood",
        "No paranoia\n|Olanzapine 10 mg at night\n|fatigue all day",
        "She has not had any\n  \n|low mood is the complaint",
        "He came to the clinic with his wife and firmly denied\nsuicidal thoughts. |He sleeps well.",
        "Low mood: Yes\n|Suicidal thoughts: No",
        "She said \"leave me.\" |Then she wept.",
        "情緒低落。|No SI.",
    ] {
        let text = marked.replace('|', "");
        let found: Vec<_> = split(&text).sentences.iter().map(|sentence| sentence.of(&text)).collect();
        assert_eq!(found, marked.split('|').map(str::trim).collect::<Vec<_>>());
    }
}

#[test]
fn splits_dated_contacts() {
    assert_each(
        dates,
        &[
            ("14/03/2019 10:30 Dr Rao\nLow.\nPlan:\nReview.\n\n21/03/2019 09:00 Dr Rao\nBetter.", "3-14 3-21"),
            ("Progress notes:\n2019-03-14 Seen at home, low.\n2019-03-21 Better today.", "3-14 3-21"),
            ("Date: 03/04/2019\nLow.\nDate: 05/04/2019\nBetter.", "? ?"),
            ("Progress note 14/03/2019\nLow.\n\nProgress note 21/03/2019\nBetter.", "3-14 3-21"),
            ("[Thu 14 Mar 2019 10:30] Low.\n[Fri 15 Mar 2019 08:00] Slept.", "3-14 3-15"),
            ("She was low on arrival.\n\nDate: 14/03/2019\nLow.\n\nDate: 21/03/2019\nBetter.", "? 3-14 3-21"),
            ("14/03/2019 Low.\nLevels:\n13/01/2019 0.6\n13/02/2019 0.7\n\n21/03/2019 Better.", "3-14 3-21"),
            ("14/03/2019: Low.\nMSE:\nFlat.\n21/03/2019: Better.", "3-14 3-21"),
        ],
    );
}

#[test]
fn other_dates_do_not_split_a_note() {
    assert_each(
        dates,
        &[
            ("Past psychiatric history:\n14/03/2015 Admitted.\n21/06/2017 Overdose.", "?"),
            ("She has been admitted twice before.\n14/03/2015 Mania.\n21/06/2017 Overdose.", "?"),
            ("DOB: 14/03/1960\nAdmission date: 14/03/2019\nDate of discharge: 21/03/2019\nWell.", "?"),
            ("Date of birth:\n14/03/1960\nWell.", "?"),
            ("Date of service: 3/14/2019\nLabs:\n1/13/2019 08:00 Li 0.6\n2/13/2019 08:00 Li 0.7", "3-14"),
            ("Name: A Patel   Clinic date: 14/03/2019\nWell.\nDate: 15/03/2019", "3-14"),
            ("Name: A Patel DOB: 13/01/1960 Date of service: 14/03/2019\nWell.", "3-14"),
            ("14 March 2019\n\nDear Dr Rao,\nShe is well.\nReview date: 14/06/2019\nYours sincerely", "3-14"),
            ("14 March 2019\nShe is well.\nDr Rao\n15 March 2019", "3-14"),
        ],
    );
}

#[test]
fn follows_a_sites_settings() {
    let settings = [setting("heading", &["Kin & carers", "family_history"]), setting("date-order", &["dmy"])].concat();
    let layout =
        Sections::split(Sections::prepare(settings).unwrap(), "Date: 03/04/2019\nKIN AND CARERS: an aunt".into());
    assert_eq!((outline(&layout).as_str(), dates(&layout).as_str()), ("family_history", "4-3"));
}

#[test]
fn refuses_bad_settings() {
    let problem = |key, values| Sections::prepare(setting(key, values)).unwrap_err().problem;
    assert_eq!(problem("headings", &[]), SettingProblem::UnknownKey);
    assert_eq!(problem("heading", &["Kin", "Family History"]), SettingProblem::BadValue);
    assert_eq!(problem("heading", &["--", "plan"]), SettingProblem::BadValue);
    assert_eq!(problem("date-order", &["ymd"]), SettingProblem::BadValue);
}
