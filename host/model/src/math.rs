//! Arithmetic in forms that the compiler vectorises. Inference and training share it.
//!
//! Nothing here fuses a multiply with an add or depends on the width of a vector, so every processor gives the same bits.

/// Adding this to a small float leaves the nearest integer in its low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

const GELU_LINEAR: f32 = 1.595_769;
const GELU_CUBIC: f32 = GELU_LINEAR * 0.044_715;

/// Runs `work` with AVX2 where the processor has it. That reaches only code that is inlined into `work`.
#[inline(always)]
pub(crate) fn vectorized(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = pulp::x86::V3::try_new() {
        return avx2.vectorize(work);
    }
    work();
}

/// `e^x` to about six digits. It is held within e^±30, which keeps products clear of slow denormal numbers.
#[inline(always)]
fn exp(x: f32) -> f32 {
    let x = x.clamp(-30.0, 30.0);
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let mut series = 1.0 / 720.0;
    for factorial in [120.0, 24.0, 6.0, 2.0, 1.0, 1.0] {
        series = series * rest + 1.0 / factorial;
    }
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

/// Folds `term` of two rows' values with `join`, in eight lanes.
#[inline(always)]
fn reduce(a: &[f32], b: &[f32], start: f32, term: impl Fn(f32, f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [start; 8];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        for lane in 0..8 {
            lanes[lane] = join(lanes[lane], term(a[lane], b[lane]));
        }
    }
    lanes.into_iter().chain(a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b))).fold(start, join)
}

/// The sum of `term` over two rows.
#[inline(always)]
pub fn sum(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    reduce(a, b, 0.0, term, |sum, more| sum + more)
}

/// Turns a row into the softmax of its values times `scale`, which is positive.
#[inline(always)]
pub fn softmax(row: &mut [f32], scale: f32) {
    let most = reduce(row, row, f32::MIN, |value, _| value, |most, value| if value > most { value } else { most });
    for value in row.iter_mut() {
        *value = exp((*value - most) * scale);
    }
    let share = sum(row, row, |value, _| value).recip();
    for value in row {
        *value *= share;
    }
}

/// Gives a row a mean of 0 and a variance of 1, and returns what it was multiplied by.
#[inline(always)]
pub fn standardize(row: &mut [f32], epsilon: f32) -> f32 {
    let mean = sum(row, row, |value, _| value) / row.len() as f32;
    let variance = sum(row, row, |value, _| (value - mean) * (value - mean)) / row.len() as f32;
    let scale = (variance + epsilon).sqrt().recip();
    for value in row {
        *value = (*value - mean) * scale;
    }
    scale
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

/// GELU in its tanh form, and its slope.
#[inline(always)]
pub fn gelu(x: f32) -> (f32, f32) {
    let gate = sigmoid(x * (GELU_LINEAR + GELU_CUBIC * (x * x)));
    (x * gate, gate + x * gate * (1.0 - gate) * (GELU_LINEAR + 3.0 * GELU_CUBIC * (x * x)))
}
