//! The fused operators, as tract knows them. No file holds one: they are put into a graph as it is loaded.

use std::sync::Arc;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use tract_onnx::model::ParsingContext;
use tract_onnx::pb::NodeProto;
use tract_onnx::tract_hir::internal::*;

use super::attention::attend;
use super::dense::Dense;
use crate::math;

const OPERATOR: &str = "psynote.Fused";

/// An operator from matrices with a row for each token to another such matrix.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Fused {
    /// Takes `x`, int8 weights, their scales and a bias.
    Dense { gelu: bool },
    /// Takes `x`, gains and offsets.
    LayerNorm { epsilon: f32 },
    /// Takes queries, keys and values.
    Attention { heads: usize, width: usize, scale: f32 },
}

pub fn register(onnx: &mut tract_onnx::Onnx) {
    onnx.op_register.insert(OPERATOR, |_: &ParsingContext, node: &NodeProto| {
        Ok((expand(serde_json::from_str::<Fused>(&node.doc_string)?), Vec::new()))
    });
}

impl Fused {
    pub fn write_to(self, node: &mut NodeProto) {
        node.op_type = OPERATOR.into();
        node.doc_string = serde_json::to_string(&self).expect("it is plain data");
    }
}

impl Expansion for Fused {
    fn name(&self) -> StaticName {
        OPERATOR.into()
    }

    fn rules<'r, 'p: 'r, 's: 'r>(
        &'s self,
        solver: &mut Solver<'r>,
        inputs: &'p [TensorProxy],
        outputs: &'p [TensorProxy],
    ) -> InferenceResult {
        check_input_arity(inputs, if matches!(self, Self::Dense { .. }) { 4 } else { 3 })?;
        check_output_arity(outputs, 1)?;
        solver.equals(&outputs[0].datum_type, f32::datum_type())?;
        solver.equals(&outputs[0].rank, &inputs[0].rank)?;
        if let Self::Dense { .. } = self {
            solver.equals(&outputs[0].shape[0], &inputs[0].shape[0])?;
            solver.equals(&outputs[0].shape[1], &inputs[1].shape[0])
        } else {
            solver.equals(&outputs[0].shape, &inputs[0].shape)
        }
    }

    fn wire(&self, name: &str, model: &mut TypedModel, inputs: &[OutletId]) -> TractResult<TVec<OutletId>> {
        let constant = |input: usize| {
            model.outlet_fact(inputs[input])?.konst.as_ref().context("a weight is not constant")?.try_as_plain_ram()
        };
        let floats = |input: usize| TractResult::Ok(constant(input)?.as_slice::<f32>()?.to_vec());
        let (kernel, varying) = match *self {
            Self::Dense { gelu } => {
                let dense = Dense::new(constant(1)?.as_slice()?, floats(2)?, floats(3)?)
                    .context("a layer's weights do not fit")?;
                (Kernel::Dense { dense, gelu }, 1)
            }
            Self::LayerNorm { epsilon } => (Kernel::LayerNorm { gains: floats(1)?, offsets: floats(2)?, epsilon }, 1),
            Self::Attention { heads, width, scale } => (Kernel::Attention { heads, width, scale }, 3),
        };
        model.wire_node(name, Operator(Arc::new(kernel)), &inputs[..varying])
    }
}

/// An operator with its weights.
enum Kernel {
    Dense { dense: Dense, gelu: bool },
    LayerNorm { gains: Vec<f32>, offsets: Vec<f32>, epsilon: f32 },
    Attention { heads: usize, width: usize, scale: f32 },
}

impl Kernel {
    /// The length of a row of each input, and of the output.
    fn widths(&self) -> (usize, usize) {
        match self {
            Self::Dense { dense, .. } => (dense.inputs(), dense.outputs()),
            Self::LayerNorm { gains, .. } => (gains.len(), gains.len()),
            Self::Attention { width, .. } => (*width, *width),
        }
    }

    #[inline(always)]
    fn apply(&self, inputs: &[&[f32]], output: &mut [f32]) {
        match self {
            Self::Dense { dense, gelu } => {
                dense.apply(inputs[0], output);
                if *gelu {
                    for value in output {
                        *value = math::gelu(*value).0;
                    }
                }
            }
            Self::LayerNorm { gains, offsets, epsilon } => {
                output.copy_from_slice(inputs[0]);
                for row in output.chunks_mut(gains.len()) {
                    math::standardize(row, *epsilon);
                    for ((value, gain), offset) in row.iter_mut().zip(gains).zip(offsets) {
                        *value = *value * gain + offset;
                    }
                }
            }
            &Self::Attention { heads, width, scale } => {
                attend([inputs[0], inputs[1], inputs[2]], width, heads, scale, output)
            }
        }
    }
}

#[derive(Clone)]
struct Operator(Arc<Kernel>);

impl std::fmt::Debug for Operator {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(OPERATOR)
    }
}

impl PartialEq for Operator {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Operator {}

impl Op for Operator {
    fn name(&self) -> StaticName {
        OPERATOR.into()
    }

    op_as_typed_op!();
}

impl EvalOp for Operator {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let ((input_width, output_width), mut shape) = (self.0.widths(), inputs[0].shape().to_vec());
        ensure!(
            inputs.iter().all(|input| input.shape() == shape) && !shape.contains(&0),
            "a layer's inputs do not fit"
        );
        ensure!(shape.pop() == Some(input_width), "a layer's input does not fit its weights");
        shape.push(output_width);
        let inputs: TVec<&[f32]> =
            inputs.iter().map(|input| input.try_as_plain_ram()?.as_slice()).collect::<TractResult<_>>()?;
        let mut tensor = Tensor::zero::<f32>(&shape)?;
        let mut view = tensor.try_as_plain_ram_mut()?;
        let output = view.as_slice_mut()?;
        math::vectorized(
            #[inline(always)]
            || self.0.apply(&inputs, output),
        );
        Ok(tvec![tensor.into()])
    }
}

impl TypedOp for Operator {
    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        let mut shape = inputs[0].shape.to_tvec();
        *shape.last_mut().context("a layer's input is a scalar")? = self.0.widths().1.to_dim();
        Ok(tvec![f32::fact(shape)])
    }

    as_op!();
}
