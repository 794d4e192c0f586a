//! What `wit/types.wit` promises of a layout.

mod arbitrary;

use arbitrary::assert_ordered;
use psynote_guest::{Range, Sectioner};
use psynote_sections::Sections;

fn contains(outer: Range, inner: Range) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

#[test]
fn any_text_has_a_valid_layout() {
    for text in arbitrary::texts(20_000) {
        let layout = Sections::split(Vec::new(), text.clone());

        let covered =
            layout.entries.iter().try_fold(0, |end, entry| (entry.range.start == end).then_some(entry.range.end));
        assert!(!layout.entries.is_empty() && covered == Some(text.len() as u32), "{text:?}");

        assert_ordered(&text, layout.sentences.iter().copied());
        let in_sentences = layout.sentences.iter().flat_map(|sentence| sentence.of(&text).chars());
        let is_visible = |letter: &char| !letter.is_whitespace();
        assert!(in_sentences.filter(is_visible).eq(text.chars().filter(is_visible)), "{text:?}");

        assert_ordered(
            &text,
            layout.sections.iter().filter(|section| !section.subsection).map(|section| section.range),
        );
        for family in layout.sections.chunk_by(|_, next| next.subsection) {
            assert!(!family[0].subsection, "{text:?}");
            assert!(layout.entries.iter().any(|entry| contains(entry.range, family[0].range)), "{text:?}");
            assert_ordered(&text, family[1..].iter().map(|section| section.range));
            for section in family {
                assert!(
                    contains(family[0].range, section.range) && contains(section.range, section.heading),
                    "{text:?}"
                );
                assert!(layout.sentences.contains(&section.heading), "{text:?}");
                assert!(psynote_guest::is_name(&section.kind));
            }
        }
    }
}
