//! A percentage that appears only on a long run, and only in a terminal.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::output;

const DELAY: Duration = Duration::from_millis(300);

pub struct TerminalProgress {
    verb: &'static str,
    steps: usize,
    done: AtomicUsize,
    /// `None` outside a terminal.
    shown_from: Option<Instant>,
}

impl TerminalProgress {
    pub fn new(verb: &'static str, steps: usize) -> Self {
        let shown_from = std::io::stderr().is_terminal().then(|| Instant::now() + DELAY);
        Self { verb, steps, done: AtomicUsize::new(0), shown_from }
    }

    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let percent = 100 * done / self.steps;
        if percent > 100 * (done - 1) / self.steps && self.is_shown() {
            output::eprint_styled(&format!("{} {percent}%\r", self.verb));
        }
    }

    fn is_shown(&self) -> bool {
        self.shown_from.is_some_and(|from| Instant::now() > from)
    }
}

impl Drop for TerminalProgress {
    fn drop(&mut self) {
        if self.is_shown() {
            output::eprint_styled(&format!("{}\r", " ".repeat(self.verb.len() + " 100%".len())));
        }
    }
}
