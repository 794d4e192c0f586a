//! The rules for a list of `finding`.

use psynote_record::schema::Schema;

use super::{Checked, date, filled_in_order, is_name, is_short_text, require, slice};
use crate::wit::{Draft, Finding, Value};

pub(crate) fn findings(findings: &[Finding], draft: &Draft, schema: &Schema) -> Checked {
    if draft.given {
        as_given(findings, draft, schema)?;
    } else {
        let ranges = findings.iter().map(|finding| finding.range);
        filled_in_order(&draft.text, ranges, "findings are empty, out of order or overlapping")?;
        for finding in findings {
            require(schema.label(&finding.label).is_some(), "a label is not in the schema")?;
            concept(finding, schema)?;
        }
    }
    for (position, finding) in findings.iter().enumerate() {
        details(finding, draft)?;
        let mut targets = finding.links.iter().map(|link| link.target as usize);
        require(
            targets.all(|target| target < findings.len() && target != position),
            "a link leads to no other finding",
        )?;
    }
    Ok(())
}

/// The caller's spans may overlap, and their labels and concepts may be outside the schema.
fn as_given(findings: &[Finding], draft: &Draft, schema: &Schema) -> Checked {
    const CHANGED: &str = "the given spans were changed";
    require(findings.len() == draft.candidates.len(), CHANGED)?;
    for (finding, given) in findings.iter().zip(&draft.candidates) {
        require(finding.range == given.range && finding.label == given.label, CHANGED)?;
        slice(&draft.text, finding.range)?;
        if finding.concept != given.concept {
            concept(finding, schema)?;
        }
    }
    Ok(())
}

fn concept(finding: &Finding, schema: &Schema) -> Checked {
    let Some(concept) = &finding.concept else { return Ok(()) };
    require(is_short_text(concept, 128), "a concept is too long or has a control character")?;
    let allowed = schema.label(&finding.label).is_none_or(|label| label.concepts.allows(concept));
    require(allowed, "a concept is not one of its label's")
}

fn details(finding: &Finding, draft: &Draft) -> Checked {
    require((0.0..=1.0).contains(&finding.confidence), "a confidence is not from 0 to 1")?;
    for cue in &finding.cues {
        slice(&draft.text, cue.range)?;
    }
    finding.value.as_ref().map_or(Ok(()), value)?;
    require(finding.categories.iter().all(|category| is_name(category)), "a category is not a name")?;
    for code in &finding.codes {
        let plain = is_short_text(&code.system, 128) && is_short_text(&code.code, 32);
        require(plain, "a code is too long or has a control character")?;
    }
    require(finding.sections.iter().all(|kind| is_name(kind)), "a section's kind is not a name")?;
    require((finding.entry as usize) < draft.layout.entries.len(), "a finding's entry does not exist")
}

fn value(value: &Value) -> Checked {
    match value {
        Value::Score(score) => finite([Some(score.value), score.maximum]),
        Value::Quantity(quantity) => {
            finite([Some(quantity.value), quantity.upper])?;
            let plain = quantity.unit.as_deref().is_none_or(|unit| is_short_text(unit, 32));
            require(plain, "a unit is too long or has a control character")
        }
        Value::Frequency(frequency) => finite([frequency.per_day]),
        Value::Date(day) => date(*day),
        Value::Name(name) => require(is_name(name), "a route or form is not a name"),
    }
}

fn finite(numbers: impl IntoIterator<Item = Option<f64>>) -> Checked {
    require(numbers.into_iter().flatten().all(f64::is_finite), "a number is not finite")
}
