//! Makes tract run a network's int8 layers as [`Dense`], instead of widening their weights to floats.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, ensure};
use tract_onnx::model::ParsingContext;
use tract_onnx::pb::{GraphProto, NodeProto};
use tract_onnx::tract_hir::internal::*;

use super::dense::Dense;

/// An operator whose inputs are a matrix, int8 weights, their scales and a bias. No file holds it.
const OPERATOR: &str = "psynote.Dense";

pub fn register(onnx: &mut tract_onnx::Onnx) {
    onnx.op_register.insert(OPERATOR, parse);
}

/// Replaces each `Gemm(x, Mul(Cast(weights), scales), bias)` that [`Dense`] can take.
pub fn rewrite(graph: &mut GraphProto) {
    let stored: HashMap<&str, _> = graph.initializer.iter().map(|tensor| (tensor.name.as_str(), tensor)).collect();
    let makers: HashMap<&str, &NodeProto> =
        graph.node.iter().flat_map(|node| node.output.iter().map(move |name| (name.as_str(), node))).collect();
    let inputs_of = |value: &str, operator: &str| {
        makers.get(value).filter(|node| node.op_type == operator).map(|node| node.input.as_slice())
    };
    let fused_inputs = |node: &NodeProto| {
        let ("Gemm", [x, widened, bias], [transposed]) =
            (node.op_type.as_str(), node.input.as_slice(), node.attribute.as_slice())
        else {
            return None;
        };
        let [cast, scales] = inputs_of(widened, "Mul")? else { return None };
        let [weights] = inputs_of(cast, "Cast")? else { return None };
        let (matrix, dims) =
            (stored.get(weights.as_str())?, |name: &str| stored.get(name).map(|tensor| tensor.dims.as_slice()));
        let &[outputs, inputs] = matrix.dims.as_slice() else { return None };
        let is_int8 = matrix.data_type == tract_onnx::pb::tensor_proto::DataType::Int8 as i32;
        let is_plain = (transposed.name.as_str(), transposed.i) == ("transB", 1)
            && dims(scales)? == [outputs, 1]
            && dims(bias)? == [outputs];
        (is_int8 && is_plain && Dense::fits(inputs as usize, outputs as usize))
            .then(|| [x, weights, scales, bias].map(String::clone))
    };
    let fused: Vec<_> = graph.node.iter().map(fused_inputs).collect();
    for (node, inputs) in graph.node.iter_mut().zip(fused) {
        if let Some(inputs) = inputs {
            (node.op_type, node.input) = (OPERATOR.into(), inputs.into());
        }
    }

    // tract would compute the widened weights before it saw that nothing uses them.
    let mut needed: HashSet<String> = graph.output.iter().map(|output| output.name.clone()).collect();
    graph.node.reverse();
    graph.node.retain(|node| {
        let is_needed =
            !matches!(node.op_type.as_str(), "Mul" | "Cast") || node.output.iter().any(|name| needed.contains(name));
        needed.extend(node.input.iter().filter(|_| is_needed).cloned());
        is_needed
    });
    graph.node.reverse();
}

fn parse(_: &ParsingContext, _: &NodeProto) -> TractResult<(Box<dyn InferenceOp>, Vec<String>)> {
    Ok((expand(Unpacked), Vec::new()))
}

/// The operator before its weights are packed.
#[derive(Clone, Debug)]
struct Unpacked;

impl Expansion for Unpacked {
    fn name(&self) -> StaticName {
        OPERATOR.into()
    }

    fn rules<'r, 'p: 'r, 's: 'r>(
        &'s self,
        solver: &mut Solver<'r>,
        inputs: &'p [TensorProxy],
        outputs: &'p [TensorProxy],
    ) -> InferenceResult {
        check_input_arity(inputs, 4)?;
        check_output_arity(outputs, 1)?;
        solver.equals(&outputs[0].datum_type, f32::datum_type())?;
        solver.equals(&outputs[0].rank, 2)?;
        solver.equals(&outputs[0].shape[0], &inputs[0].shape[0])?;
        solver.equals(&outputs[0].shape[1], &inputs[1].shape[0])
    }

    fn wire(&self, name: &str, model: &mut TypedModel, inputs: &[OutletId]) -> TractResult<TVec<OutletId>> {
        let constant = |input: usize| {
            model.outlet_fact(inputs[input])?.konst.as_ref().context("a weight is not constant")?.try_as_plain_ram()
        };
        let floats = |input: usize| TractResult::Ok(constant(input)?.as_slice::<f32>()?.to_vec());
        let dense =
            Dense::new(constant(1)?.as_slice()?, floats(2)?, floats(3)?).context("a layer's weights do not fit")?;
        model.wire_node(name, Packed(Arc::new(dense)), &inputs[..1])
    }
}

#[derive(Clone)]
struct Packed(Arc<Dense>);

impl std::fmt::Debug for Packed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(OPERATOR)
    }
}

impl PartialEq for Packed {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Packed {}

impl Op for Packed {
    fn name(&self) -> StaticName {
        OPERATOR.into()
    }

    op_as_typed_op!();
}

impl EvalOp for Packed {
    op_out_of_plan!();

    fn eval(&self, _: &EvalContext, inputs: TVec<TValue>) -> TractResult<TVec<TValue>> {
        let &[rows, width] = inputs[0].shape() else { anyhow::bail!("a layer's input is not a matrix") };
        ensure!(width == self.0.inputs(), "a layer's input does not fit its weights");
        let mut output = Tensor::zero::<f32>(&[rows, self.0.outputs()])?;
        self.0.apply(inputs[0].try_as_plain_ram()?.as_slice()?, output.try_as_plain_ram_mut()?.as_slice_mut()?);
        Ok(tvec![output.into()])
    }
}

impl TypedOp for Packed {
    fn output_facts(&self, inputs: &[&TypedFact]) -> TractResult<TVec<TypedFact>> {
        Ok(tvec![f32::fact([inputs[0].shape[0].clone(), self.0.outputs().to_dim()])])
    }

    as_op!();
}
