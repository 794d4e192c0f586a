//! The records of the contract in `wit/`, where each is documented.

pub use generated::exports::psynote::pipeline::finder::{Draft, Reading};
pub use generated::exports::psynote::pipeline::judge::{
    Criterion, CriterionStatus, EntryVerdict, Facts, Outcome, Probability, Verdict,
};
pub use generated::exports::psynote::pipeline::normalizer::{Edit, Normalization, Unread, UnreadReason};
pub use generated::psynote::pipeline::types::{
    Attribute, Attributes, BadSetting, Certainty, Code, Cue, Date, Entry, Experiencer, Finding, Frequency, Layout,
    Link, Prescriber, Quantity, Range, Relation, Score, Section, Setting, SettingProblem, Temporality, Value,
};

// One world with all four interfaces gives them one set of types. Only the types are used: `Guest` makes the calls.
#[allow(dead_code, unsafe_code)]
mod generated {
    wasmtime::component::bindgen!({
        path: "../../wit",
        inline: "
            package psynote:host;
            world stages {
                export psynote:pipeline/sectioner@0.1.0;
                export psynote:pipeline/normalizer@0.1.0;
                export psynote:pipeline/finder@0.1.0;
                export psynote:pipeline/judge@0.1.0;
            }
        ",
        world: "psynote:host/stages",
        additional_derives: [PartialEq],
    });
}
