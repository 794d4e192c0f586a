//! A dense layer in integer arithmetic, straight from its int8 weights.
//!
//! Each row of the input is scaled to 16-bit integers. Without VNNI, AVX2 multiplies those as fast as it does 8-bit
//! ones, and they lose almost nothing. The sums are exact, so every processor gives the same output.

use crate::math::ROUNDER;

/// The outputs that one pass computes. With two registers a row, these fill AVX2's sixteen.
const TILE_ROWS: usize = 6;
const TILE_COLUMNS: usize = 16;

/// Two neighbouring inputs' weights, for eight outputs.
type WeightPairs = [i16; 16];

/// The one instruction that the layer needs.
trait Lanes: Copy {
    /// Adds to each sum the products of `pair` with that sum's two weights.
    fn multiply_add(self, sums: [i32; 8], pair: [i16; 2], weights: WeightPairs) -> [i32; 8];
}

#[derive(Clone, Copy)]
struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    fn multiply_add(self, sums: [i32; 8], pair: [i16; 2], weights: WeightPairs) -> [i32; 8] {
        let product = |input: usize, lane: usize| i32::from(pair[input]) * i32::from(weights[2 * lane + input]);
        std::array::from_fn(|lane| sums[lane] + product(0, lane) + product(1, lane))
    }
}

