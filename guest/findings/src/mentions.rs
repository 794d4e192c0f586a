//! Finds the terms, doses, scores and times in a note, from left to right and longest first.

use crate::lexicon::{COUNT, DOSING, FINDINGS, MEASUREMENT, SALT, Term, term};
use crate::note::{Note, Words};
use crate::site::Site;
use crate::span::Label;
use crate::values::{dose, frequency, score, time};

pub const LOOKALIKE: &str = "lookalike";

/// Words that a rule recognises.
pub struct Mention<'a> {
    pub words: Words,
    pub term: Term<'a>,
    pub label: Label,
}

impl Mention<'_> {
    pub fn is_sure(&self) -> bool {
        !self.term.has("ambiguous")
    }

    /// Whether it speaks for a candidate with this label. Any symptom can be an adverse effect.
    pub fn confirms(&self, label: &str) -> bool {
        self.term.label == label || (self.label == Label::Symptom && Label::named(label) == Label::AdverseEffect)
    }
}

pub fn overlapping<'m, 'a>(mentions: &'m [Mention<'a>], words: &Words) -> &'m [Mention<'a>] {
    let first = mentions.partition_point(|mention| mention.words.end <= words.start);
    &mentions[first..mentions.partition_point(|mention| mention.words.start < words.end).max(first)]
}

type Found<'a> = Option<(Term<'a>, usize)>;

pub fn scan<'a>(note: &Note, site: &Site<'a>) -> Vec<Mention<'a>> {
    let mut mentions: Vec<Mention> = Vec::new();
    let mut at = 0;
    while at < note.tokens.len() {
        let just_before = mentions.last().filter(|last| at - last.words.end <= 1 && note.continues(at));
        let before = just_before.filter(|last| last.words.end == at || note.follows(at, &[",", "-", ")", "1", "2"]));
        let found = [
            site.term(note, at),
            dosing(note, at, before.map(|last| last.label)),
            listed(note, at),
            time::end(note, at).map(|end| (term("time", "", "ambiguous"), end)),
        ];
        let Some((term, end)) =
            found.into_iter().flatten().reduce(|best, next| if next.1 > best.1 { next } else { best })
        else {
            at += 1;
            continue;
        };
        mentions.push(Mention { words: at..end, term, label: Label::named(term.label) });
        at = end;
    }
    mentions
}

fn listed(note: &Note, at: usize) -> Found<'static> {
    if let Some((scale, _, end)) = score::before_scale(note, at) {
        return Some((scale, end));
    }
    let Some((found, end)) = FINDINGS.find(note, at) else { return illness_by_ending(note, at) };
    match found.label {
        // "No appetite change" denies the longer term.
        _ if found.has("lack") && FINDINGS.end(note, at + 1).is_some_and(|longer| longer > end) => None,
        _ if found.has("first_of_pair") => Some((found, at + 1)),
        "assessment" => score::after_scale(note, at)
            .map(|(scale, _, end)| (scale, end))
            .or((!found.has("scored")).then_some((found, end))),
        "medication" => {
            let salted = SALT.end(note, end).filter(|_| note.continues(end) && FINDINGS.end(note, end).is_none());
            let end = salted.unwrap_or(end);
            let measured = MEASUREMENT.end(note, end).filter(|_| note.continues(end));
            Some(measured.map_or((found, end), |end| (term(LOOKALIKE, "", ""), end)))
        }
        _ => Some((found, end)),
    }
}

/// Endings such as "-itis" name more illnesses than a list could hold.
fn illness_by_ending(note: &Note, at: usize) -> Found<'static> {
    const ENDINGS: [&str; 6] = ["itis", "iasis", "opathy", "carcinoma", "sarcoma", "blastoma"];
    let word = note.word(at);
    let ending = ENDINGS.into_iter().find(|ending| word.len() > 6 && word.ends_with(ending))?;
    // "Homeopathy" and "adenopathy" are not illnesses.
    Some((term("diagnosis", "physical", if ending == "opathy" { "ambiguous" } else { "" }), at + 1))
}

fn dosing(note: &Note, at: usize, before: Option<Label>) -> Found<'static> {
    let after_dose = before.is_some_and(Label::is_dosing);
    if let Some((_, end)) = frequency::parse(note, at, after_dose) {
        return Some((term("frequency", "", ""), end));
    }
    if let Some(dose) = dose::parse(note, at) {
        let stands_for_dose = || {
            let is_dosing = || frequency::parse(note, dose.end, true).is_some() || DOSING.end(note, dose.end).is_some();
            COUNT.end(note, dose.end).is_some() || (before.is_some_and(Label::is_prescription) && is_dosing())
        };
        let is_share = dose.quantity.unit.as_deref() == Some("%");
        if (dose.has_written_unit && !is_share) || dose.is_replaced {
            return Some((term("dosage", "", ""), dose.end));
        } else if stands_for_dose() || (is_share && before.is_some_and(Label::is_prescription)) {
            return Some((term("dosage", "", "ambiguous"), dose.end));
        }
    }
    DOSING.find(note, at).filter(|(found, _)| found.label != "frequency" && (after_dose || !found.has("after_dose")))
}
