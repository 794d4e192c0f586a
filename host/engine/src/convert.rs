//! Translates between the components' records, which count bytes of the plain text, and the report's.

use psynote_model::{Bytes, Candidate, Reading};
use psynote_record as record;
use psynote_sandbox::wit;

use crate::plain::Plain;

pub fn bytes(range: wit::Range) -> Bytes {
    range.start as usize..range.end as usize
}

/// Maps the cases of one enum to those of the same names in another.
macro_rules! same_case {
    ($value:expr, $from:ty => $to:ty: $($case:ident)|+) => {
        match $value { $(<$from>::$case => <$to>::$case),+ }
    };
}

/// Copies attributes from one module's types to the other's.
macro_rules! same_attributes {
    ($value:expr, $from:ident => $to:ident) => {{
        let $from::Attributes { negated, experiencer, certainty, temporality, prescriber } = $value;
        $to::Attributes {
            negated,
            experiencer: same_case!(experiencer, $from::Experiencer => $to::Experiencer: Patient | Family | Other),
            certainty: same_case!(certainty, $from::Certainty => $to::Certainty: Factual | Uncertain | Proposed),
            temporality: same_case!(temporality, $from::Temporality => $to::Temporality: Current | Past),
            prescriber: same_case!(prescriber, $from::Prescriber => $to::Prescriber: Unknown | SecondaryCare | Gp | Other),
        }
    }};
}

pub fn candidate(candidate: Candidate) -> wit::Finding {
    wit::Finding {
        range: wit::Range { start: candidate.range.start as u32, end: candidate.range.end as u32 },
        label: candidate.label,
        concept: candidate.concept,
        confidence: candidate.confidence,
        attributes: same_attributes!(candidate.attributes, record => wit),
        cues: Vec::new(),
        value: None,
        categories: Vec::new(),
        codes: Vec::new(),
        links: Vec::new(),
        sections: Vec::new(),
        entry: 0,
    }
}

pub fn reading(reading: Reading) -> wit::Reading {
    let Reading { range, in_span, negated, family, other_person, uncertain, proposed, past } = reading;
    let range = wit::Range { start: range.start, end: range.end };
    wit::Reading { range, in_span, negated, family, other_person, uncertain, proposed, past }
}

fn iso_date(date: wit::Date) -> String {
    let rest: String = [date.month, date.day].into_iter().flatten().map(|part| format!("-{part:02}")).collect();
    format!("{:04}{rest}", date.year)
}

/// More digits would only show the noise of the arithmetic.
pub fn rounded(probability: f32) -> f32 {
    (probability * 1000.0).round() / 1000.0
}

fn parsed(value: &wit::Value) -> record::Parsed {
    let none = record::Parsed::default();
    match value.clone() {
        wit::Value::Score(wit::Score { value, maximum, out_of_range }) => {
            record::Parsed { value: Some(value), maximum, out_of_range, ..none }
        }
        wit::Value::Quantity(wit::Quantity { value, upper, unit }) => {
            record::Parsed { value: Some(value), upper, unit, ..none }
        }
        wit::Value::Frequency(wit::Frequency { per_day, as_needed }) => {
            record::Parsed { value: per_day, unit: per_day.map(|_| "per_day".into()), as_needed, ..none }
        }
        wit::Value::Date(date) => record::Parsed { date: Some(iso_date(date)), ..none },
        wit::Value::Name(name) => record::Parsed { name: Some(name), ..none },
    }
}

pub fn span(finding: &wit::Finding, plain: &Plain, several_entries: bool) -> record::Span {
    let cue = |cue: &wit::Cue| {
        let range = plain.to_note(bytes(cue.range));
        let attribute = same_case!(cue.attribute, wit::Attribute => record::Attribute:
            Negated | Experiencer | Certainty | Temporality | Prescriber);
        record::Cue { attribute, start: range.start, end: range.end }
    };
    let link = |link: &wit::Link| record::Link {
        target: link.target as usize,
        relation: same_case!(link.relation, wit::Relation => record::Relation: Describes | DescribedFormerly),
    };
    let code = |code: &wit::Code| record::Code { system: code.system.clone(), code: code.code.clone() };
    let range = plain.to_note(bytes(finding.range));
    record::Span {
        start: range.start,
        end: range.end,
        label: finding.label.clone(),
        concept: finding.concept.clone(),
        attributes: same_attributes!(finding.attributes, wit => record),
        parsed: finding.value.as_ref().map(parsed).unwrap_or_default(),
        confidence: Some(rounded(finding.confidence)),
        cues: finding.cues.iter().map(cue).collect(),
        categories: finding.categories.clone(),
        codes: finding.codes.iter().map(code).collect(),
        links: finding.links.iter().map(link).collect(),
        sections: finding.sections.clone(),
        entry: several_entries.then_some(finding.entry as usize),
    }
}

pub fn section(section: &wit::Section, plain: &Plain) -> record::Section {
    let range = plain.to_note(bytes(section.range));
    record::Section { start: range.start, end: range.end, kind: section.kind.clone(), subsection: section.subsection }
}

pub fn entry(entry: &wit::Entry, plain: &Plain) -> record::Entry {
    let range = plain.to_note(bytes(entry.range));
    record::Entry { start: range.start, end: range.end, date: entry.date.map(iso_date) }
}

pub fn unread(unread: &wit::Unread, plain: &Plain) -> record::Unread {
    let range = plain.to_note(bytes(unread.range));
    let reason = same_case!(unread.reason, wit::UnreadReason => record::UnreadReason: OtherLanguage | NotText);
    record::Unread { start: range.start, end: range.end, reason }
}

pub fn rule_result(id: &str, verdict: wit::Verdict) -> record::RuleResult {
    let outcome = |outcome| same_case!(outcome, wit::Outcome => record::Outcome: Met | NotMet | InsufficientEvidence);
    let criterion = |criterion: wit::Criterion| record::Criterion {
        name: criterion.name,
        status: same_case!(criterion.status, wit::CriterionStatus => record::CriterionStatus: Present | Denied | NotMentioned),
        spans: criterion.findings.into_iter().map(|position| position as usize).collect(),
    };
    let entry = |entry: wit::EntryVerdict| record::EntryResult {
        entry: entry.entry as usize,
        outcome: outcome(entry.outcome),
        evidence: entry.criteria.into_iter().map(criterion).collect(),
    };
    record::RuleResult {
        id: id.into(),
        outcome: outcome(verdict.outcome),
        reason: None,
        evidence: verdict.criteria.into_iter().map(criterion).collect(),
        entries: verdict.entries.into_iter().map(entry).collect(),
    }
}
