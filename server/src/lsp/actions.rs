//! Requests that change text: code actions and renames.

use std::hash::BuildHasher;
use std::mem::take;
use std::path::Path;

use ls_types::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::capabilities::{APPLY_EDIT, FIX_ALL, OPEN_FILE, REFACTOR, REPORT_LEFTOVERS};
use super::editor_support::EditorSupport;
use super::features::Request;
use super::snapshot::Snapshot;
use super::snapshot::hash_lines;
use super::uri;
use super::workspace_edit::CANNOT_MOVE_FILES;
use super::workspace_edit::document_after;
use crate::ide::actions::FixAll;
use crate::ide::actions::{self, Action, Kind, Work};
use crate::ide::rename;
use crate::refactor::{Change, Refactoring, Result, copy, moves};
use crate::syntax::frontmatter::text_start;
use crate::text::Location;
use crate::text::Span;
use crate::text::words::code;
use crate::workspace::FileContext;
use std::sync::atomic::Ordering;

const NOT_OURS: &str = "This file is not part of a skill.";

/// The `data` of a code action whose edit is computed only when the user chooses it.
#[derive(Serialize, Deserialize)]
pub struct Deferred {
    pub uri: Uri,
    /// A hash of the text that the action was offered for, as a string: it overflows a JSON number.
    text_hash: String,
    work: DeferredWork,
}

#[derive(Serialize, Deserialize)]
enum DeferredWork {
    Refactor(Refactoring),
    /// The quick fix that creates the missing file of the reference at this offset.
    CreateMissingFile(usize),
}

/// What the server does for the `REFACTOR` command, in the order of the fields.
pub struct CommandEffects {
    /// The files that the server itself writes to the disk.
    pub new_files: Change,
    pub edit: Option<WorkspaceEdit>,
    pub show: Option<ShowDocumentParams>,
}

impl Deferred {
    pub fn of(action: &CodeAction) -> Option<Self> {
        Self::deserialize(action.data.as_ref()?).ok()
    }
}

/// Gives each deferred action a command that makes its edit. Drops the deferred actions if the
/// editor does not take edits from the server.
pub fn as_commands(mut actions: Vec<CodeAction>, editor: &EditorSupport) -> Vec<CodeAction> {
    actions.retain(|action| action.data.is_none() || editor.applies_edits);
    actions.into_iter().map(as_command).collect()
}

fn as_command(mut action: CodeAction) -> CodeAction {
    if let Some(data) = action.data.take() {
        action.command =
            Some(Command::new(action.title.clone(), REFACTOR.into(), Some(vec![data])));
    }
    action
}

/// For an editor that takes no code action literals.
pub fn as_bare_commands(actions: Vec<CodeAction>, editor: &EditorSupport) -> Vec<Command> {
    let mut commands = Vec::new();
    if !editor.applies_edits {
        return commands;
    }
    for action in as_commands(actions, editor) {
        commands.extend(match action.edit {
            Some(edit) => Some(Command::new(
                action.title,
                APPLY_EDIT.into(),
                Some(vec![serde_json::json!(edit)]),
            )),
            None => action.command,
        });
    }
    commands
}

/// Each method adds the `Change` behind its edit to `changes`, so that the caller can check that the
/// files are still current and report the leftovers.
impl Snapshot {
    pub fn resolve(&self, mut action: CodeAction, changes: &mut Vec<Change>) -> Result<CodeAction> {
        if let Some(deferred) = Deferred::of(&action) {
            let edit = self.propose(self.deferred_change(&deferred)?, changes)?;
            (action.edit, action.data) = (Some(edit), None);
            action.command = changes.last().and_then(|change| {
                self.command_to_report_leftovers(change)
                    .or_else(|| command_to_show(self.showing_selection(change)?))
            });
        }
        Ok(action)
    }

    pub fn run_command(
        &self,
        deferred: &Deferred,
        changes: &mut Vec<Change>,
    ) -> Result<CommandEffects> {
        let mut change = self.deferred_change(deferred)?;
        let show = match (&deferred.work, change.created.first()) {
            (DeferredWork::CreateMissingFile(_), Some((path, _))) => self.showing(path, None),
            _ => self.showing_selection(&change),
        };
        let mut new_files = Change::default();
        new_files.copied = take(&mut change.copied);
        if self.editor.refactors_by_command {
            new_files.created = take(&mut change.created);
        }
        let edit = (!change.is_empty()).then(|| self.propose(change, changes)).transpose()?;
        Ok(CommandEffects { new_files, edit, show })
    }

