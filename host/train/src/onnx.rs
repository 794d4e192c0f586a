//! The backend that exports: ONNX nodes. Also the way back, from a file to its weights.
//!
//! Each weight is stored once, under its own name. A large matrix is int8, with a float for each row in `NAME.scale`.

use anyhow::{Context, Result, ensure};
use prost::Message;
use psynote_model::manifest::Input;
use tract_onnx::pb::attribute_proto::AttributeType;
use tract_onnx::pb::tensor_proto::DataType;
use tract_onnx::pb::tensor_shape_proto::{Dimension, dimension};
use tract_onnx::pb::{self, AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto, ValueInfoProto};

use crate::backend::LAYER_NORM_EPSILON;
use crate::{Backend, Weight, Weights};

const OPSET: i64 = 20;
const IR_VERSION: i64 = 9;
const SETTINGS_KEY: &str = "architecture";

/// Smaller weights stay in floats: they add little to the file, and the output layers are among them.
const FEWEST_TO_QUANTIZE: usize = 100_000;

/// One side of an input or output.
#[derive(Clone, Copy)]
pub enum Size {
    Fixed(usize),
    Named(&'static str),
}

/// Builds an ONNX graph. Its values are the names of tensors.
pub struct Graph<'a> {
    weights: &'a Weights,
    graph: GraphProto,
}

fn int(name: &str, i: i64) -> AttributeProto {
    AttributeProto { name: name.into(), r#type: AttributeType::Int as i32, i, ..Default::default() }
}

fn ints(name: &str, ints: &[i64]) -> AttributeProto {
    AttributeProto { name: name.into(), r#type: AttributeType::Ints as i32, ints: ints.into(), ..Default::default() }
}

fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn value_info(name: &str, kind: DataType, sizes: &[Size]) -> ValueInfoProto {
    let dimension = |size: &Size| {
        let value = match *size {
            Size::Fixed(size) => dimension::Value::DimValue(size as i64),
            Size::Named(name) => dimension::Value::DimParam(name.into()),
        };
        Dimension { value: Some(value), ..Default::default() }
    };
    let shape = pb::TensorShapeProto { dim: sizes.iter().map(dimension).collect() };
    let tensor =
        pb::type_proto::Value::TensorType(pb::type_proto::Tensor { elem_type: kind as i32, shape: Some(shape) });
    ValueInfoProto {
        name: name.into(),
        r#type: Some(pb::TypeProto { value: Some(tensor), ..Default::default() }),
        ..Default::default()
    }
}

impl<'a> Graph<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        Self { weights, graph: GraphProto { name: "psynote".into(), ..Default::default() } }
    }

    /// Declares an input of floats.
    pub fn input(&mut self, name: &str, sizes: [Size; 2]) -> String {
        self.graph.input.push(value_info(name, DataType::Float, &sizes));
        name.into()
    }

    /// Declares an output.
    pub fn output(&mut self, name: &str, value: &str, sizes: [Size; 2]) {
        self.node("Identity", &[value], vec![]);
        self.graph.node.last_mut().expect("one was just added").output = vec![name.into()];
        self.graph.output.push(value_info(name, DataType::Float, &sizes));
    }

    /// The file, with the architecture's settings beside the graph.
    pub fn finish(self, settings: &impl serde::Serialize) -> Result<Vec<u8>> {
        let model = ModelProto {
            ir_version: IR_VERSION,
            opset_import: vec![pb::OperatorSetIdProto { domain: String::new(), version: OPSET }],
            producer_name: "psynote".into(),
            graph: Some(self.graph),
            metadata_props: vec![pb::StringStringEntryProto {
                key: SETTINGS_KEY.into(),
                value: serde_json::to_string(settings)?,
            }],
            ..Default::default()
        };
        Ok(model.encode_to_vec())
    }

    fn node(&mut self, operator: &str, inputs: &[&str], attribute: Vec<AttributeProto>) -> String {
        let name = format!("{operator}_{}", self.graph.node.len());
        self.graph.node.push(NodeProto {
            op_type: operator.into(),
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: vec![name.clone()],
            name: name.clone(),
            attribute,
            ..Default::default()
        });
        name
    }

    fn store(&mut self, name: String, kind: DataType, shape: &[usize], raw_data: Vec<u8>) -> String {
        if !self.graph.initializer.iter().any(|stored| stored.name == name) {
            let dims = shape.iter().map(|&size| size as i64).collect();
            self.graph.initializer.push(TensorProto {
                name: name.clone(),
                data_type: kind as i32,
                dims,
                raw_data,
                ..Default::default()
            });
        }
        name
    }

    fn integers(&mut self, values: &[i64]) -> String {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        self.store(format!("constant{values:?}"), DataType::Int64, &[values.len()], bytes)
    }

    /// A weight as floats, or only those of its rows that `ids` picks.
    fn weight(&mut self, name: &str, part: &str, ids: Option<&str>) -> Result<String> {
        let name = format!("{name}.{part}");
        let weight = self.weights.get(&name).with_context(|| format!("the weights have no {name}"))?;
        let pick = |graph: &mut Self, table: String| match ids {
            Some(ids) => graph.node("Gather", &[&table, ids], vec![]),
            None => table,
        };
        if weight.values.len() < FEWEST_TO_QUANTIZE {
            let floats = self.store(name, DataType::Float, &weight.shape, float_bytes(&weight.values));
            return Ok(pick(self, floats));
        }
        let (steps, scales) = weight.quantize();
        let scales = self.store(format!("{name}.scale"), DataType::Float, &[scales.len(), 1], float_bytes(&scales));
        let steps = self.store(name, DataType::Int8, &weight.shape, steps.into_iter().map(i8::cast_unsigned).collect());
        let (steps, scales) = (pick(self, steps), pick(self, scales));
        // tract's DequantizeLinear takes only one scale for a whole tensor.
        let steps = self.node("Cast", &[&steps], vec![int("to", DataType::Float as i64)]);
        Ok(self.node("Mul", &[&steps, &scales], vec![]))
    }

    fn reshape(&mut self, x: &str, shape: &[i64]) -> String {
        let shape = self.integers(shape);
        self.node("Reshape", &[x, &shape], vec![])
    }
}

