//! Cuts a note of any length into windows that a network can take.

use std::ops::Range;

use crate::manifest::{Input, Windowing};
use crate::{Gap, Token};

/// A run of tokens. Every token is in the `own` part of exactly one window, and takes its outputs from there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Window {
    /// Where the context before `own` starts.
    pub start: usize,
    pub own: Range<usize>,
}

impl Window {
    /// The row of the network's outputs that belongs to a token.
    pub fn row(&self, token: usize) -> usize {
        token - self.start + 1
    }
}

/// Fills each window with whole sentences, where they fit.
///
/// `first` shortens the first window, so that training can cut the same note differently each time.
pub fn windows(tokens: &[Token], windowing: &Windowing, first: Option<usize>) -> Vec<Window> {
    let capacity = windowing.tokens - 2;
    let mut windows: Vec<Window> = Vec::new();
    let mut done = 0;
    while done < tokens.len() {
        let start = context_start(tokens, done, windowing.context);
        let room = first.filter(|_| done == 0).map_or(capacity, |first| first.clamp(1, capacity));
        let end = if tokens.len() <= start + room { tokens.len() } else { best_cut(tokens, done, start + room) };
        windows.push(Window { start, own: done..end });
        done = end;
    }
    windows
}

/// Context is the sentence before, or as much as fits. A new section needs none.
fn context_start(tokens: &[Token], own: usize, context: usize) -> usize {
    if own == 0 || tokens[own - 1].section != tokens[own].section {
        return own;
    }
    let mut reach = own.saturating_sub(context)..own;
    let sentence = reach.clone().find(|&token| tokens[token].gap >= Gap::Sentence);
    sentence.or_else(|| reach.find(|&token| !tokens[token].joined)).unwrap_or(own)
}

/// The last start of a sentence up to `limit`; failing that, of a clause; failing that, of a word.
fn best_cut(tokens: &[Token], own: usize, limit: usize) -> usize {
    let last = |from: usize, fits: &dyn Fn(usize) -> bool| (from..=limit).rev().find(|&token| fits(token));
    let halfway = own + (limit - own).div_ceil(2);
    let follows_punctuation = |token: usize| {
        tokens[token].gap == Gap::Space && tokens[token - 1].gap == Gap::None && !tokens[token - 1].joined
    };
    last(own + 1, &|token| tokens[token].gap >= Gap::Sentence)
        .or_else(|| last(halfway, &follows_punctuation))
        .or_else(|| last(halfway, &|token| !tokens[token].joined))
        .unwrap_or(limit)
}

/// The ids that a network takes, for one window or for several end to end.
#[derive(Clone, Debug, Default)]
pub struct WindowInput {
    tokens: Vec<i64>,
    positions: Vec<i64>,
    shapes: Vec<i64>,
    sections: Vec<i64>,
}

impl WindowInput {
    /// Adds a window: these tokens, between the marks that open and close it.
    pub fn push(&mut self, tokens: &[Token], windowing: &Windowing) {
        let rows = tokens.iter().map(|token| (token.id, token.shape(), token.section));
        let marked = [(windowing.open, 0, 0)].into_iter().chain(rows).chain([(windowing.close, 0, 0)]);
        for (position, (id, shape, section)) in (0..).zip(marked) {
            self.tokens.push(id.into());
            self.positions.push(position);
            self.shapes.push(shape as i64);
            self.sections.push(section.into());
        }
    }

    /// One of the network's inputs.
    pub fn get(&self, input: Input) -> &[i64] {
        match input {
            Input::Tokens => &self.tokens,
            Input::Positions => &self.positions,
            Input::Shapes => &self.shapes,
            Input::Sections => &self.sections,
        }
    }
}
