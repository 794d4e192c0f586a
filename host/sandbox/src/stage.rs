//! The four stages, and the call that each offers.

use psynote_record::schema::Schema;
use wasmtime::component::{ComponentNamedList, Lift, Lower};

use crate::{Call, Guest, check, wit};

/// One of the four worlds in `wit/`.
pub trait Stage: Signature + Send + Sync + 'static {}

impl<S: Signature + Send + Sync + 'static> Stage for S {}

/// What a stage exports besides `prepare`. Other crates cannot name this, so they cannot add a stage.
pub trait Signature {
    const WORLD: &'static str;
    const INTERFACE: &'static str;
    const FUNCTION: &'static str;
    type Arguments<'a>: ComponentNamedList + Lower + Send;
    type Answer: Lift + Send;
}

/// The stage that finds headings, sentences and dated entries.
pub struct Sections;

impl Signature for Sections {
    const WORLD: &'static str = "sections";
    const INTERFACE: &'static str = "psynote:pipeline/sectioner@0.1.0";
    const FUNCTION: &'static str = "split";
    type Arguments<'a> = (&'a [u8], &'a str);
    type Answer = wit::Layout;
}

impl Guest<Sections> {
    /// Lays out a note.
    pub fn split(&self, text: &str) -> Call<wit::Layout> {
        self.call(text.len(), (self.prepared(), text), |layout| check::layout(layout, text))
    }
}

/// The stage that decides what the models read.
pub struct Normalize;

impl Signature for Normalize {
    const WORLD: &'static str = "normalize";
    const INTERFACE: &'static str = "psynote:pipeline/normalizer@0.1.0";
    const FUNCTION: &'static str = "normalize";
    type Arguments<'a> = (&'a [u8], &'a str, &'a [wit::Section]);
    type Answer = wit::Normalization;
}

impl Guest<Normalize> {
    /// Lists the edits for a note. Applied, they give at most four times its length and 4 KiB more.
    pub fn normalize(&self, text: &str, sections: &[wit::Section]) -> Call<wit::Normalization> {
        self.call(text.len(), (self.prepared(), text, sections), |answer| check::normalization(answer, text))
    }
}

/// The stage that confirms, parses and links the model's spans.
pub struct Findings;

impl Signature for Findings {
    const WORLD: &'static str = "findings";
    const INTERFACE: &'static str = "psynote:pipeline/finder@0.1.0";
    const FUNCTION: &'static str = "find";
    type Arguments<'a> = (&'a [u8], &'a wit::Draft);
    type Answer = Vec<wit::Finding>;
}

impl Guest<Findings> {
    /// Returns a note's findings. Their `sections` and `entry` are well formed, but are the caller's to set.
    pub fn find(&self, draft: &wit::Draft, schema: &Schema) -> Call<Vec<wit::Finding>> {
        self.call(draft.text.len(), (self.prepared(), draft), |findings| check::findings(findings, draft, schema))
    }
}

/// The stage that applies a clinical rule.
pub struct Rule;

impl Signature for Rule {
    const WORLD: &'static str = "rule";
    const INTERFACE: &'static str = "psynote:pipeline/judge@0.1.0";
    const FUNCTION: &'static str = "apply";
    type Arguments<'a> = (&'a [u8], &'a wit::Facts);
    type Answer = wit::Verdict;
}

impl Guest<Rule> {
    /// Applies the rule. A rule never sees the note, whose length only scales its limits.
    pub fn apply(&self, facts: &wit::Facts, note_bytes: usize) -> Call<wit::Verdict> {
        self.call(note_bytes, (self.prepared(), facts), |verdict| check::verdict(verdict, facts))
    }
}
