//! An edited text that keeps the way back to its source.

use crate::Bytes;

/// A place where source and result stop running in step.
struct Change {
    source: Bytes,
    result: Bytes,
}

/// The result of editing a text, with a map from its offsets to the source's.
pub struct Rewrite {
    text: String,
    changes: Vec<Change>,
}

impl Rewrite {
    /// Applies edits that are in order, do not overlap, and lie on character boundaries.
    pub fn new<'a>(source: &str, edits: impl IntoIterator<Item = (Bytes, &'a str)>) -> Self {
        let (mut text, mut changes, mut copied) = (String::with_capacity(source.len()), Vec::new(), 0);
        for (range, replacement) in edits {
            text.push_str(&source[copied..range.start]);
            copied = range.end;
            // A change of ASCII case moves nothing, so offsets inside it still map one to one.
            if !source[range.clone()].eq_ignore_ascii_case(replacement) {
                changes.push(Change { source: range, result: text.len()..text.len() + replacement.len() });
            }
            text.push_str(replacement);
        }
        text.push_str(&source[copied..]);
        Self { text, changes }
    }

    /// The edited text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where a stretch of the result came from. Part of a replacement maps to all that it replaced;
    /// text that was deleted at either edge is left out.
    pub fn to_source(&self, range: Bytes) -> Bytes {
        let start = match self.last_change(|change| change.result.start <= range.start) {
            Some(change) if range.start < change.result.end => change.source.start,
            Some(change) => change.source.end + (range.start - change.result.end),
            None => range.start,
        };
        let end = match self.last_change(|change| change.result.start < range.end) {
            Some(change) => change.source.end + range.end.saturating_sub(change.result.end),
            None => range.end,
        };
        start..end.max(start)
    }

    /// Where an offset of the source went. One inside replaced text maps to the start of its replacement.
    pub fn to_result(&self, offset: usize) -> usize {
        match self.last_change(|change| change.source.start <= offset) {
            Some(change) if offset < change.source.end => change.result.start,
            Some(change) => change.result.end + (offset - change.source.end),
            None => offset,
        }
    }

    fn last_change(&self, is_before: impl Fn(&Change) -> bool) -> Option<&Change> {
        self.changes[..self.changes.partition_point(is_before)].last()
    }
}
