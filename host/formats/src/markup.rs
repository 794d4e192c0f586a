//! The corpus format that a person can read and correct.
//!
//! ```text
//! ### n1 major_depression
//! Denies [[low mood|symptom|low_mood|negated]]. On [[Zoloft|medication|sertraline|gp]] [[50 mg|dosage]].
//! ```

use psynote_record::schema::{Concepts, DISORDERS, Schema, criteria_met};
use psynote_record::{Attribute, Record, Span};

/// Each flag, with the attribute that it sets and the position of the value.
const FLAGS: [(&str, Attribute, usize); 9] = [
    ("negated", Attribute::Negated, 1),
    ("family", Attribute::Experiencer, 1),
    ("other_person", Attribute::Experiencer, 2),
    ("uncertain", Attribute::Certainty, 1),
    ("proposed", Attribute::Certainty, 2),
    ("past", Attribute::Temporality, 1),
    ("secondary_care", Attribute::Prescriber, 1),
    ("gp", Attribute::Prescriber, 2),
    ("other_prescriber", Attribute::Prescriber, 3),
];

/// A fault in some markup.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {reason}")]
pub struct MarkupError {
    pub line: usize,
    pub reason: &'static str,
}

/// A fault, and the rest of the markup from where it is.
type Fault<'a> = (&'a str, &'static str);

/// Every record in some markup.
pub fn parse(markup: &str) -> Result<Vec<Record>, MarkupError> {
    let (markup, schema) = (format!("\n{}", markup.replace("\r\n", "\n").replace('\r', "\n")), Schema::default());
    let mut blocks = markup.split("\n### ");
    let preamble = blocks.next().unwrap_or_default().trim();
    let records = match preamble {
        "" => blocks.map(|block| parse_record(block, &schema)).collect(),
        _ => Err((preamble, "it is neither JSON Lines nor markup, whose records open with `### ID LABELS`")),
    };
    records.map_err(|(rest, reason)| {
        let offset = rest.as_ptr().addr() - markup.as_ptr().addr();
        MarkupError { line: markup[..offset].matches('\n').count(), reason }
    })
}

fn parse_record<'a>(block: &'a str, schema: &Schema) -> Result<Record, Fault<'a>> {
    let (header, body) = block.split_at(block.find('\n').unwrap_or(block.len()));
    let (id, labels, is_marked) = match header.split_whitespace().collect::<Vec<_>>()[..] {
        [id, labels] => (id, labels, true),
        [id, labels, "unmarked"] => (id, labels, false),
        _ => return Err((header, "a record opens with `### ID LABELS`, and perhaps `unmarked`")),
    };
    let mut record = Record { id: id.into(), ..Record::default() };
    if labels != "-" {
        let mut disorders: Vec<String> = labels.split(',').filter(|_| labels != "none").map(Into::into).collect();
        if !disorders.iter().all(|disorder| DISORDERS.contains(&disorder.as_str())) {
            return Err((header, "the labels are not `none`, `-` or known disorders joined by commas"));
        }
        disorders.sort();
        record.labels = Some(disorders);
    }

    let (mut rest, mut length) = (body.trim(), 0);
    loop {
        // In "[[[", the first bracket is text.
        let open = rest
            .find("[[")
            .map_or(rest.len(), |at| at + rest[at + 2..].bytes().take_while(|&byte| byte == b'[').count());
        let (plain, marked) = rest.split_at(open);
        if let Some(stray) = plain.find("]]") {
            return Err((&plain[stray..], "`]]` closes no span"));
        }
        record.text.push_str(plain);
        length += plain.chars().count();
        let Some(marked) = marked.strip_prefix("[[") else { break };
        let (mark, after) =
            marked.split_once("]]").filter(|(mark, _)| !mark.contains("[[")).ok_or((marked, "a span is not closed"))?;
        let (text, span) = parse_span(mark, length, schema).map_err(|reason| (mark, reason))?;
        record.text.push_str(text);
        (rest, length) = (after, span.end);
        record.spans.push(span);
    }
    if is_marked {
        record.annotated = schema.label_names();
        record.criteria = Some(criteria_met(&record.spans));
    }
    Ok(record)
}

fn parse_span<'a>(mark: &'a str, start: usize, schema: &Schema) -> Result<(&'a str, Span), &'static str> {
    let mut fields = mark.split('|');
    let text = fields.next().filter(|text| !text.is_empty() && *text == text.trim());
    let text = text.ok_or("a span's text is empty, or starts or ends with a space")?;
    let label = fields.next().and_then(|label| schema.label(label)).ok_or("a span has no known label")?;
    let mut span = Span { start, end: start + text.chars().count(), label: label.name.clone(), ..Span::default() };
    let flag = |name: &str| FLAGS.iter().find(|(flag, ..)| *flag == name);

    if label.concepts != Concepts::None {
        let is_name =
            |concept: &str| !concept.is_empty() && concept == concept.to_lowercase() && flag(concept).is_none();
        let concept = fields.next().filter(|concept| is_name(concept) && label.concepts.allows(concept));
        span.concept = Some(concept.ok_or("a span has no concept that its label allows")?.into());
    }
    for field in fields {
        let value =
            field.strip_prefix('=').and_then(|number| number.parse::<f64>().ok()).filter(|value| value.is_finite());
        match (flag(field), value) {
            (Some(&(_, attribute, value)), _) if span.concept.is_some() => span.attributes.set(attribute, value),
            (_, Some(value)) if span.label == "assessment" => span.parsed.value = Some(value),
            _ => return Err("a span has a flag that its label does not allow"),
        }
    }
    Ok((text, span))
}
