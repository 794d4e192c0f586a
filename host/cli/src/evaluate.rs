//! `psynote evaluate`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use psynote::{Engine, Note, Record};
use psynote_evaluate::{agreement, errors_page, evaluate};
use psynote_formats::read_corpus;

use crate::options::EngineOptions;
use crate::output::Output;
use crate::progress::Tally;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The figures, for people
    Table,
    /// The figures, for programs
    Json,
    /// A page of the errors in context
    Html,
}

#[derive(Args)]
pub struct Arguments {
    /// Labelled records: JSON Lines or markup files, or folders of them
    #[arg(value_name = "GOLD", required = true)]
    gold: Vec<PathBuf>,

    /// Score this file of predictions instead of running a model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["EngineOptions", "given_spans"])]
    predictions: Option<PathBuf>,

    /// Take each GOLD as one annotator's work, and measure how far they agree
    #[arg(long, conflicts_with_all = ["EngineOptions", "given_spans", "predictions"])]
    agreement: bool,

    /// Give the model the gold spans, so that only their attributes are scored
    #[arg(long)]
    given_spans: bool,

    /// Use only the records of this fold. The default model was not trained on fold 0
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..i64::from(Record::FOLDS)))]
    fold: Option<u8>,

    /// What to write [default: by the output's extension, otherwise table]
    #[arg(long)]
    format: Option<Format>,

    /// Write to this file, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    engine: EngineOptions,
}

/// Returns whether every note could be analysed.
pub fn run(arguments: Arguments) -> Result<bool> {
    let Arguments { gold, predictions, agreement: compare, given_spans, fold, format, output, engine } = arguments;
    let by_extension = || Format::from_str(output.as_ref()?.extension()?.to_str()?, true).ok();
    let format = format.or_else(by_extension).unwrap_or(Format::Table);
    let inputs = [gold.clone(), predictions.iter().cloned().collect(), engine.paths()].concat();
    let mut output = Output::open(output.as_deref(), &inputs, false)?;
    let read = |paths| -> Result<Vec<Record>> {
        Ok(read_corpus(paths)?.into_iter().filter(|record| fold.is_none_or(|fold| record.fold() == fold)).collect())
    };

    let mut all_ok = true;
    let result = if compare {
        ensure!(format != Format::Html, "agreement is written as a table or as JSON");
        let annotator = |path: PathBuf| Ok((path.display().to_string(), read(vec![path])?));
        let agreement = agreement(&gold.into_iter().map(annotator).collect::<Result<Vec<_>>>()?)?;
        if format == Format::Json { serde_json::to_string_pretty(&agreement)? } else { agreement.to_string() }
    } else {
        let gold = read(gold)?;
        let predicted = match predictions {
            Some(path) => read_corpus(vec![path])?,
            None => predict(&engine.build()?, &gold, given_spans, &mut all_ok),
        };
        let evaluation = evaluate(&gold, &predicted)?;
        match format {
            Format::Table => evaluation.to_string(),
            Format::Json => serde_json::to_string_pretty(&evaluation)?,
            Format::Html => errors_page(&gold, &predicted, &evaluation),
        }
    };
    writeln!(output.writer(), "{}", result.trim_end())?;
    output.finish()?;
    Ok(all_ok)
}

fn predict(engine: &Engine, gold: &[Record], given_spans: bool, all_ok: &mut bool) -> Vec<Record> {
    let note = |record: &Record| Ok(Note { given_spans: given_spans.then(|| record.spans.clone()), ..record.note() });
    let mut tally = Tally::new(false);
    let reports = engine.analyze_stream(gold.iter().map(note).collect::<Vec<_>>());
    let predicted = reports.inspect(|report| tally.count(report)).map(Record::from).collect();
    *all_ok = tally.finish();
    predicted
}
