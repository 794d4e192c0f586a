//! Chooses an engine's model, components and settings, and loads them.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use psynote_model::{Folder, ModelError, Models};
use psynote_sandbox::{Guest, Limits, LoadError, Rule, Sandbox, Source, wit};

use crate::Engine;
use crate::stages::Stages;

macro_rules! built_in {
    ($name:literal) => {
        Source::from_bytes($name, include_bytes!(concat!("../../../guest/components/", $name, ".wasm")).as_slice())
    };
}

#[cfg(feature = "embedded-model")]
const DEFAULT_MODEL: Option<Folder> = {
    macro_rules! files {
        ($($name:literal),+) => { &[$(($name, include_bytes!(concat!("../../../models/default/", $name)))),+] };
    }
    static FILES: &[(&str, &[u8])] = files!("manifest.json", "tokenizer.json", "extractor.onnx", "screener.onnx");
    Some(Folder::Embedded(FILES))
};
#[cfg(not(feature = "embedded-model"))]
const DEFAULT_MODEL: Option<Folder> = None;

/// Why an engine could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    #[error(transparent)]
    Component(#[from] LoadError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error("two rules have the id {0}, or a rule has the name of a stage")]
    DuplicateRule(String),
}

/// A stage whose component sees the note's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Sections,
    Normalize,
    Findings,
}

impl Stage {
    pub(crate) const ALL: [Self; 3] = [Self::Sections, Self::Normalize, Self::Findings];

    /// The name of its world in `wit/`.
    pub fn name(self) -> &'static str {
        ["sections", "normalize", "findings"][self as usize]
    }
}

/// How to read a date such as 03/04/2021.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// A component and its settings.
struct Slot {
    source: Source,
    settings: Vec<wit::Setting>,
}

impl From<Source> for Slot {
    fn from(source: Source) -> Self {
        Self { source, settings: Vec::new() }
    }
}

impl Slot {
    fn set(&mut self, key: &str, values: impl IntoIterator<Item = impl Into<String>>) {
        self.settings.push(wit::Setting { key: key.into(), values: values.into_iter().map(Into::into).collect() });
    }

    fn load<S: psynote_sandbox::Stage>(&self, sandbox: &Sandbox) -> Result<Guest<S>, LoadError> {
        sandbox.load(&self.source, &self.settings)
    }
}

/// Builds an [`Engine`]. With nothing set, that has the default model, the built-in components and a thread a core.
pub struct Builder {
    threads: Option<NonZeroUsize>,
    limits: Limits,
    model_folder: Option<PathBuf>,
    stages: [Slot; 3],
    /// The five-symptom rule comes first.
    rules: Vec<(String, Slot)>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            threads: None,
            limits: Limits::default(),
            model_folder: None,
            stages: [built_in!("sections").into(), built_in!("normalize").into(), built_in!("findings").into()],
            rules: vec![(psynote_record::schema::FIVE_SYMPTOM_RULE.into(), built_in!("mdd-five-symptom").into())],
        }
    }
}

impl Builder {
    /// How many threads analyse notes.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// The limits that every component runs under.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// A model folder, as `psynote train` writes. What it lacks comes from the default model.
    pub fn model_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.model_folder = Some(folder.into());
        self
    }

    /// Replaces a stage's built-in component.
    pub fn component(mut self, stage: Stage, source: Source) -> Self {
        self.stages[stage as usize].source = source;
        self
    }

    /// Adds a setting for a stage's component, such as a site's own heading.
    pub fn setting(mut self, stage: Stage, key: &str, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.stages[stage as usize].set(key, values);
        self
    }

    /// How to read ambiguous dates. Without it, they are left unresolved.
    pub fn date_order(self, order: DateOrder) -> Self {
        let name = if order == DateOrder::DayFirst { "dmy" } else { "mdy" };
        self.setting(Stage::Sections, "date-order", [name]).setting(Stage::Findings, "date-order", [name])
    }

    /// Limits the five-symptom rule to sections of these kinds.
    pub fn rule_sections(mut self, kinds: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.rules[0].1.set("sections", kinds);
        self
    }

    /// Adds a rule, which reports will know by `id`.
    pub fn rule(mut self, id: impl Into<String>, source: Source) -> Self {
        self.rules.push((id.into(), source.into()));
        self
    }

    /// Checks and compiles every component, and loads the models.
    pub fn build(self) -> Result<Engine, BuildError> {
        let mut names: Vec<&str> = Stage::ALL.map(Stage::name).into();
        for (id, _) in &self.rules {
            if names.contains(&id.as_str()) {
                return Err(BuildError::DuplicateRule(id.clone()));
            }
            names.push(id);
        }
        let folders: Vec<_> = self.model_folder.clone().map(Folder::OnDisk).into_iter().chain(DEFAULT_MODEL).collect();
        let sandbox = self.sandbox()?;
        let load_guests = || -> Result<_, LoadError> {
            let rule = |(id, slot): &(String, Slot)| Ok((id.clone(), slot.load::<Rule>(&sandbox)?));
            let rules = self.rules.iter().map(rule).collect::<Result<_, LoadError>>()?;
            Ok((self.load_stages(&sandbox)?, rules))
        };
        let (models, guests) = sandbox.workers().join(|| Models::load(&folders), load_guests);
        let ((sections, normalize, findings), rules) = guests?;
        Ok(Engine::new(Stages { sandbox, sections, normalize, findings }, models?, rules))
    }

    /// Loads only the components that see the text, for training.
    pub fn build_stages(self) -> Result<Stages, BuildError> {
        let sandbox = self.sandbox()?;
        let (sections, normalize, findings) = self.load_stages(&sandbox)?;
        Ok(Stages { sandbox, sections, normalize, findings })
    }

    fn sandbox(&self) -> Result<Sandbox, LoadError> {
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok());
        Sandbox::new(self.limits.clone(), threads.unwrap_or(NonZeroUsize::MIN))
    }

    fn load_stages(&self, sandbox: &Sandbox) -> Result<TextGuests, LoadError> {
        let [sections, normalize, findings] = &self.stages;
        Ok((sections.load(sandbox)?, normalize.load(sandbox)?, findings.load(sandbox)?))
    }
}

type TextGuests =
    (Guest<psynote_sandbox::Sections>, Guest<psynote_sandbox::Normalize>, Guest<psynote_sandbox::Findings>);