#[cfg(target_arch = "x86_64")]
impl Lanes for pulp::x86::V3 {
    #[inline(always)]
    fn multiply_add(self, sums: [i32; 8], pair: [i16; 2], weights: WeightPairs) -> [i32; 8] {
        use pulp::cast;
        let products = self.avx2._mm256_madd_epi16(self.avx._mm256_set1_epi32(cast(pair)), cast(weights));
        cast(self.avx2._mm256_add_epi32(cast(sums), products))
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Panel([WeightPairs; 2]);

pub struct Dense {
    /// For each tile of columns, a panel for each pair of inputs.
    panels: Vec<Panel>,
    scales: Vec<f32>,
    biases: Vec<f32>,
    inputs: usize,
}

impl Dense {
    /// Whether a layer of this shape fills whole tiles.
    pub fn fits(inputs: usize, outputs: usize) -> bool {
        inputs > 0 && inputs.is_multiple_of(2) && outputs > 0 && outputs.is_multiple_of(TILE_COLUMNS)
    }

    /// `weights` has a row for each output. Returns `None` if the shapes do not fit.
    pub fn new(weights: &[i8], scales: Vec<f32>, biases: Vec<f32>) -> Option<Self> {
        let (outputs, inputs) = (scales.len(), weights.len().checked_div(scales.len())?);
        if !Self::fits(inputs, outputs) || biases.len() != outputs || weights.len() != inputs * outputs {
            return None;
        }
        let mut panels = vec![Panel([[0; 16]; 2]); weights.len() / (2 * TILE_COLUMNS)];
        for (output, row) in weights.chunks(inputs).enumerate() {
            let (tile, half, lane) = (output / TILE_COLUMNS, output / 8 % 2, output % 8);
            for (panel, pair) in panels[tile * inputs / 2..].iter_mut().zip(row.as_chunks::<2>().0) {
                panel.0[half][2 * lane..][..2].copy_from_slice(&pair.map(i16::from));
            }
        }
        Some(Self { panels, scales, biases, inputs })
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn outputs(&self) -> usize {
        self.scales.len()
    }

    /// Fills a row of `output` for each row of `input`.
    pub fn apply(&self, input: &[f32], output: &mut [f32]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = pulp::x86::V3::try_new() {
            return avx2.vectorize(
                #[inline(always)]
                || self.apply_with(avx2, input, output),
            );
        }
        self.apply_with(Portable, input, output);
    }

    #[inline(always)]
    fn apply_with(&self, lanes: impl Lanes, input: &[f32], output: &mut [f32]) {
        let (rows, pairs, outputs) = (input.len() / self.inputs, self.inputs / 2, self.outputs());
        let mut steps = vec![[0; 2]; rows.next_multiple_of(TILE_ROWS) * pairs];
        let mut row_scales = Vec::with_capacity(rows);
        for (row, steps) in input.chunks(self.inputs).zip(steps.chunks_mut(pairs)) {
            row_scales.push(quantize(row, steps.as_flattened_mut()));
        }

        for (tile, panels) in self.panels.chunks(pairs).enumerate() {
            let first = tile * TILE_COLUMNS;
            let (scales, biases) = (&self.scales[first..][..TILE_COLUMNS], &self.biases[first..][..TILE_COLUMNS]);
            let blocks = steps.chunks(TILE_ROWS * pairs).zip(row_scales.chunks(TILE_ROWS));
            for ((block, row_scales), output) in blocks.zip(output.chunks_mut(TILE_ROWS * outputs)) {
                let sums = multiply(lanes, block, panels);
                for ((sums, row_scale), output) in sums.iter().zip(row_scales).zip(output.chunks_mut(outputs)) {
                    let (sums, output) = (sums.as_flattened(), &mut output[first..][..TILE_COLUMNS]);
                    for column in 0..TILE_COLUMNS {
                        output[column] = sums[column] as f32 * (row_scale * scales[column]) + biases[column];
                    }
                }
            }
        }
    }
}

/// One tile of sums.
#[inline(always)]
fn multiply(lanes: impl Lanes, block: &[[i16; 2]], panels: &[Panel]) -> [[[i32; 8]; 2]; TILE_ROWS] {
    let rows: [&[[i16; 2]]; TILE_ROWS] = std::array::from_fn(|row| &block[row * panels.len()..][..panels.len()]);
    let mut sums = [[[0; 8]; 2]; TILE_ROWS];
    for (pair, panel) in panels.iter().enumerate() {
        for (sums, row) in sums.iter_mut().zip(rows) {
            sums[0] = lanes.multiply_add(sums[0], row[pair], panel.0[0]);
            sums[1] = lanes.multiply_add(sums[1], row[pair], panel.0[1]);
        }
    }
    sums
}

/// Scales a row as finely as sums of 32 bits allow, and returns the size of one step.
#[inline(always)]
fn quantize(row: &[f32], steps: &mut [i16]) -> f32 {
    // Magnitudes order as their bits do, and integers vectorise. A NaN wins, and so reaches the output.
    let largest = f32::from_bits(row.iter().map(|value| value.abs().to_bits()).fold(1e-30f32.to_bits(), u32::max));
    let most_steps = (i32::MAX as usize / (128 * row.len())).min(i16::MAX as usize) as f32;
    let per_unit = most_steps / largest;
    for (step, value) in steps.iter_mut().zip(row) {
        *step = (value * per_unit + ROUNDER).to_bits() as i16;
    }
    largest / most_steps
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn every_path_gives_the_same_output_close_to_the_exact_one() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for (rows, inputs, outputs) in [(1, 8, 16), (7, 384, 48), (13, 1536, 32)] {
            let mut weights: Vec<i8> = (0..inputs * outputs).map(|_| random.random()).collect();
            let mut input: Vec<f32> = (0..rows * inputs).map(|_| random.random_range(-1.0..1.0)).collect();
            // The largest sum that there can be must not overflow.
            weights[..inputs].fill(i8::MIN);
            input[..inputs].fill(-1.0);
            let dense = Dense::new(&weights, vec![1e-3; outputs], vec![0.5; outputs]).unwrap();

            let (mut chosen, mut portable) = (vec![0.0; rows * outputs], vec![0.0; rows * outputs]);
            dense.apply(&input, &mut chosen);
            dense.apply_with(Portable, &input, &mut portable);
            assert_eq!(chosen, portable);
            for (at, value) in chosen.into_iter().enumerate() {
                let pairs = input[at / outputs * inputs..].iter().zip(&weights[at % outputs * inputs..][..inputs]);
                let exact = 0.5 + 1e-3 * pairs.map(|(&x, &weight)| f64::from(x) * f64::from(weight)).sum::<f64>();
                assert!((f64::from(value) - exact).abs() < 1e-3, "{value} against {exact}");
            }
        }
    }
}
