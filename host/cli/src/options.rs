//! The flags that set up an engine.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use psynote::{Engine, Limits, Source};

#[derive(Clone, Copy, ValueEnum)]
enum DateOrder {
    /// Day first, as in the UK
    Dmy,
    /// Month first, as in the US
    Mdy,
}

#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineOptions {
    /// A model folder to use instead of the built-in model
    #[arg(long, value_name = "FOLDER")]
    model: Option<PathBuf>,

    /// A rule component to run beside the built-in rule; may be repeated
    #[arg(long, value_name = "FILE")]
    rule: Vec<PathBuf>,

    /// Count the five-symptom rule only in sections of these kinds
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = psynote::schema::SECTION_KINDS, hide_possible_values = true)]
    rule_sections: Vec<String>,

    /// How to read a date such as 03/04/2021 [default: leave it unresolved]
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,

    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl EngineOptions {
    /// The files that the engine is loaded from.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.model.iter().chain(&self.rule).cloned().collect()
    }

    pub fn build(self) -> Result<Engine> {
        let mut builder = Engine::builder();
        if let Some(folder) = self.model {
            builder = builder.model_folder(folder);
        }
        for path in self.rule {
            let id = path.file_stem().unwrap_or_default().to_string_lossy();
            builder = builder.rule(id, Source::from_file(&path, &Limits::default())?);
        }
        if !self.rule_sections.is_empty() {
            builder = builder.rule_sections(self.rule_sections);
        }
        if let Some(order) = self.date_order {
            builder = builder.date_order(match order {
                DateOrder::Dmy => psynote::DateOrder::DayFirst,
                DateOrder::Mdy => psynote::DateOrder::MonthFirst,
            });
        }
        if let Some(threads) = self.threads {
            builder = builder.threads(threads);
        }
        Ok(builder.build()?)
    }
}
