//! Stands in for the earlier stages.

use psynote_guest::{Date, Draft, Entry, Layout, Range, Reading, Section};

pub const TODAY: Date = Date { year: 2026, month: Some(8), day: Some(20) };

/// A sentence ends at ". ", "? " or a line's end. A line that ends in a colon heads a section, named after it, which
/// runs to the next blank line. Chinese is unread.
pub fn draft(text: &str) -> Draft {
    let (mut sentences, mut sections, mut start) = (Vec::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        if let Some(title) = line.strip_suffix(":\n") {
            let end = text[start..].find("\n\n").map_or(text.len(), |blank| start + blank);
            let (range, heading) = (Range::new(start, end), Range::new(start, start + line.len() - 1));
            sections.push(Section { range, heading, kind: title.to_lowercase().replace(' ', "_"), subsection: false });
        }
        let stops =
            line.char_indices().filter(|&(at, mark)| matches!(mark, '.' | '?') && line[at + 1..].starts_with(' '));
        let ends = stops.map(|(at, _)| at + 2).filter(|&end| line[end..].starts_with(char::is_uppercase));
        let mut from = 0;
        for end in ends.chain([line.len()]) {
            sentences.push(Range::new(start + from, start + end));
            from = end;
        }
        start += line.len();
    }
    let mut unread: Vec<Range> = Vec::new();
    for (at, character) in text.char_indices().filter(|(_, character)| ('一'..='鿿').contains(character)) {
        let start = unread.pop_if(|last| last.end as usize == at).map_or(at, |last| last.start as usize);
        unread.push(Range::new(start, at + character.len_utf8()));
    }
    let layout = Layout { sections, sentences, entries: vec![Entry { range: Range::new(0, text.len()), date: None }] };
    Draft {
        text: text.into(),
        date: Some(TODAY),
        layout,
        unread,
        candidates: Vec::new(),
        given: false,
        readings: Vec::new(),
    }
}

/// A reading of each word, with the probabilities that `of` gives by name.
pub fn readings(text: &str, mut of: impl FnMut(&str) -> f32) -> Vec<Reading> {
    let read = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Reading {
            range: Range::new(start, start + word.len()),
            in_span: of("in_span"),
            negated: of("negated"),
            family: of("family"),
            other_person: of("other_person"),
            uncertain: of("uncertain"),
            proposed: of("proposed"),
            past: of("past"),
        }
    };
    text.split_whitespace().map(read).collect()
}
