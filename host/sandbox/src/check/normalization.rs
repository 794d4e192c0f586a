//! The rules for `normalization`.

use super::{Checked, cover, filled_in_order, in_order, require, slice};
use crate::wit::{Edit, Normalization};

const GROWTH_PER_EDIT: usize = 256;

// The models' work is not metered, so a guest must not be able to multiply it.
const GROWTH_FACTOR: usize = 4;
const GROWTH_BYTES: usize = 4096;

pub(crate) fn normalization(normalization: &Normalization, text: &str) -> Checked {
    let edited = normalization.edits.iter().map(|edit| edit.range);
    let unread = normalization.unread.iter().map(|unread| unread.range);
    filled_in_order(text, edited.clone(), "edits are empty, out of order or overlapping")?;
    filled_in_order(text, unread.clone(), "unread ranges are empty, out of order or overlapping")?;
    in_order(text, normalization.titles.iter().copied(), "titles are out of order or overlapping")?;
    require(cover(text, edited, unread), "no edit takes out some unread text")?;
    growth(&normalization.edits, text)
}

fn growth(edits: &[Edit], text: &str) -> Checked {
    let mut length = text.len();
    for edit in edits {
        let replaced = slice(text, edit.range)?.len();
        require(edit.replacement.len() <= replaced + GROWTH_PER_EDIT, "a replacement is too long")?;
        length = length - replaced + edit.replacement.len();
    }
    require(length <= GROWTH_FACTOR * text.len() + GROWTH_BYTES, "the edits make the note too long")
}
