//! The stages up to a note's findings. Training runs them too, so that a model learns from what it will be given.

use std::collections::{BTreeMap, HashSet};

use psynote_model::{Document, Extractor, GivenSpan, Rewrite, ScreenerInput, SentenceVector};
use psynote_record::{Cause, Note, Problem, Span};
use psynote_sandbox::{Call, Findings, Guest, Normalize, Sandbox, Sections, wit};

use crate::convert::{self, bytes};
pub use crate::plain::Plain;
use crate::{Stage, admission};

/// The sandbox, and the three components that see a note's text.
pub struct Stages {
    pub(crate) sandbox: Sandbox,
    pub(crate) sections: Guest<Sections>,
    pub(crate) normalize: Guest<Normalize>,
    pub(crate) findings: Guest<Findings>,
}

/// A note that is ready for the models.
pub struct Prepared {
    pub plain: Plain,
    pub(crate) date: Option<wit::Date>,
    pub(crate) layout: wit::Layout,
    pub(crate) normalized: Rewrite,
    pub(crate) unread: Vec<wit::Unread>,
    titles: Vec<wit::Range>,
}

/// A note's findings, and what the screener needs beside them.
pub struct Found {
    pub spans: Vec<Span>,
    pub(crate) findings: Vec<wit::Finding>,
    tokens_per_word: f32,
    spans_were_given: bool,
    /// Without the subsection titles.
    sentences: Vec<SentenceVector>,
}

fn checked<T>(stage: Stage, call: Call<T>) -> Result<T, Problem> {
    call.result
        .map_err(|fault| Problem::new(Cause::Component, format!("the {} component failed: {fault}", stage.name())))
}

impl Stages {
    /// The SHA-256 of each component, by stage.
    pub fn digests(&self) -> BTreeMap<String, String> {
        let digests = [self.sections.sha256(), self.normalize.sha256(), self.findings.sha256()];
        Stage::ALL.iter().zip(digests).map(|(stage, digest)| (stage.name().into(), digest.into())).collect()
    }

    /// The threads that the components run on. Work that calls them often is quicker there.
    pub fn workers(&self) -> &rayon::ThreadPool {
        self.sandbox.workers()
    }

    /// Checks that a note can be read, lays it out and normalises it.
    pub fn prepare(&self, note: &Note) -> Result<Prepared, Problem> {
        admission::check_raw(&note.text)?;
        let plain = Plain::new(&note.text);
        let text = plain.text();
        admission::check_not_empty(text)?;
        let date = admission::check_date(note.date.as_deref())?;
        let layout = checked(Stage::Sections, self.sections.split(text))?;
        let wit::Normalization { edits, unread, titles } =
            checked(Stage::Normalize, self.normalize.normalize(text, &layout.sections))?;
        admission::check_readable(text, &unread)?;
        let normalized = Rewrite::new(text, edits.iter().map(|edit| (bytes(edit.range), edit.replacement.as_str())));
        Ok(Prepared { plain, date, layout, normalized, unread, titles })
    }

    /// Runs the extractor, then the findings component.
    pub fn find(&self, note: &Note, prepared: &Prepared, extractor: &Extractor) -> Result<Found, Problem> {
        let given = note.given_spans.as_deref().map(|spans| prepared.locate(spans)).transpose()?;
        let mut extraction = extractor
            .extract(&prepared.document(), given.as_deref())
            .map_err(|_| Problem::new(Cause::Model, "the extractor failed"))?;
        for (candidate, span) in extraction.candidates.iter_mut().zip(note.given_spans.iter().flatten()) {
            let label = extractor.schema().label(&span.label);
            if span.concept.as_ref().zip(label).is_some_and(|(concept, label)| label.concepts.allows(concept)) {
                candidate.concept.clone_from(&span.concept);
            }
        }

        let tokens: usize = extraction.sentences.iter().map(|sentence| sentence.tokens).sum();
        let tokens_per_word = tokens as f32 / extraction.readings.len().max(1) as f32;

        let mut candidates: Vec<_> = extraction.candidates.into_iter().map(convert::candidate).collect();
        prepared.place(&mut candidates);
        let draft = wit::Draft {
            text: prepared.plain.text().into(),
            date: prepared.date,
            layout: prepared.layout.clone(),
            unread: prepared.unread.iter().map(|unread| unread.range).collect(),
            candidates,
            given: given.is_some(),
            readings: extraction.readings.into_iter().map(convert::reading).collect(),
        };
        let mut findings = checked(Stage::Findings, self.findings.find(&draft, extractor.schema()))?;
        prepared.place(&mut findings);

        let several_entries = prepared.layout.entries.len() > 1;
        let mut spans: Vec<_> =
            findings.iter().map(|found| convert::span(found, &prepared.plain, several_entries)).collect();
        for (span, given) in spans.iter_mut().zip(note.given_spans.iter().flatten()) {
            (span.start, span.end) = (given.start, given.end);
            span.concept = given.concept.clone().or(span.concept.take());
        }
        let mut sentences = extraction.sentences;
        sentences.retain(|sentence| !prepared.is_title(sentence));
        Ok(Found { spans, findings, tokens_per_word, spans_were_given: given.is_some(), sentences })
    }
}

