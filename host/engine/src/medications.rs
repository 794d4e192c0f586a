//! Gathers the spans about each drug into one record. The findings component has named and linked them.

use std::collections::HashMap;

use psynote_record::{
    Certainty, Effect, Experiencer, Medication, MedicationStatus as Status, Parsed, Prescriber, Relation, Span,
    Temporality,
};

/// The category of a dose that is only planned.
const PROPOSED_DOSE: &str = "proposed_dose";

/// What these sections say of a drug is older than what the rest of the note says, wherever they stand.
const HISTORY_SECTIONS: [&str; 3] = ["past_history", "psychiatric_history", "past_medications"];

/// One span that names a drug, and the spans that link to it.
struct Mention<'a> {
    position: usize,
    span: &'a Span,
    status: Status,
    details: Vec<(usize, &'a Span, Relation)>,
}

impl<'a> Mention<'a> {
    fn details(&self, label: &'a str, relation: Relation) -> impl DoubleEndedIterator<Item = &'a Span> {
        self.details.iter().filter(move |it| it.1.label == label && it.2 == relation).map(|it| it.1)
    }

    fn doses(&self, relation: Relation, proposed: bool) -> impl Iterator<Item = &'a Parsed> {
        let is_proposed = |span: &Span| span.categories.iter().any(|category| category == PROPOSED_DOSE);
        let doses = self.details("dosage", relation).filter(move |span| is_proposed(span) == proposed);
        doses.map(|span| &span.parsed).filter(|dose| dose.value.is_some())
    }
}

/// One record for each drug that the note mentions for the patient, in order of first mention.
pub fn tabulate(spans: &[Span]) -> Vec<Medication> {
    let mut details = vec![Vec::new(); spans.len()];
    for (position, span) in spans.iter().enumerate() {
        span.links.iter().for_each(|link| details[link.target].push((position, span, link.relation)));
    }
    let mut drugs: Vec<(&str, Vec<Mention>)> = Vec::new();
    let mut by_name = HashMap::new();
    for ((position, span), details) in spans.iter().enumerate().zip(details) {
        if let ("medication", Experiencer::Patient, Some(name)) =
            (span.label.as_str(), span.attributes.experiencer, span.concept.as_deref())
        {
            let drug = *by_name.entry(name).or_insert_with(|| {
                drugs.push((name, Vec::new()));
                drugs.len() - 1
            });
            drugs[drug].1.push(Mention { position, span, status: mention_status(span), details });
        }
    }
    drugs.iter().map(|(name, mentions)| record(name, mentions)).collect()
}

fn mention_status(span: &Span) -> Status {
    match (span.attributes.negated, span.attributes.certainty, span.attributes.temporality) {
        (true, ..) => Status::NotTaken,
        (_, Certainty::Proposed, _) => Status::Proposed,
        (_, _, Temporality::Past) => Status::Past,
        (_, Certainty::Uncertain, _) => Status::Uncertain,
        _ => Status::Current,
    }
}

/// The note's last word on whether the drug is taken or stopped, unless a plan to restart it comes later.
fn overall_status(mentions: &[Mention]) -> Status {
    let is_history =
        |mention: &Mention| mention.span.sections.iter().any(|kind| HISTORY_SECTIONS.contains(&kind.as_str()));
    let facts = mentions.iter().filter(|mention| matches!(mention.status, Status::Current | Status::Past));
    match facts.max_by_key(|mention| (mention.span.entry, !is_history(mention), mention.position)) {
        Some(last) if last.status == Status::Current => Status::Current,
        Some(last) if mentions.iter().any(|it| it.status == Status::Proposed && it.position > last.position) => {
            Status::Proposed
        }
        Some(_) => Status::Past,
        None if mentions.iter().any(|mention| mention.status == Status::NotTaken) => Status::NotTaken,
        None => mentions[mentions.len() - 1].status,
    }
}

fn record(name: &str, mentions: &[Mention]) -> Medication {
    let status = overall_status(mentions);
    // A stopped drug keeps the details that the note gave while it was still taken.
    let counts =
        |mention: &&Mention| mention.status == status || (status, mention.status) == (Status::Past, Status::Current);
    let latest_first = || mentions.iter().filter(counts).rev();
    let latest = |label| latest_first().find_map(|mention| mention.details(label, Relation::Describes).next_back());

    let dosed = latest_first().find(|mention| mention.doses(Relation::Describes, false).next().is_some());
    let mut doses: Vec<Parsed> =
        dosed.into_iter().flat_map(|it| it.doses(Relation::Describes, false)).cloned().collect();
    let dose = (!doses.is_empty()).then(|| doses.remove(0));
    let mut former_doses: Vec<Parsed> = Vec::new();
    for mention in mentions.iter().filter(|mention| matches!(mention.status, Status::Current | Status::Past)) {
        let superseded = mention
            .doses(Relation::Describes, false)
            .filter(|_| dosed.is_none_or(|it| it.position != mention.position));
        let former = mention.doses(Relation::DescribedFormerly, false).chain(superseded);
        former_doses.extend(former.filter(|&former| Some(former) != dose.as_ref() && !doses.contains(former)).cloned());
    }
    former_doses.dedup();
    let proposed_dose = mentions.iter().rev().find_map(|mention| {
        let planned_change = mention.status == Status::Proposed && status == Status::Current;
        let planned = mention.doses(Relation::Describes, false).filter(|_| planned_change);
        mention.doses(Relation::Describes, true).chain(planned).find(|&planned| Some(planned) != dose.as_ref()).cloned()
    });

    let timed = latest_first().find(|mention| mention.details("frequency", Relation::Describes).next().is_some());
    let frequencies: Vec<_> = timed.into_iter().flat_map(|it| it.details("frequency", Relation::Describes)).collect();
    let per_day = frequencies.iter().filter_map(|span| span.parsed.value);
    // "50 mg in the morning and 100 mg at night" is twice a day; "once daily at bedtime" is once.
    let times_a_day = if doses.is_empty() { per_day.reduce(f64::max) } else { per_day.reduce(|sum, more| sum + more) };

    let effects = |label: &str| -> Vec<Effect> {
        let linked = mentions.iter().flat_map(|mention| &mention.details).filter(|detail| detail.1.label == label);
        let effect = |&(span, found, _): &(usize, &Span, Relation)| Effect {
            concept: found.concept.clone(),
            attributes: found.attributes,
            span,
        };
        let mut effects: Vec<_> = linked.map(effect).collect();
        effects.dedup();
        effects
    };
    let mut prescribers = mentions.iter().rev().map(|mention| mention.span.attributes.prescriber);
    Medication {
        name: name.into(),
        status,
        dose,
        further_doses: doses,
        former_doses,
        proposed_dose,
        route: latest("route").and_then(|span| span.parsed.name.clone()),
        times_a_day,
        as_needed: frequencies.iter().any(|span| span.parsed.as_needed),
        duration: latest("duration").map(|span| span.parsed.clone()).filter(|parsed| parsed.value.is_some()),
        form: latest("form").and_then(|span| span.parsed.name.clone()),
        prescriber: prescribers.find(|&prescriber| prescriber != Prescriber::Unknown).unwrap_or_default(),
        responses: effects("response"),
        adverse_effects: effects("adverse_effect"),
        categories: mentions[0].span.categories.clone(),
        codes: mentions[0].span.codes.clone(),
        spans: mentions.iter().map(|mention| mention.position).collect(),
    }
}
