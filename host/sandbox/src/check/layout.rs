//! The rules for `layout`.

use super::{Checked, contains, cover, date, filled_in_order, in_order, is_name, require, slice};
use crate::wit::{Entry, Layout, Range, Section};

pub(crate) fn layout(layout: &Layout, text: &str) -> Checked {
    let note = Range { start: 0, end: u32::try_from(text.len()).map_err(|_| "the note is too long for its offsets")? };
    sections(&layout.sections, text)?;
    let sentences = layout.sentences.iter().copied();
    filled_in_order(text, sentences.clone(), "sentences are empty, out of order or overlapping")?;
    require(cover(text, sentences, [note]), "some text is in no sentence")?;
    entries(&layout.entries, text)
}

fn sections(sections: &[Section], text: &str) -> Checked {
    for section in sections {
        slice(text, section.heading)?;
        require(contains(section.range, section.heading), "a heading is outside its section")?;
        require(is_name(&section.kind), "a section's kind is not a name")?;
    }
    let outermost = sections.iter().filter(|section| !section.subsection).map(|section| section.range);
    in_order(text, outermost, "sections are out of order or overlapping")?;
    for family in sections.chunk_by(|_, next| next.subsection) {
        let parent = &family[0];
        let mut subsections = family[1..].iter().map(|section| section.range);
        in_order(text, subsections.clone(), "subsections are out of order or overlapping")?;
        let nested = !parent.subsection && subsections.all(|range| contains(parent.range, range));
        require(nested, "a subsection is outside its section")?;
    }
    Ok(())
}

fn entries(entries: &[Entry], text: &str) -> Checked {
    const NOT_COVERED: &str = "entries do not cover the note exactly once";
    let mut reached = 0;
    for entry in entries {
        slice(text, entry.range)?;
        require(entry.range.start == reached, NOT_COVERED)?;
        entry.date.map_or(Ok(()), date)?;
        reached = entry.range.end;
    }
    require(!entries.is_empty() && reached as usize == text.len(), NOT_COVERED)
}
