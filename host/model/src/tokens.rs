//! Turns a note into tokens that know where they came from.

use anyhow::{Result, anyhow};

use crate::{Bytes, Rewrite};

/// The tokenizer's working memory is many times its input, so long notes go in by the piece.
const PIECE_BYTES: usize = 8 << 10;

/// How many values [`Token::shape`] has.
pub const SHAPES: usize = 12;

/// A note as the first two stages left it. Ranges index `text`.
pub struct Document<'a> {
    pub text: &'a str,
    /// What the models read.
    pub normalized: &'a Rewrite,
    /// In order.
    pub sentences: Vec<Bytes>,
    /// Sections and subsections with their kinds, in order of their starts.
    pub sections: Vec<(Bytes, &'a str)>,
}

/// How a token is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Lower,
    Initial,
    Upper,
}

/// What comes before a token. A line break inside a sentence is a wrap, and counts as a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Sentence,
    Line,
}

/// One unit of a model's input.
#[derive(Clone, Debug)]
pub struct Token {
    pub id: u32,
    pub start: u32,
    pub end: u32,
    /// The position of its sentence.
    pub sentence: u32,
    /// See [`crate::manifest::Input::Sections`].
    pub section: u16,
    pub case: Case,
    pub gap: Gap,
    /// Whether it is a later piece of a word, so that no span may start or end before it.
    pub joined: bool,
}

impl Token {
    /// Its case and gap as one id.
    pub fn shape(&self) -> usize {
        self.gap as usize * 3 + self.case as usize
    }
}

/// The positions of the tokens that overlap a stretch of text.
pub fn tokens_within(tokens: &[Token], range: &Bytes) -> std::ops::Range<usize> {
    let first = tokens.partition_point(|token| token.end as usize <= range.start);
    first..tokens.partition_point(|token| (token.start as usize) < range.end).max(first)
}

/// A Hugging Face tokenizer, and the section kinds that a model knows.
pub struct Tokenizer {
    pieces: tokenizers::Tokenizer,
    section_kinds: Vec<String>,
}

impl Tokenizer {
    /// Loads a `tokenizer.json`.
    pub fn load(json: &[u8], section_kinds: Vec<String>) -> Result<Self> {
        let mut pieces = tokenizers::Tokenizer::from_bytes(json).map_err(|error| anyhow!(error))?;
        pieces.with_padding(None).with_truncation(None).map_err(|error| anyhow!(error))?;
        Ok(Self { pieces, section_kinds })
    }

    /// The id of a token of the vocabulary.
    pub fn id(&self, token: &str) -> Option<u32> {
        self.pieces.token_to_id(token)
    }

    /// Tokenises a whole note.
    pub fn tokenize(&self, document: &Document) -> Result<Vec<Token>> {
        let normalized = document.normalized.text();
        let mut tokens: Vec<Token> = Vec::with_capacity(normalized.len() / 4);
        let mut done = 0;
        while done < normalized.len() {
            let piece = first_piece(&normalized[done..]);
            // The library's errors may quote its input.
            let encoding = self.pieces.encode(piece, false).map_err(|_| anyhow!("the tokenizer refused the text"))?;
            for (&id, &(start, end)) in encoding.get_ids().iter().zip(encoding.get_offsets()) {
                let range = document.normalized.to_source(done + start..done + end);
                if !range.is_empty() {
                    tokens.push(place(id, range, tokens.last(), document));
                }
            }
            done += piece.len();
        }
        // Subsections come after their section, and so override it.
        for (range, kind) in &document.sections {
            if let Some(known) = self.section_kinds.iter().position(|known| known == kind) {
                let within = tokens_within(&tokens, range);
                tokens[within].iter_mut().for_each(|token| token.section = known as u16 + 1);
            }
        }
        Ok(tokens)
    }
}

fn first_piece(text: &str) -> &str {
    if text.len() <= PIECE_BYTES {
        return text;
    }
    let most = &text[..text.floor_char_boundary(PIECE_BYTES)];
    most.rfind([' ', '\n']).map_or(most, |space| &most[..=space])
}

fn place(id: u32, range: Bytes, previous: Option<&Token>, document: &Document) -> Token {
    let text = document.text;
    let mut sentence = previous.map_or(0, |token| token.sentence as usize);
    while document.sentences.get(sentence + 1).is_some_and(|next| next.start <= range.start) {
        sentence += 1;
    }
    let previous_end = previous.map_or(0, |token| token.end as usize);
    // The tokenizer strips accents, and leaves one that is written apart outside its letter's token.
    let is_accent = |character| matches!(character, '\u{300}'..='\u{36f}');
    let between = text[previous_end.min(range.start)..range.start].trim_start_matches(is_accent);
    let gap = match previous {
        None => Gap::Line,
        Some(token) if token.sentence as usize != sentence && between.contains('\n') => Gap::Line,
        Some(token) if token.sentence as usize != sentence => Gap::Sentence,
        Some(_) if between.is_empty() => Gap::None,
        Some(_) => Gap::Space,
    };

    let mut letters = text[range.start..].chars();
    let (before, first, second) =
        (text[..range.start].chars().rev().take(4).find(|&it| !is_accent(it)), letters.next(), letters.next());
    let is = |test: fn(char) -> bool, character: Option<char>| character.is_some_and(test);
    let case = match is(char::is_uppercase, first) {
        true if is(char::is_uppercase, before) || is(char::is_uppercase, second) => Case::Upper,
        true => Case::Initial,
        false => Case::Lower,
    };

    // "50mg" and "sertraline50" may be cut where digits meet letters, and "否認SI" where scripts meet.
    let is_latin = |character: char| character.is_alphabetic() && character < '\u{250}';
    let same_run = [is_latin, char::is_numeric].into_iter().any(|test| is(test, before) && is(test, first));
    let joined = range.start < previous_end || (gap == Gap::None && same_run);
    Token {
        id,
        start: range.start as u32,
        end: range.end as u32,
        sentence: sentence as u32,
        section: 0,
        case,
        gap,
        joined,
    }
}
