//! Gathers the spans about each drug into one record. The findings component has named and linked them.

use std::collections::HashMap;

use psynote_record::{
    Certainty, Effect, Entry, Experiencer, Medication, MedicationStatus as Status, Parsed, Prescriber, Relation, Span,
    Temporality,
};

// The categories with which the findings component says more of a mention than its attributes can.
const STOPPED: &str = "stopped";
const PROPOSED_DOSE: &str = "proposed_dose";
const COUNT: &str = "count";
const TIME_OF_DAY: &str = "time_of_day";

/// How late in the patient's story a mention lies, wherever in its entry it is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Recency {
    History,
    Presentation,
    Now,
    Course,
    Discharge,
}

/// One span that names a drug, and the spans that link to it.
struct Mention<'a> {
    position: usize,
    span: &'a Span,
    status: Status,
    details: Vec<(usize, &'a Span, Relation)>,
}

fn is(span: &Span, category: &str) -> bool {
    span.categories.iter().any(|its| its == category)
}

impl<'a> Mention<'a> {
    fn new(position: usize, span: &'a Span, details: Vec<(usize, &'a Span, Relation)>) -> Self {
        let status = match (span.attributes.negated, span.attributes.certainty, span.attributes.temporality) {
            (true, ..) => Status::NotTaken,
            _ if is(span, STOPPED) => Status::Past,
            (_, Certainty::Proposed, _) => Status::Proposed,
            (_, _, Temporality::Past) => Status::Past,
            (_, Certainty::Uncertain, _) => Status::Uncertain,
            _ => Status::Current,
        };
        Self { position, span, status, details }
    }

    fn section(&self) -> &str {
        self.span.sections.iter().rfind(|kind| *kind != "other").map_or("", String::as_str)
    }

    fn recency(&self) -> Recency {
        match self.section() {
            // An earlier trial of a drug does not stop it now.
            _ if self.status == Status::Past && !is(self.span, STOPPED) => Recency::History,
            "past_history" | "psychiatric_history" | "past_medications" => Recency::History,
            "present_illness" | "brief_history" | "subjective" => Recency::Presentation,
            "hospital_course" | "assessment" | "assessment_and_plan" | "plan" => Recency::Course,
            "discharge_medications" => Recency::Discharge,
            _ => Recency::Now,
        }
    }

    fn was_taken(&self) -> bool {
        matches!(self.status, Status::Current | Status::Past)
    }

    /// Whether both are lines of one medication list, and so hold at once.
    fn is_listed_with(&self, other: &Self) -> bool {
        let is_list = matches!(self.section(), "medications" | "discharge_medications");
        self.position == other.position
            || (is_list && (self.section(), self.span.entry) == (other.section(), other.span.entry))
    }

    fn details(&self, label: &'a str, relation: Relation) -> impl DoubleEndedIterator<Item = &'a Span> {
        self.details.iter().filter(move |it| it.1.label == label && it.2 == relation).map(|it| it.1)
    }

    /// Its strengths, which are the doses that do not count tablets.
    fn doses(&self, relation: Relation, proposed: bool) -> impl Iterator<Item = &'a Parsed> {
        let doses = self
            .details("dosage", relation)
            .filter(move |span| is(span, PROPOSED_DOSE) == proposed && !is(span, COUNT));
        doses.map(|span| &span.parsed).filter(|dose| dose.value.is_some())
    }
}

/// One record for each drug that the note mentions for the patient, in order of first mention.
pub fn tabulate(spans: &[Span], entries: &[Entry]) -> Vec<Medication> {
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
            drugs[drug].1.push(Mention::new(position, span, details));
        }
    }
    let chronology = Entry::chronology(entries);
    let in_time = |(name, mut mentions): (&str, Vec<Mention>)| {
        mentions.sort_by_key(|mention| (mention.span.entry.map(|entry| chronology[entry]), mention.recency()));
        record(name, &mentions)
    };
    drugs.into_iter().map(in_time).collect()
}

/// The note's last word on a drug, from its mentions in order of time.
fn overall_status(mentions: &[Mention]) -> Status {
    let last = &mentions[mentions.len() - 1];
    let is_allergy = mentions.iter().any(|it| it.status == Status::NotTaken && it.section() == "allergies");
    let Some(taken) = mentions.iter().rfind(|mention| mention.was_taken()) else { return last.status };
    match (taken.status, last.status) {
        // Within one entry, a negated mention of a drug that is taken is more often "will not increase".
        (_, Status::NotTaken) if last.span.entry != taken.span.entry => Status::NotTaken,
        (Status::Current, _) => Status::Current,
        (_, Status::Proposed) => Status::Proposed,
        _ if is_allergy => Status::NotTaken,
        _ => Status::Past,
    }
}

