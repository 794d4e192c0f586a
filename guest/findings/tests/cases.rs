//! Runs the one-line cases in `cases/`. `cases/README.md` explains how to write one.

mod support;

use psynote_findings::Findings;
use psynote_guest::{
    Attributes, BadSetting, Certainty, Draft, Experiencer, Finder, Finding, Prescriber, Range, Relation, Setting,
    SettingProblem, Temporality, Value,
};

/// A marked stretch of a case's text, and the fields after it.
struct Mark<'a> {
    range: Range,
    fields: Vec<&'a str>,
}

type Flag = (&'static str, fn(&mut Attributes));

const FLAGS: [Flag; 9] = [
    ("negated", |attributes| attributes.negated = true),
    ("family", |attributes| attributes.experiencer = Experiencer::Family),
    ("other_person", |attributes| attributes.experiencer = Experiencer::Other),
    ("uncertain", |attributes| attributes.certainty = Certainty::Uncertain),
    ("proposed", |attributes| attributes.certainty = Certainty::Proposed),
    ("past", |attributes| attributes.temporality = Temporality::Past),
    ("gp", |attributes| attributes.prescriber = Prescriber::Gp),
    ("secondary_care", |attributes| attributes.prescriber = Prescriber::SecondaryCare),
    ("other_prescriber", |attributes| attributes.prescriber = Prescriber::Other),
];

impl Mark<'_> {
    fn finding(&self) -> Finding {
        let is_concept = |field: &&str| !field.contains(['=', ':']) && FLAGS.iter().all(|(flag, _)| flag != field);
        let mut finding = Finding::new(self.range, self.fields[0], self.fields.get(1).copied().filter(is_concept));
        for (_, set) in FLAGS.iter().filter(|(flag, _)| self.fields.contains(flag)) {
            set(&mut finding.attributes);
        }
        if let Some(confidence) = self.fields.iter().find_map(|field| field.strip_prefix("p:")) {
            finding.confidence = confidence.parse().unwrap();
        }
        finding
    }
}

/// The plain text, the expected findings and the candidates.
fn parse(mut rest: &str) -> (String, Vec<Mark<'_>>, Vec<Mark<'_>>) {
    let (mut text, mut open, mut expected, mut candidates) = (String::new(), Vec::new(), Vec::new(), Vec::new());
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        if rest.starts_with("[[") || rest.starts_with("{{") {
            open.push((text.len(), if next == '[' { "]]" } else { "}}" }));
            length = 2;
        } else if let Some((start, closer)) = open.pop_if(|_| next == '|') {
            let end = rest.find(closer).expect("a mark is closed");
            let mark = Mark { range: Range::new(start, text.len()), fields: rest[1..end].split('|').collect() };
            if closer == "]]" { &mut expected } else { &mut candidates }.push(mark);
            length = end + 2;
        } else if rest.starts_with("\\n") {
            text.push('\n');
            length = 2;
        } else {
            text.push(next);
        }
        rest = &rest[length..];
    }
    (text, expected, candidates)
}

fn setting(line: &str) -> Setting {
    let (key, values) = line.split_once(' ').unwrap_or((line, ""));
    Setting { key: key.into(), values: values.split(", ").map(Into::into).collect() }
}

fn apply_options(options: &str, draft: &mut Draft) -> Vec<Setting> {
    let mut settings = Vec::new();
    for option in options.split("; ").filter(|option| !option.is_empty()) {
        if let Some(readings) = option.strip_prefix("reads ") {
            let given = |name: &str| readings.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
            draft.readings = support::readings(&draft.text, |name| given(name).map_or(0.0, |p| p.parse().unwrap()));
        } else if option == "given" {
            draft.given = true;
        } else if option == "undated" {
            draft.date = None;
        } else {
            settings.push(setting(option));
        }
    }
    settings
}

fn written(value: &Value) -> String {
    let part = |before: &str, part: Option<String>| part.map_or(String::new(), |part| format!("{before}{part}"));
    let number = |number: f64| ((number * 100.0).round() / 100.0).to_string();
    let flag = |set: bool, word: &str| part(" ", set.then(|| word.into()));
    match value {
        Value::Score(score) => {
            number(score.value) + &part("/", score.maximum.map(number)) + &flag(score.out_of_range, "out of range")
        }
        Value::Quantity(amount) => {
            number(amount.value) + &part("-", amount.upper.map(number)) + &part(" ", amount.unit.clone())
        }
        Value::Frequency(rate) => {
            (part("", rate.per_day.map(number)) + &flag(rate.as_needed, "as needed")).trim().into()
        }
        Value::Date(date) => {
            [date.month, date.day].iter().flatten().fold(date.year.to_string(), |all, part| format!("{all}-{part:02}"))
        }
        Value::Name(name) => name.clone(),
    }
}

