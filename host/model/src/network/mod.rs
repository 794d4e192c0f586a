//! Runs one ONNX network with tract.

mod attention;
mod dense;
mod fusion;
mod operator;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tract_onnx::prelude::*;

/// An ONNX network, optimised for this processor.
pub struct Network {
    plan: Arc<TypedRunnableModel>,
}

/// A matrix that a network returned.
pub struct Output {
    pub values: Vec<f32>,
    pub columns: usize,
}

impl Output {
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }
}

impl Network {
    pub fn load(mut onnx: &[u8]) -> Result<Self> {
        let mut parser = tract_onnx::onnx();
        operator::register(&mut parser);
        let mut model = parser.proto_model_for_read(&mut onnx)?;
        model.graph.iter_mut().for_each(fusion::rewrite);
        Ok(Self { plan: parser.model_for_proto_model(&model)?.into_optimized()?.into_runnable()? })
    }

    /// Runs it on vectors of ids.
    pub fn run_ids<const OUTPUTS: usize>(&self, inputs: &[&[i64]]) -> Result<[Output; OUTPUTS]> {
        self.run(inputs.iter().map(|ids| tensor1(ids).into()).collect())
    }

    /// Runs it on matrices, each given as its values and its number of rows.
    pub fn run_matrices<const OUTPUTS: usize>(&self, inputs: &[(&[f32], usize)]) -> Result<[Output; OUTPUTS]> {
        let matrix =
            |&(values, rows): &(&[f32], usize)| Ok(Tensor::from_shape(&[rows, values.len() / rows], values)?.into());
        self.run(inputs.iter().map(matrix).collect::<Result<_>>()?)
    }

    fn run<const OUTPUTS: usize>(&self, inputs: TVec<TValue>) -> Result<[Output; OUTPUTS]> {
        let matrix = |tensor: &TValue| {
            ensure!(tensor.rank() == 2 && tensor.shape()[1] > 0, "an output is not a matrix");
            let values = tensor.try_as_plain_ram()?.as_slice::<f32>()?.to_vec();
            ensure!(values.iter().all(|value| value.is_finite()), "an output is not finite");
            Ok(Output { values, columns: tensor.shape()[1] })
        };
        let outputs = self.plan.run(inputs)?.iter().map(matrix).collect::<Result<Vec<_>>>()?;
        outputs.try_into().ok().with_context(|| format!("it must have {OUTPUTS} outputs"))
    }
}
