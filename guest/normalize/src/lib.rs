//! Decides what the models read: lower-case English, with shorthand written out.
//!
//! Setting `abbreviation SHORT LONG` adds a site's own shorthand, or overrides a built-in one.

mod chinese;
mod languages;
mod scan;
mod scripts;
mod shorthand;
mod vocabulary;

use psynote_guest::{BadSetting, Normalization, Normalizer, Section, Setting, SettingProblem, settings};

pub struct Normalize;

#[cfg(target_arch = "wasm32")]
psynote_guest::export_normalize!(Normalize);

impl Normalizer for Normalize {
    fn prepare(given: Vec<Setting>) -> Result<Vec<u8>, BadSetting> {
        settings::pack(&given, |key, values| match (key, values) {
            ("abbreviation", [short, long]) if shorthand::is_usable(short, long) => Ok(()),
            ("abbreviation", _) => Err(SettingProblem::BadValue),
            _ => Err(SettingProblem::UnknownKey),
        })
    }

    fn normalize(prepared: Vec<u8>, text: String, sections: Vec<Section>) -> Normalization {
        let (edits, unread) = scan::scan(&text, &languages::foreign(&text), &shorthand::Shorthand::new(&prepared));
        let titles = sections.iter().filter(|section| section.subsection).map(|section| section.heading).collect();
        Normalization { edits, unread, titles }
    }
}
