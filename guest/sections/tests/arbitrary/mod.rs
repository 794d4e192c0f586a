//! Seeded text for property tests: any Unicode, mixed with pieces that the text stages react to.

use psynote_guest::Range;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n\n", " ", " ", "\t", "\u{2003}", ".", ". ", ":", ": ", ",", "?", "\"", "(", ")", "[", "]", "/", "-", " - ",
    "**", "__", "# ", "===", "1. ", "一、", "【", "】", "。", "&", "Family history", "\nBrief History\n", "\nMSE:", "Mood", "PLAN",
    "Axis I", "\nS:", "A", "Allergies", "PROCEDURE", "Dear ", "mother", "Dr", "p.o", "and", "\n14/03/2019", "\nDate: 3 May 2019",
    " 10:30", "w/", "c/o", "Pt", "hx", "否認", "無", "有", "及", "母親", "失眠", "и", "É", "İ", "↑", "☐", "\u{fffd}", " que tiene ",
    "aGVsbG8gd29ybGQgaGVsbG8gd29ybGQ0NTY3ODkwMTIz", "she was seen at home with her care coordinator",
];

/// `count` texts, the same on every run.
pub fn texts(count: usize) -> impl Iterator<Item = String> {
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut below = move |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    (0..count).map(move |_| {
        let mut text = String::new();
        for _ in 0..below(40) {
            match [0x80, 0x3100, 0x11_0000].get(below(16)) {
                Some(&limit) => text.extend(char::from_u32(below(limit) as u32)),
                None => text.push_str(PIECES[below(PIECES.len())]),
            }
        }
        text
    })
}

/// Asserts that the ranges are in order, not empty, not overlapping and on character boundaries.
#[track_caller]
pub fn assert_ordered(text: &str, ranges: impl IntoIterator<Item = Range>) {
    let mut end = 0;
    for range in ranges {
        assert!(end <= range.start && range.start < range.end, "{range:?} in {text:?}");
        assert!(text.get(range.indices()).is_some(), "{range:?} in {text:?}");
        end = range.end;
    }
}
