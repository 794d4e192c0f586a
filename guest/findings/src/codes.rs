//! Attaches categories and terminology codes.

use psynote_guest::Code;

use crate::lexicon::CONCEPT_CODES;
use crate::span::{Label, Span};

const SYSTEMS: [(&str, &str); 6] = [
    ("snomed", "http://snomed.info/sct"),
    ("loinc", "http://loinc.org"),
    ("icd10", "http://hl7.org/fhir/sid/icd-10"),
    ("icd10cm", "http://hl7.org/fhir/sid/icd-10-cm"),
    ("rxnorm", "http://www.nlm.nih.gov/research/umls/rxnorm"),
    ("atc", "http://www.whocc.no/atc"),
];

pub fn attach(span: &mut Span) {
    let of_words = span.term.filter(|term| term.label == span.finding.label).map_or("", |term| term.tags);
    let of_concept = CONCEPT_CODES.iter().find(|row| row.concept == span.concept() && row.label == span.finding.label);
    let tags = of_words.split_ascii_whitespace().chain(of_concept.map_or("", |row| row.tags).split_ascii_whitespace());
    for (prefix, code) in tags.filter_map(|tag| tag.split_once(':')) {
        let system = SYSTEMS.iter().find(|(known, _)| *known == prefix).map_or(prefix, |(_, uri)| uri);
        // The words' own code comes first, and is the narrower one.
        if span.finding.codes.iter().all(|earlier| earlier.system != system) {
            span.finding.codes.push(Code { system: system.into(), code: code.into() });
        }
    }

    if matches!(span.label, Label::Medication | Label::Diagnosis) {
        let is_category =
            |tag: &&str| !tag.contains(':') && !matches!(*tag, "ambiguous" | "site" | "one_off" | "lasting");
        span.finding.categories = of_words.split_ascii_whitespace().filter(is_category).map(Into::into).collect();
    }
}
