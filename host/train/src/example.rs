//! What a labelled note teaches the extractor, token by token.

use std::ops::Range;

use anyhow::Result;
use psynote::stages::Prepared;
use psynote_model::{Heads, Tag, Token, Tokenizer, tokens_within};
use psynote_record::schema::{Concepts, Schema};
use psynote_record::{Attribute, Record};

/// The right answer of one softmax for one token.
#[derive(Clone)]
struct Target {
    head: Range<usize>,
    column: usize,
    weight: f32,
}

/// What is known of one token.
#[derive(Clone, Default)]
struct Lesson {
    /// Absent outside any span.
    tag: Option<Tag>,
    /// Its concept and attributes.
    targets: Vec<Target>,
}

/// A note's tokens, with their lessons.
pub struct Example {
    pub tokens: Vec<Token>,
    /// The chance that it is used in an epoch.
    pub share: f64,
    lessons: Vec<Lesson>,
    /// The tags that a token outside any span may have: "outside", and those of labels that were not marked.
    unmarked_tags: Vec<usize>,
}

impl Example {
    pub fn new(
        record: &Record,
        prepared: &Prepared,
        tokenizer: &Tokenizer,
        schema: &Schema,
        share: f64,
    ) -> Result<Self> {
        let heads = Heads::new(schema);
        let tokens = tokenizer.tokenize(&prepared.document())?;
        let mut lessons = vec![Lesson::default(); tokens.len()];
        for (span, located) in record.spans.iter().zip(prepared.locate(&record.spans)?) {
            let within = tokens_within(&tokens, &located.range);
            let label = schema.labels.iter().position(|label| label.name == span.label);
            let concepts = label.map(|label| &schema.labels[label].concepts);

            // A long span is still one decision, so its tokens count for less.
            let weight = (within.len() as f32).sqrt().recip();
            let target = |head: Range<usize>, answer: usize| Target { column: head.start + answer, head, weight };
            let mut targets = Vec::new();
            if let (Some(label), Some(Concepts::OneOf(names))) = (label, concepts) {
                let concept = names.iter().position(|name| Some(name) == span.concept.as_ref());
                targets.extend(concept.map(|concept| target(heads.concepts[label].clone(), concept)));
            }
            if concepts != Some(&Concepts::None) {
                let labelled =
                    Attribute::ALL.into_iter().filter(|&it| record.has_attribute(it) && it.applies_to(&span.label));
                targets.extend(labelled.map(|it| target(heads.attribute(it), span.attributes.get(it))));
            }
            for token in within.clone() {
                let tag = label.map(if token == within.start { Tag::Begins } else { Tag::Continues });
                lessons[token] = Lesson { tag, targets: targets.clone() };
            }
        }
        let unmarked = schema.labels.iter().enumerate().filter(|(_, label)| !record.annotated.contains(&label.name));
        let tags = unmarked.flat_map(|(label, _)| [Tag::Begins(label), Tag::Continues(label)]).chain([Tag::Outside]);
        Ok(Self { tokens, share, lessons, unmarked_tags: tags.map(Tag::column).collect() })
    }

    /// One token's cross-entropy. Adds its gradient with respect to the logits to `gradient`.
    pub fn loss(&self, token: usize, heads: &Heads, probabilities: &[f32], gradient: &mut [f32]) -> f32 {
        // Where several answers are right, the loss is that of their total probability.
        let mut cross_entropy = |head: Range<usize>, right: &[usize], weight: f32| {
            let floor = |column: usize| probabilities[column].max(1e-12);
            let total: f32 = right.iter().map(|&column| floor(column)).sum();
            head.for_each(|column| gradient[column] += weight * floor(column));
            right.iter().for_each(|&column| gradient[column] -= weight * floor(column) / total);
            -weight * total.ln()
        };
        let Lesson { tag, targets } = &self.lessons[token];
        let tag = tag.map(|tag| [tag.column()]);
        let of_tag =
            cross_entropy(heads.tags.clone(), tag.as_ref().map_or(&self.unmarked_tags[..], |tag| &tag[..]), 1.0);
        of_tag + targets.iter().map(|it| cross_entropy(it.head.clone(), &[it.column], it.weight)).sum::<f32>()
    }
}