impl Backend for Graph<'_> {
    type Value = String;

    fn embed(&mut self, name: &str, input: Input) -> Result<String> {
        let ids = format!("{input:?}").to_lowercase();
        self.graph.input.push(value_info(&ids, DataType::Int64, &[Size::Named("T")]));
        self.weight(name, "weight", Some(&ids))
    }

    fn linear(&mut self, name: &str, x: &String) -> Result<String> {
        let weight = self.weight(name, "weight", None)?;
        let bias = self.weight(name, "bias", None).ok();
        let inputs: Vec<&str> = [x.as_str(), &weight].into_iter().chain(bias.as_deref()).collect();
        Ok(self.node("Gemm", &inputs, vec![int("transB", 1)]))
    }

    fn layer_norm(&mut self, name: &str, x: &String) -> Result<String> {
        let (weight, bias) = (self.weight(name, "weight", None)?, self.weight(name, "bias", None)?);
        let epsilon = AttributeProto {
            name: "epsilon".into(),
            r#type: AttributeType::Float as i32,
            f: LAYER_NORM_EPSILON,
            ..Default::default()
        };
        Ok(self.node("LayerNormalization", &[x, &weight, &bias], vec![epsilon]))
    }

    fn gelu(&mut self, x: &String) -> Result<String> {
        let form = AttributeProto {
            name: "approximate".into(),
            r#type: AttributeType::String as i32,
            s: "tanh".into(),
            ..Default::default()
        };
        Ok(self.node("Gelu", &[x], vec![form]))
    }

    fn add(&mut self, a: &String, b: &String) -> Result<String> {
        Ok(self.node("Add", &[a, b], vec![]))
    }

    fn scale(&mut self, x: &String, factor: f32) -> Result<String> {
        let factor = self.store(format!("constant[{factor}]"), DataType::Float, &[], float_bytes(&[factor]));
        Ok(self.node("Mul", &[x, &factor], vec![]))
    }

    fn with_neighbours(&mut self, x: &String) -> Result<String> {
        let (margins, rows) = (self.integers(&[1, 0, 1, 0]), self.integers(&[0]));
        let padded = self.node("Pad", &[x, &margins], vec![]);
        let [before, after] = [(0, -2), (2, i64::MAX)].map(|(start, end)| {
            let (start, end) = (self.integers(&[start]), self.integers(&[end]));
            self.node("Slice", &[&padded, &start, &end, &rows], vec![])
        });
        Ok(self.node("Concat", &[&before, x, &after], vec![int("axis", 1)]))
    }

    fn mean(&mut self, x: &String) -> Result<String> {
        let rows = self.integers(&[0]);
        Ok(self.node("ReduceMean", &[x, &rows], vec![]))
    }

    fn attention(&mut self, [query, key, value]: [&String; 3], heads: usize, width: usize) -> Result<String> {
        let query = self.scale(query, ((width / heads) as f32).sqrt().recip())?;
        let [query, key, value] = [(&query, [1, 0, 2]), (key, [1, 2, 0]), (value, [1, 0, 2])].map(|(x, order)| {
            let by_head = self.reshape(x, &[0, heads as i64, (width / heads) as i64]);
            self.node("Transpose", &[&by_head], vec![ints("perm", &order)])
        });
        let scores = self.node("MatMul", &[&query, &key], vec![]);
        let shares = self.node("Softmax", &[&scores], vec![int("axis", -1)]);
        let mixed = self.node("MatMul", &[&shares, &value], vec![]);
        let by_token = self.node("Transpose", &[&mixed], vec![ints("perm", &[1, 0, 2])]);
        Ok(self.reshape(&by_token, &[0, width as i64]))
    }

    fn dropout(&mut self, x: String) -> Result<String> {
        Ok(x)
    }
}

/// The architecture's settings and the weights, as floats, of a file that [`Graph`] wrote.
pub fn import<Settings: serde::de::DeserializeOwned>(onnx: &[u8]) -> Result<(Settings, Weights)> {
    let model = ModelProto::decode(onnx)?;
    let settings =
        model.metadata_props.iter().find(|entry| entry.key == SETTINGS_KEY).context("psynote did not write it")?;
    let stored = model.graph.context("it has no graph")?.initializer;
    let floats = |tensor: &TensorProto| -> Vec<f32> {
        tensor.raw_data.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    };

    let mut weights = Weights::new();
    for tensor in stored.iter().filter(|tensor| tensor.name.ends_with(".weight") || tensor.name.ends_with(".bias")) {
        let shape: Vec<usize> = tensor.dims.iter().map(|&size| size as usize).collect();
        let values = match stored.iter().find(|other| other.name == format!("{}.scale", tensor.name)) {
            Some(scales) => {
                let rows = tensor.raw_data.chunks(*shape.last().context("a scalar has a scale")?).zip(floats(scales));
                rows.flat_map(|(row, scale)| row.iter().map(move |step| f32::from(step.cast_signed()) * scale))
                    .collect()
            }
            None => floats(tensor),
        };
        ensure!(values.len() == shape.iter().product::<usize>(), "{} is cut short", tensor.name);
        weights.insert(tensor.name.clone(), Weight { shape, values });
    }
    Ok((serde_json::from_str(&settings.value)?, weights))
}
