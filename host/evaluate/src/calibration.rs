//! How well the screener's probabilities match how often it is right.

use serde::Serialize;

use crate::comparison::Comparison;
use crate::score::mean;

const BINS: usize = 10;

/// The calibration of all five disorders' probabilities together.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// How many probabilities were scored.
    pub count: usize,
    /// The gap between each bin's mean probability and its observed share, weighted by its count.
    pub expected_error: f64,
    /// The mean squared difference between a probability and the truth.
    pub brier: f64,
    /// Those of ten equal bins that hold a probability.
    pub bins: Vec<Bin>,
}

/// The probabilities from `from` up to a tenth more.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bin {
    pub from: f64,
    pub count: usize,
    pub mean_probability: f64,
    /// The share in which the gold has the disorder.
    pub observed: f64,
}

/// Probabilities, each with the truth as 0 or 1, by bin.
#[derive(Default)]
pub(crate) struct Forecasts([Vec<(f64, f64)>; BINS]);

impl Forecasts {
    pub fn add(&mut self, note: &Comparison) {
        let Some(screening) = &note.predicted.screening else { return };
        for (disorder, wanted, _) in note.disorders() {
            let Some(screen) = screening.get(disorder) else { continue };
            // Multiplied before it is widened, which would put 0.7 just under its bin.
            let bin = (screen.probability * BINS as f32) as usize;
            self.0[bin.min(BINS - 1)].push((screen.probability.into(), wanted.into()));
        }
    }

    pub fn calibration(&self) -> Option<Calibration> {
        let brier = mean(self.0.iter().flatten().map(|(probability, truth)| (probability - truth).powi(2)))?;
        let summarise = |(position, forecasts): (usize, &Vec<(f64, f64)>)| {
            Some(Bin {
                from: position as f64 / BINS as f64,
                count: forecasts.len(),
                mean_probability: mean(forecasts.iter().map(|&(probability, _)| probability))?,
                observed: mean(forecasts.iter().map(|&(_, truth)| truth))?,
            })
        };
        let bins: Vec<Bin> = self.0.iter().enumerate().filter_map(summarise).collect();
        let count = bins.iter().map(|bin| bin.count).sum();
        let gaps: f64 = bins.iter().map(|bin| bin.count as f64 * (bin.mean_probability - bin.observed).abs()).sum();
        Some(Calibration { count, expected_error: gaps / count as f64, brier, bins })
    }
}
