//! Where each section ends.

use crate::lines::{self, Line, is_one_of, words};
use crate::outline::Heading;
use crate::{kinds, titles};
use psynote_guest::{Range, Section};

/// With fewer sections than this, a note is prose with the odd label.
const SECTIONS_OF_A_STRUCTURED_NOTE: usize = 3;
/// A line shows its topic within this many words.
const TOPIC_WORDS: usize = 8;

/// The sections of one entry, from its lines and headings.
pub fn sections(text: &str, lines: &[Line], headings: &[Heading]) -> Vec<Section> {
    let is_letter = lines.iter().any(|line| line.text.starts_with("Dear "));
    let is_prose =
        is_letter || headings.iter().filter(|heading| !heading.subsection).count() < SECTIONS_OF_A_STRUCTURED_NOTE;
    let entry_end = lines.last().map_or(0, Line::end);
    let mut sections: Vec<Section> = Vec::with_capacity(headings.len());
    let mut parent = 0;
    for (index, heading) in headings.iter().enumerate() {
        let limit = headings.get(index + 1).map_or(entry_end, |next| next.range.start as usize);
        let body = lines::within(lines, Range::new(heading.range.end as usize, limit));
        let end = change_of_subject(heading, body, is_prose).unwrap_or(limit);
        let range = Range::new(heading.range.start as usize, text[..end].trim_end().len());
        if heading.subsection {
            sections[parent].range.end = range.end;
        } else {
            parent = index;
        }
        sections.push(Section {
            range,
            heading: heading.range,
            kind: heading.kind.into(),
            subsection: heading.subsection,
        });
    }
    sections
}

/// Where the text under a heading turns to something else, for the kinds that change how findings are read.
fn change_of_subject(heading: &Heading, body: &[Line], is_prose: bool) -> Option<usize> {
    let is_narrow = matches!(heading.kind, "family_history" | "allergies");
    let is_summary = heading.kind.ends_with("diagnosis")
        || heading.kind.ends_with("medications")
        || matches!(heading.kind, "past_history" | "psychiatric_history" | "problems");
    if !(is_narrow || is_summary && is_prose) {
        return None;
    }
    let turns = |line: &&Line| match (line.opens_paragraph, heading.inline) {
        (true, true) if is_prose && is_narrow => true,
        (true, _) => !lines::is_list_item(line.text) && !is_on_topic(heading.kind, line.text),
        (false, true) if is_narrow && !line.wrapped => {
            lines::after_bullet(line.text).is_none() && !is_on_topic(heading.kind, line.text)
        }
        (false, _) => false,
    };
    let mut written = body.iter().filter(|line| !lines::is_rule(line.text));
    written.next();
    written.find(turns).map(|line| line.start)
}

fn is_on_topic(kind: &str, line: &str) -> bool {
    const ALLERGY_WORDS: [&str; 7] = ["allergy", "allergic", "reaction", "rash", "hive", "anaphylaxis", "intolerance"];
    let opening = titles::fold(&line[..line.floor_char_boundary(80)]);
    words(&opening).take(TOPIC_WORDS).any(|word| match kind {
        "family_history" => kinds::is_kin(word),
        "allergies" => is_one_of(word, &ALLERGY_WORDS),
        _ => false,
    })
}
