//! Finds the parts of a standard ONNX graph that have a quicker operator here. Whatever does not match stays tract's.

use std::collections::{HashMap, HashSet};

use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::{AttributeProto, GraphProto, NodeProto, TensorProto};

use super::attention::TILE_COLUMNS;
use super::dense::Dense;
use super::operator::Fused;

/// What a node becomes.
type Replacement = (Fused, Vec<String>);

struct Matcher<'a> {
    stored: HashMap<&'a str, &'a TensorProto>,
    makers: HashMap<&'a str, &'a NodeProto>,
}

pub fn rewrite(graph: &mut GraphProto) {
    let matcher = Matcher {
        stored: graph.initializer.iter().map(|tensor| (tensor.name.as_str(), tensor)).collect(),
        makers: graph.node.iter().flat_map(|node| node.output.iter().map(move |name| (name.as_str(), node))).collect(),
    };
    let replace = |node: &NodeProto| match (node.op_type.as_str(), node.output.len()) {
        ("Gemm", 1) => matcher.dense(node, false),
        ("Gelu", 1) => matcher.dense_with_gelu(node),
        ("LayerNormalization", 1) => matcher.layer_norm(node),
        ("Reshape", 1) => matcher.attention(node),
        _ => None,
    };
    let replacements: Vec<_> = graph.node.iter().map(replace).collect();
    let mut orphans = HashSet::new();
    for (node, replacement) in graph.node.iter_mut().zip(replacements) {
        if let Some((fused, inputs)) = replacement {
            orphans.extend(std::mem::replace(&mut node.input, inputs));
            fused.write_to(node);
        }
    }

    // tract would widen the weights to floats before it saw that nothing uses them.
    let mut needed: HashSet<String> = graph.output.iter().map(|output| output.name.clone()).collect();
    graph.node.reverse();
    graph.node.retain(|node| {
        let is_dead = node.output.iter().all(|name| orphans.contains(name) && !needed.contains(name));
        if is_dead { &mut orphans } else { &mut needed }.extend(node.input.iter().cloned());
        !is_dead
    });
    graph.node.reverse();
}

/// A node's attribute, if it has that one and no other.
fn only_attribute<'a>(node: &'a NodeProto, name: &str) -> Option<&'a AttributeProto> {
    node.attribute.first().filter(|attribute| node.attribute.len() == 1 && attribute.name == name)
}

impl<'a> Matcher<'a> {
    /// The node that makes a value, and its inputs, if it has this operator.
    fn maker<const INPUTS: usize>(&self, value: &str, operator: &str) -> Option<(&'a NodeProto, &'a [String; INPUTS])> {
        let node = self.makers.get(value).filter(|node| node.op_type == operator)?;
        Some((node, node.input.as_slice().try_into().ok()?))
    }

    fn constant(&self, name: &str, kind: DataType) -> Option<&'a TensorProto> {
        self.stored.get(name).copied().filter(|tensor| tensor.data_type == kind as i32)
    }

    fn integers(&self, name: &str) -> Option<Vec<i64>> {
        Some(
            self.constant(name, DataType::Int64)?
                .raw_data
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(i64::from_le_bytes)
                .collect(),
        )
    }

    /// `Gemm(x, Mul(Cast(weights), scales), bias)`.
    fn dense(&self, gemm: &NodeProto, gelu: bool) -> Option<Replacement> {
        let [x, widened, bias] = gemm.input.as_slice() else { return None };
        let (_, [cast, scales]) = self.maker(widened, "Mul")?;
        let (_, [weights]) = self.maker(cast, "Cast")?;
        let &[outputs, inputs] = self.constant(weights, DataType::Int8)?.dims.as_slice() else { return None };
        let fits = only_attribute(gemm, "transB")?.i == 1
            && self.constant(scales, DataType::Float)?.dims == [outputs, 1]
            && self.constant(bias, DataType::Float)?.dims == [outputs]
            && Dense::fits(inputs as usize, outputs as usize);
        fits.then(|| (Fused::Dense { gelu }, [x, weights, scales, bias].map(String::clone).into()))
    }

    fn dense_with_gelu(&self, gelu: &NodeProto) -> Option<Replacement> {
        only_attribute(gelu, "approximate").filter(|form| form.s == b"tanh")?;
        self.dense(self.maker::<3>(gelu.input.first()?, "Gemm")?.0, true)
    }

    fn layer_norm(&self, norm: &NodeProto) -> Option<Replacement> {
        let [_, gains, offsets] = norm.input.as_slice() else { return None };
        let (gains, offsets) = (self.constant(gains, DataType::Float)?, self.constant(offsets, DataType::Float)?);
        let epsilon = only_attribute(norm, "epsilon")?.f;
        (gains.dims.len() == 1 && gains.dims == offsets.dims)
            .then(|| (Fused::LayerNorm { epsilon }, norm.input.clone()))
    }

    /// What a value is a `Transpose` of, in this order.
    fn transposed(&self, value: &str, order: [i64; 3]) -> Option<&'a String> {
        let (transpose, [input]) = self.maker(value, "Transpose")?;
        (only_attribute(transpose, "perm")?.ints == order).then_some(input)
    }

    /// Attention as `psynote train` exports it, from its last `Reshape` back.
    fn attention(&self, reshape: &NodeProto) -> Option<Replacement> {
        let [by_token, shape] = reshape.input.as_slice() else { return None };
        let (_, [shares, values]) = self.maker(self.transposed(by_token, [1, 0, 2])?, "MatMul")?;
        let (softmax, [scores]) = self.maker(shares, "Softmax")?;
        let (_, [queries, keys]) = self.maker(scores, "MatMul")?;
        let split = |value, order| Some(self.maker::<2>(self.transposed(value, order)?, "Reshape")?.1);
        let ([queries, by_head], keys, values) =
            (split(queries, [1, 0, 2])?, split(keys, [1, 2, 0])?, split(values, [1, 0, 2])?);
        let (_, [queries, scale]) = self.maker(queries, "Mul")?;
        let scale = f32::from_le_bytes(self.constant(scale, DataType::Float)?.raw_data.as_slice().try_into().ok()?);
        let &[0, heads @ (1..), depth @ (1..)] = self.integers(by_head)?.as_slice() else { return None };
        let fits = only_attribute(softmax, "axis")?.i == -1
            && [&keys[1], &values[1]] == [by_head; 2]
            && self.integers(shape)? == [0, heads.checked_mul(depth)?]
            && (depth as usize).is_multiple_of(TILE_COLUMNS)
            && scale > 0.0;
        let fused = Fused::Attention { heads: heads as usize, width: (heads * depth) as usize, scale };
        fits.then(|| (fused, [queries, &keys[0], &values[0]].map(String::clone).into()))
    }
}
