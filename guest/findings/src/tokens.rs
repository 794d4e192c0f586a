//! Splits text into hashed words. The build script shares it, so that lists and notes are split alike.

/// Stands for a few filler words in a phrase.
pub const GAP: u64 = 1;
/// Stands for any number in a phrase.
pub const ANY_NUMBER: u64 = 2;
/// The bits of a table slot that hold the meaning and not the key.
pub const MEANING_BITS: u64 = 0xffff;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// Punctuation, a symbol or one Chinese character.
    Mark,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    /// Blind to case, apostrophes and the stops of an abbreviation.
    pub hash: u64,
    pub kind: Kind,
    pub capitals: bool,
    /// The line ends between it and the token before.
    pub newlines: u8,
    /// The position of its sentence.
    pub sentence: u32,
}

impl Token {
    /// A hash that tells "SI" from "si".
    pub fn exact_hash(&self) -> u64 {
        if self.capitals { !self.hash } else { self.hash }
    }
}

/// FNV-1a.
pub const fn hash(word: &str) -> u64 {
    let (bytes, mut hash, mut at) = (word.as_bytes(), 0xcbf2_9ce4_8422_2325_u64, 0);
    while at < bytes.len() {
        if bytes.len() == 1 || !matches!(bytes[at], b'\'' | b'.') || bytes[0].is_ascii_digit() {
            hash = (hash ^ bytes[at].to_ascii_lowercase() as u64).wrapping_mul(0x100_0000_01b3);
        }
        at += 1;
    }
    hash
}

/// The key of a phrase that is one word longer.
pub fn step(key: u64, word: u64) -> u64 {
    let mixed = (key.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 29)) & !MEANING_BITS
}

/// Where the search for a key starts.
pub fn home_slot(key: u64, slots: usize) -> usize {
    (((key >> 32) * slots as u64) >> 32) as usize
}

/// A hyphen inside a word is dropped, and letters part from digits: "PHQ-9", "PHQ 9" and "PHQ9" are the same.
pub fn split(text: &str) -> Vec<Token> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let (mut start, mut newlines) = (0, 0_u8);
    while let Some(first) = text[start..].chars().next() {
        if first.is_whitespace() || is_inner_hyphen(bytes, start) {
            newlines = newlines.saturating_add(u8::from(first == '\n'));
            start += first.len_utf8();
            continue;
        }
        let (kind, end) = if is_letter(first) {
            (Kind::Word, abbreviation_end(bytes, start).unwrap_or_else(|| word_end(text, start)))
        } else if first.is_ascii_digit() || is_leading_point(bytes, start) {
            (Kind::Number, number_end(bytes, start))
        } else {
            (Kind::Mark, start + first.len_utf8())
        };
        let word = &text[start..end];
        let capitals = first.is_ascii_uppercase() && !word.bytes().any(|byte| byte.is_ascii_lowercase());
        tokens.push(Token {
            start: start as u32,
            end: end as u32,
            hash: hash(word),
            kind,
            capitals,
            newlines,
            sentence: 0,
        });
        (start, newlines) = (end, 0);
    }
    tokens
}

/// Latin, Greek and Cyrillic letters.
fn is_letter(character: char) -> bool {
    matches!(character, 'a'..='z' | 'A'..='Z' | 'µ' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='\u{52f}')
}

fn holds(bytes: &[u8], at: usize, test: fn(&u8) -> bool) -> bool {
    bytes.get(at).is_some_and(test)
}

fn is_inner_hyphen(bytes: &[u8], at: usize) -> bool {
    let beside = [at.wrapping_sub(1), at + 1];
    bytes[at] == b'-'
        && beside.iter().all(|&side| holds(bytes, side, u8::is_ascii_alphanumeric))
        && beside.iter().any(|&side| holds(bytes, side, u8::is_ascii_alphabetic))
}

/// As in ".5 mg".
fn is_leading_point(bytes: &[u8], at: usize) -> bool {
    bytes[at] == b'.' && holds(bytes, at + 1, u8::is_ascii_digit) && (at == 0 || bytes[at - 1] == b' ')
}

/// The end of "b.i.d." or "p.o".
fn abbreviation_end(bytes: &[u8], start: usize) -> Option<usize> {
    let lone_letter = |at| holds(bytes, at, u8::is_ascii_alphabetic) && !holds(bytes, at + 1, u8::is_ascii_alphabetic);
    let mut end = start + 1;
    while bytes.get(end) == Some(&b'.') && lone_letter(end + 1) {
        end += 2;
    }
    (end > start + 1).then(|| end + usize::from(bytes.get(end) == Some(&b'.')))
}

fn word_end(text: &str, start: usize) -> usize {
    let goes_on = |at: usize, character| {
        is_letter(character) || (character == '\'' && holds(text.as_bytes(), start + at + 1, u8::is_ascii_alphabetic))
    };
    text[start..]
        .char_indices()
        .find(|&(at, character)| !goes_on(at, character))
        .map_or(text.len(), |(at, _)| start + at)
}

fn number_end(bytes: &[u8], start: usize) -> usize {
    let digits = |from: usize| bytes.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = start + digits(start);
    if end - start <= 2 && bytes.get(end) == Some(&b',') {
        let after = end + 1 + digits(end + 1);
        // Thousands, or the decimal comma of "2,5 mg".
        if after - end == 4
            || (matches!(after - end, 2 | 3)
                && bytes[after..bytes.len().min(after + 3)].trim_ascii_start().starts_with(b"mg"))
        {
            end = after;
        }
    }
    if bytes.get(end) == Some(&b'.') && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    end
}
