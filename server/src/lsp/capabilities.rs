//! What the server offers.

use ls_types::*;

use super::editor_support::EditorSupport;
use crate::text::ColumnUnit;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.skill-lsp");
pub const EXPLAIN_COMPATIBILITY: &str = "skill-lsp.explainCompatibility";
/// Carries out a code action, for an editor that cannot ask for its edit when it is chosen.
pub const REFACTOR: &str = "skill-lsp.refactor";
/// Applies its argument, for an editor that takes a code action only as a command.
pub const APPLY_EDIT: &str = "skill-lsp.applyEdit";
/// These two follow the edit of a code action, so they run only if it is chosen.
pub const OPEN_FILE: &str = "skill-lsp.openFile";
pub const REPORT_LEFTOVERS: &str = "skill-lsp.nameLeftovers";
/// Our own request: the first file of a new skill, or why it cannot have the name.
pub const NEW_SKILL: &str = "skill-lsp/newSkill";
/// Our own request: the folders where a new skill may go.
pub const NEW_SKILL_FOLDERS: &str = "skill-lsp/newSkillFolders";
/// Our own request: the workspace's skills, for a view in the editor.
pub const SKILLS: &str = "skill-lsp/skills";

pub fn offered(editor: &EditorSupport) -> ServerCapabilities {
    let any_file = FileOperationFilter {
        scheme: Some("file".into()),
        pattern: FileOperationPattern { glob: "**".into(), ..Default::default() },
    };
    let on_any_file = Some(FileOperationRegistrationOptions { filters: vec![any_file] });
    let mut offered = ServerCapabilities {
        position_encoding: Some(if editor.unit == ColumnUnit::Bytes {
            PositionEncodingKind::UTF8
        } else {
            PositionEncodingKind::UTF16
        }),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        })),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(["(", "/", "#", "\""].map(String::from).into()),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: [EXPLAIN_COMPATIBILITY, REFACTOR, APPLY_EDIT, OPEN_FILE, REPORT_LEFTOVERS]
                .map(String::from)
                .into(),
            ..Default::default()
        }),
        code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
            code_action_kinds: Some(vec![
                CodeActionKind::QUICKFIX,
                CodeActionKind::REFACTOR_EXTRACT,
                FIX_ALL,
            ]),
            resolve_provider: Some(true),
            ..Default::default()
        })),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            file_operations: Some(WorkspaceFileOperationsServerCapabilities {
                will_rename: on_any_file.clone(),
                did_rename: on_any_file,
                ..Default::default()
            }),
        }),
        ..Default::default()
    };
    if !editor.takes_action_literals {
        offered.code_action_provider = Some(true.into());
    }
    if !editor.prepares_renames {
        offered.rename_provider = Some(OneOf::Left(true));
    }
    offered
}

pub fn file_watchers() -> Registration {
    let glob_pattern = GlobPattern::String("**/*".into());
    let watchers = vec![FileSystemWatcher { glob_pattern, kind: None }];
    Registration {
        id: "files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: serde_json::to_value(DidChangeWatchedFilesRegistrationOptions {
            watchers,
        })
        .ok(),
    }
}
