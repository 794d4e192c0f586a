//! Reads a note as a row of findings, cues and plain words, so that a rule can walk outwards from a finding.

mod answers;
mod certainty;
mod course;
mod decide;
mod doubts;
mod experiencer;
mod negation;
mod prescriber;
pub mod roles;
mod temporality;

use psynote_guest::{Date, Draft, Range, Section};

pub use decide::decide;
use roles::*;

use crate::lexicon::{self, PERIOD, VAGUE_NUMBER};
use crate::note::{Note, Words};
use crate::policy::Weight;
use crate::span::{Label, Span};
use crate::tokens::Kind;
use crate::values::numbers;

/// The most items that a walk takes. It keeps the work linear in a note that is one sentence.
const LONGEST_WALK: usize = 64;
/// The most items in a lead-in such as "Previous medication:".
const LONGEST_LEAD_IN: usize = 8;

/// A finding, a cue or a plain word.
pub struct Item {
    pub words: Words,
    pub roles: Roles,
    /// Of a finding.
    pub label: Option<Label>,
    position: usize,
    sentence: u32,
    newlines: u8,
}

impl Item {
    pub fn is(&self, roles: Roles) -> bool {
        self.roles & roles != 0
    }

    /// Whether it is a word with no part in the sentence's grammar.
    pub fn is_plain(&self) -> bool {
        const GRAMMAR: Roles = FILLER | AND | OR | VERB | PRONOUN | COMMA | COLON | OPEN | CLOSE | DASH | STOP;
        self.label.is_none() && !self.is(GRAMMAR)
    }
}

/// Where a span lies.
struct Spot<'a> {
    item: usize,
    lead_in: std::ops::Range<usize>,
    sections: [Option<&'a Section>; 2],
}

pub struct Context<'a> {
    draft: &'a Draft,
    items: Vec<Item>,
    /// One for each span.
    spots: Vec<Spot<'a>>,
}

impl<'a> Context<'a> {
    pub fn new(note: &Note, spans: &[Span], draft: &'a Draft) -> Self {
        let mut context = Self { draft, items: Vec::with_capacity(note.tokens.len()), spots: Vec::new() };
        let mut at = 0;
        for span in spans {
            context.read_cues(note, at..span.words.start);
            // A caller's spans may overlap; they then share an item.
            if span.words.start >= at || context.items.is_empty() {
                context.push(note, span.words.clone(), 0, Some(span.label));
            }
            at = at.max(span.words.end);
            context.spots.push(Spot { item: context.items.len() - 1, lead_in: 0..0, sections: [None; 2] });
        }
        context.read_cues(note, at..note.tokens.len());
        context.find_sections(spans);
        context.find_lead_ins();
        context
    }

    fn push(&mut self, note: &Note, words: Words, roles: Roles, label: Option<Label>) {
        let (position, sentence) = (self.items.len(), note.sentence(words.start));
        let newlines = note.tokens.get(words.start).map_or(0, |token| token.newlines);
        self.items.push(Item { words, roles, label, position, sentence, newlines });
    }

    fn read_cues(&mut self, note: &Note, words: Words) {
        let mut at = words.start;
        while at < words.end {
            let (mut roles, end) = lexicon::cue(note, at, words.end).unwrap_or((0, at + 1));
            if end == at + 1 {
                roles |= if note.is_kind(at, Kind::Number) { NUMBER } else { of_mark(note.word(at)) };
            }
            // "In the past two weeks" is the present.
            let goes_on = || {
                numbers::parse(note, end).is_some() || VAGUE_NUMBER.end(note, end).or(PERIOD.end(note, end)).is_some()
            };
            if roles & PAST != 0 && note.follows(end, &["past", "previous"]) && note.continues(end) && goes_on() {
                roles = INERT;
            }
            self.push(note, at..end, roles, None);
            at = end;
        }
    }