impl Prepared {
    /// The note as a model takes it.
    pub fn document(&self) -> Document<'_> {
        Document {
            text: self.plain.text(),
            normalized: &self.normalized,
            sentences: self.layout.sentences.iter().copied().map(bytes).collect(),
            sections: self
                .layout
                .sections
                .iter()
                .map(|section| (bytes(section.range), section.kind.as_str()))
                .collect(),
        }
    }

    /// Finds a caller's spans in the plain text.
    pub fn locate<'a>(&self, spans: &'a [Span]) -> Result<Vec<GivenSpan<'a>>, Problem> {
        let locate = |(number, span): (usize, &'a Span)| match self.plain.to_plain(span.start, span.end) {
            Some(range) => Ok(GivenSpan { range, label: &span.label }),
            None => Err(Problem::new(Cause::BadRecord, format!("span {number} is empty or lies outside the text"))),
        };
        (1..).zip(spans).map(locate).collect()
    }

    /// Gives each finding its sections and its entry.
    fn place(&self, findings: &mut [wit::Finding]) {
        let (inner, outer): (Vec<_>, Vec<_>) = self.layout.sections.iter().partition(|section| section.subsection);
        for finding in findings {
            let at = finding.range.start;
            let around = [&outer, &inner].into_iter().filter_map(|sections| {
                let section = sections.get(sections.partition_point(|section| section.range.end <= at))?;
                (section.range.start <= at).then(|| section.kind.clone())
            });
            finding.sections = around.collect();
            finding.entry = self.layout.entries.partition_point(|entry| entry.range.end <= at) as u32;
        }
    }

    /// The sentences that are not headings.
    fn prose(&self) -> impl Iterator<Item = &str> {
        let headings: HashSet<_> = self.layout.sections.iter().map(|section| bytes(section.heading)).collect();
        let sentences = self.layout.sentences.iter().copied().map(bytes);
        sentences.filter(move |sentence| !headings.contains(sentence)).map(|sentence| &self.plain.text()[sentence])
    }

    fn is_title(&self, sentence: &SentenceVector) -> bool {
        let next = self.titles.partition_point(|title| title.end as usize <= sentence.range.start);
        let title = self.titles.get(next).copied().map(bytes);
        title.is_some_and(|title| title.start <= sentence.range.start && sentence.range.end <= title.end)
    }
}

impl Found {
    /// What the screener is given, or why it must abstain.
    pub fn screener_input<'a>(&'a self, prepared: &'a Prepared) -> Result<ScreenerInput<'a>, String> {
        if self.spans_were_given {
            return Err("not screened: the spans were given, so findings were not looked for".into());
        }
        if let Some(reason) = admission::reason_to_abstain(prepared.prose(), self.tokens_per_word, &self.spans) {
            return Err(reason);
        }
        if self.sentences.is_empty() {
            return Err("too little to screen: the note has only titles".into());
        }
        Ok(ScreenerInput {
            text: prepared.plain.text(),
            spans: &self.spans,
            span_starts: self.findings.iter().map(|finding| finding.range.start as usize).collect(),
            sentences: self.sentences.iter().collect(),
        })
    }
}
