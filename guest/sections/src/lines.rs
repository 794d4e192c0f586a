//! A note's lines, and which of them are only hard wraps.

use psynote_guest::Range;

/// Editors wrap text at a width between these.
const WRAP_WIDTHS: std::ops::RangeInclusive<usize> = 40..=132;
const LONGEST_FORM_LABEL: usize = 32;
pub const RULE_MARKS: [char; 6] = ['#', '=', '-', '*', '_', '~'];

/// A line that is not blank, without the white space around it.
pub struct Line<'a> {
    pub start: usize,
    pub text: &'a str,
    /// It is the first line, or follows a blank one.
    pub opens_paragraph: bool,
    /// It carries on the sentence of the line before.
    pub wrapped: bool,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub fn split(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let (mut offset, mut opens_paragraph) = (0, true);
    for raw in text.split_inclusive('\n') {
        let trimmed = raw.trim();
        if !trimmed.is_empty() {
            let start = offset + raw.len() - raw.trim_start().len();
            lines.push(Line { start, text: trimmed, opens_paragraph, wrapped: false });
        }
        opens_paragraph = trimmed.is_empty();
        offset += raw.len();
    }
    lines.chunk_by_mut(|_, next| !next.opens_paragraph).for_each(mark_wraps);
    lines
}

/// The lines that share a byte with `range`.
pub fn within<'a, 'b>(lines: &'a [Line<'b>], range: Range) -> &'a [Line<'b>] {
    let lines = &lines[lines.partition_point(|line| line.end() <= range.start as usize)..];
    &lines[..lines.partition_point(|line| line.start < range.end as usize)]
}

/// The words of `text`, without digits or punctuation.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

pub fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

pub fn is_capitals(text: &str) -> bool {
    !text.bytes().any(|byte| byte.is_ascii_lowercase()) && text.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// What follows a list number such as `2.`, `(b)`, `IV.` or `三、`.
pub fn after_number(text: &str) -> Option<&str> {
    let inner = text.strip_prefix(['(', '#']).unwrap_or(text);
    let is_numeral = |letter: &char| matches!(letter, '0'..='9' | 'I' | 'V' | 'X');
    let is_chinese_numeral = |letter: &char| !letter.is_ascii() && "一二三四五六七八九十".contains(*letter);
    let numerals = inner.chars().take(3).take_while(|letter| is_numeral(letter) || is_chinese_numeral(letter));
    let rest = match (numerals.map(char::len_utf8).sum(), inner.as_bytes()) {
        (0, [b'a'..=b'h', b')', ..] | [b'A'..=b'H', b')' | b'.', b' ', ..]) => &inner[1..],
        (0, _) => return None,
        (length, _) => &inner[length..],
    };
    let rest = rest.strip_prefix(['.', ')', '、'])?;
    (!rest.starts_with(|next: char| next.is_ascii_digit())).then(|| rest.trim_start())
}

/// What follows a bullet.
pub fn after_bullet(text: &str) -> Option<&str> {
    text.strip_prefix(['-', '*', '+', '•', '·', '●', '○', '▪', '■', '◆', '※']).map(str::trim_start)
}

pub fn is_list_item(text: &str) -> bool {
    let is_check_box = matches!(text.as_bytes(), [b'[' | b'(', b' ' | b'x' | b'X', b']' | b')', ..]);
    is_check_box || text.starts_with(['☐', '☑', '☒', '□', '✓']) || after_bullet(text).or(after_number(text)).is_some()
}

/// Whether the line only underlines or divides.
pub fn is_rule(text: &str) -> bool {
    text.len() >= 3 && text.chars().take(*WRAP_WIDTHS.end()).all(|mark| RULE_MARKS.contains(&mark))
}

pub fn ends_with_stop(text: &str) -> bool {
    text.trim_end_matches(['"', '\'', ')']).ends_with(['.', '!', '?', '。'])
}

fn mark_wraps(paragraph: &mut [Line]) {
    let width = paragraph.iter().map(|line| line.text.len()).max().unwrap_or(0);
    let is_full = |line: &Line, next: &Line| {
        let with_next_word = line.text.len() + 1 + next.text.find(' ').unwrap_or(next.text.len());
        WRAP_WIDTHS.contains(&width) && with_next_word * 10 >= width * 8
    };
    let full_lines = paragraph.windows(2).filter(|pair| is_full(&pair[0], &pair[1])).count();
    let is_justified = full_lines >= 3 && full_lines * 4 >= (paragraph.len() - 1) * 3;
    // Wrapped prose comes to a full stop, and jotted lines do not.
    let mut stop_ahead = false;
    for index in (1..paragraph.len()).rev() {
        let (line, next) = (&paragraph[index - 1], &paragraph[index]);
        stop_ahead |= ends_with_stop(next.text) || next.text.contains(". ");
        let lower_case = next.text.starts_with(|first: char| first.is_lowercase() || first == '(');
        let runs_on = lower_case || is_justified || next.text.starts_with(|first: char| first.is_ascii_digit());
        let wrapped = !is_list_item(next.text)
            && !is_form_line(next.text)
            && (dangles(line.text) && (lower_case || line.text.len() >= *WRAP_WIDTHS.start())
                || stop_ahead && runs_on && is_full(line, next));
        paragraph[index].wrapped = wrapped;
        stop_ahead &= wrapped;
    }
}

fn is_form_line(text: &str) -> bool {
    let colon = text.bytes().take(LONGEST_FORM_LABEL).position(|byte| byte == b':');
    colon.is_some_and(|colon| {
        let is_time = text[colon + 1..].starts_with(|next: char| next.is_ascii_digit());
        !is_time && !text[..colon].contains(['.', ',']) && words(&text[..colon]).count() <= 4
    })
}

/// Whether the line stops where no sentence can.
fn dangles(text: &str) -> bool {
    #[rustfmt::skip]
    const LEADS_ON: [&str; 24] = [
        "the", "an", "and", "or", "nor", "but", "of", "to", "for", "with", "without", "from", "by", "any", "his", "their",
        "is", "was", "has", "had", "that", "which", "at", "as",
    ];
    let Some((before, last)) = text.rsplit_once(' ') else { return text.ends_with(',') };
    // "denies" ends a form line, but not a line of prose.
    let denial = matches!(last, "no" | "not" | "denies" | "denied")
        && is_one_of(before.rsplit(' ').next().unwrap_or(""), &["he", "she", "patient", "is", "was", "has", "and"]);
    last.ends_with(',') || last == "a" || denial || LEADS_ON.contains(&last)
}
