//! Requests that change text: code actions and renames.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::*;

use super::capabilities::FIX_ALL;
use super::features::Request;
use super::state::State;
use super::uri;
use crate::host::Disk;
use crate::ide::actions::{self, Action, Kind, Refactoring, Work};
use crate::ide::refactor::{Result, moves, rename};
use crate::model::Subject;
use crate::model::change::Change;

const CANNOT_MOVE_FILES: &str = "This editor cannot create or rename files for a language server.";

/// What `codeAction/resolve` needs to finish an action.
#[derive(Serialize, Deserialize)]
struct Deferred {
    uri: Uri,
    /// A hash of the text that the action was offered for. JSON numbers cannot hold it.
    text: String,
    refactoring: Refactoring,
}

impl State {
    pub fn code_actions(&mut self, params: &CodeActionParams) -> Option<CodeActionResponse> {
        let uri = &params.text_document.uri;
        let mut actions = self.with_request(uri, |request| {
            let (subject, range) = (&request.subject, request.span(params.range));
            let is_asked_for = |kind: &CodeActionKind| {
                params.context.only.iter().flatten().any(|only| is_kind_of(kind, only))
            };
            let is_wanted = |kind| params.context.only.is_none() || is_asked_for(kind);
            let (quick_fix, extract, fix_all) =
                (CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_EXTRACT, FIX_ALL);
            let mut found = if is_wanted(&quick_fix) {
                actions::quick_fixes(subject, range)
            } else {
                Vec::new()
            };
            let has_fixes = !found.is_empty();
            if is_wanted(&extract) {
                let extraction = actions::extraction(subject, range, is_asked_for(&extract));
                found.extend(extraction.filter(|extraction| {
                    found.iter().all(|action| action.title != extraction.title)
                }));
            }
            if is_asked_for(&fix_all)
                || (is_wanted(&fix_all)
                    && (has_fixes
                        || params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC)))
            {
                found.extend(actions::fix_everything(subject));
            }
            Some(
                found
                    .into_iter()
                    .filter_map(|action| request.code_action(uri, action))
                    .collect::<Vec<_>>(),
            )
        })?;
        if !self.abilities.resolves_edits {
            actions = actions
                .into_iter()
                .filter_map(|action| self.resolve_code_action(action).ok())
                .collect();
        }
        Some(actions.into_iter().map(CodeActionOrCommand::CodeAction).collect())
    }

    pub fn resolve_code_action(&mut self, mut action: CodeAction) -> Result<CodeAction> {
        if let Some(deferred) = action.data.take().and_then(|data| Deferred::deserialize(data).ok())
        {
            action.edit = Some(self.refactor(&deferred.uri, |request| {
                match text_hash(&request.subject) == deferred.text {
                    true => deferred.refactoring.run(&request.subject),
                    false => Err("The file has changed since this action was offered.".into()),
                }
            })?);
        }
        Ok(action)
    }

    pub fn prepare_rename(
        &self,
        params: &TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        let prepare = |request: &Request| match rename::prepare(
            &request.subject,
            request.offset(params.position),
        )? {
            Some(renamable) if renamable.moves_files && !self.abilities.renames_files => {
                Err(CANNOT_MOVE_FILES.into())
            }
            found => Ok(found.map(|found| PrepareRenameResponse::RangeWithPlaceholder {
                range: request.range(found.span),
                placeholder: found.current,
            })),
        };
        self.with_request(&params.text_document.uri, |request| prepare(request).transpose())
            .transpose()
    }

    pub fn rename(&mut self, params: &RenameParams) -> Result<WorkspaceEdit> {
        let place = &params.text_document_position;
        self.refactor(&place.text_document.uri, |request| {
            rename::rename(&request.subject, request.offset(place.position), &params.new_name)
        })
    }

    pub fn will_rename_files(&self, params: &RenameFilesParams) -> Option<WorkspaceEdit> {
        let renames = params
            .files
            .iter()
            .filter_map(|file| uri::to_path(&file.old_uri).zip(uri::to_path(&file.new_uri)));
        let renames: Vec<_> = renames.filter(|rename| !self.has_edited_for(rename)).collect();
        let disk = Disk::default();
        let converter = self.converter(&disk);
        let change =
            (!renames.is_empty()).then(|| moves::edits_for(&converter.workspace, &renames))?;
        self.workspace_edit(&converter, &change).filter(|_| !change.edits.is_empty())
    }

    fn refactor(
        &mut self,
        uri: &Uri,
        run: impl FnOnce(&Request) -> Result<Change>,
    ) -> Result<WorkspaceEdit> {
        let disk = Disk::default();
        let (edit, offer) = {
            let request = self.request(uri, &disk).ok_or("This file is not part of a skill.")?;
            let change = run(&request)?;
            (
                self.workspace_edit(&request.converter, &change).ok_or(CANNOT_MOVE_FILES)?,
                self.offer(&request.subject.workspace, &change),
            )
        };
        self.last_offer = offer.or(self.last_offer.take());
        Ok(edit)
    }
}

impl Request<'_> {
    fn code_action(&self, uri: &Uri, action: Action) -> Option<CodeAction> {
        let abilities = &self.state.abilities;
        let (edit, data) = match action.work {
            Work::Ready(change) => {
                (Some(self.state.workspace_edit(&self.converter, &change)?), None)
            }
            Work::Deferred(Refactoring::RenameFolder) if !abilities.renames_files => return None,
            Work::Deferred(Refactoring::Extract(_) | Refactoring::CopyIntoSkill(_))
                if !abilities.creates_files =>
            {
                return None;
            }
            Work::Deferred(refactoring) => (
                None,
                serde_json::to_value(Deferred {
                    uri: uri.clone(),
                    text: text_hash(&self.subject),
                    refactoring,
                })
                .ok(),
            ),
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
