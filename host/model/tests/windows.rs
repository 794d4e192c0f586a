use psynote_model::manifest::Windowing;
use psynote_model::{Case, Gap, Rewrite, Token, windows};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn every_token_is_owned_by_one_window_that_fits() {
    let windowing = Windowing { tokens: 24, context: 8, open: 0, close: 1 };
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..500 {
        let (sentence_starts, joins) = (random.random_range(0.0..0.3), random.random_range(0.0..=1.0));
        let token = |at| {
            let gap = if random.random_bool(sentence_starts) { Gap::Sentence } else { Gap::None };
            let joined = gap == Gap::None && random.random_bool(joins);
            Token {
                id: 2,
                start: at,
                end: at + 1,
                sentence: 0,
                section: (at / 50) as u16,
                case: Case::Lower,
                gap,
                joined,
            }
        };
        let tokens: Vec<_> = (0..150).map(token).collect();
        let cut = windows(&tokens, &windowing, random.random_bool(0.5).then(|| random.random_range(0..40)));
        assert!(cut.iter().flat_map(|window| window.own.clone()).eq(0..tokens.len()));
        for window in cut {
            assert!(
                window.own.end - window.start + 2 <= windowing.tokens
                    && window.own.start - window.start <= windowing.context
            );
        }
    }
}

#[test]
fn a_rewrite_maps_offsets_both_ways() {
    let source = "PT w/o 失眠SI";
    let rewrite = Rewrite::new(source, [(0..2, "pt"), (3..6, "without"), (7..13, ""), (13..15, "si")]);
    assert_eq!(rewrite.text(), "pt without si");
    let back = [0..1, 3..7, 7..10, 0..11, 11..13].map(|range| &source[rewrite.to_source(range)]);
    assert_eq!(back, ["P", "w/o", "w/o", "PT w/o ", "SI"]);
    assert_eq!([1, 3, 4, 6, 10, 15].map(|offset| rewrite.to_result(offset)), [1, 3, 3, 10, 11, 13]);
}
