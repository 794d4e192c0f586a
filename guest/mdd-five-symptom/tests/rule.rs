use psynote_guest::{
    Certainty, CriterionStatus, Entry, Experiencer, Facts, Finding, Judge, Outcome, Range, Setting, SettingProblem,
    Temporality, Verdict,
};
use psynote_mdd_five_symptom::FiveSymptomRule;

const FOUR: &str = "low_mood anhedonia fatigue guilt";
const FOUR_DENIED: &str = "low_mood:denied anhedonia:denied fatigue:denied guilt:denied";

/// Entries are parted by `|`. Each word is a symptom's concept, and then perhaps a flag or its section.
fn apply(note: &str, settings: Vec<Setting>) -> Verdict {
    let mut facts = Facts { findings: Vec::new(), entries: Vec::new(), screening: Vec::new() };
    for (entry, words) in (0..).zip(note.split('|')) {
        facts.entries.push(Entry { range: Range::new(0, 1), date: None });
        for word in words.split_whitespace() {
            let (concept, flag) = word.split_once(':').unwrap_or((word, "other"));
            let mut finding = Finding { entry, ..Finding::new(Range::new(0, 1), "symptom", Some(concept)) };
            match flag {
                "denied" => finding.attributes.negated = true,
                "family" => finding.attributes.experiencer = Experiencer::Family,
                "uncertain" => finding.attributes.certainty = Certainty::Uncertain,
                "proposed" => finding.attributes.certainty = Certainty::Proposed,
                "past" => finding.attributes.temporality = Temporality::Past,
                section => finding.sections.push(section.into()),
            }
            facts.findings.push(finding);
        }
    }
    FiveSymptomRule::apply(FiveSymptomRule::prepare(settings).unwrap(), facts)
}

fn outcome(note: &str) -> Outcome {
    apply(note, Vec::new()).outcome
}

fn setting(key: &str, values: &[&str]) -> Vec<Setting> {
    vec![Setting { key: key.into(), values: values.iter().map(|&value| value.into()).collect() }]
}

#[test]
fn five_distinct_affirmed_criteria_meet_it() {
    assert_eq!(outcome(&format!("{FOUR} sleep_change")), Outcome::Met);
    for fifth in [
        "pessimism",
        "anxiety",
        "sleep_change:denied",
        "sleep_change:family",
        "sleep_change:uncertain",
        "sleep_change:proposed",
        "sleep_change:past",
    ] {
        assert_eq!(outcome(&format!("{FOUR} {fifth}")), Outcome::InsufficientEvidence, "{fifth}");
    }
}

#[test]
fn it_is_not_met_only_when_five_cannot_be_reached() {
    assert_eq!(outcome(&format!("{FOUR_DENIED} sleep_change:denied")), Outcome::NotMet);
    for fifth in
        ["", "sleep_change:denied sleep_change", "sleep_change:denied sleep_change:uncertain", "suicide_plan:denied"]
    {
        assert_eq!(outcome(&format!("{FOUR_DENIED} {fifth}")), Outcome::InsufficientEvidence, "{fifth}");
    }
    assert_eq!(outcome(""), Outcome::InsufficientEvidence);
}

#[test]
fn each_criterion_has_its_status_and_findings() {
    let criteria = apply("anxiety low_mood anhedonia:denied pessimism", Vec::new()).criteria;
    let listed: Vec<_> = criteria.iter().map(|it| (it.name.as_str(), it.status, it.findings.as_slice())).collect();
    assert_eq!(listed.len(), 9);
    assert_eq!(listed[0], ("depressed_mood", CriterionStatus::Present, &[1, 3][..]));
    assert_eq!(listed[1], ("loss_of_interest", CriterionStatus::Denied, &[2][..]));
    assert_eq!(listed[2], ("appetite", CriterionStatus::NotMentioned, &[][..]));
}

#[test]
fn entries_are_counted_apart() {
    assert_eq!(outcome(&format!("{FOUR} | sleep_change")), Outcome::InsufficientEvidence);
    assert_eq!(outcome(&format!("{FOUR_DENIED} sleep_change:denied | fatigue")), Outcome::InsufficientEvidence);
    let verdict = apply(&format!("{FOUR} sleep_change | {FOUR_DENIED} sleep_change:denied"), Vec::new());
    assert_eq!(verdict.entries.iter().map(|entry| entry.outcome).collect::<Vec<_>>(), [Outcome::Met, Outcome::NotMet]);
    assert_eq!((verdict.outcome, &verdict.criteria), (Outcome::Met, &verdict.entries[0].criteria));
}

#[test]
fn it_can_be_limited_to_sections() {
    let note = format!("{FOUR} sleep_change:plan");
    assert_eq!(apply(&note, setting("sections", &["other"])).outcome, Outcome::InsufficientEvidence);
    assert_eq!(apply(&note, setting("sections", &["other", "plan"])).outcome, Outcome::Met);
    let problem = |settings| FiveSymptomRule::prepare(settings).unwrap_err().problem;
    assert_eq!(problem(setting("sections", &["Brief History"])), SettingProblem::BadValue);
    assert_eq!(problem(setting("section", &["plan"])), SettingProblem::UnknownKey);
}
