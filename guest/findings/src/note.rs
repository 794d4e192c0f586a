//! A note as words. Positions past either end are harmless: they hold no word.

use psynote_guest::Range;

use crate::tokens::{self, Kind, Token};

/// Positions of consecutive words.
pub type Words = std::ops::Range<usize>;

pub struct Note<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
}

impl<'a> Note<'a> {
    pub fn new(text: &'a str, sentences: &[Range]) -> Self {
        let mut tokens = tokens::split(text);
        let (mut passed, mut sentence, mut after_colon) = (0, 0, false);
        for token in &mut tokens {
            let begun = sentences[passed..].iter().take_while(|next| next.start <= token.start).count();
            passed += begun;
            // A form's answer belongs with its label, even where the label is a heading.
            sentence += u32::from(begun > 0 && !(after_colon && token.newlines == 0));
            token.sentence = sentence;
            after_colon = token.hash == const { tokens::hash(":") };
        }
        Self { text, tokens }
    }

    pub fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text[token.start as usize..token.end as usize])
    }

    pub fn is(&self, at: usize, choices: &[&str]) -> bool {
        let word = self.word(at);
        choices.iter().any(|choice| choice.eq_ignore_ascii_case(word))
    }

    /// Whether the word before `at` is one of these.
    pub fn follows(&self, at: usize, choices: &[&str]) -> bool {
        self.is(at.wrapping_sub(1), choices)
    }

    pub fn is_kind(&self, at: usize, kind: Kind) -> bool {
        self.tokens.get(at).is_some_and(|token| token.kind == kind)
    }

    /// Whether nothing parts the word from the one before.
    pub fn is_glued(&self, at: usize) -> bool {
        at > 0 && self.tokens.get(at).is_some_and(|token| token.start == self.tokens[at - 1].end)
    }

    /// Whether the word is in the same sentence as the one before.
    pub fn continues(&self, at: usize) -> bool {
        at > 0 && self.tokens.get(at).is_some_and(|token| token.sentence == self.tokens[at - 1].sentence)
    }

    pub fn sentence(&self, at: usize) -> u32 {
        self.tokens.get(at).map_or(u32::MAX, |token| token.sentence)
    }

    /// The bytes of one or more words.
    pub fn range(&self, words: &Words) -> Range {
        Range { start: self.tokens[words.start].start, end: self.tokens[words.end - 1].end }
    }

    /// The words that a range touches.
    pub fn words(&self, range: Range) -> Words {
        let first = self.tokens.partition_point(|token| token.end <= range.start);
        first..self.tokens.partition_point(|token| token.start < range.end).max(first)
    }
}
