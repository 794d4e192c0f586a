//! Decides, from the section above it, whether a candidate opens a section, a subsection or nothing.

use crate::headings::{Candidate, Marker};
use crate::titles::Title;
use psynote_guest::Range;

#[derive(Clone, Copy)]
pub struct Heading<'a> {
    pub range: Range,
    pub kind: &'a str,
    pub subsection: bool,
    /// Text follows on the same line.
    pub inline: bool,
}

/// The headings of one entry.
pub fn nest<'a>(candidates: &[Candidate<'a>]) -> Vec<Heading<'a>> {
    let mut headings = Vec::new();
    let mut parent = Parent { kind: "", marker: Marker::None, colon: false };
    for candidate in candidates {
        let Some((kind, subsection)) = parent.place(candidate) else { continue };
        if !subsection {
            parent = Parent { kind, marker: candidate.marker, colon: candidate.colon };
        }
        headings.push(Heading { range: candidate.range, kind, subsection, inline: candidate.inline });
    }
    headings
}

/// The open section. Its kind is empty before the first heading.
struct Parent<'a> {
    kind: &'a str,
    marker: Marker,
    colon: bool,
}

impl Parent<'_> {
    /// The candidate's kind, and whether it is a subsection.
    fn place<'a>(&self, candidate: &Candidate<'a>) -> Option<(&'a str, bool)> {
        let is_listed = matches!(candidate.marker, Marker::Number | Marker::Bullet) && candidate.marker != self.marker;
        let is_marked = is_listed || candidate.marker == Marker::Brackets;
        let is_plain = candidate.marker == Marker::None && !candidate.colon && !candidate.capitals;
        let in_brief_history = self.kind == "brief_history";
        match candidate.title {
            Title::Own(kind) => Some((kind, in_brief_history && is_marked)),
            Title::Axis => Some(("diagnosis", self.is_conclusion())),
            Title::Usual(kind) if in_brief_history && is_marked && is_history(kind) => Some((kind, true)),
            // "2. Substance use" is one of the diagnoses, and "- Medication: ..." one of the plans.
            Title::Usual(kind) if is_listed && (self.is_conclusion() || self.is_plan()) => {
                candidate.colon.then_some((kind, true))
            }
            Title::Usual("substance_use" | "allergies") if is_plain && self.colon && self.lists_conditions() => None,
            Title::Usual(kind @ ("physical_exam" | "mental_status")) => {
                Some((kind, self.kind == "physical_and_mental_status"))
            }
            Title::Usual(kind @ "risk") => {
                Some((kind, self.kind == "mental_status" && candidate.inline && !candidate.capitals))
            }
            Title::Usual(kind) => Some((kind, false)),
            Title::Label { examined: true, .. } if self.is_examination() => Some(("other", true)),
            Title::Label { kind: Some(kind), .. } if in_brief_history && is_history(kind) => Some((kind, true)),
            Title::Label { kind: Some(kind), .. } => {
                let is_detail = is_listed || self.is_plan() || self.is_conclusion() && kind != "plan";
                let is_background = matches!(self.kind, "social_history" | "family_history")
                    && (kind == self.kind || matches!(kind, "family_history" | "past_history" | "psychiatric_history"));
                (!is_background && (!is_detail || candidate.capitals && !is_listed)).then_some((kind, false))
            }
            _ if in_brief_history && candidate.marker == Marker::Brackets => Some(("other", true)),
            _ if self.is_examination() && candidate.capitals && candidate.inline => Some(("other", true)),
            _ if is_listed => None,
            _ => {
                let is_styled = matches!(candidate.marker, Marker::Emphasis | Marker::Brackets) && !candidate.inline;
                (is_styled || candidate.capitals && candidate.marker != Marker::Brackets).then_some(("other", false))
            }
        }
    }

    fn is_examination(&self) -> bool {
        matches!(
            self.kind,
            "physical_exam" | "mental_status" | "physical_and_mental_status" | "review_of_systems" | "objective"
        )
    }

    fn is_conclusion(&self) -> bool {
        self.kind.ends_with("diagnosis") || matches!(self.kind, "assessment" | "assessment_and_plan" | "problems")
    }

    fn lists_conditions(&self) -> bool {
        self.is_conclusion() || self.kind == "past_history"
    }

    fn is_plan(&self) -> bool {
        matches!(self.kind, "plan" | "assessment_and_plan" | "hospital_course")
    }
}

fn is_history(kind: &str) -> bool {
    kind.ends_with("_history")
        || matches!(kind, "present_illness" | "substance_use" | "allergies" | "medications" | "past_medications")
}
