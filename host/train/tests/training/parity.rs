//! The default model's files give the same outputs in candle and in tract.
//!
//! The inputs and candle's outputs are left in `target/tmp`, where `tests/onnxruntime_parity.py` takes them up.

use candle_core::Tensor;
use psynote_model::{Folder, Network, Output, WindowInput};
use psynote_train::bert::{Bert, INPUTS};
use psynote_train::tensors::{self, Tensors};
use psynote_train::{Weight, onnx, screener};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::tiny;

/// The largest difference allowed in any output. tract's dense layers round their inputs to 16 bits or a little fewer.
const TOLERANCE: f32 = 0.02;

fn read(file: &str) -> Vec<u8> {
    std::fs::read(tiny::project("models/default").join(file)).unwrap()
}

fn compare(inputs: Value, candle: [Tensor; 2], tract: [Output; 2]) -> Value {
    let candle = candle.map(|output| Weight::from_tensor(&output).unwrap().values);
    for (candle, tract) in candle.iter().zip(tract) {
        assert_eq!(candle.len(), tract.values.len());
        let worst = candle.iter().zip(tract.values).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(worst < TOLERANCE, "they differ by {worst}");
    }
    json!({"inputs": inputs, "outputs": candle, "tolerance": TOLERANCE})
}

fn leave(file: &str, cases: Vec<Value>) {
    std::fs::write(format!("{}/{file}.parity.json", env!("CARGO_TARGET_TMPDIR")), json!(cases).to_string()).unwrap();
}

#[test]
fn the_extractor_agrees() {
    let file = read("extractor.onnx");
    let ((bert, weights), network) = (onnx::import::<Bert>(&file).unwrap(), Network::load(&file).unwrap());
    let parameters = tensors::parameters(&weights, false).unwrap();
    let windowing = Folder::OnDisk(tiny::project("models/default")).manifest().unwrap().extractor.unwrap().windowing;
    let case = |length| {
        let windows = tiny::windows(&[length], 15_000, &windowing);
        let candle = bert.forward(&mut Tensors { parameters: &parameters, windows: &windows, dropout: None }).unwrap();
        let inputs = INPUTS.map(|input| windows.get(input));
        compare(json!(inputs), candle, network.run_ids(&inputs).unwrap())
    };
    leave("extractor.onnx", [1, 37, windowing.tokens - 2].map(case).into());
}

#[test]
fn the_screener_agrees() {
    let file = read("screener.onnx");
    let ((_, weights), network) = (onnx::import::<String>(&file).unwrap(), Network::load(&file).unwrap());
    let parameters = tensors::parameters(&weights, false).unwrap();
    let [features, width] = ["findings.weight", "vectors.weight"].map(|name| weights[name].shape[1]);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let case = |sentences| {
        let inputs = [[1, features], [sentences, features], [sentences, width]]
            .map(|shape| Weight::random(&shape, 1.0, &mut random));
        let mut backend = Tensors { parameters: &parameters, windows: &WindowInput::default(), dropout: None };
        let candle =
            screener::forward(&mut backend, inputs.each_ref().map(|input| input.to_tensor().unwrap()).each_ref())
                .unwrap();
        let tract =
            network.run_matrices(&inputs.each_ref().map(|input| (input.values.as_slice(), input.shape[0]))).unwrap();
        compare(json!(inputs.each_ref().map(|input| input.rows().collect::<Vec<_>>())), candle, tract)
    };
    leave("screener.onnx", [1, 9].map(case).into());
}