    fn deferred_change(&self, deferred: &Deferred) -> Result<Change> {
        let file = self.request().ok_or(NOT_OURS)?.file;
        if text_hash(&file) != deferred.text_hash {
            return Err("The file has changed since this action was offered.".into());
        }
        match &deferred.work {
            DeferredWork::Refactor(refactoring) => refactoring.run(&file),
            DeferredWork::CreateMissingFile(offset) => {
                let offset = file.text().floor_char_boundary(*offset);
                let mut fixes = actions::quick_fixes(&file, Span::at(offset)).into_iter();
                match fixes.find(|fix| missing_file(fix).is_some()).map(|fix| fix.work) {
                    Some(Work::Ready(change)) => Ok(change),
                    _ => Err("The file is no longer missing.".into()),
                }
            }
        }
    }

    pub fn rename(
        &self,
        params: &RenameParams,
        changes: &mut Vec<Change>,
    ) -> Result<WorkspaceEdit> {
        let request = self.request().ok_or(NOT_OURS)?;
        let offset = request.offset(params.text_document_position.position);
        self.propose(rename::rename(&request.file, offset, &params.new_name)?, changes)
    }

    pub fn will_rename_files(
        &self,
        params: &RenameFilesParams,
        changes: &mut Vec<Change>,
    ) -> Result<Option<WorkspaceEdit>> {
        let renames = params
            .files
            .iter()
            .filter_map(|file| uri::to_path(&file.old_uri).zip(uri::to_path(&file.new_uri)));
        let mut renames: Vec<_> = renames.collect();
        if let Some(proposed) = &self.proposed_rename {
            renames.retain(|rename| !proposed.is_applied(&self.workspace, rename));
        }
        if renames.is_empty() {
            return Ok(None);
        }
        let mut change = moves::edits_for(&self.workspace, &renames);
        if change.is_empty() && change.relinked.is_empty() && self.unfinished(&change).is_none() {
            return Ok(None);
        }
        let edit = self.workspace_edit(&change)?;
        // The editor makes the moves itself, but leftovers are reported at their new paths.
        change.renamed.extend(renames);
        changes.push(change);
        Ok(Some(edit))
    }

    /// Neovim saves each buffer that a rename moves, over whatever another program has written.
    fn refuse_stale_buffers(&self, change: &Change) -> Result<()> {
        let open = self.editor_files.iter().filter(|_| self.editor.saves_moved_buffers);
        for (path, editor) in open.filter(|(path, _)| change.path_after(path) != **path) {
            let stored = self.workspace.files.document(path);
            let is_known = |text: &str| {
                hash_lines(text) == editor.saved_hash || text == self.workspace.document(path).text
            };
            if stored.unreadable.is_none()
                && !stored.text.is_empty()
                && !is_known(&stored.text[text_start(&stored.text)..])
            {
                return Err(format!(
                    "{} has changed on disk, and the rename would save the older buffer over it. Reload or save it first.",
                    code(&self.workspace.display(path))
                ));
            }
        }
        Ok(())
    }

    fn propose(&self, change: Change, changes: &mut Vec<Change>) -> Result<WorkspaceEdit> {
        self.refuse_stale_buffers(&change)?;
        let edit = self.workspace_edit(&change)?;
        changes.push(change);
        Ok(edit)
    }
}

/// The commands that follow the edit of a code action.
impl Snapshot {
    fn command_to_report_leftovers(&self, change: &Change) -> Option<Command> {
        let reports = serde_json::to_value(self.unfinished(change)?).ok()?;
        Some(Command::new(
            "Name what was not edited".into(),
            REPORT_LEFTOVERS.into(),
            Some(vec![reports]),
        ))
    }

    fn showing(&self, path: &Path, selection: Option<Range>) -> Option<ShowDocumentParams> {
        let uri = self.uri_of(path).filter(|_| self.editor.shows_documents)?;
        Some(ShowDocumentParams { uri, external: None, take_focus: Some(true), selection })
    }

    fn showing_selection(&self, change: &Change) -> Option<ShowDocumentParams> {
        let Location { path, span } = change.selection.as_ref()?;
        let edited = document_after(change.source(path)?, change.edits.get(path)?);
        self.showing(path, Some(self.converter().range(&edited, *span)))
    }
}