    fn find_sections(&mut self, spans: &[Span]) {
        let mut sections = self.draft.layout.sections.iter().peekable();
        let mut open = [None; 2];
        for (spot, span) in self.spots.iter_mut().zip(spans) {
            let start = span.finding.range.start;
            while let Some(section) = sections.next_if(|section| section.range.start <= start) {
                open[usize::from(section.subsection)] = Some(section);
            }
            spot.sections = open.map(|section| section.filter(|section| start < section.range.end));
        }
    }

    /// A lead-in that ends its line governs the paragraph below; any other, its own sentence.
    fn find_lead_ins(&mut self) {
        let (mut start, mut lead_in, mut is_block) = (0, 0..0, false);
        let mut spots = self.spots.iter_mut().peekable();
        for (at, item) in self.items.iter().enumerate() {
            let opens = at > 0 && self.items[at - 1].sentence != item.sentence;
            if at == lead_in.end {
                is_block = item.newlines > 0;
            } else if item.newlines > 1 || (opens && (!is_block || item.newlines == 0)) {
                lead_in = 0..0;
            }
            if opens || item.newlines > 0 {
                start = at;
            }
            if item.is(COLON)
                && at - start <= LONGEST_LEAD_IN
                && self.items[start..at].iter().all(|item| item.label.is_none())
            {
                lead_in = start..at + 1;
            }
            while let Some(spot) = spots.next_if(|spot| spot.item == at) {
                spot.lead_in = lead_in.clone();
            }
        }
    }

    /// Drops spans. Their words stay in the row, as members of the lists that they are in.
    pub fn retain(&mut self, spans: &mut Vec<Span>, keep: &[bool]) {
        let (mut for_spans, mut for_spots) = (keep.iter(), keep.iter());
        spans.retain(|_| for_spans.next() == Some(&true));
        self.spots.retain(|_| for_spots.next() == Some(&true));
    }

    pub fn place<'p>(&'p self, note: &'p Note, spans: &'p [Span], at: usize) -> Place<'p> {
        let spot = &self.spots[at];
        Place { note, span: &spans[at], item: &self.items[spot.item], spot, context: self }
    }
}

/// What a rule found, and the words that it rests on.
#[derive(Clone, Copy)]
pub struct Evidence {
    weight: Weight,
    cue: Range,
}

/// The weightiest evidence, and of equals the first.
fn strongest<const N: usize>(found: [Option<Evidence>; N]) -> Option<Evidence> {
    found.into_iter().flatten().reduce(|best, next| if next.weight > best.weight { next } else { best })
}

/// One finding among its surroundings.
pub struct Place<'a> {
    note: &'a Note<'a>,
    span: &'a Span<'a>,
    item: &'a Item,
    spot: &'a Spot<'a>,
    context: &'a Context<'a>,
}

impl<'a> Place<'a> {
    /// The rest of the sentence, leftwards from an item, without any finished aside in brackets.
    fn left_of(&self, item: &'a Item) -> impl Iterator<Item = &'a Item> + Clone + use<'a> {
        let items = self.context.items[..item.position].iter().rev().take(LONGEST_WALK);
        let mut in_aside = false;
        items.take_while(|other| other.sentence == item.sentence).filter(move |other| {
            let skipped = in_aside || other.is(CLOSE);
            in_aside = skipped && !other.is(OPEN);
            !skipped
        })
    }

    /// The rest of the sentence, rightwards from an item.
    fn right_of(&self, item: &'a Item) -> impl Iterator<Item = &'a Item> + Clone + use<'a> {
        self.context.items[item.position + 1..]
            .iter()
            .take(LONGEST_WALK)
            .take_while(|other| other.sentence == item.sentence)
    }

    pub fn left(&self) -> impl Iterator<Item = &'a Item> + Clone + use<'a> {
        self.left_of(self.item)
    }

    pub fn right(&self) -> impl Iterator<Item = &'a Item> + Clone + use<'a> {
        self.right_of(self.item)
    }

    /// The rest of the sentence, and its lead-in.
    fn sentence(&self) -> impl Iterator<Item = &'a Item> + use<'a> {
        self.left().chain(self.right()).chain(self.lead_in())
    }

