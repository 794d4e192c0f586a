//! Finds text that is set like a heading. [`crate::outline`] decides which of it is one.

use crate::kinds;
use crate::lines::{self, Line, RULE_MARKS, is_capitals, is_one_of, is_rule, words};
use crate::titles::{self, LONGEST_TITLE, Title, Titles};
use psynote_guest::Range;

const BRACKETS: [(&str, &str); 6] = [("[", "]"), ("【", "】"), ("<", ">"), ("〔", "〕"), ("**", "**"), ("__", "__")];

/// What sets a heading apart, besides capitals and a colon.
#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    None,
    Number,
    Bullet,
    Brackets,
    /// Markdown, underlining or a row of marks.
    Emphasis,
}

#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub range: Range,
    pub title: Title<'a>,
    pub marker: Marker,
    pub colon: bool,
    pub capitals: bool,
    /// Text follows on the same line.
    pub inline: bool,
}

pub fn find<'a>(lines: &[Line], titles: &Titles<'a>) -> Vec<Candidate<'a>> {
    let mut found: Vec<Candidate> = Vec::new();
    let is_interview = lines.iter().any(|line| initial(line) == Some(b'Q'));
    let mut index = 0;
    for run in lines.chunk_by(|line, next| initial(line).and(initial(next)).is_some()) {
        // SIGECAPS has an S, an A and a P too.
        let is_soap = !is_interview && run.iter().filter_map(initial).all(|letter| soap_kind(letter).is_some());
        for line in run {
            index += 1;
            let underline = lines.get(index).filter(|next| !next.opens_paragraph && is_rule(next.text));
            let opens_body =
                found.last().is_some_and(|last| index > 1 && last.range.end as usize == lines[index - 2].end());
            let first = match initial(line).and_then(soap_kind).filter(|_| is_soap) {
                Some(kind) => soap_heading(line, kind),
                None => at_line_start(line, underline, opens_body, titles),
            };
            let from = first.map_or(0, |first| first.range.end as usize - line.start);
            found.extend(first);
            run_in(line, from, titles, &mut found);
        }
    }
    found
}

/// The letter of a line such as "S: slept well".
fn initial(line: &Line) -> Option<u8> {
    match line.text.as_bytes() {
        [letter, b':', ..] | [letter, b'/' | b')', b' ', ..] if letter.is_ascii_uppercase() => Some(*letter),
        _ => None,
    }
}

fn soap_kind(letter: u8) -> Option<&'static str> {
    match letter {
        b'S' => Some("subjective"),
        b'O' => Some("objective"),
        b'A' => Some("assessment"),
        b'P' => Some("plan"),
        _ => None,
    }
}

fn soap_heading(line: &Line, kind: &'static str) -> Option<Candidate<'static>> {
    let body = line.text[2..].trim_start();
    let is_pulse = kind == "plan" && body.bytes().take_while(u8::is_ascii_digit).count() >= 2;
    (!is_pulse && !line.text[1..].starts_with(')')).then_some(Candidate {
        range: Range::new(line.start, line.start + 2),
        title: Title::Usual(kind),
        marker: Marker::None,
        colon: true,
        capitals: true,
        inline: !body.is_empty(),
    })
}

/// A line cut into a would-be title and the text after it.
struct Cut<'a> {
    marker: Marker,
    title: &'a str,
    colon: bool,
    body: &'a str,
}

fn cut(text: &str) -> Option<Cut<'_>> {
    let unruled = text.trim_start_matches(RULE_MARKS);
    let (marker, text) = match (lines::after_number(text), lines::after_bullet(text)) {
        (Some(rest), _) => (Marker::Number, rest),
        _ if text.starts_with("**") && !text.starts_with("***") || text.starts_with("__") => (Marker::Emphasis, text),
        _ if text.len() - unruled.len() >= 2 || text.starts_with("# ") => {
            (Marker::Emphasis, lines::after_number(unruled.trim_start()).unwrap_or(unruled.trim_start()))
        }
        (_, Some(rest)) => (Marker::Bullet, rest),
        _ => (Marker::None, text),
    };
    if let Some((open, close)) = BRACKETS.iter().find(|(open, _)| text.starts_with(open)) {
        let (title, body) = text[open.len()..].split_once(close)?;
        let colon = title.ends_with(':') || body.starts_with(':');
        let marker = if open == close { Marker::Emphasis } else { Marker::Brackets };
        return Some(Cut { marker, title: title.trim_end_matches(':'), colon, body: body.trim_start_matches(':') });
    }
    let head = &text[..text.floor_char_boundary(LONGEST_TITLE + 3)];
    Some(match (head.find(':'), head.find(" - ")) {
        (Some(colon), _) => {
            let body = &text[colon + 1..];
            Cut { marker, title: &text[..colon], colon: true, body: if body == "-" { "" } else { body } }
        }
        (_, Some(dash)) => Cut { marker, title: &text[..dash], colon: false, body: &text[dash + 2..] },
        _ => Cut { marker, title: text.trim_end_matches(RULE_MARKS), colon: false, body: "" },
    })
}

