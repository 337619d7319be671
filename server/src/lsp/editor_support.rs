//! What the editor can do, from its `initialize` request.

use serde_json::Value;

use crate::refactor::Change;
use crate::text::ColumnUnit;

#[derive(Clone, Copy)]
pub struct EditorSupport {
    pub unit: ColumnUnit,
    pub snippets: bool,
    pub markdown_hover: bool,
    pub markdown_completion: bool,
    pub has_folder_kind: bool,
    /// If false, a code action must be sent as a bare command.
    pub takes_action_literals: bool,
    pub prepares_renames: bool,
    pub location_links: bool,
    pub nested_symbols: bool,
    pub versioned_edits: bool,
    pub creates_files: bool,
    pub renames_files: bool,
    pub resolves_edits: bool,
    pub applies_edits: bool,
    pub confirms_edits: bool,
    /// Neovim applies all the edits of a `TextDocumentEdit` or none, even if only one needs confirming.
    pub confirms_per_operation: bool,
    /// Our VS Code extension. VS Code deletes a created file on undo, even when the text that moved
    /// there is saved nowhere else, and may forget a command that follows an edit. So a refactoring
    /// is one command, for which the server writes the new files. Neovim gets the same, since it would
    /// leave a new file empty on disk, with its text only in a buffer.
    pub refactors_by_command: bool,
    /// Neovim saves each buffer that a rename moves, even one that is older than its file.
    pub saves_moved_buffers: bool,
    pub shows_documents: bool,
    pub watches_files: bool,
    pub answers_configuration: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub shows_progress: bool,
    /// VS Code or a fork. They open the list of suggestions as the user types, accept its first
    /// entry on Enter, and have a command that reopens it.
    pub is_vscode: bool,
    /// Helix keeps a buffer's old path when its folder is renamed.
    pub needs_buffers_renamed: bool,
}

impl EditorSupport {
    pub fn from_initialize_params(params: &Value) -> Self {
        let capabilities = &params["capabilities"];
        let has = |path: &str| capabilities.pointer(path) == Some(&Value::Bool(true));
        let lists = |path: &str, item: &str| {
            capabilities
                .pointer(path)
                .and_then(Value::as_array)
                .is_some_and(|items| items.iter().any(|listed| listed == item))
        };
        let name = params["clientInfo"]["name"].as_str().unwrap_or_default().to_lowercase();
        Self {
            unit: match capabilities.pointer("/general/positionEncodings/0").and_then(Value::as_str)
            {
                Some("utf-8") => ColumnUnit::Bytes,
                Some("utf-32") if lists("/general/positionEncodings", "utf-8") => ColumnUnit::Bytes,
                _ => ColumnUnit::Utf16,
            },
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            markdown_hover: lists("/textDocument/hover/contentFormat", "markdown")
                || !lists("/textDocument/hover/contentFormat", "plaintext"),
            markdown_completion: lists(
                "/textDocument/completion/completionItem/documentationFormat",
                "markdown",
            ),
            has_folder_kind: capabilities
                .pointer("/textDocument/completion/completionItemKind/valueSet")
                .is_some(),
            // Only a literal can be resolved.
            takes_action_literals: ["codeActionLiteralSupport", "resolveSupport"]
                .iter()
                .any(|key| capabilities["textDocument"]["codeAction"][key].is_object()),
            prepares_renames: has("/textDocument/rename/prepareSupport"),
            location_links: has("/textDocument/definition/linkSupport"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            creates_files: lists("/workspace/workspaceEdit/resourceOperations", "create"),
            renames_files: lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            resolves_edits: lists("/textDocument/codeAction/resolveSupport/properties", "edit"),
            applies_edits: has("/workspace/applyEdit"),
            confirms_edits: capabilities["workspace"]["workspaceEdit"]["changeAnnotationSupport"]
                .is_object(),
            confirms_per_operation: name == "neovim",
            refactors_by_command: name == "skill-lsp-vscode" || name == "neovim",
            saves_moved_buffers: name == "neovim",
            shows_documents: has("/window/showDocument/support"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            answers_configuration: has("/workspace/configuration"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            shows_progress: has("/window/workDoneProgress"),
            is_vscode: ["code", "codium", "cursor", "windsurf"]
                .iter()
                .any(|editor| name.contains(editor)),
            needs_buffers_renamed: name == "helix",
        }
    }

    /// Whether a `WorkspaceEdit` for this editor can express the change.
    pub fn can_apply(&self, change: &Change) -> bool {
        change.copied.is_empty()
            && (self.creates_files || change.created.is_empty())
            && (self.renames_files || change.renamed.is_empty())
    }
}
