//! The `psynote` command: a thin shell over the engine, the formats, evaluation and training.

mod analyze;
mod evaluate;
mod options;
mod output;
mod progress;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

// Inference and training allocate many large buffers, which the system's allocator keeps handing back to the kernel.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A note or a rule failed.
const SOME_FAILED: u8 = 1;
/// A bad call or setting. clap uses it too.
const BAD_CALL: u8 = 2;

/// Reads psychiatric notes: screens for five disorders, extracts findings and applies rules.
///
/// This is screening support, not a diagnosis. Exit status: 0 if every note was analysed or was empty,
/// 1 if a note or a rule failed, 2 for a bad call or setting.
#[derive(Parser)]
#[command(name = "psynote", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Analyse notes
    #[command(alias = "analyse")]
    Analyze(analyze::Arguments),
    /// Score a model or a file of predictions against a labelled corpus, or compare annotators
    Evaluate(evaluate::Arguments),
    /// Train a model on a labelled corpus
    Train(train::Arguments),
}

fn main() -> ExitCode {
    // A panic's message can quote the string that it was cutting, which may be a note.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("psynote: internal error at {}", panic.location().map(ToString::to_string).unwrap_or_default());
    }));
    let all_ok = match Arguments::parse().command {
        Command::Analyze(arguments) => analyze::run(arguments),
        Command::Evaluate(arguments) => evaluate::run(arguments),
        Command::Train(arguments) => train::run(arguments).map(|()| true),
    };
    match all_ok {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(SOME_FAILED),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("psynote: {error:#}");
            ExitCode::from(BAD_CALL)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}
