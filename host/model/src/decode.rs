//! Turns one window's probabilities into spans and readings.

use std::ops::Range;

use psynote_record::schema::{Concepts, Schema};
use psynote_record::{Attribute, Attributes};

use crate::manifest::Decoding;
use crate::{Bytes, Heads, Tag, Token};

/// A span as the model sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub range: Bytes,
    pub label: String,
    pub concept: Option<String>,
    pub confidence: f32,
    pub attributes: Attributes,
}

/// The model's opinion of one word, as probabilities.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub range: Range<u32>,
    pub in_span: f32,
    pub negated: f32,
    pub family: f32,
    pub other_person: f32,
    pub uncertain: f32,
    pub proposed: f32,
    pub past: f32,
}

/// Some tokens, and the probabilities of every head for each.
pub(crate) struct Decoder<'a> {
    pub tokens: &'a [Token],
    pub probabilities: &'a [f32],
    pub heads: &'a Heads,
    pub schema: &'a Schema,
}

impl Decoder<'_> {
    fn row(&self, token: usize) -> &[f32] {
        &self.probabilities[token * self.heads.width..][..self.heads.width]
    }

    fn mean(&self, tokens: &Range<usize>, column: usize) -> f32 {
        tokens.clone().map(|token| self.row(token)[column]).sum::<f32>() / tokens.len() as f32
    }

    /// The position within a head of the column that these tokens favour.
    fn likeliest(&self, tokens: &Range<usize>, head: Range<usize>) -> usize {
        best(head.map(|column| self.mean(tokens, column))).0
    }

    /// The likeliest tags in which every span is well formed and made of whole words (Viterbi).
    /// The first token may continue a span, since a very long sentence is cut between windows.
    pub fn tags(&self, decoding: Decoding) -> Vec<Tag> {
        let Decoding { outside_penalty, span_penalty, split_penalty } = decoding;
        let count = self.heads.tags.len();
        let mut scores = vec![-span_penalty; count];
        scores[Tag::Outside.column()] = 0.0;
        let mut came_from = Vec::with_capacity(self.tokens.len() * count);
        for (position, token) in self.tokens.iter().enumerate() {
            let (free, previous) = (best(scores.iter().copied()), scores.clone());
            for (column, score) in scores.iter_mut().enumerate() {
                let (from, so_far) = match Tag::from_column(column) {
                    Tag::Outside if token.joined => (0, previous[0] - outside_penalty),
                    Tag::Outside => (free.0, free.1 - outside_penalty),
                    Tag::Begins(_) if token.joined => (0, f32::NEG_INFINITY),
                    Tag::Begins(_) => {
                        let splits = |from| f32::from(from == column || from == column + 1) * split_penalty;
                        best(previous.iter().enumerate().map(|(from, score)| score - span_penalty - splits(from)))
                    }
                    Tag::Continues(_) if previous[column - 1] > previous[column] => (column - 1, previous[column - 1]),
                    Tag::Continues(_) => (column, previous[column]),
                };
                *score = so_far + self.row(position)[column].max(f32::MIN_POSITIVE).ln();
                came_from.push(from);
            }
        }
        let mut column = best(scores.into_iter()).0;
        let mut tags = vec![Tag::Outside; self.tokens.len()];
        for (tag, from) in tags.iter_mut().zip(came_from.chunks(count)).rev() {
            *tag = Tag::from_column(column);
            column = from[column];
        }
        tags
    }

    /// The spans that these tags mark.
    pub fn spans(&self, tags: &[Tag]) -> Vec<Candidate> {
        let mut spans = Vec::new();
        let mut start = 0;
        while start < tags.len() {
            let (Tag::Begins(label) | Tag::Continues(label)) = tags[start] else {
                start += 1;
                continue;
            };
            let end = start + 1 + tags[start + 1..].iter().take_while(|&&tag| tag == Tag::Continues(label)).count();
            spans.push(self.describe(start..end, &self.schema.labels[label].name));
            start = end;
        }
        spans
    }

    /// The concept and attributes of some tokens, taken as a span with this label. It need not be in the schema.
    pub fn describe(&self, tokens: Range<usize>, label: &str) -> Candidate {
        let known = self.schema.labels.iter().enumerate().find(|(_, known)| known.name == label);
        let mut candidate = Candidate {
            range: self.tokens[tokens.start].start as usize..self.tokens[tokens.end - 1].end as usize,
            label: label.into(),
            concept: None,
            confidence: 1.0,
            attributes: Attributes::default(),
        };
        if let Some((position, label)) = known {
            let tags = [Tag::Begins(position), Tag::Continues(position)];
            candidate.confidence = tags.iter().map(|tag| self.mean(&tokens, tag.column())).sum::<f32>().min(1.0);
            match &label.concepts {
                Concepts::None => return candidate,
                Concepts::Open => {}
                Concepts::OneOf(names) => {
                    candidate.concept =
                        names.get(self.likeliest(&tokens, self.heads.concepts[position].clone())).cloned();
                }
            }
        }
        for attribute in Attribute::ALL.into_iter().filter(|attribute| attribute.applies_to(label)) {
            candidate.attributes.set(attribute, self.likeliest(&tokens, self.heads.attribute(attribute)));
        }
        candidate
    }

    /// A reading for each word.
    pub fn readings(&self) -> Vec<Reading> {
        let mut start = 0;
        let read = |word: &[Token]| {
            let tokens = start..start + word.len();
            start = tokens.end;
            let odds = |attribute, value| self.mean(&tokens, self.heads.attribute(attribute).start + value);
            Reading {
                range: word[0].start..word[word.len() - 1].end,
                in_span: 1.0 - self.mean(&tokens, Tag::Outside.column()),
                negated: odds(Attribute::Negated, 1),
                family: odds(Attribute::Experiencer, 1),
                other_person: odds(Attribute::Experiencer, 2),
                uncertain: odds(Attribute::Certainty, 1),
                proposed: odds(Attribute::Certainty, 2),
                past: odds(Attribute::Temporality, 1),
            }
        };
        self.tokens.chunk_by(|_, next| next.joined).map(read).collect()
    }
}

/// The position and value of the first of the largest.
fn best(values: impl Iterator<Item = f32>) -> (usize, f32) {
    values.enumerate().fold((0, f32::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}
