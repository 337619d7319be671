//! Requests that change text: code actions and renames.

use std::hash::BuildHasher;

use ls_types::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::capabilities::{APPLY_EDIT, FIX_ALL, NAME_LEFTOVERS, OPEN_FILE, REFACTOR};
use super::client::Client;
use super::features::Request;
use super::uri;
use super::view::View;
use super::workspace_edit::CANNOT_MOVE_FILES;
use crate::ide::actions::{self, Action, Kind, Work};
use crate::ide::rename;
use crate::lint::Finding;
use crate::refactor::{Change, Refactoring, Result, moves};
use crate::workspace::Subject;

const NOT_OURS: &str = "This file is not part of a skill.";

/// What it takes to finish an action once it is chosen.
#[derive(Serialize, Deserialize)]
pub struct Deferred {
    pub uri: Uri,
    /// A hash of the text that the action was offered for. JSON numbers cannot hold it.
    text: String,
    refactoring: Refactoring,
}

impl Deferred {
    pub fn of(action: &CodeAction) -> Option<Self> {
        Self::deserialize(action.data.as_ref()?).ok()
    }
}

/// Gives each deferred action a command that makes its edit, or leaves it out if that cannot work.
pub fn as_commands(mut actions: Vec<CodeAction>, client: &Client) -> Vec<CodeAction> {
    actions.retain(|action| action.data.is_none() || client.applies_edits);
    for action in &mut actions {
        if let Some(data) = action.data.take() {
            action.command =
                Some(Command::new(action.title.clone(), REFACTOR.into(), Some(vec![data])));
        }
    }
    actions
}

