//! Pairs two lists of spans, one to one.

use std::cmp::Reverse;

use psynote_record::Span;

/// Gold spans with their predictions, and those left over on each side.
pub(crate) struct Pairing<'a> {
    pub pairs: Vec<(&'a Span, &'a Span)>,
    pub gold: Vec<&'a Span>,
    pub predicted: Vec<&'a Span>,
}

/// Pairs the overlapping spans that `may_pair`: the largest overlap first, then the earliest in each list.
pub(crate) fn pair<'a>(gold: &[&'a Span], predicted: &[&'a Span], may_pair: fn(&Span, &Span) -> bool) -> Pairing<'a> {
    let mut candidates = overlaps(gold, predicted);
    candidates.retain(|&(_, g, p)| may_pair(gold[g], predicted[p]));
    candidates.sort_unstable_by_key(|&(overlap, g, p)| (Reverse(overlap), g, p));

    let unpaired = |spans: &[&'a Span]| spans.iter().copied().map(Some).collect::<Vec<_>>();
    let (mut gold, mut predicted) = (unpaired(gold), unpaired(predicted));
    let mut pairs = Vec::new();
    for (_, g, p) in candidates {
        if let Some(pair) = gold[g].zip(predicted[p]) {
            pairs.push(pair);
            (gold[g], predicted[p]) = (None, None);
        }
    }
    pairs.sort_by_key(|(gold, _)| gold.start);
    Pairing { pairs, gold: gold.into_iter().flatten().collect(), predicted: predicted.into_iter().flatten().collect() }
}

/// The length of each overlap and the positions of its two spans, found in one sweep along the text.
fn overlaps(gold: &[&Span], predicted: &[&Span]) -> Vec<(usize, usize, usize)> {
    let sides = [gold, predicted];
    let mut starts = Vec::with_capacity(gold.len() + predicted.len());
    for (side, spans) in sides.iter().enumerate() {
        let filled = spans.iter().enumerate().filter(|(_, span)| span.start < span.end);
        starts.extend(filled.map(|(position, span)| (span.start, side, position)));
    }
    starts.sort_unstable();

    let mut open: [Vec<usize>; 2] = Default::default();
    let mut found = Vec::new();
    for (start, side, position) in starts {
        let opposite = 1 - side;
        open[opposite].retain(|&other| sides[opposite][other].end > start);
        for &other in &open[opposite] {
            let (g, p) = if side == 0 { (position, other) } else { (other, position) };
            found.push((gold[g].end.min(predicted[p].end) - start, g, p));
        }
        open[side].push(position);
    }
    found
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn the_sweep_finds_what_comparing_every_pair_finds() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut span = || {
            let start = random.random_range(0..30);
            Span { start, end: start + random.random_range(0..8), ..Span::default() }
        };
        for _ in 0..200 {
            let spans: [Span; 16] = std::array::from_fn(|_| span());
            let spans = spans.each_ref();
            let (gold, predicted) = spans.split_at(8);
            let overlap = |a: &Span, b: &Span| a.end.min(b.end).saturating_sub(a.start.max(b.start));
            let every_pair = (0..8).flat_map(|g| (0..8).map(move |p| (overlap(gold[g], predicted[p]), g, p)));
            let expected: Vec<_> = every_pair.filter(|&(overlap, ..)| overlap > 0).collect();
            let mut found = overlaps(gold, predicted);
            found.sort_by_key(|&(_, g, p)| (g, p));
            assert_eq!(found, expected);
        }
    }
}
