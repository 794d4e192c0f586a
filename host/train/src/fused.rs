//! Operations with their own gradients. candle's fused ones pass none, and its composed ones spend more time
//! moving memory than the matrix products spend multiplying.

use std::sync::Mutex;

use candle_core::{CpuStorage, CustomOp3, Device, Layout, Result, Shape, Tensor};
use psynote_model::math::{self, sum};

use crate::backend::LAYER_NORM_EPSILON;

/// The gradients of up to three inputs.
type Gradients = (Option<Tensor>, Option<Tensor>, Option<Tensor>);

/// Enters a result that is already computed into candle's graph, with the function for its gradients.
struct Computed<F> {
    values: Mutex<Vec<f32>>,
    shape: Shape,
    backward: F,
}

impl<F: Fn(&Tensor) -> Result<Gradients>> CustomOp3 for Computed<F> {
    fn name(&self) -> &'static str {
        "fused"
    }

    fn cpu_fwd(
        &self,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
        _: &CpuStorage,
        _: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let values = std::mem::take(&mut *self.values.lock().expect("it is locked only here"));
        Ok((CpuStorage::F32(values), self.shape.clone()))
    }

    fn bwd(&self, _: &Tensor, _: &Tensor, _: &Tensor, _: &Tensor, gradient: &Tensor) -> Result<Gradients> {
        (self.backward)(gradient)
    }
}

fn computed(
    [a, b, c]: [&Tensor; 3],
    values: Vec<f32>,
    shape: impl Into<Shape>,
    backward: impl Fn(&Tensor) -> Result<Gradients> + Send + Sync + 'static,
) -> Result<Tensor> {
    a.apply_op3(b, c, Computed { values: Mutex::new(values), shape: shape.into(), backward })
}

pub fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.flatten_all()?.to_vec1()
}

fn tensor(values: Vec<f32>, shape: impl Into<Shape>) -> Result<Tensor> {
    Tensor::from_vec(values, shape.into(), &Device::Cpu)
}

fn column_sums(values: &[f32], width: usize) -> Result<Tensor> {
    let mut sums = vec![0.0; width];
    values.chunks(width).for_each(|row| sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value));
    tensor(sums, width)
}

pub fn linear(x: &Tensor, weight: &Tensor, bias: &Tensor) -> Result<Tensor> {
    let (input, matrix, offsets) = (x.detach(), weight.detach(), values(bias)?);
    let product = input.matmul(&matrix.t()?)?;
    let mut output = values(&product)?;
    output
        .chunks_mut(offsets.len())
        .for_each(|row| row.iter_mut().zip(&offsets).for_each(|(value, bias)| *value += bias));
    computed([x, weight, bias], output, product.shape(), move |gradient| {
        let of_bias = column_sums(&values(gradient)?, offsets.len())?;
        Ok((Some(gradient.matmul(&matrix)?), Some(gradient.t()?.matmul(&input)?), Some(of_bias)))
    })
}

pub fn layer_norm(x: &Tensor, weight: &Tensor, bias: &Tensor) -> Result<Tensor> {
    let (mut normal, gains, offsets) = (values(x)?, values(weight)?, values(bias)?);
    let width = gains.len();
    let mut output = Vec::with_capacity(normal.len());
    let mut scales = Vec::new();
    for row in normal.chunks_mut(width) {
        let scale = math::standardize(row, LAYER_NORM_EPSILON);
        output.extend(row.iter().zip(&gains).zip(&offsets).map(|((value, gain), offset)| value * gain + offset));
        scales.push(scale);
    }
    computed([x, weight, bias], output, x.shape(), move |gradient| {
        let mut flowing = values(gradient)?;
        let weighted: Vec<f32> = flowing.iter().zip(&normal).map(|(gradient, value)| gradient * value).collect();
        let (of_weight, of_bias) = (column_sums(&weighted, width)?, column_sums(&flowing, width)?);
        for ((row, normal), scale) in flowing.chunks_mut(width).zip(normal.chunks(width)).zip(&scales) {
            row.iter_mut().zip(&gains).for_each(|(gradient, gain)| *gradient *= gain);
            let mean = sum(row, row, |gradient, _| gradient) / width as f32;
            let along = sum(row, normal, |gradient, value| gradient * value) / width as f32;
            row.iter_mut()
                .zip(normal)
                .for_each(|(gradient, value)| *gradient = (*gradient - mean - value * along) * scale);
        }
        Ok((Some(tensor(flowing, gradient.shape())?), Some(of_weight), Some(of_bias)))
    })
}