/// For an editor that takes no code action literals.
pub fn as_bare_commands(actions: Vec<CodeAction>, client: &Client) -> Vec<Command> {
    let mut commands = Vec::new();
    if !client.applies_edits {
        return commands;
    }
    for action in as_commands(actions, client) {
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

/// Each of these adds the change behind the edit that it gives to `changes`.
impl View {
    pub fn resolve(&self, mut action: CodeAction, changes: &mut Vec<Change>) -> Result<CodeAction> {
        if let Some(deferred) = Deferred::of(&action) {
            (action.edit, action.data) = (Some(self.run_deferred(&deferred, changes)?), None);
            action.command =
                changes.last().and_then(|change| self.command_to_name_leftovers(change));
        }
        Ok(action)
    }

    pub fn run_deferred(
        &self,
        deferred: &Deferred,
        changes: &mut Vec<Change>,
    ) -> Result<WorkspaceEdit> {
        let request = self.request().ok_or(NOT_OURS)?;
        if text_hash(&request.subject) != deferred.text {
            return Err("The file has changed since this action was offered.".into());
        }
        self.propose(deferred.refactoring.run(&request.subject)?, changes)
    }

    pub fn rename(
        &self,
        params: &RenameParams,
        changes: &mut Vec<Change>,
    ) -> Result<WorkspaceEdit> {
        let request = self.request().ok_or(NOT_OURS)?;
        let offset = request.offset(params.text_document_position.position);
        self.propose(rename::rename(&request.subject, offset, &params.new_name)?, changes)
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
        let renames: Vec<_> = renames.filter(|rename| !self.has_edited_for(rename)).collect();
        if renames.is_empty() {
            return Ok(None);
        }
        let mut change = moves::edits_for(&self.workspace(), &renames);
        if change.is_empty() && change.leftovers.is_empty() {
            return Ok(None);
        }
        let edit = self.workspace_edit(&change)?;
        // The editor makes the moves, but leftovers are named where they will then be.
        change.renamed = renames;
        changes.push(change);
        Ok(Some(edit))
    }

    fn propose(&self, change: Change, changes: &mut Vec<Change>) -> Result<WorkspaceEdit> {
        let edit = self.workspace_edit(&change)?;
        changes.push(change);
        Ok(edit)
    }
}

/// The commands that follow the edit of a code action.
impl View {
    fn command_to_name_leftovers(&self, change: &Change) -> Option<Command> {
        if change.leftovers.is_empty() {
            return None;
        }
        let places = serde_json::to_value(self.leftovers(change)).ok()?;
        Some(Command::new(
            "Name what was not edited".into(),
            NAME_LEFTOVERS.into(),
            Some(vec![places]),
        ))
    }

    /// For the fix that starts a missing file, which the author has yet to write.
    fn command_to_open(&self, change: &Change, finding: &Finding) -> Option<Command> {
        let [(path, _)] = &change.created[..] else { return None };
        if !self.client.shows_documents || finding.rule.name != "broken-reference" {
            return None;
        }
        let uri = self.uri_of(path)?.as_str().into();
        Some(Command::new("Open the new file".into(), OPEN_FILE.into(), Some(vec![uri])))
    }
}

impl Request<'_> {
    pub fn code_actions(&self, params: &CodeActionParams) -> Vec<CodeAction> {
        let (subject, range, only) = (&self.subject, self.span(params.range), &params.context.only);
        let is_asked_for =
            |kind: &CodeActionKind| only.iter().flatten().any(|only| is_kind_of(kind, only));
        let is_wanted = |kind: &CodeActionKind| only.is_none() || is_asked_for(kind);
        let mut found = Vec::new();
        if is_wanted(&CodeActionKind::QUICKFIX) {
            found = actions::quick_fixes(subject, range);
        }
        let is_resting = found.is_empty()
            && params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
        if is_wanted(&CodeActionKind::REFACTOR_EXTRACT)
            && let Some(extraction) =
                actions::extraction(subject, range, is_asked_for(&CodeActionKind::REFACTOR_EXTRACT))
            && found.iter().all(|action| action.title != extraction.title)
        {
            found.push(extraction);
        }
        if is_asked_for(&FIX_ALL) || (only.is_none() && !is_resting) {
            let (action, stalled) = actions::fix_everything(subject);
            found.extend(action);
            if let Some(stalled) = stalled.filter(|_| is_asked_for(&FIX_ALL)) {
                self.view.outbox.show_message(
                    MessageType::WARNING,
                    format!("In this file, {}.", stalled.describe()),
                );
            }
        }
        found
            .into_iter()
            .filter_map(|action| self.code_action(&params.text_document.uri, action))
            .collect()
    }

    pub fn prepare_rename(&self, position: Position) -> Result<Option<PrepareRenameResponse>> {
        let Some(found) = rename::prepare(&self.subject, self.offset(position))? else {
            return Ok(None);
        };
        if found.moves_files && !self.view.client.renames_files {
            return Err(CANNOT_MOVE_FILES.into());
        }
        Ok(Some(PrepareRenameResponse::RangeWithPlaceholder {
            range: self.range(found.span),
            placeholder: found.current,
        }))
    }

    fn code_action(&self, uri: &Uri, action: Action) -> Option<CodeAction> {
        let client = &self.view.client;
        let mut command = None;
        let (edit, data) = match action.work {
            Work::Ready(change) => {
                command = self
                    .view
                    .command_to_name_leftovers(&change)
                    .or_else(|| self.view.command_to_open(&change, action.finding.as_ref()?));
                (Some(self.view.workspace_edit(&change).ok()?), None)
            }
            Work::Deferred(Refactoring::RenameFolder | Refactoring::Move(..))
                if !client.renames_files =>
            {
                return None;
            }
            Work::Deferred(Refactoring::Extract(_) | Refactoring::CopyIntoSkill(_))
                if !client.creates_files =>
            {
                return None;
            }
            Work::Deferred(refactoring) => {
                let deferred =
                    Deferred { uri: uri.clone(), text: text_hash(&self.subject), refactoring };
                (None, serde_json::to_value(deferred).ok())
            }
        };
        Some(CodeAction {
            title: action.title,
            kind: Some(match action.kind {
                Kind::QuickFix => CodeActionKind::QUICKFIX,
                Kind::FixAll => FIX_ALL,
                Kind::Extract => CodeActionKind::REFACTOR_EXTRACT,
            }),
            diagnostics: action
                .finding
                .map(|finding| vec![self.converter.diagnostic(&self.subject.document, &finding)]),
            is_preferred: action.is_preferred.then_some(true),
            edit,
            command,
            data,
            ..Default::default()
        })
    }
}

fn is_kind_of(kind: &CodeActionKind, general: &CodeActionKind) -> bool {
    let rest = kind.as_str().strip_prefix(general.as_str());
    general.as_str().is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn text_hash(subject: &Subject) -> String {
    FxBuildHasher.hash_one(subject.text()).to_string()
}
