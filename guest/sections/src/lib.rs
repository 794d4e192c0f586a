//! Finds a note's headings, sentences and dated entries.
//!
//! Settings: `heading TEXT KIND` adds a site's own heading, and `date-order dmy|mdy` says how to read 03/04/2019.

mod entries;
mod extent;
mod headings;
mod kinds;
mod lines;
mod outline;
mod sentences;
mod titles;

use psynote_guest::dates::DayOrder;
use psynote_guest::{BadSetting, Layout, Sectioner, Setting, SettingProblem, settings};

pub struct Sections;

#[cfg(target_arch = "wasm32")]
psynote_guest::export_sections!(Sections);

impl Sectioner for Sections {
    fn prepare(given: Vec<Setting>) -> Result<Vec<u8>, BadSetting> {
        settings::pack(&given, |key, values| match (key, values) {
            ("heading", [text, kind]) if titles::can_be_title(text) && psynote_guest::is_name(kind) => Ok(()),
            ("date-order", [order]) if DayOrder::from_name(order).is_some() => Ok(()),
            ("heading" | "date-order", _) => Err(SettingProblem::BadValue),
            _ => Err(SettingProblem::UnknownKey),
        })
    }

    fn split(prepared: Vec<u8>, text: String) -> Layout {
        let lines = lines::split(&text);
        let candidates = headings::find(&lines, &titles::Titles::new(&prepared));
        let entries = entries::split(&text, &lines, &candidates, DayOrder::from_settings(&prepared));
        let mut sections = Vec::new();
        for entry in &entries {
            let first_from = |offset| candidates.partition_point(|heading| heading.range.start < offset);
            let own = &candidates[first_from(entry.range.start)..first_from(entry.range.end)];
            sections.extend(extent::sections(&text, lines::within(&lines, entry.range), &outline::nest(own)));
        }
        let sentences = sentences::split(&text, &lines, &sections, &entries);
        Layout { sections, sentences, entries }
    }
}
