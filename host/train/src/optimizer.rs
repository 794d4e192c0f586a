//! AdamW, in one pass over each weight.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::{Weight, Weights};

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.99;
const EPSILON: f32 = 1e-8;

/// How one weight is updated in one step.
#[derive(Clone, Copy)]
pub struct Pace {
    pub learning_rate: f32,
    pub weight_decay: f32,
}

/// The weights that are being trained, and their running moments.
pub struct AdamW {
    pub weights: Weights,
    pub means: Weights,
    pub variances: Weights,
    pub steps: usize,
}

impl AdamW {
    pub fn new(weights: Weights) -> Self {
        let zeros: Weights =
            weights.iter().map(|(name, weight)| (name.clone(), Weight::zeros(&weight.shape))).collect();
        Self { weights, means: zeros.clone(), variances: zeros, steps: 0 }
    }

    /// Moves every weight against its gradient, after scaling all the gradients by `scale`.
    pub fn step(
        &mut self,
        gradients: &HashMap<String, Vec<f32>>,
        scale: f32,
        pace: impl Fn(&str, &Weight) -> Pace + Sync,
    ) {
        self.steps += 1;
        let unbias = |memory: f32| (1.0 - memory.powi(self.steps as i32)).recip();
        let (mean_gain, variance_gain) = (unbias(MOMENTUM), unbias(VARIANCE_MEMORY));
        let all: Vec<_> =
            self.weights.iter_mut().zip(self.means.values_mut().zip(self.variances.values_mut())).collect();
        all.into_par_iter().for_each(|((name, weight), (means, variances))| {
            let Pace { learning_rate, weight_decay } = pace(name, weight);
            let moments = means.values.iter_mut().zip(&mut variances.values);
            for ((value, gradient), (mean, variance)) in weight.values.iter_mut().zip(&gradients[name]).zip(moments) {
                // The tiny terms keep the moments of an unused weight from decaying into denormal numbers.
                let gradient = gradient * scale + 1e-20;
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * gradient;
                *variance = VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * gradient * gradient + 1e-30;
                let direction = *mean * mean_gain / ((*variance * variance_gain).sqrt() + EPSILON);
                *value -= learning_rate * (direction + weight_decay * *value);
            }
        });
    }
}

/// The share of the peak learning rate at some fraction of the way: a short rise, then a straight fall to zero.
pub fn schedule(done: f32) -> f32 {
    const WARM_UP: f32 = 0.06;
    (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP))
}
