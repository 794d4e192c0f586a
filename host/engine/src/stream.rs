//! Analyses a stream of notes in parallel, and keeps their order.

use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::JoinHandle;

use psynote_record::{Note, Report, Unreadable};

use crate::Engine;

/// Enough to keep every thread busy while one finishes a longer note.
const NOTES_AHEAD_PER_THREAD: usize = 4;

/// The reports of [`Engine::analyze_stream`], in input order. Dropping it stops the reading of notes.
pub struct Reports {
    /// One receiver a note, queued in input order. The queue's bound is what keeps memory flat.
    pending: Receiver<Receiver<Report>>,
    feeder: Option<JoinHandle<()>>,
}

impl Reports {
    pub(crate) fn new(engine: Engine, notes: Box<dyn Iterator<Item = Result<Note, Unreadable>> + Send>) -> Self {
        let (queue, pending) = sync_channel(engine.workers().current_num_threads() * NOTES_AHEAD_PER_THREAD);
        // Notes are read on their own thread, so that a source that blocks holds back no finished report.
        let feeder = std::thread::spawn(move || {
            for note in notes {
                let (sender, receiver) = sync_channel(1);
                if queue.send(receiver).is_err() {
                    return;
                }
                let worker = engine.clone();
                engine.workers().spawn_fifo(move || {
                    // The send fails only if nobody wants the report any more.
                    let _ = sender.send(note.map_or_else(Report::from, |note| worker.analyze(note)));
                });
            }
        });
        Self { pending, feeder: Some(feeder) }
    }
}

impl Iterator for Reports {
    type Item = Report;

    fn next(&mut self) -> Option<Report> {
        if let Ok(receiver) = self.pending.recv() {
            return Some(receiver.recv().expect("every note that is queued gets a report"));
        }
        // A panic in the caller's iterator must not pass for the end of the notes.
        if let Some(Err(panic)) = self.feeder.take().map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
        None
    }
}
