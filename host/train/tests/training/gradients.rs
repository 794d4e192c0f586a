//! The fused operations compute their own gradients, so these are checked against the slope of the loss itself.

use psynote_model::manifest::Windowing;
use psynote_train::tensors::{self, Tensors};
use psynote_train::{Weight, Weights};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::tiny;

#[test]
fn every_weight_gets_the_right_gradient() {
    const STEP: f32 = 2e-3;
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut weights =
        tiny::weights(&[("word_embeddings", 9), ("position_embeddings", 9), ("shapes", 12), ("sections", 2)]);
    for (name, shape) in [("direct", [3, 32]), ("local", [16, 96]), ("of_local", [3, 16])] {
        weights.insert(format!("head.{name}.weight"), Weight::random(&shape, 0.3, &mut random));
        weights.insert(format!("head.{name}.bias"), Weight::zeros(&shape[..1]));
    }
    let windows = tiny::windows(&[3, 7], 9, &Windowing { tokens: 9, context: 0, open: 0, close: 1 });
    let of_logits = Weight::random(&[14, 3], 1.0, &mut random).values;

    let run = |weights: &Weights| {
        let parameters = tensors::parameters(weights, true).unwrap();
        let mut backend =
            Tensors { parameters: &parameters, windows: &windows, dropout: Some((0.1, ChaCha8Rng::seed_from_u64(3))) };
        let [logits, _] = tiny::BERT.forward(&mut backend).unwrap();
        let loss = dot(&Weight::from_tensor(&logits).unwrap().values, &of_logits);
        (loss, tensors::gradients(&parameters, &logits, of_logits.clone()).unwrap())
    };
    let (_, gradients) = run(&weights);
    for (name, weight) in &weights {
        let direction = Weight::random(&weight.shape, 1.0, &mut random).values;
        let loss_at = |step: f32| {
            let mut moved = weights.clone();
            moved
                .get_mut(name)
                .unwrap()
                .values
                .iter_mut()
                .zip(&direction)
                .for_each(|(value, way)| *value += step * way);
            run(&moved).0
        };
        let (slope, claimed) = ((loss_at(STEP) - loss_at(-STEP)) / (2.0 * STEP), dot(&gradients[name], &direction));
        assert!((slope - claimed).abs() < 5e-3 + 0.01 * slope.abs(), "{name}: {claimed} against {slope}");
        // A key's bias adds the same to every score in a row, which changes nothing.
        assert!(name.ends_with("key.bias") || dot(&gradients[name], &gradients[name]) > 1e-4, "{name} does not move");
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
