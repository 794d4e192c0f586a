//! Scaled dot-product attention over one window, with no transposed copies of its inputs.

use crate::math;

const TILE_ROWS: usize = 4;

/// A head's width must be a multiple of this.
pub const TILE_COLUMNS: usize = 16;

type Strip = [f32; TILE_COLUMNS];

/// The products of some rows with a panel of strips, one strip for each of the rows' values.
#[inline(always)]
fn multiply(rows: [&[f32]; TILE_ROWS], panel: &[Strip]) -> [Strip; TILE_ROWS] {
    let add =
        |sums: Strip, factor: f32, strip: Strip| std::array::from_fn(|column| sums[column] + factor * strip[column]);
    // Spelled out row by row, the sums stay in vector registers.
    let [mut a, mut b, mut c, mut d] = [[0.0; TILE_COLUMNS]; TILE_ROWS];
    for (&strip, ((&w, &x), (&y, &z))) in panel.iter().zip(rows[0].iter().zip(rows[1]).zip(rows[2].iter().zip(rows[3])))
    {
        (a, b, c, d) = (add(a, w, strip), add(b, x, strip), add(c, y, strip), add(d, z, strip));
    }
    [a, b, c, d]
}

/// All four matrices have a row of `width` for each token.
#[inline(always)]
pub fn attend([queries, keys, values]: [&[f32]; 3], width: usize, heads: usize, scale: f32, output: &mut [f32]) {
    let (tokens, depth) = (queries.len() / width, width / heads);
    let padded = tokens.next_multiple_of(TILE_COLUMNS);
    let mut key_panels = vec![[0.0; TILE_COLUMNS]; padded / TILE_COLUMNS * depth];
    let mut value_panels = vec![[0.0; TILE_COLUMNS]; depth / TILE_COLUMNS * tokens];
    let mut shares = vec![0.0; TILE_ROWS * padded];

    for head in (0..width).step_by(depth) {
        for token in 0..tokens {
            let panel = &mut key_panels[token / TILE_COLUMNS * depth..][..depth];
            for (strip, &key) in panel.iter_mut().zip(&keys[token * width + head..]) {
                strip[token % TILE_COLUMNS] = key;
            }
            for (tile, strip) in values[token * width + head..][..depth].as_chunks().0.iter().enumerate() {
                value_panels[tile * tokens + token] = *strip;
            }
        }
        for first in (0..tokens).step_by(TILE_ROWS) {
            // Past the end, the last token stands in, and its results are dropped.
            let rows = std::array::from_fn(|row| &queries[(first + row).min(tokens - 1) * width + head..]);
            for (tile, panel) in key_panels.chunks(depth).enumerate() {
                for (row, scores) in multiply(rows, panel).iter().enumerate() {
                    shares[row * padded + tile * TILE_COLUMNS..][..TILE_COLUMNS].copy_from_slice(scores);
                }
            }
            for row in shares.chunks_mut(padded) {
                math::softmax(&mut row[..tokens], scale);
            }
            let rows = std::array::from_fn(|row| &shares[row * padded..]);
            for (tile, panel) in value_panels.chunks(tokens).enumerate() {
                for (token, mixed) in (first..tokens).zip(&multiply(rows, panel)) {
                    output[token * width + head + tile * TILE_COLUMNS..][..TILE_COLUMNS].copy_from_slice(mixed);
                }
            }
        }
    }
}
