use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use psynote::{Analysis, Engine, Note, Quoter, Span};
use serde_json::Value;

pub const LETTER: &str = include_str!("../notes/clinic-letter.txt");
pub const DISCHARGE: &str = include_str!("../notes/discharge-summary.txt");

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::builder().build().unwrap());

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[track_caller]
pub fn analyze_with(engine: &Engine, text: &str) -> Analysis {
    engine.analyze(Note::new("note", text)).analysis().unwrap().clone()
}

#[track_caller]
pub fn analyze(text: &str) -> Analysis {
    analyze_with(&ENGINE, text)
}

/// The first span whose words hold `words`.
#[track_caller]
pub fn span_with<'a>(analysis: &'a Analysis, text: &str, words: &str) -> &'a Span {
    let quoter = Quoter::new(text);
    let found = analysis.spans.iter().find(|span| quoter.quote(span.start, span.end).contains(words));
    found.unwrap_or_else(|| panic!("no span holds {words:?} among {:#?}", analysis.spans))
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A folder to run the command in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for (name, bytes) in files {
            std::fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
            std::fs::write(desk.path(name), bytes).unwrap();
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_psynote"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}