    /// The items between the finding and a cue on either side, outwards.
    fn between(&self, cue: &Item) -> impl Iterator<Item = &'a Item> + Clone + use<'a> {
        let at = cue.position;
        let is_left = at < self.item.position;
        self.left()
            .take_while(move |item| is_left && at < item.position)
            .chain(self.right().take_while(move |item| item.position < at))
    }

    /// Whether only fillers part the finding from a cue to its left.
    fn is_next_to(&self, cue: &Item) -> bool {
        self.between(cue).all(|item| item.is(FILLER))
    }

    pub fn item_before(&self, item: &'a Item) -> Option<&'a Item> {
        self.left_of(item).find(|other| !other.is(FILLER))
    }

    fn item_after(&self, item: &'a Item) -> Option<&'a Item> {
        self.right_of(item).find(|other| !other.is(FILLER))
    }

    /// The next item, even if it is in the next sentence.
    fn next(&self, item: &Item) -> Option<&'a Item> {
        self.context.items.get(item.position + 1)
    }

    /// As in "denied SI at first, but now admits it".
    fn is_admitted_later(&self) -> bool {
        let rest = self.right().skip_while(|item| !item.is(TURNS));
        let mut object = rest.skip_while(|item| !item.is(AFFIRMS)).skip(1).take(2);
        object.any(|item| self.note.is(item.words.start, &["it", "them"]))
            && self.right().all(|item| item.label.is_none_or(|label| label == Label::Time))
    }

    /// Whether the span's own words hold a cue that no term accounts for.
    fn holds_cue(&self, roles: Roles) -> bool {
        let is_cue = |at| lexicon::cue(self.note, at, at + 1).is_some_and(|(found, _)| found & roles != 0);
        !self.span.within_term && self.span.words.clone().take(8).any(is_cue)
    }

    fn today(&self) -> Option<Date> {
        crate::values::today(self.context.draft, self.span)
    }

    fn lead_in(&self) -> impl Iterator<Item = &'a Item> + Clone + use<'a> {
        self.context.items[self.spot.lead_in.clone()].iter()
    }

    fn by(&self, weight: Weight, cue: &Item) -> Option<Evidence> {
        let cue = if cue.words.is_empty() { self.span.finding.range } else { self.note.range(&cue.words) };
        Some(Evidence { weight, cue })
    }

    fn by_lead_in(&self, weight: Weight, roles: Roles) -> Option<Evidence> {
        self.by(weight, self.lead_in().find(|item| item.is(roles))?)
    }

    fn by_section(&self, weight: Weight, kinds: &[&str]) -> Option<Evidence> {
        let section = self.spot.sections.iter().flatten().find(|section| kinds.contains(&section.kind.as_str()))?;
        Some(Evidence { weight, cue: section.heading })
    }

    /// The nearest cue to the left, unless a barrier or more than `reach` plain words come first.
    fn cue_before(&self, roles: Roles, barriers: Roles, reach: usize) -> Option<&'a Item> {
        let mut inner = self.item;
        let same_clause = self.left().take_while(move |item| !starts_clause(item, std::mem::replace(&mut inner, item)));
        first_within(same_clause, roles, barriers, reach)
    }

    /// The same to the right.
    fn cue_after(&self, roles: Roles, barriers: Roles, reach: usize) -> Option<&'a Item> {
        first_within(self.right(), roles, barriers, reach)
    }
}

/// Whether two items in a row start a clause: "and she", ", is".
fn starts_clause(joiner: &Item, next: &Item) -> bool {
    joiner.is(COMMA | AND | DASH) && next.is(PRONOUN | VERB | PATIENT) && !next.is(FILLER)
}

fn first_within<'a>(
    items: impl Iterator<Item = &'a Item>,
    roles: Roles,
    barriers: Roles,
    reach: usize,
) -> Option<&'a Item> {
    let mut words = 0;
    for item in items {
        if item.is(roles) {
            return Some(item);
        }
        words += usize::from(item.is_plain());
        if item.is(barriers | TURNS) || words > reach {
            break;
        }
    }
    None
}
