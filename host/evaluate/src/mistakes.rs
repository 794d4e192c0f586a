//! Lists the mistakes in one note.

use std::ops::Range;

use psynote_record::{Attribute, Span};

use crate::comparison::{Comparison, is_suicidality, same_offsets};

/// The kinds of mistake, in the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    MissedSuicidality,
    WronglyAffirmed,
    Missing,
    Spurious,
    WrongLabel,
    Boundary,
    Concept,
    Attribute(&'static str),
    Screening,
}

impl Kind {
    pub fn title(self) -> String {
        match self {
            Self::MissedSuicidality => "Missed suicidality".into(),
            Self::WronglyAffirmed => "Wrongly affirmed symptoms".into(),
            Self::Missing => "Missing".into(),
            Self::Spurious => "Spurious".into(),
            Self::WrongLabel => "Wrong label".into(),
            Self::Boundary => "Boundary".into(),
            Self::Concept => "Concept".into(),
            Self::Attribute(name) => format!("Attribute: {name}"),
            Self::Screening => "Screening".into(),
        }
    }
}

/// What the gold and the prediction mark at one place. An empty range marks nothing.
pub(crate) struct Marks {
    pub gold: Range<usize>,
    pub predicted: Range<usize>,
}

pub(crate) struct Mistake {
    pub kind: Kind,
    /// What the gold says.
    pub gold: String,
    /// What the prediction says.
    pub predicted: String,
    pub places: Vec<Marks>,
}

impl Mistake {
    fn of_spans(kind: Kind, gold: Option<&Span>, predicted: Option<&Span>) -> Self {
        let start = gold.or(predicted).map_or(0, |span| span.start);
        let range = |span: Option<&Span>| span.map_or(start..start, |span| span.start..span.end);
        let words = |span: Option<&Span>| span.map_or_else(|| "nothing".into(), describe);
        let places = vec![Marks { gold: range(gold), predicted: range(predicted) }];
        Self { kind, gold: words(gold), predicted: words(predicted), places }
    }

    fn of_screening(note: &Comparison, disorder: &str, wanted: bool) -> Self {
        let verdict = |has: bool| if has { disorder.to_owned() } else { format!("no {disorder}") };
        let screen = note.predicted.screening.as_ref().and_then(|screening| screening.get(disorder));
        let predicted = match (&note.predicted.labels, screen) {
            (None, _) => "no answer".into(),
            (_, None) => verdict(!wanted),
            (_, Some(screen)) => format!("{}, probability {:.2}", verdict(!wanted), screen.probability),
        };
        let marks = |start, end| Marks { gold: start..start, predicted: start..end };
        let evidence = screen.into_iter().flat_map(|screen| &screen.evidence);
        let mut places: Vec<Marks> = evidence.map(|passage| marks(passage.start, passage.end)).collect();
        if places.is_empty() {
            // The note's opening is all that there is to show.
            places.push(marks(0, 0));
        }
        Self { kind: Kind::Screening, gold: verdict(wanted), predicted, places }
    }
}

/// A span's label, its concept, and the attributes that differ from the default.
fn describe(span: &Span) -> String {
    let attributes = Attribute::ALL.into_iter().filter_map(|attribute| match span.attributes.get(attribute) {
        0 => None,
        _ if attribute == Attribute::Negated => Some(attribute.name().to_owned()),
        value => Some(format!("{} {}", attribute.name(), attribute.values()[value])),
    });
    let parts: Vec<String> = [span.label.clone()].into_iter().chain(span.concept.clone()).chain(attributes).collect();
    parts.join(", ")
}

/// Every mistake in a note. One pair of spans can hold several.
pub(crate) fn mistakes(note: &Comparison) -> Vec<Mistake> {
    let mut found = Vec::new();
    let mut add = |kind, pairs: &mut dyn Iterator<Item = (&Span, &Span)>| {
        found.extend(pairs.map(|(gold, predicted)| Mistake::of_spans(kind, Some(gold), Some(predicted))));
    };
    add(Kind::WronglyAffirmed, &mut note.wrongly_affirmed());
    add(Kind::WrongLabel, &mut note.mislabelled.iter().copied());
    add(Kind::Boundary, &mut note.scored_pairs().filter(|(g, p)| !same_offsets(g, p)));
    add(Kind::Concept, &mut note.concept_pairs().filter(|(g, p)| g.concept != p.concept));
    for attribute in Attribute::ALL {
        let differs = |(g, p): &(&Span, &Span)| g.attributes.get(attribute) != p.attributes.get(attribute);
        add(Kind::Attribute(attribute.name()), &mut note.attribute_pairs(attribute).filter(differs));
    }
    found.extend(note.missing.iter().map(|span| Mistake::of_spans(Kind::Missing, Some(span), None)));
    found.extend(note.spurious.iter().map(|span| Mistake::of_spans(Kind::Spurious, None, Some(span))));

    if note.suicidality() == Some((true, false)) {
        let shown = note.gold.spans.iter().find(|span| is_suicidality(span));
        let mistake = Mistake::of_spans(Kind::MissedSuicidality, shown, None);
        found.push(Mistake { gold: "current suicidality".into(), predicted: "none in the note".into(), ..mistake });
    }
    let wrong = note.disorders().filter(|(_, wanted, given)| wanted != given);
    found.extend(wrong.map(|(disorder, wanted, _)| Mistake::of_screening(note, disorder, wanted)));
    found
}
