//! The backend that computes: candle tensors, with gradients.

use std::collections::HashMap;

use anyhow::{Context, Result};
use candle_core::{Device, Tensor, Var};
use psynote_model::WindowInput;
use psynote_model::manifest::Input;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::{Backend, Weight, Weights, fused};

/// Weights as tensors, by name.
pub type Parameters = HashMap<String, Tensor>;

/// Makes tensors of some weights. With `track`, candle computes their gradients.
pub fn parameters(weights: &Weights, track: bool) -> Result<Parameters> {
    let tensor = |weight: &Weight| match track {
        true => Ok(Var::from_slice(&weight.values, weight.shape.as_slice(), &Device::Cpu)?.into_inner()),
        false => weight.to_tensor(),
    };
    weights.iter().map(|(name, weight)| Ok((name.clone(), tensor(weight)?))).collect()
}

/// The gradient of each tracked parameter, given that of the loss with respect to `output`.
pub fn gradients(parameters: &Parameters, output: &Tensor, of_output: Vec<f32>) -> Result<HashMap<String, Vec<f32>>> {
    let of_output = Tensor::from_vec(of_output, output.shape(), &Device::Cpu)?;
    let store = (output * of_output)?.sum_all()?.backward()?;
    let tracked = parameters.iter().filter(|(_, tensor)| tensor.is_variable());
    let gradient = |(name, tensor): (&String, &Tensor)| {
        Ok((name.clone(), fused::values(store.get(tensor).with_context(|| format!("{name} gets no gradient"))?)?))
    };
    tracked.map(gradient).collect()
}

/// Runs a network on one batch.
pub struct Tensors<'a> {
    pub parameters: &'a Parameters,
    /// The batch's windows, end to end.
    pub windows: &'a WindowInput,
    /// The share of values to drop, and the generator that picks them.
    pub dropout: Option<(f32, ChaCha8Rng)>,
}

impl Tensors<'_> {
    fn get(&self, name: &str, part: &str) -> Result<&Tensor> {
        self.parameters.get(&format!("{name}.{part}")).with_context(|| format!("the weights have no {name}.{part}"))
    }
}

impl Backend for Tensors<'_> {
    type Value = Tensor;

    fn embed(&mut self, name: &str, input: Input) -> Result<Tensor> {
        Ok(self.get(name, "weight")?.index_select(&Tensor::new(self.windows.get(input), &Device::Cpu)?, 0)?)
    }

    fn linear(&mut self, name: &str, x: &Tensor) -> Result<Tensor> {
        let weight = self.get(name, "weight")?;
        Ok(match self.get(name, "bias") {
            Ok(bias) => fused::linear(x, weight, bias)?,
            Err(_) => x.matmul(&weight.t()?)?,
        })
    }

    fn layer_norm(&mut self, name: &str, x: &Tensor) -> Result<Tensor> {
        Ok(fused::layer_norm(x, self.get(name, "weight")?, self.get(name, "bias")?)?)
    }

    fn gelu(&mut self, x: &Tensor) -> Result<Tensor> {
        Ok(fused::gelu(x)?)
    }

    fn add(&mut self, a: &Tensor, b: &Tensor) -> Result<Tensor> {
        Ok((a + b)?)
    }

    fn scale(&mut self, x: &Tensor, factor: f32) -> Result<Tensor> {
        Ok((x * f64::from(factor))?)
    }

    fn with_neighbours(&mut self, x: &Tensor) -> Result<Tensor> {
        let (padded, rows) = (x.pad_with_zeros(0, 1, 1)?, x.dim(0)?);
        Ok(Tensor::cat(&[&padded.narrow(0, 0, rows)?, x, &padded.narrow(0, 2, rows)?], 1)?)
    }

    fn mean(&mut self, x: &Tensor) -> Result<Tensor> {
        Ok(x.mean_keepdim(0)?)
    }

    fn attention(&mut self, inputs: [&Tensor; 3], heads: usize, _width: usize) -> Result<Tensor> {
        let windows = self.windows.get(Input::Positions).chunk_by(|_, &next| next != 0);
        Ok(fused::attention(inputs, heads, &windows.map(<[_]>::len).collect::<Vec<_>>())?)
    }

    fn dropout(&mut self, x: Tensor) -> Result<Tensor> {
        let Some((share, random)) = &mut self.dropout else { return Ok(x) };
        let mut draws = vec![0u8; x.elem_count()];
        random.fill(draws.as_mut_slice());
        let below = (*share * 256.0) as u8;
        let kept = 256.0 / (256.0 - f32::from(below));
        Ok(fused::masked(&x, draws.iter().map(|&draw| if draw < below { 0.0 } else { kept }).collect())?)
    }
}
