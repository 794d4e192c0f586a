//! Weighs each rule's evidence against the model's opinion, and writes the attributes and their cues.

use psynote_guest::{Attribute, Attributes, Certainty, Cue, Experiencer, Prescriber, Reading, Relation, Temporality};

use super::{Context, Evidence, Place, certainty, doubts, experiencer, negation, prescriber, temporality};
use crate::note::Note;
use crate::policy::{self, Weight};
use crate::span::{Label, Span, mean_reading};

/// A non-default value, and where a reading holds its probability.
type Choice<T> = (T, fn(&Reading) -> f32);

const NEGATED: [Choice<bool>; 1] = [(true, |reading| reading.negated)];
const PAST: [Choice<Temporality>; 1] = [(Temporality::Past, |reading| reading.past)];
const EXPERIENCERS: [Choice<Experiencer>; 2] =
    [(Experiencer::Family, |reading| reading.family), (Experiencer::Other, |reading| reading.other_person)];
const CERTAINTIES: [Choice<Certainty>; 2] =
    [(Certainty::Uncertain, |reading| reading.uncertain), (Certainty::Proposed, |reading| reading.proposed)];

pub fn decide(note: &Note, context: &Context, spans: &mut [Span]) {
    // Drugs go first, since their effects and doses take after them.
    for drugs in [true, false] {
        for at in (0..spans.len())
            .filter(|&at| (context.items[context.spots[at].item].label == Some(Label::Medication)) == drugs)
        {
            let place = context.place(note, spans, at);
            let drug = place.span.finding.links.first().map(|link| (&spans[link.target as usize], link.relation));
            let (attributes, cues) = match place.span.label.is_asserted() {
                true => Decision { place: &place, cues: Vec::new() }.all(drug.map(|(drug, _)| drug)),
                false => Default::default(),
            };
            let is_taken = drug.is_some_and(|(drug, relation)| {
                relation == Relation::Describes && drug.finding.attributes.certainty == Certainty::Factual
            });
            let category = match place.span.label {
                Label::Dosage => (is_taken && certainty::is_proposed_dose(&place)).then_some("proposed_dose"),
                Label::Medication => temporality::is_stopped(&place, attributes.temporality).then_some("stopped"),
                _ => None,
            };
            spans[at].finding.categories.extend(category.map(Into::into));
            (spans[at].finding.attributes, spans[at].finding.cues) = (attributes, cues);
        }
    }
}

struct Decision<'a> {
    place: &'a Place<'a>,
    cues: Vec<Cue>,
}

impl Decision<'_> {
    fn all(mut self, drug: Option<&Span>) -> (Attributes, Vec<Cue>) {
        let (place, model, default) = (self.place, self.place.span.finding.attributes, Attributes::default());
        let from_drug = |attribute, weight| {
            let cue = drug?.finding.cues.iter().find(|cue| cue.attribute == attribute)?;
            Some(Evidence { weight, cue: cue.range })
        };

        let denial = negation::evidence(place).map(|evidence| (true, evidence));
        let negated =
            self.choose(Attribute::Negated, denial, || doubts::of_negation(place), model.negated, &NEGATED).is_some();

        let whose = experiencer::evidence(place).or_else(|| {
            Some((drug?.finding.attributes.experiencer, from_drug(Attribute::Experiencer, Weight::Likely)?))
        });
        let experiencer = self.choose(
            Attribute::Experiencer,
            whose,
            || doubts::of_experiencer(place),
            model.experiencer,
            &EXPERIENCERS,
        );

        let certainty = self.choose(
            Attribute::Certainty,
            certainty::evidence(place, negated),
            || doubts::of_certainty(place, negated),
            model.certainty,
            &CERTAINTIES,
        );

        let past = temporality::evidence(place, negated).or_else(|| from_drug(Attribute::Temporality, Weight::Likely));
        let past = past.map(|evidence| (Temporality::Past, evidence));
        let temporality =
            self.choose(Attribute::Temporality, past, || doubts::of_past(place), model.temporality, &PAST);

        let attributes = Attributes {
            negated,
            experiencer: experiencer.unwrap_or(default.experiencer),
            certainty: certainty.unwrap_or(default.certainty),
            temporality: temporality.unwrap_or(default.temporality),
            prescriber: self.prescriber(model.prescriber),
        };
        (attributes, self.cues)
    }

    /// The non-default value that holds, if any. `marked` is the candidate's own value.
    fn choose<T: Copy + PartialEq>(
        &mut self,
        attribute: Attribute,
        found: Option<(T, Evidence)>,
        doubt: impl Fn() -> Option<Weight>,
        marked: T,
        choices: &[Choice<T>],
    ) -> Option<T> {
        let (span, readings) = (self.place.span, &self.place.context.draft.readings);
        let opinion = |&(value, probability): &Choice<T>| {
            let read = mean_reading(readings, span.finding.range, probability);
            // The candidate's own value stands on its side of the threshold, whatever its words average.
            match (span.marked, marked == value) {
                (true, true) => Some(read.map_or(1.0, |read| read.max(policy::MARKED))),
                (true, false) => read.map(|read| read.min(policy::MARKED.next_down())),
                (false, _) => read,
            }
        };
        if let Some((value, evidence)) = found {
            let model = choices.iter().find(|(choice, _)| *choice == value).and_then(opinion);
            if policy::attribute_holds(Some(evidence.weight), model, span.is_suicidality()) {
                self.cues.push(Cue { attribute, range: evidence.cue });
                return Some(value);
            } else if evidence.weight <= Weight::Doubtful {
                return None;
            }
        }
        choices
            .iter()
            .find(|choice| {
                let holds = |weight| policy::attribute_holds(weight, opinion(choice), span.is_suicidality());
                holds(None) && holds(doubt())
            })
            .map(|(value, _)| *value)
    }

    /// Readings say nothing of the prescriber, so a cue fills in only what the model left unknown.
    fn prescriber(&mut self, marked: Prescriber) -> Prescriber {
        match prescriber::evidence(self.place) {
            Some((who, evidence))
                if who == marked || (marked == Prescriber::Unknown && evidence.weight >= Weight::Likely) =>
            {
                self.cues.push(Cue { attribute: Attribute::Prescriber, range: evidence.cue });
                who
            }
            _ if self.place.span.label == Label::Medication => marked,
            _ => Prescriber::Unknown,
        }
    }
}