pub fn gelu(x: &Tensor) -> Result<Tensor> {
    let mut output = values(x)?;
    let mut slopes = vec![0.0; output.len()];
    for (value, slope) in output.iter_mut().zip(&mut slopes) {
        (*value, *slope) = math::gelu(*value);
    }
    let slopes = tensor(slopes, x.shape())?;
    computed([x, x, x], output, x.shape(), move |gradient| Ok((Some((gradient * &slopes)?), None, None)))
}

/// Multiplies by a mask that needs no gradient.
pub fn masked(x: &Tensor, mask: Vec<f32>) -> Result<Tensor> {
    let mut output = values(x)?;
    output.iter_mut().zip(&mask).for_each(|(value, mask)| *value *= mask);
    let mask = tensor(mask, x.shape())?;
    computed([x, x, x], output, x.shape(), move |gradient| Ok((Some((gradient * &mask)?), None, None)))
}

/// Attention within each of several windows that lie end to end, with no padding.
pub fn attention(inputs: [&Tensor; 3], heads: usize, lengths: &[usize]) -> Result<Tensor> {
    let (rows, width) = inputs[0].dims2()?;
    let scale = ((width / heads) as f32).sqrt().recip();
    let by_head = move |x: &Tensor, start: usize, length: usize| {
        x.detach().narrow(0, start, length)?.reshape((length, heads, width / heads))?.transpose(0, 1)?.contiguous()
    };
    let by_token = |x: Tensor| values(&x.transpose(0, 1)?.contiguous()?);

    let (mut output, mut saved, mut start) = (Vec::with_capacity(rows * width), Vec::new(), 0);
    for &length in lengths {
        let [query, key, value] = inputs.map(|x| by_head(x, start, length));
        let (query, key, value) = (query?, key?, value?);
        let mut shares = values(&query.matmul(&key.t()?)?)?;
        shares.chunks_mut(length).for_each(|row| math::softmax(row, scale));
        let shares = tensor(shares, (heads, length, length))?;
        output.extend(by_token(shares.matmul(&value)?)?);
        saved.push((start, length, [query, key, value, shares]));
        start += length;
    }

    computed(inputs, output, (rows, width), move |gradient| {
        let mut all = [(); 3].map(|()| Vec::with_capacity(rows * width));
        for (start, length, [query, key, value, shares]) in &saved {
            let flowing = by_head(gradient, *start, *length)?;
            let mut of_scores = values(&flowing.matmul(&value.t()?)?)?;
            for (row, shares) in of_scores.chunks_mut(*length).zip(values(shares)?.chunks(*length)) {
                let along = sum(row, shares, |gradient, share| gradient * share);
                row.iter_mut()
                    .zip(shares)
                    .for_each(|(gradient, share)| *gradient = (*gradient - along) * share * scale);
            }
            let of_scores = tensor(of_scores, shares.shape())?;
            let parts = [of_scores.matmul(key)?, of_scores.t()?.matmul(query)?, shares.t()?.matmul(&flowing)?];
            for (whole, part) in all.iter_mut().zip(parts) {
                whole.extend(by_token(part)?);
            }
        }
        let [query, key, value] = all.map(|values| tensor(values, (rows, width)));
        Ok((Some(query?), Some(key?), Some(value?)))
    })
}
