//! A network's weights, by name.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

pub type Weights = BTreeMap<String, Weight>;

/// A vector or a matrix, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Weight {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

impl Weight {
    pub fn zeros(shape: &[usize]) -> Self {
        Self { shape: shape.into(), values: vec![0.0; shape.iter().product()] }
    }

    /// Uniform within `bound` of zero. candle's own generator takes no seed.
    pub fn random(shape: &[usize], bound: f32, random: &mut ChaCha8Rng) -> Self {
        let values = (0..shape.iter().product()).map(|_| random.random_range(-bound..bound)).collect();
        Self { shape: shape.into(), values }
    }

    pub fn from_tensor(tensor: &Tensor) -> Result<Self> {
        Ok(Self { shape: tensor.dims().into(), values: tensor.to_dtype(DType::F32)?.flatten_all()?.to_vec1()? })
    }

    pub fn to_tensor(&self) -> Result<Tensor> {
        Ok(Tensor::from_slice(&self.values, self.shape.as_slice(), &Device::Cpu)?)
    }

    pub fn rows(&self) -> std::slice::Chunks<'_, f32> {
        self.values.chunks(self.shape[1])
    }

    /// A matrix of some of its rows.
    pub fn select_rows(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let width = self.shape[1];
        let values: Vec<f32> = rows.into_iter().flat_map(|row| &self.values[row * width..][..width]).copied().collect();
        Self { shape: vec![values.len() / width, width], values }
    }

    /// Symmetric int8, with a scale for each row.
    pub fn quantize(&self) -> (Vec<i8>, Vec<f32>) {
        let largest = |row: &[f32]| row.iter().fold(f32::MIN_POSITIVE * 127.0, |most, value| value.abs().max(most));
        let scales: Vec<f32> = self.rows().map(|row| largest(row) / 127.0).collect();
        let steps = self
            .rows()
            .zip(&scales)
            .flat_map(|(row, scale)| row.iter().map(move |value| (value / scale).round() as i8));
        (steps.collect(), scales)
    }
}

pub(crate) fn load(path: &std::path::Path) -> Result<Weights> {
    let tensors = candle_core::safetensors::load(path, &Device::Cpu)?;
    let floats = tensors.into_iter().filter(|(_, tensor)| tensor.dtype().is_float());
    floats.map(|(name, tensor)| Ok((name, Weight::from_tensor(&tensor)?))).collect()
}

pub(crate) fn save<'a>(weights: impl Iterator<Item = (String, &'a Weight)>, path: &std::path::Path) -> Result<()> {
    let tensors: HashMap<_, _> =
        weights.map(|(name, weight)| Ok((name, weight.to_tensor()?))).collect::<Result<_>>()?;
    Ok(candle_core::safetensors::save(&tensors, path)?)
}