impl Request<'_> {
    pub fn code_actions(&self, params: &CodeActionParams) -> Vec<CodeAction> {
        let (file, range, only) = (&self.file, self.span(params.range), &params.context.only);
        let is_asked_for =
            |kind: &CodeActionKind| only.iter().flatten().any(|only| is_kind_of(kind, only));
        let is_wanted = |kind: &CodeActionKind| only.is_none() || is_asked_for(kind);
        let mut found = Vec::new();
        if is_wanted(&CodeActionKind::QUICKFIX) {
            found = actions::quick_fixes(file, range);
        }
        let is_automatic = found.is_empty()
            && params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
        if is_wanted(&CodeActionKind::REFACTOR_EXTRACT) {
            let mut extractions =
                actions::extractions(file, range, is_asked_for(&CodeActionKind::REFACTOR_EXTRACT));
            extractions
                .retain(|extraction| found.iter().all(|action| action.title != extraction.title));
            found.extend(extractions);
        }
        if is_asked_for(&FIX_ALL) || (only.is_none() && !is_automatic) {
            let fix_all = actions::fix_everything(file);
            if is_asked_for(&FIX_ALL) {
                self.explain_unfixed(&fix_all);
            }
            found.extend(fix_all.action);
        }
        found
            .into_iter()
            .filter_map(|action| self.code_action(&params.text_document.uri, action))
            .collect()
    }

    fn explain_unfixed(&self, fix_all: &FixAll) {
        let Snapshot { outbox, has_explained_unsafe_fixes, .. } = &self.snapshot;
        if let Some(failure) = &fix_all.failure {
            outbox.show_message(
                MessageType::WARNING,
                format!("In this file, {}.", failure.describe()),
            );
        }
        if let Some(title) = &fix_all.left_unsafe
            && !has_explained_unsafe_fixes.swap(true, Ordering::Relaxed)
        {
            let message = format!(
                "Only the safe fixes are applied all at once. “{title}” could change how the skill works, so choose it from the quick fixes of its finding."
            );
            outbox.show_message(MessageType::INFO, message);
        }
    }

    pub fn prepare_rename(&self, position: Position) -> Result<Option<PrepareRenameResponse>> {
        let Some(found) = rename::prepare(&self.file, self.offset(position))? else {
            return Ok(None);
        };
        if found.moves_files && !self.snapshot.editor.renames_files {
            return Err(CANNOT_MOVE_FILES.into());
        }
        Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
            range: self.range(found.span),
            placeholder: found.current,
        }))
    }

    fn code_action(&self, uri: &Uri, action: Action) -> Option<CodeAction> {
        let editor = &self.snapshot.editor;
        let defer = |work| {
            let deferred = Deferred { uri: uri.clone(), text_hash: text_hash(&self.file), work };
            serde_json::to_value(deferred).ok()
        };
        let (mut edit, mut command, mut data) = (None, None, None);
        let mut needs_command = editor.refactors_by_command;
        let missing_file = missing_file(&action);
        match &action.work {
            Work::Ready(_) if needs_command && missing_file.is_some() => {
                data = defer(DeferredWork::CreateMissingFile(action.finding.as_ref()?.span.start));
            }
            Work::Ready(change) => {
                edit = Some(self.snapshot.workspace_edit(change).ok()?);
                command = (self.snapshot.command_to_report_leftovers(change))
                    .or_else(|| command_to_show(self.snapshot.showing(missing_file?, None)?));
            }
            Work::Deferred(refactoring) => {
                let is_supported = match refactoring {
                    Refactoring::RenameFolder | Refactoring::Move(..) => editor.renames_files,
                    Refactoring::CopyIntoSkill(offset)
                        if copy::plan(&self.file, *offset, &[]).ok()?.document.is_none() =>
                    {
                        needs_command = true;
                        editor.applies_edits
                    }
                    Refactoring::Extract(..)
                    | Refactoring::CopyIntoSkill(_)
                    | Refactoring::Init => editor.creates_files,
                };
                data = is_supported.then(|| defer(DeferredWork::Refactor(refactoring.clone())))?;
            }
        }
        let code_action = CodeAction {
            title: action.title,
            kind: Some(match action.kind {
                Kind::QuickFix => CodeActionKind::QUICKFIX,
                Kind::FixAll => FIX_ALL,
                Kind::Extract => CodeActionKind::REFACTOR_EXTRACT,
            }),
            diagnostics: action
                .finding
                .map(|finding| vec![self.converter.diagnostic(&self.file.document, &finding)]),
            is_preferred: action.is_preferred.then_some(true),
            edit,
            command,
            data,
            ..Default::default()
        };
        Some(if needs_command { as_command(code_action) } else { code_action })
    }
}

fn command_to_show(params: ShowDocumentParams) -> Option<Command> {
    Some(Command::new(
        "Show the place to write at".into(),
        OPEN_FILE.into(),
        Some(vec![serde_json::to_value(params).ok()?]),
    ))
}

/// The file that `action` creates, if it is the fix for a reference to a missing file.
fn missing_file(action: &Action) -> Option<&Path> {
    let Work::Ready(change) = &action.work else { return None };
    let [(path, _)] = &change.created[..] else { return None };
    matches!(action.finding.as_ref()?.rule.name, "broken-reference" | "eval-missing-file")
        .then_some(path)
}

fn is_kind_of(kind: &CodeActionKind, general: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(general.as_str());
    general.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn text_hash(file: &FileContext) -> String {
    FxBuildHasher.hash_one(file.text()).to_string()
}
