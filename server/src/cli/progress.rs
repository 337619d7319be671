//! A progress bar that appears only on a long run, and only in a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const DELAY: Duration = Duration::from_millis(300);

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(verb: &'static str, skills: usize) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} skills")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::with_draw_target(Some(skills as u64), ProgressDrawTarget::hidden());
        Self(bar.with_style(style).with_message(verb).with_finish(ProgressFinish::AndClear))
    }

    pub fn advance(&self) {
        if self.0.is_hidden() && self.0.elapsed() > DELAY {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(1);
    }
}
