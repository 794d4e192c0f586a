//! Splits a file of several dated contacts, and dates a single note from its header.

use crate::headings::Candidate;
use crate::lines::{self, Line, is_one_of, words};
use crate::titles::Title;
use psynote_guest::dates::{self, DayOrder, Written};
use psynote_guest::{Date, Entry, Range};

/// A note's header lies within this many lines.
const HEADER_LINES: usize = 12;
const LONGEST_HEADER_LINE: usize = 200;
const LONGEST_LABEL: usize = 48;
/// A time, an author and a role fit in this many words.
const BYLINE_WORDS: usize = 7;

/// How a line gives the date of a contact, from the surest way to the least sure.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// "Date: 14/03/2019", "Progress note 14/03/2019".
    Labelled,
    /// "14/03/2019", "14/03/2019 10:30 Dr Rao".
    Byline,
    /// "14/03/2019 10:30 Seen at home."
    Timed,
    /// "14/03/2019 Seen at home."
    Inline,
}

#[derive(Clone, Copy)]
struct Opener {
    line: usize,
    style: Style,
    date: Option<Date>,
    /// Nothing follows the date on its line but a byline.
    bare: bool,
    /// Not even a byline does.
    alone: bool,
}

pub fn split(text: &str, lines: &[Line], headings: &[Candidate], order: Option<DayOrder>) -> Vec<Entry> {
    let openers = openers(lines, headings, order);
    if openers.len() < 2 {
        let on_top = openers.first().filter(|opener| opener.line < HEADER_LINES && (opener.bare || opener.line == 0));
        let labelled = lines.iter().take(HEADER_LINES).find_map(|line| header_field(line.text, order));
        let date = labelled.map_or(on_top.and_then(|opener| opener.date), |written| written.date);
        return vec![Entry { range: Range::new(0, text.len()), date }];
    }
    let mut starts: Vec<_> = openers.iter().map(|opener| (lines[opener.line].start, opener.date)).collect();
    // A title above the first date belongs to the first entry, but prose there is an undated one.
    if lines[..openers[0].line].iter().any(is_prose) {
        starts.insert(0, (0, None));
    }
    starts[0].0 = 0;
    let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([text.len()]);
    starts.iter().zip(ends).map(|(&(start, date), end)| Entry { range: Range::new(start, end), date }).collect()
}

fn is_prose(line: &Line) -> bool {
    lines::ends_with_stop(line.text) && words(line.text).nth(2).is_some()
}

fn openers(lines: &[Line], headings: &[Candidate], order: Option<DayOrder>) -> Vec<Opener> {
    let mut found: Vec<Opener> = Vec::new();
    let mut headings =
        headings.iter().filter(|heading| matches!(heading.title, Title::Usual(_) | Title::Own(_))).peekable();
    let (mut in_list, mut after_heading, mut after_prose) = (false, false, false);
    for (index, line) in lines.iter().enumerate() {
        let Some(opener) = opener(index, line, order) else {
            let mut heading = None;
            while let Some(next) = headings.next_if(|next| (next.range.start as usize) < line.end()) {
                heading = Some(next);
            }
            let continues_list = in_list
                && !line.opens_paragraph
                && heading.is_none()
                && (line.wrapped || !lines::ends_with_stop(line.text));
            in_list = continues_list || introduces_list(line, heading);
            after_heading |= heading.is_some();
            after_prose |= is_prose(line);
            continue;
        };
        let follows_intro = index > 0 && lines[index - 1].text.ends_with(':');
        let first_style = found.first().map(|first| first.style);
        // A new paragraph set like the file's first date is the next contact, even straight after a list.
        let resumes = first_style == Some(opener.style) && line.opens_paragraph && !follows_intro;
        let opens = match (opener.style, first_style) {
            (Style::Labelled, _) => true,
            _ if in_list && !resumes => false,
            (Style::Inline, None) => !after_heading && !after_prose,
            (_, None) => !after_heading,
            (Style::Inline, Some(first)) => matches!(first, Style::Inline | Style::Timed),
            (_, Some(first)) => first != Style::Labelled || line.opens_paragraph,
        };
        // A header may give two dates, and a page header repeats.
        let repeats = found.last().is_some_and(|last| {
            last.bare && last.line + 1 == index || last.style == Style::Labelled && lines[last.line].text == line.text
        });
        let is_signature = index + 1 == lines.len() && opener.bare && (opener.style == Style::Labelled || opener.alone);
        if opens && !repeats && !is_signature {
            found.push(opener);
            in_list = false;
        }
    }
    found
}

/// Whether dated lines under this one would be earlier events or results.
fn introduces_list(line: &Line, heading: Option<&Candidate>) -> bool {
    match heading.map(|heading| (heading.title, heading.inline)) {
        Some((Title::Usual("plan" | "assessment" | "assessment_and_plan"), _)) => false,
        Some((title, inline)) => !inline || title == Title::Usual("investigations") || line.text.ends_with(':'),
        None => {
            line.text.ends_with(':') && !words(line.text).any(|word| is_one_of(word, &["notes", "entries", "contacts"]))
        }
    }
}

