//! How a command ends.

/// How a command that did its job ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Passed = 0,
    Failed = 1,
}

/// The error says why the command could not do its job.
pub type Result<T> = std::result::Result<T, String>;
