//! The code that `wit-bindgen` generates from `wit/`. Public only because the export macros refer to it.
#![allow(unsafe_code, clippy::too_many_arguments)]

pub mod shared {
    wit_bindgen::generate!({
        path: "../../wit",
        inline: "package psynote:sdk; world shared { import psynote:pipeline/types@0.1.0; }",
        world: "psynote:sdk/shared",
        generate_all,
        generate_unused_types: true,
        additional_derives: [PartialEq],
    });
}

macro_rules! stage {
    ($module:ident, $world:literal, $export:literal, $path:literal) => {
        pub mod $module {
            wit_bindgen::generate!({
                path: "../../wit",
                world: $world,
                with: { "psynote:pipeline/types@0.1.0": crate::bindings::shared::psynote::pipeline::types },
                pub_export_macro: true,
                export_macro_name: $export,
                default_bindings_module: $path,
                additional_derives: [PartialEq],
            });
        }
    };
}

stage!(sections, "sections", "export_sections", "::psynote_guest::bindings::sections");
stage!(normalize, "normalize", "export_normalize", "::psynote_guest::bindings::normalize");
stage!(findings, "findings", "export_findings", "::psynote_guest::bindings::findings");
stage!(rule, "rule", "export_rule", "::psynote_guest::bindings::rule");
