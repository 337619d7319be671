//! The server's log, which editors take from standard error.

use std::io::Write;

/// A failure to write has nowhere to go.
pub fn warn(message: &str) {
    let _ = writeln!(std::io::stderr(), "WARN {message}");
}
