//! The five-of-nine rule for major depression, counted entry by entry.
//!
//! Setting `sections KIND...` limits it to findings in those sections or subsections.

use psynote_guest::{
    BadSetting, Certainty, Criterion, CriterionStatus, EntryVerdict, Experiencer, Facts, Finding, Judge, Outcome,
    Setting, SettingProblem, Temporality, Verdict, settings,
};

const NEEDED: usize = 5;

const CRITERIA: [(&str, &[&str]); 9] = [
    ("depressed_mood", &["low_mood", "pessimism"]),
    ("loss_of_interest", &["anhedonia"]),
    ("appetite", &["appetite_change", "weight_change"]),
    ("sleep", &["sleep_change"]),
    ("psychomotor", &["activity_change"]),
    ("fatigue", &["fatigue"]),
    ("worthlessness", &["guilt", "low_self_esteem"]),
    ("concentration", &["poor_concentration"]),
    ("suicidality", &["suicidal_thoughts", "suicide_plan", "suicide_attempt"]),
];

/// "No plan" and "no attempts" leave open whether the patient thinks of suicide, and "not hopeless" whether mood is low.
const TOO_NARROW_TO_DENY: [&str; 3] = ["pessimism", "suicide_plan", "suicide_attempt"];

/// A finding and its position among the facts.
type Numbered<'a> = (u32, &'a Finding);

pub struct FiveSymptomRule;

#[cfg(target_arch = "wasm32")]
psynote_guest::export_rule!(FiveSymptomRule);

impl Judge for FiveSymptomRule {
    fn prepare(given: Vec<Setting>) -> Result<Vec<u8>, BadSetting> {
        settings::pack(&given, |key, kinds| match key {
            "sections" if !kinds.is_empty() && kinds.iter().all(|kind| psynote_guest::is_name(kind)) => Ok(()),
            "sections" => Err(SettingProblem::BadValue),
            _ => Err(SettingProblem::UnknownKey),
        })
    }

    fn apply(prepared: Vec<u8>, facts: Facts) -> Verdict {
        let chosen: Vec<&str> = settings::values(&prepared, "sections").flatten().collect();
        let mut symptoms = vec![Vec::new(); facts.entries.len()];
        for (position, finding) in (0..).zip(&facts.findings) {
            let in_scope = chosen.is_empty() || finding.sections.iter().any(|kind| chosen.contains(&kind.as_str()));
            if in_scope && is_current_symptom_of_patient(finding) {
                symptoms[finding.entry as usize].push((position, finding));
            }
        }
        let mut entries: Vec<_> = (0..).zip(&symptoms).map(|(entry, found)| judge_entry(entry, found)).collect();

        // One entry that meets the rule decides; the note is `not-met` only if every entry is.
        let rank = |verdict: &&EntryVerdict| {
            let present = count(&verdict.criteria, CriterionStatus::Present);
            (verdict.outcome == Outcome::Met, verdict.outcome != Outcome::NotMet, present)
        };
        let deciding = entries.iter().max_by_key(rank).expect("a note has at least one entry").clone();
        if entries.len() == 1 {
            entries.clear();
        }
        Verdict { outcome: deciding.outcome, criteria: deciding.criteria, entries }
    }
}

fn is_current_symptom_of_patient(finding: &Finding) -> bool {
    finding.label == "symptom"
        && finding.attributes.experiencer == Experiencer::Patient
        && finding.attributes.temporality == Temporality::Current
}

fn judge_entry(entry: u32, symptoms: &[Numbered]) -> EntryVerdict {
    let criteria: Vec<_> = CRITERIA.iter().map(|(name, concepts)| judge_criterion(name, concepts, symptoms)).collect();
    let outcome = if count(&criteria, CriterionStatus::Present) >= NEEDED {
        Outcome::Met
    } else if CRITERIA.len() - count(&criteria, CriterionStatus::Denied) < NEEDED {
        Outcome::NotMet
    } else {
        Outcome::InsufficientEvidence
    };
    EntryVerdict { entry, outcome, criteria }
}

fn judge_criterion(name: &str, concepts: &[&str], symptoms: &[Numbered]) -> Criterion {
    let (mut present, mut denied, mut suspected) = (Vec::new(), Vec::new(), false);
    for &(position, finding) in symptoms {
        let Some(concept) = finding.concept.as_deref().filter(|concept| concepts.contains(concept)) else { continue };
        match (finding.attributes.certainty, finding.attributes.negated) {
            (Certainty::Factual, false) => present.push(position),
            (Certainty::Factual, true) if !TOO_NARROW_TO_DENY.contains(&concept) => denied.push(position),
            (Certainty::Uncertain, false) => suspected = true,
            _ => {}
        }
    }
    let (status, findings) = if !present.is_empty() {
        (CriterionStatus::Present, present)
    } else if !denied.is_empty() && !suspected {
        (CriterionStatus::Denied, denied)
    } else {
        (CriterionStatus::NotMentioned, Vec::new())
    };
    Criterion { name: name.into(), status, findings }
}

fn count(criteria: &[Criterion], status: CriterionStatus) -> usize {
    criteria.iter().filter(|criterion| criterion.status == status).count()
}
