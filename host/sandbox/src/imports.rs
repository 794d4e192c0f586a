//! Refuses every import that would grant something.

use wasmtime::Engine;
use wasmtime::component::Component;
use wasmtime::component::types::ComponentItem;

use crate::LoadError;
use crate::error::printable;

/// The names of a component's imports, provided that they are only types, as `psynote:pipeline/types` is.
pub(crate) fn types_only(name: &str, component: &Component) -> Result<Vec<String>, LoadError> {
    let engine = component.engine();
    let component_type = component.component_type();
    let imports = component_type.imports(engine).map(|(import, item)| {
        let import = printable(import);
        if grants_nothing(engine, &item.ty) { Ok(import) } else { Err(LoadError::Import { name: name.into(), import }) }
    });
    imports.collect()
}

fn grants_nothing(engine: &Engine, item: &ComponentItem) -> bool {
    match item {
        ComponentItem::Type(_) => true,
        ComponentItem::ComponentInstance(instance) => {
            instance.exports(engine).all(|(_, member)| grants_nothing(engine, &member.ty))
        }
        _ => false,
    }
}