fn opener(index: usize, line: &Line, order: Option<DayOrder>) -> Option<Opener> {
    let text = line.text.trim_start_matches(['[', '(', '【', '#', '=', '*', ' ']);
    let text = text.strip_prefix("--").map_or(text, |rest| rest.trim_start_matches(['-', ' ']));
    let (label, written, rest) = first_date(text, order)?;
    let is_labelled = !words(label).all(is_weekday);
    let is_period = dates::parse(rest.trim_start_matches([' ', '-', '~', 't', 'o']), order).is_some();
    if is_period || is_labelled && !names_contact(label) || !is_labelled && label.starts_with(['-', '•']) {
        return None;
    }
    let after_time = after_time(rest);
    let byline = after_time.unwrap_or(rest);
    let bare = words(byline).nth(BYLINE_WORDS).is_none()
        && !lines::ends_with_stop(byline)
        && !byline.contains(|letter: char| letter.is_ascii_digit());
    let style = match (is_labelled, bare, after_time) {
        (true, false, _) if !label.contains(':') && line.wrapped => return None,
        (true, ..) => Style::Labelled,
        (_, true, Some(_)) => Style::Byline,
        (_, true, None) if words(byline).filter(|word| word.starts_with(char::is_lowercase)).count() == 0 => {
            Style::Byline
        }
        (_, _, Some(_)) => Style::Timed,
        _ => Style::Inline,
    };
    let is_mid_sentence = line.wrapped && style == Style::Inline && !rest.trim_start().starts_with(['-', ':']);
    let bare = bare && style != Style::Inline;
    (!is_mid_sentence || rest.trim_start().starts_with(char::is_uppercase)).then_some(Opener {
        line: index,
        style,
        date: written.date,
        bare,
        alone: words(rest).next().is_none(),
    })
}

/// The first date with a day near the start of `text`, with what comes before and after it.
fn first_date(text: &str, order: Option<DayOrder>) -> Option<(&str, Written, &str)> {
    let bytes = text.as_bytes();
    let last_digit = bytes.iter().take(LONGEST_LABEL).rposition(u8::is_ascii_digit)?;
    let starts_word =
        |at: &usize| bytes[*at].is_ascii_alphanumeric() && (*at == 0 || !bytes[at - 1].is_ascii_alphanumeric());
    let (at, written) =
        (0..=last_digit).filter(starts_word).find_map(|at| Some((at, dates::parse(&text[at..], order)?)))?;
    written.date.is_none_or(|date| date.day.is_some()).then(|| (&text[..at], written, &text[at + written.length..]))
}

/// The date in a field such as "Date of service: ...", which may share its line with other fields.
fn header_field(line: &str, order: Option<DayOrder>) -> Option<Written> {
    let line = &line[..line.floor_char_boundary(LONGEST_HEADER_LINE)];
    line.match_indices(':').find_map(|(colon, _)| {
        let field = line[..colon].rsplit(|letter: char| !letter.is_alphabetic() && !" /".contains(letter)).next()?;
        let label = field.rfind("  ").or(field.rfind("Date of")).map_or(field, |start| &field[start..]);
        dates::parse(line[colon + 1..].trim_start(), order).filter(|_| names_contact(label))
    })
}

/// What follows "10:30", "at 9:05" or "1030h".
fn after_time(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', ',', '-', '@', 'T', '\t']);
    let text = text.strip_prefix("at ").unwrap_or(text);
    let (time, rest) = text.split_at(text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b':').count());
    let is_time = match time.as_bytes() {
        [_, b':', _, _, ..] | [_, _, b':', _, _, ..] => true,
        [b'0'..=b'2', _, b'0'..=b'5', _] => !rest.trim_start().starts_with("mg"),
        _ => false,
    };
    is_time.then_some(rest)
}

fn is_weekday(word: &str) -> bool {
    word.get(..3).is_some_and(|start| is_one_of(start, &["mon", "tue", "wed", "thu", "fri", "sat", "sun"]))
        && (word.len() <= 5 || word.ends_with("day") || word.ends_with("DAY"))
}

/// Whether a label says that its date is that of the contact, rather than of a birth, an admission or the next visit.
fn names_contact(label: &str) -> bool {
    #[rustfmt::skip]
    const CONTACTS: [&str; 15] = [
        "date", "dated", "dos", "note", "entry", "visit", "encounter", "session", "contact", "clinic", "round", "call",
        "consultation", "review", "seen",
    ];
    #[rustfmt::skip]
    const QUALIFIERS: [&str; 32] = [
        "of", "and", "time", "service", "progress", "nursing", "clinical", "medical", "ward", "home", "office", "phone",
        "telephone", "therapy", "psychiatry", "psychiatric", "outpatient", "inpatient", "follow", "up", "assessment",
        "evaluation", "exam", "examination", "consult", "letter", "report", "opd", "gp", "mdt", "case", "today",
    ];
    // "Review date" is the next contact, and "Seen 14/03/2019 by" opens a sentence.
    let opens_with = |list| words(label).next().is_some_and(|first| is_one_of(first, list));
    let is_other = opens_with(&["review", "follow"]) && !words(label).any(|word| is_one_of(word, &["note", "visit"]))
        || opens_with(&["seen"]) && !label.contains(':');
    !is_other
        && words(label).any(|word| is_one_of(word, &CONTACTS))
        && words(label).all(|word| is_one_of(word, &CONTACTS) || is_one_of(word, &QUALIFIERS) || is_weekday(word))
}