/// Every optional field that a case could expect of a finding.
fn details(finding: &Finding, all: &[Finding], text: &str) -> Vec<String> {
    let linked = |relation| {
        let links = finding.links.iter().filter(|link| link.relation == relation);
        links.map(|link| all[link.target as usize].range.of(text)).collect::<Vec<_>>().join(",")
    };
    vec![
        format!("={}", finding.value.as_ref().map(written).unwrap_or_default()),
        format!("of:{}", linked(Relation::Describes)),
        format!("was:{}", linked(Relation::DescribedFormerly)),
        format!("is:{}", finding.categories.join(",")),
        format!("code:{}", finding.codes.iter().map(|code| code.code.as_str()).collect::<Vec<_>>().join(",")),
        format!("cue:{}", finding.cues.iter().map(|cue| cue.range.of(text)).collect::<Vec<_>>().join(",")),
    ]
}

/// What was found, if it is not what the line expects.
fn failure(line: &str) -> Option<String> {
    let (options, case) = line.split_once(" :: ").unwrap_or(("", line));
    let (text, expected, candidates) = parse(case);
    let mut draft = support::draft(&text);
    let settings = apply_options(options, &mut draft);
    draft.candidates = candidates.iter().map(Mark::finding).collect();
    for candidate in &mut draft.candidates {
        let around = draft.layout.sections.iter().filter(|section| section.range.overlaps(candidate.range));
        candidate.sections = around.map(|section| section.kind.clone()).collect();
    }
    if draft.given && candidates.is_empty() {
        draft.candidates = expected.iter().map(|mark| Finding::new(mark.range, mark.fields[0], None)).collect();
    }
    let found = Findings::find(Findings::prepare(settings).expect("the settings are valid"), draft);

    let agrees = |(finding, mark): (&Finding, &Mark)| {
        let (wanted, details) = (mark.finding(), details(finding, &found, &text));
        let essentials = |one: &Finding| (one.range, one.label.clone(), one.concept.clone(), one.attributes);
        let mut optional = mark.fields.iter().filter(|field| field.contains(['=', ':']));
        essentials(finding) == essentials(&wanted) && optional.all(|field| details.iter().any(|detail| detail == field))
    };
    let show = |finding: &Finding| {
        let is_set = |(_, set): &&Flag| {
            let mut attributes = finding.attributes;
            set(&mut attributes);
            attributes == finding.attributes
        };
        let flags: Vec<_> = FLAGS.iter().filter(is_set).map(|(flag, _)| flag).collect();
        let (words, details) = (finding.range.of(&text), details(finding, &found, &text).join("|"));
        format!("\n    {words}|{}|{}|{flags:?}|{details}", finding.label, finding.concept.as_deref().unwrap_or(""))
    };
    let passes = found.len() == expected.len() && found.iter().zip(&expected).all(agrees);
    (!passes).then(|| format!("{line}{}", found.iter().map(show).collect::<String>()))
}

macro_rules! case_files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let lines = include_str!(concat!("cases/", stringify!($name), ".txt")).lines();
            let failures: Vec<_> = lines.filter(|line| !line.starts_with('#')).filter_map(failure).collect();
            assert!(failures.is_empty(), "these cases found something else:\n{}", failures.join("\n"));
        }
    )*};
}

case_files!(
    negation,
    context,
    terms,
    prescriptions,
    values,
    model,
    candidates,
    doubts,
    diagnoses,
    suicidality,
    history
);

#[test]
fn bad_settings_are_refused_by_position() {
    let bad_values = [
        "date-order ymd",
        "date-order dmy, mdy",
        "brand Serta",
        "brand  , sertraline",
        "brand Serta, a\tb",
        "term low",
        "term low, Symptom",
        "term nocte, frequency, night",
    ];
    let refused = bad_values.map(|line| (line, SettingProblem::BadValue));
    for (line, problem) in refused.into_iter().chain([("heading Plan, plan", SettingProblem::UnknownKey)]) {
        let settings = vec![setting("date-order dmy"), setting(line)];
        assert_eq!(Findings::prepare(settings), Err(BadSetting { index: 1, problem }), "{line}");
    }
}
