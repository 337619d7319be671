//! The language server in this process, on any file system.

use std::io::{self, BufReader};
use std::sync::Arc;

use serde_json::json;

use super::editor::Editor;
use super::project::Project;
use crate::fs::FileSystem;
use crate::lsp::{self, Setup};

/// The server gets no watches.
pub fn serve(fs: Arc<dyn FileSystem>, project: Project, checks_closed_files: bool) -> Editor {
    let ((server_input, input), (output, server_output)) =
        (io::pipe().unwrap(), io::pipe().unwrap());
    let setup = Setup { fs, config_file: None, max_watches: 0 };
    std::thread::spawn(move || lsp::run(setup, BufReader::new(server_input), server_output, drop));
    Editor::connect(project, input, output, |params| {
        params["initializationOptions"] =
            json!({ "workspaceDiagnostics": checks_closed_files, "readHome": false });
    })
}
