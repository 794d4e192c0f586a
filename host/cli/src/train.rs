//! `psynote train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use clap::Args;
use indicatif::HumanDuration;
use psynote_formats::read_corpus;
use psynote_train::{Job, Progress, Recipe};

use crate::progress::StatusLine;

/// How much of the loss that is shown comes from the latest step.
const LOSS_SMOOTHING: f32 = 0.05;

#[derive(Args)]
pub struct Arguments {
    /// Labelled records: JSON Lines or markup files, or folders of them
    #[arg(value_name = "CORPUS", required = true)]
    corpus: Vec<PathBuf>,

    /// The model folder to write
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,

    /// A TOML file of settings that differ from the default model's
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,

    /// Keep this model folder's extractor, and train only the screener
    #[arg(long, value_name = "FOLDER")]
    keep_extractor: Option<PathBuf>,

    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { corpus, output, recipe, keep_extractor, threads } = arguments;
    let job = Job {
        recipe: Recipe::load(recipe.as_deref())?,
        records: read_corpus(corpus)?,
        keep_extractor,
        output,
        threads,
    };
    // The first step is kept, since a resumed run does not start at 1.
    let shown = Mutex::new((StatusLine::new(), None::<(usize, f32)>));
    psynote_train::train(job, &|progress| {
        let (status, so_far) = &mut *shown.lock().expect("showing progress does not panic");
        match progress {
            Progress::Message(message) => status.say(&message),
            Progress::Step { done, of, loss } => {
                let (first, mean) = so_far.get_or_insert((done, loss));
                *mean += LOSS_SMOOTHING * (loss - *mean);
                status.update(|elapsed| {
                    let left = HumanDuration(elapsed.mul_f64((of - done) as f64 / (done + 1 - *first) as f64));
                    format!("extractor: step {done} of {of}, loss {mean:.3}, about {left} left")
                });
            }
        }
    })
}