/// The spans with this label that describe the latest mention to have any, or the lines that are listed with it.
fn latest<'a>(mentions: &[&Mention<'a>], label: &'a str) -> Vec<&'a Span> {
    let found = |mention: &Mention<'a>| -> Vec<_> {
        mention.details(label, Relation::Describes).filter(|span| !is(span, PROPOSED_DOSE)).collect()
    };
    let Some(last) = mentions.iter().rfind(|mention| !found(mention).is_empty()) else { return Vec::new() };
    mentions.iter().filter(|mention| mention.is_listed_with(last)).flat_map(|mention| found(mention)).collect()
}

/// "Every morning and at bedtime" adds up, and so do the rates of several doses. "Once daily at bedtime" does not.
fn times_a_day(frequencies: &[&Span], doses: usize) -> Option<f64> {
    let has_regular = frequencies.iter().any(|span| !span.parsed.as_needed && span.parsed.value.is_some());
    let counted = frequencies.iter().filter(|span| !(has_regular && doses > 1 && span.parsed.as_needed));
    let total = |of_day: bool| {
        counted.clone().filter(move |span| is(span, TIME_OF_DAY) == of_day).filter_map(|span| span.parsed.value)
    };
    let add = |a: f64, b: f64| a + b;
    let join = if doses > 1 { add } else { f64::max };
    total(false).chain(total(true).reduce(add)).reduce(join)
}

fn record(name: &str, mentions: &[Mention]) -> Medication {
    let status = overall_status(mentions);
    // A stopped drug keeps the details that the note gave while it was still taken.
    let counts = |mention: &&Mention| mention.status == status || (status == Status::Past && mention.was_taken());
    let counted: Vec<_> = mentions.iter().filter(counts).collect();
    let last = |label| latest(&counted, label).first().map(|span| &span.parsed);

    let frequencies = latest(&counted, "frequency");
    let dosages = latest(&counted, "dosage").into_iter().filter(|span| span.parsed.value.is_some());
    let (counts, strengths): (Vec<_>, Vec<_>) = dosages.partition(|span| is(span, COUNT));
    // A strength with no frequency of its own restates another, as in "100 mg (two 50 mg tablets)".
    let doses: Vec<Parsed> = strengths.iter().take(frequencies.len().max(1)).map(|span| span.parsed.clone()).collect();
    let count = counts.first().filter(|_| strengths.len() <= 1).map(|span| span.parsed.clone());

    let taken = mentions.iter().filter(|mention| mention.was_taken());
    let earlier = taken.flat_map(|it| {
        it.doses(Relation::DescribedFormerly, false).chain(it.doses(Relation::Describes, false).take(1))
    });
    let mut former_doses: Vec<Parsed> = earlier.filter(|former| !doses.contains(former)).cloned().collect();
    former_doses.dedup();
    let proposed_dose = mentions.iter().rev().find_map(|mention| {
        let is_planned_change = mention.status == Status::Proposed && status == Status::Current;
        let planned = mention.doses(Relation::Describes, false).filter(|_| is_planned_change);
        mention.doses(Relation::Describes, true).chain(planned).find(|planned| !doses.contains(planned)).cloned()
    });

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
        times_a_day: times_a_day(&frequencies, doses.len()),
        dose: doses.first().cloned(),
        further_doses: doses.into_iter().skip(1).collect(),
        count,
        former_doses,
        proposed_dose,
        route: last("route").and_then(|route| route.name.clone()),
        as_needed: frequencies.iter().any(|span| span.parsed.as_needed),
        duration: last("duration").filter(|duration| duration.value.is_some()).cloned(),
        form: last("form").and_then(|form| form.name.clone()),
        prescriber: prescribers.find(|&prescriber| prescriber != Prescriber::Unknown).unwrap_or_default(),
        responses: effects("response"),
        adverse_effects: effects("adverse_effect"),
        categories: mentions[0].span.categories.iter().filter(|category| *category != STOPPED).cloned().collect(),
        codes: mentions[0].span.codes.clone(),
        spans: mentions.iter().map(|mention| mention.position).collect(),
    }
}
