//! `psynote analyze`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use psynote_formats::{Encoding, ReadOptions, STANDARD_INPUT, read_notes, write_report};

use crate::options::EngineOptions;
use crate::output::Output;
use crate::progress::Tally;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A summary for people
    Text,
    /// The whole record, one line a note
    Jsonl,
}

#[derive(Args)]
pub struct Arguments {
    /// Text files, JSON Lines files, folders of either, or `-` for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// What to write [default: jsonl for an output named *.jsonl, *.ndjson or *.json, otherwise text]
    #[arg(long)]
    format: Option<Format>,

    /// Write to this file, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The charset of inputs with no byte-order mark, such as windows-1252 or big5 [default: UTF-8]
    #[arg(long, value_name = "CHARSET", value_parser = encoding)]
    encoding: Option<&'static Encoding>,

    /// Keep each record's spans, and decide only their attributes
    #[arg(long)]
    given_spans: bool,

    #[command(flatten)]
    engine: EngineOptions,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("not a charset of the WHATWG Encoding Standard")
}

/// Returns whether no note and no rule failed.
pub fn run(arguments: Arguments) -> Result<bool> {
    let Arguments { inputs, format, output, encoding, given_spans, engine } = arguments;
    for input in inputs.iter().filter(|input| *input != Path::new(STANDARD_INPUT)) {
        input.metadata().with_context(|| format!("cannot read {}", input.display()))?;
    }
    let extension = output.as_deref().and_then(Path::extension).and_then(|extension| extension.to_str());
    let is_text =
        format.map_or(!matches!(extension, Some("jsonl" | "ndjson" | "json")), |format| format == Format::Text);
    let format = if is_text { psynote_formats::Format::Text } else { psynote_formats::Format::JsonLines };

    let mut tally = Tally::new(output.is_none() && std::io::stdout().is_terminal());
    let mut output = Output::open(output.as_deref(), &[inputs.clone(), engine.paths()].concat(), is_text)?;
    for report in engine.build()?.analyze_stream(read_notes(inputs, ReadOptions { encoding, given_spans })) {
        write_report(output.writer(), &report, format)?;
        // Whoever feeds notes through a pipe may be waiting for this one's answer.
        output.writer().flush()?;
        tally.count(&report);
    }
    ensure!(!tally.is_empty(), "the inputs hold no notes");
    output.finish()?;
    Ok(tally.finish())
}
