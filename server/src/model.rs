//! The paths by which other Rust programs run the evaluator. Nothing in this crate imports them.

pub use crate::document::Document;
pub use crate::text::paths;
pub use crate::workspace::{Subject, Workspace, reach};

pub mod workspace {
    pub use crate::workspace::{Buffer, Buffers, Origin};
}
