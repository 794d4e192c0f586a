//! Tells standard error how a long run is getting on, and which notes failed.

use std::fmt::Write;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, ProgressBar, ProgressState, ProgressStyle};
use psynote::{Report, Status};
use psynote_formats::printable;

/// A run that is over sooner shows no progress.
const QUIET_START: Duration = Duration::from_secs(1);
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// One line that is rewritten on a terminal, and repeated now and then in a log.
pub struct StatusLine {
    line: Option<ProgressBar>,
    started: Instant,
    logged: Instant,
}

impl StatusLine {
    pub fn new() -> Self {
        // The clock ticks by itself, so that one very long note shows a sign of life too.
        let clock = |state: &ProgressState, out: &mut dyn Write| {
            if state.elapsed() > QUIET_START {
                let _ = write!(out, "[{}] ", FormattedDuration(state.elapsed()));
            }
        };
        let style =
            ProgressStyle::with_template("{clock}{msg}").expect("the template is valid").with_key("clock", clock);
        let line = std::io::stderr().is_terminal().then(|| ProgressBar::no_length().with_style(style));
        line.iter().for_each(|line| line.enable_steady_tick(QUIET_START));
        Self { line, started: Instant::now(), logged: Instant::now() }
    }

    /// Shows a status, which is made from the time so far.
    pub fn update(&mut self, status: impl FnOnce(Duration) -> String) {
        let elapsed = self.started.elapsed();
        match &self.line {
            Some(line) if elapsed > QUIET_START => line.set_message(status(elapsed)),
            None if self.logged.elapsed() > LOG_INTERVAL => {
                self.logged = Instant::now();
                self.say(&status(elapsed));
            }
            _ => {}
        }
    }

    /// Writes a line that stays.
    pub fn say(&self, message: &str) {
        let write = || eprintln!("psynote: {message}");
        self.line.as_ref().map_or_else(write, |line| line.suspend(write));
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.line.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// Counts a run's reports.
pub struct Tally {
    /// Absent when the reports themselves are on the terminal.
    status: Option<StatusLine>,
    notes: usize,
    skipped: usize,
    failed: usize,
}

impl Tally {
    pub fn new(reports_are_on_terminal: bool) -> Self {
        Self { status: (!reports_are_on_terminal).then(StatusLine::new), notes: 0, skipped: 0, failed: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.notes == 0
    }

    pub fn count(&mut self, report: &Report) {
        self.notes += 1;
        self.skipped += usize::from(matches!(report.status, Status::Skipped(_)));
        self.failed += usize::from(report.has_failure());
        let counts = self.counts();
        let Some(status) = &mut self.status else { return };
        let reasons: Vec<&String> = match &report.status {
            Status::Ok(analysis) => analysis.rules.iter().filter_map(|rule| rule.reason.as_ref()).collect(),
            Status::Skipped(_) => Vec::new(),
            Status::Failed(problem) => vec![&problem.reason],
        };
        reasons.iter().for_each(|reason| status.say(&printable(&format!("{}: {reason}", report.id))));
        status.update(|elapsed| format!("{counts}; {:.1} a second", self.notes as f64 / elapsed.as_secs_f64()));
    }

    fn counts(&self) -> String {
        format!("{} notes, {} skipped, {} with a failure", self.notes, self.skipped, self.failed)
    }

    /// Sums up a run of several notes, if any went unread. Returns whether none failed.
    pub fn finish(mut self) -> bool {
        self.status = None;
        if self.notes > 1 && self.skipped + self.failed > 0 {
            eprintln!("psynote: {}", self.counts());
        }
        self.failed == 0
    }
}
