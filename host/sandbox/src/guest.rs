//! A loaded component, and the life of one call on it.

use std::marker::PhantomData;
use std::sync::Arc;

use wasmtime::Store;
use wasmtime::component::{Component, ComponentExportIndex, Instance, InstancePre, Linker};

use crate::check::Checked;
use crate::error::printable;
use crate::limits::Meter;
use crate::runtime::Runtime;
use crate::{Fault, LoadError, Stage, Usage, imports, wit};

const PREPARE: &str = "prepare";

type Prepared = Result<Vec<u8>, wit::BadSetting>;

/// The outcome of one call, and its bill.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Call<T> {
    /// A result that keeps the contract, or why there is none.
    pub result: Result<T, Fault>,
    /// What the call used, whether or not it failed.
    pub usage: Usage,
}

/// A compiled component with its settings. Every call gets a new instance, so calls share nothing and may overlap.
pub struct Guest<S: Stage> {
    runtime: Arc<Runtime>,
    name: String,
    sha256: String,
    imports: Vec<String>,
    linked: InstancePre<Meter>,
    function: ComponentExportIndex,
    prepared: Vec<u8>,
    /// Counted as input to every call. `prepared` is not, or a guest could raise its own limits.
    settings_bytes: usize,
    stage: PhantomData<S>,
}

impl<S: Stage> Guest<S> {
    /// The name of its source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The SHA-256 digest of the bytes that were compiled, in lower-case hexadecimal.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// The names of its imports, for reviewers. They hold only types.
    pub fn imports(&self) -> &[String] {
        &self.imports
    }

    /// Links a component to nothing, checks its exports and calls its `prepare`. Must run on a worker.
    pub(crate) fn prepare(
        runtime: Arc<Runtime>,
        name: &str,
        sha256: String,
        component: &Component,
        settings: &[wit::Setting],
    ) -> Result<Self, LoadError> {
        let lacks =
            |function| LoadError::Export { name: name.into(), world: S::WORLD, interface: S::INTERFACE, function };
        let failed = |fault| LoadError::Prepare { name: name.into(), fault };

        let imports = imports::types_only(name, component)?;
        let linked = Linker::new(&runtime.engine)
            .instantiate_pre(component)
            .map_err(|error| LoadError::Compile { name: name.into(), reason: printable(&error.to_string()) })?;
        let export = |function| {
            let interface = component.get_export_index(None, S::INTERFACE);
            interface.and_then(|at| component.get_export_index(Some(&at), function)).ok_or_else(|| lacks(function))
        };
        let (function, prepare) = (export(S::FUNCTION)?, export(PREPARE)?);

        let words = settings.iter().flat_map(|setting| setting.values.iter().chain([&setting.key]));
        let settings_bytes = words.map(String::len).sum();
        let mut store = Meter::store(&runtime.engine, &runtime.limits, settings_bytes);
        let instance = instantiate(&linked, &mut store).map_err(failed)?;
        instance
            .get_typed_func::<S::Arguments<'_>, (S::Answer,)>(&mut store, &function)
            .map_err(|_| lacks(S::FUNCTION))?;
        let (prepared,) = instance
            .get_typed_func::<(&[wit::Setting],), (Prepared,)>(&mut store, &prepare)
            .map_err(|_| lacks(PREPARE))?
            .call(&mut store, (settings,))
            .map_err(|error| failed(Fault::classify(&error, Fault::UnreadableResult)))?;
        let prepared = prepared.map_err(|refusal| refused(name, settings, refusal))?;

        let name = name.into();
        Ok(Self { runtime, name, sha256, imports, linked, function, prepared, settings_bytes, stage: PhantomData })
    }

    pub(crate) fn prepared(&self) -> &[u8] {
        &self.prepared
    }

    /// Calls the stage's function in a store of its own, and checks the answer.
    pub(crate) fn call(
        &self,
        note_bytes: usize,
        arguments: S::Arguments<'_>,
        check: impl FnOnce(&S::Answer) -> Checked + Send,
    ) -> Call<S::Answer> {
        let Runtime { engine, limits, workers } = &*self.runtime;
        workers.install(|| {
            let mut store = Meter::store(engine, limits, note_bytes.saturating_add(self.settings_bytes));
            let answer = instantiate(&self.linked, &mut store).and_then(|instance| {
                instance
                    .get_typed_func::<_, (S::Answer,)>(&mut store, &self.function)
                    .and_then(|function| function.call(&mut store, arguments))
                    .map_err(|error| Fault::classify(&error, Fault::UnreadableResult))
            });
            let result = answer.and_then(|(answer,)| check(&answer).map(|()| answer).map_err(Fault::InvalidResult));
            Call { result, usage: Meter::usage(&store) }
        })
    }
}

impl<S: Stage> std::fmt::Debug for Guest<S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Guest").field("name", &self.name).field("sha256", &self.sha256).finish_non_exhaustive()
    }
}

fn instantiate(linked: &InstancePre<Meter>, store: &mut Store<Meter>) -> Result<Instance, Fault> {
    linked.instantiate(store).map_err(|error| Fault::classify(&error, Fault::CannotStart))
}

fn refused(name: &str, settings: &[wit::Setting], refusal: wit::BadSetting) -> LoadError {
    let (name, index) = (name.into(), refusal.index as usize);
    let Some(setting) = settings.get(index) else {
        return LoadError::Prepare { name, fault: Fault::InvalidResult("it refused a setting that it was not given") };
    };
    let key = printable(&setting.key);
    match refusal.problem {
        wit::SettingProblem::UnknownKey => LoadError::UnknownSetting { name, key },
        wit::SettingProblem::BadValue => LoadError::BadSetting { name, key, index },
    }
}
