//! Which of an extractor's logits mean what.

use std::ops::Range;

use psynote_record::Attribute;
use psynote_record::schema::{Concepts, Schema};

/// A token's place in a span of the label at some position in the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Outside,
    Begins(usize),
    Continues(usize),
}

impl Tag {
    /// Its column among the logits.
    pub fn column(self) -> usize {
        match self {
            Self::Outside => 0,
            Self::Begins(label) => 1 + 2 * label,
            Self::Continues(label) => 2 + 2 * label,
        }
    }

    pub(crate) fn from_column(column: usize) -> Self {
        match column {
            0 => Self::Outside,
            _ if column % 2 == 1 => Self::Begins(column / 2),
            _ => Self::Continues(column / 2 - 1),
        }
    }
}

/// The columns of each softmax: the tags, then each label's concepts, then each attribute.
#[derive(Clone, Debug)]
pub struct Heads {
    pub tags: Range<usize>,
    /// By label. Empty where the schema lists no concepts.
    pub concepts: Vec<Range<usize>>,
    attributes: [Range<usize>; 5],
    /// The number of logits for each token.
    pub width: usize,
}

impl Heads {
    pub fn new(schema: &Schema) -> Self {
        let mut width = 0;
        let mut take = |columns: usize| {
            width += columns;
            width - columns..width
        };
        let tags = take(1 + 2 * schema.labels.len());
        let concepts = schema.labels.iter().map(|label| match &label.concepts {
            Concepts::OneOf(concepts) => take(concepts.len()),
            Concepts::None | Concepts::Open => take(0),
        });
        let concepts = concepts.collect();
        let attributes = Attribute::ALL.map(|attribute| take(attribute.values().len()));
        Self { tags, concepts, attributes, width }
    }

    pub fn attribute(&self, attribute: Attribute) -> Range<usize> {
        self.attributes[attribute as usize].clone()
    }

    /// Turns one token's logits into probabilities, head by head.
    pub fn softmax(&self, logits: &mut [f32]) {
        for head in [&self.tags].into_iter().chain(&self.concepts).chain(&self.attributes) {
            crate::math::softmax(&mut logits[head.clone()], 1.0);
        }
    }
}
