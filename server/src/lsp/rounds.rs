//! Lets a background thread outlive a panic in one round of its work.

use std::panic::{AssertUnwindSafe, catch_unwind};

use ls_types::MessageType;

use super::transport;

#[derive(Default)]
pub struct Rounds {
    has_failed: bool,
}

impl Rounds {
    /// Returns whether the round ended well. The user is told of the first failure in a row.
    pub fn run(&mut self, task: &str, round: impl FnOnce()) -> bool {
        let is_fine = catch_unwind(AssertUnwindSafe(round)).is_ok();
        if !is_fine && !self.has_failed {
            let message = format!(
                "skill-lsp failed while {task}, so findings may be out of date until the files \
                 change. Please report this, with its log."
            );
            transport::show_message(MessageType::ERROR, message);
        }
        self.has_failed = !is_fine;
        is_fine
    }
}
