//! `psynote-componentize MODULE COMPONENT`: wraps a guest's core module as a component. `guest/build` calls it.

use anyhow::{Context, Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, component] = arguments.as_slice() else { bail!("usage: psynote-componentize MODULE COMPONENT") };
    let bytes = std::fs::read(module).with_context(|| format!("cannot read {module}"))?;
    let wrapped = wit_component::ComponentEncoder::default().validate(true).module(&bytes)?.encode()?;
    std::fs::write(component, wrapped).with_context(|| format!("cannot write {component}"))
}
