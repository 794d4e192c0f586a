//! Takes one note through every stage.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use psynote_model::{Answer, Models};
use psynote_record::schema::criteria_met;
use psynote_record::{
    Analysis, Basis, Cause, Note, Outcome, Passage, Problem, Provenance, Report, RuleResult, Screen, Unreadable,
};
use psynote_sandbox::{Guest, Rule, wit};

use crate::stages::{Plain, Stages};
use crate::{Builder, Reports, convert, medications};

/// Analyses notes. Build it once: clones are cheap, share its models and threads, and may be used from any thread.
#[derive(Clone)]
pub struct Engine(Arc<Loaded>);

struct Loaded {
    stages: Stages,
    models: Models,
    rules: Vec<(String, Guest<Rule>)>,
    provenance: Provenance,
}

impl Engine {
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(crate) fn new(stages: Stages, models: Models, rules: Vec<(String, Guest<Rule>)>) -> Self {
        let mut components = stages.digests();
        components.extend(rules.iter().map(|(id, rule)| (id.clone(), rule.sha256().into())));
        let provenance = Provenance { version: env!("CARGO_PKG_VERSION"), model: models.sha256.clone(), components };
        Self(Arc::new(Loaded { stages, models, rules, provenance }))
    }

    /// Analyses one note, on the engine's threads. The result depends on nothing but the note.
    pub fn analyze(&self, note: Note) -> Report {
        let result = self.workers().install(|| catch_unwind(AssertUnwindSafe(|| self.0.analyze(&note))));
        let crashed = |_| Err(Problem::new(Cause::Model, "psynote met an internal error on this note"));
        Report::new(note, result.unwrap_or_else(crashed))
    }

    /// Analyses notes on all the engine's threads, and gives their reports in the same order, each as soon as it can.
    /// Only a few notes are held at a time. An `Err` becomes a failed report.
    pub fn analyze_stream<I>(&self, notes: I) -> Reports
    where
        I: IntoIterator<Item = Result<Note, Unreadable>>,
        I::IntoIter: Send + 'static,
    {
        Reports::new(self.clone(), Box::new(notes.into_iter()))
    }

    /// The digests of the model and the components.
    pub fn provenance(&self) -> &Provenance {
        &self.0.provenance
    }

    pub(crate) fn workers(&self) -> &rayon::ThreadPool {
        self.0.stages.workers()
    }
}

impl Loaded {
    fn analyze(&self, note: &Note) -> Result<Analysis, Problem> {
        let Models { extractor, screener, .. } = &self.models;
        let prepared = self.stages.prepare(note)?;
        let found = self.stages.find(note, &prepared, extractor)?;
        let (answers, abstention) = match found.screener_input(&prepared) {
            Ok(input) => {
                (screener.screen(&input).map_err(|_| Problem::new(Cause::Model, "the screener failed"))?, None)
            }
            Err(reason) => (Vec::new(), Some(reason)),
        };

        let (plain, layout) = (&prepared.plain, &prepared.layout);
        let screens: Vec<_> =
            answers.iter().map(|answer| (answer.disorder.name.clone(), screen(answer, plain))).collect();
        let probability = |(name, screen): &(String, Screen)| wit::Probability {
            disorder: name.clone(),
            probability: screen.probability,
        };
        let mut facts = wit::Facts {
            findings: found.findings,
            entries: layout.entries.clone(),
            screening: screens.iter().map(probability).collect(),
        };
        if let [only] = facts.entries.as_mut_slice() {
            only.date = only.date.or(prepared.date);
        }

        let labels = screens.iter().filter(|(_, screen)| screen.basis.is_some()).map(|(name, _)| name.clone());
        let screened = abstention.is_none();
        let several = layout.entries.iter().filter(|_| layout.entries.len() > 1);
        let entries: Vec<_> = several.map(|entry| convert::entry(entry, plain)).collect();
        Ok(Analysis {
            abstention,
            labels: screened.then(|| labels.collect()),
            screening: screened.then(|| screens.into_iter().collect()),
            criteria: criteria_met(&found.spans),
            rules: self.rules.iter().map(|(id, rule)| apply(id, rule, &facts, plain.text().len())).collect(),
            medications: medications::tabulate(&found.spans, &entries),
            spans: found.spans,
            sections: layout.sections.iter().map(|section| convert::section(section, plain)).collect(),
            entries,
            unread: prepared.unread.iter().map(|unread| convert::unread(unread, plain)).collect(),
            annotated: if note.given_spans.is_some() { Vec::new() } else { extractor.schema().label_names() },
            labelled_by: "model",
            provenance: self.provenance.clone(),
        })
    }
}

fn screen(answer: &Answer, plain: &Plain) -> Screen {
    let probability = convert::rounded(answer.probability);
    let basis = if answer.documented { Basis::Documented } else { Basis::Inferred };
    let passages = answer.evidence.iter().map(|sentence| plain.to_note(sentence.clone()));
    Screen {
        probability,
        basis: (probability >= answer.disorder.threshold).then_some(basis),
        evidence: passages.map(|range| Passage { start: range.start, end: range.end }).collect(),
    }
}

/// A rule that fails is reported as failed, and hides nothing else.
fn apply(id: &str, rule: &Guest<Rule>, facts: &wit::Facts, note_bytes: usize) -> RuleResult {
    match rule.apply(facts, note_bytes).result {
        Ok(verdict) => convert::rule_result(id, verdict),
        Err(fault) => RuleResult {
            id: id.into(),
            outcome: Outcome::Failed,
            reason: Some(format!("{} failed: {fault}", rule.name())),
            evidence: Vec::new(),
            entries: Vec::new(),
        },
    }
}