/// `opens_body` says that the line before is a heading with nothing after it.
fn at_line_start<'a>(
    line: &Line,
    underline: Option<&Line>,
    opens_body: bool,
    titles: &Titles<'a>,
) -> Option<Candidate<'a>> {
    let Cut { marker, title: text, colon, body } = cut(line.text)?;
    let (text, inline) = (text.trim(), !body.is_empty());
    if !(2..=LONGEST_TITLE).contains(&text.len()) {
        return None;
    }
    let marker = if underline.is_some() && !inline { Marker::Emphasis } else { marker };
    let (title, capitals) = (titles.read(text), is_capitals(text));
    let is_set_apart = colon || matches!(marker, Marker::Brackets | Marker::Emphasis);
    let is_prose = !is_set_apart && (text.ends_with(['.', ',', '?', ';']) || text.starts_with(['?', '"']));
    let is_heading = match title {
        _ if is_prose && !(capitals && line.opens_paragraph && matches!(title, Title::Usual(_))) => false,
        _ if !colon && (line.wrapped && text.starts_with(char::is_lowercase) || marker == Marker::Bullet) => false,
        // Alone on a line of a list, these are a pulmonary embolism and a symptom.
        Title::Usual(_) if !is_set_apart && !line.opens_paragraph && is_one_of(text, &["pe", "allergy"]) => false,
        Title::Own(_) | Title::Usual(_) | Title::Axis => true,
        Title::Label { examined: true, .. } => is_set_apart || !inline,
        Title::Label { .. } => (is_set_apart || capitals && !inline) && !is_answer(body),
        Title::Unknown => {
            let stands_alone = !inline && line.opens_paragraph && !opens_body;
            let is_marked =
                marker == Marker::Brackets || marker == Marker::Emphasis && !inline && !line.text.starts_with("# ");
            (is_marked || capitals && (colon || stands_alone)) && could_be_title(text) && !needs_its_label(body)
        }
    };
    let range = Range::new(line.start, line.end() - body.len());
    is_heading.then_some(Candidate { range, title, marker, colon, capitals, inline })
}

/// Titles with a colon in the middle of a line, after a full stop, a comma or another heading.
fn run_in<'a>(line: &Line, mut from: usize, titles: &Titles<'a>, found: &mut Vec<Candidate<'a>>) {
    let (bytes, mut after_heading) = (line.text.as_bytes(), from > 0);
    while let Some(colon) = line.text[from..].find(':').map(|colon| from + colon) {
        let in_title = |byte: &&u8| byte.is_ascii_alphabetic() || b" /&-".contains(byte);
        let boundary = colon - bytes[from..colon].iter().rev().take_while(in_title).count();
        let follows_heading = boundary == from && after_heading;
        let follows_stop = follows_heading || line.text[..boundary].ends_with(['.', '"', '。']);
        let follows_pause = follows_stop || line.text[..boundary].ends_with([',', ';']);
        let (text, body) = (line.text[boundary..colon].trim_start(), &line.text[colon + 1..]);
        (from, after_heading) = (colon + 1, false);
        if !follows_pause || text.len() > LONGEST_TITLE || !text.starts_with(char::is_uppercase) {
            continue;
        }
        let (title, capitals) = (titles.read(text), is_capitals(text));
        after_heading = match title {
            Title::Axis | Title::Label { examined: true, .. } => true,
            Title::Own(_) | Title::Usual(_) => capitals || follows_stop,
            Title::Label { .. } => capitals && !is_answer(body),
            Title::Unknown => capitals && !follows_heading && could_be_title(text) && !needs_its_label(body),
        };
        if after_heading {
            let range = Range::new(line.start + colon - text.len(), line.start + from);
            found.push(Candidate {
                range,
                title,
                marker: Marker::None,
                colon: true,
                capitals,
                inline: !body.is_empty(),
            });
        }
    }
}

/// Whether the text after an unknown label means nothing without it: "LITHIUM: 400 mg", "SUICIDALITY: Denies any".
fn needs_its_label(body: &str) -> bool {
    let body = body.trim_start();
    let first = words(&body[..body.floor_char_boundary(16)]).next();
    is_answer(body)
        || body.starts_with(|first: char| first.is_ascii_digit()) && !lines::is_list_item(body)
        || first.is_some_and(|first| is_one_of(first, &["no", "not", "none", "nil", "denies", "denied", "negative"]))
}

/// Rules out acronyms, statements, placeholders and the relatives of a family history.
fn could_be_title(text: &str) -> bool {
    const STATEMENT_WORDS: [&str; 10] = ["no", "not", "denies", "denied", "is", "was", "has", "he", "she", "none"];
    text.starts_with(|first: char| first.is_ascii_uppercase())
        && text.bytes().all(|byte| byte.is_ascii_alphabetic() || b" /&-'(),".contains(&byte))
        && words(text).count() <= 6
        && words(text).any(|word| word.len() >= 6)
        && !words(text).any(|word| is_one_of(word, &STATEMENT_WORDS))
        && !words(&titles::fold(text)).any(|word| kinds::is_kin(word) && word != "family")
}

/// Whether this answers a question on a form, so that its label must stay with it.
fn is_answer(body: &str) -> bool {
    #[rustfmt::skip]
    const ANSWERS: [&str; 18] = [
        "", "yes", "no", "y", "n", "none", "nil", "denied", "denies", "present", "absent", "positive", "negative", "never",
        "mild", "moderate", "severe", "poor",
    ];
    let body = body.trim_start();
    let head = &body[..body.floor_char_boundary(16)];
    let first_phrase = head.split(['.', ',', ';', '(', '-', '/']).next().unwrap_or("");
    !body.is_empty()
        && !lines::is_list_item(body)
        && is_one_of(first_phrase.trim_matches(|letter: char| !letter.is_ascii_alphabetic()), &ANSWERS)
}
