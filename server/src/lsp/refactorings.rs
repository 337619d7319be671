//! Runs code actions, renames and commands. An edit is refused if its files changed while it was computed.

use std::sync::Arc;

use ls_types::request::{ApplyWorkspaceEdit, ShowDocument};
use ls_types::*;
use serde::de::DeserializeOwned;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};

use super::actions::{self, CommandEffects, Deferred};
use super::leftovers::Unfinished;
use super::outbox::Outbox;
use super::proposed_rename::ProposedRename;
use super::session::Session;
use super::snapshot::Snapshot;
use super::state::State;
use super::{capabilities, tasks, uri};
use crate::document::Document;
use crate::host::{EventKind, write};
use crate::ide::hover::compatibility;
use crate::refactor::{self, Change};
use crate::text::paths;
use crate::text::words::code;
use crate::workspace::files::Extent;

/// How often the edits for a move are computed, if the text keeps changing under them.
const MAX_ATTEMPTS: usize = 3;

/// An answer with edits, and what they were computed from.
struct Computed<T> {
    answer: T,
    snapshot: Snapshot,
    changes: Vec<Change>,
}

impl Session {
    pub async fn code_actions(
        &self,
        params: CodeActionParams,
    ) -> Result<Option<CodeActionResponse>> {
        let mut snapshot = self.snapshot_for(&params.text_document.uri);
        let editor = snapshot.editor;
        let is_automatic = params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
        let offer = move |snapshot: Snapshot| Some(snapshot.request()?.code_actions(&params));
        // A resting cursor must search nothing. Otherwise, wait to know whether scripts read a field.
        let offered = if is_automatic {
            offer(snapshot.clone())
        } else {
            snapshot.workspace.files = Arc::new(self.state.lock().background_files());
            tasks::spawn(snapshot.clone(), offer).await?
        };
        let Some(mut offered) = offered else { return Ok(None) };
        if !editor.takes_action_literals {
            return Ok(Some(
                actions::as_bare_commands(offered, &editor).into_iter().map(Into::into).collect(),
            ));
        }
        let lacks_edits =
            !editor.resolves_edits && offered.iter().any(|action| action.data.is_some());
        if lacks_edits && is_automatic {
            offered = actions::as_commands(offered, &editor);
        } else if lacks_edits {
            let resolve_all = |snapshot: &Snapshot, changes: &mut Vec<Change>| {
                Ok(offered
                    .into_iter()
                    .filter_map(|action| snapshot.resolve(action, changes).ok())
                    .collect())
            };
            offered = self.record_rename(self.compute(snapshot, resolve_all).await?).answer;
        }
        Ok(Some(offered.into_iter().map(Into::into).collect()))
    }

    pub async fn resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let Some(deferred) = Deferred::of(&action) else { return Ok(action) };
        let resolved = self.compute(self.snapshot_for(&deferred.uri), |snapshot, changes| {
            snapshot.resolve(action, changes)
        });
        Ok(self.record_rename(resolved.await?).answer)
    }

    pub async fn rename(&self, params: RenameParams) -> Result<WorkspaceEdit> {
        let snapshot = self.snapshot_for(&params.text_document_position.text_document.uri);
        let renamed =
            self.compute(snapshot, move |snapshot, changes| snapshot.rename(&params, changes));
        Ok(self.record_rename(renamed.await?).report_leftovers())
    }

    /// The editor moves the files whatever we answer, so outdated edits are computed again.
    pub async fn will_rename_files(
        &self,
        params: RenameFilesParams,
    ) -> Result<Option<WorkspaceEdit>> {
        let mut attempt = 1;
        loop {
            let params = params.clone();
            match self
                .compute(self.snapshot(), move |snapshot, changes| {
                    snapshot.will_rename_files(&params, changes)
                })
                .await
            {
                Err(error)
                    if error.code == ErrorCode::ContentModified && attempt < MAX_ATTEMPTS =>
                {
                    attempt += 1
                }
                result => return Ok(result?.report_leftovers()),
            }
        }
    }

    pub async fn execute(&self, command: &str, argument: LSPAny) -> Result<()> {
        let outbox = self.snapshot().outbox;
        match command {
            capabilities::EXPLAIN_COMPATIBILITY => {
                let uri = parse(argument)?;
                let text = self.with_discovery(&uri, |request| {
                    compatibility::plain_text(&request.file, &request.discovery_issues())
                });
                if let Some(text) = text.await? {
                    outbox.show_message(MessageType::INFO, text);
                }
            }
            capabilities::REFACTOR => self.refactor(parse(argument)?).await?,
            capabilities::APPLY_EDIT => self.apply_edit(Some(parse(argument)?), None),
            capabilities::OPEN_FILE => {
                let params: ShowDocumentParams = parse(argument)?;
                uri::to_path(params.uri.as_str())
                    .ok_or(Error::invalid_params("This is no file"))?;
                outbox
                    .request::<ShowDocument>(ShowDocumentParams { external: None, ..params }, drop);
            }
            capabilities::REPORT_LEFTOVERS => parse::<Unfinished>(argument)?.report(&outbox),
            _ => return Err(Error::invalid_params("This is no command of this server")),
        }
        Ok(())
    }

    async fn refactor(&self, deferred: Deferred) -> Result<()> {
        let snapshot = self.snapshot_for(&deferred.uri);
        let computed = self
            .compute(snapshot, move |snapshot, changes| snapshot.run_command(&deferred, changes));
        let mut computed = self.record_rename(computed.await?);
        let new_files = std::mem::take(&mut computed.answer.new_files);
        let created = new_files.created.iter().map(|(path, _)| path);
        let paths: Vec<_> =
            created.chain(new_files.copied.iter().map(|(_, to)| to)).cloned().collect();
        tasks::spawn(self.snapshot(), move |_| write::apply(&new_files)).await?.map_err(
            |failure| {
                let name = code(paths::file_name(&failure.path));
                tasks::refusal(format!("{name} could not be created: {}.", failure.cause))
            },
        )?;
        // The file's folder may be new too.
        let folders = paths.iter().map(|path| paths::parent(path).to_path_buf());
        let events = folders.chain(paths.iter().cloned()).map(|path| (path, EventKind::Replaced));
        self.state.lock().files_changed(events.collect());

        let CommandEffects { edit, show, .. } = computed.report_leftovers();
        self.apply_edit(edit, show);
        Ok(())
    }

    /// `work` adds each change whose edits are in its answer to the list.
    async fn compute<T: Send + 'static>(
        &self,
        snapshot: Snapshot,
        work: impl FnOnce(&Snapshot, &mut Vec<Change>) -> refactor::Result<T> + Send + 'static,
    ) -> Result<Computed<T>> {
        let on_worker = |snapshot: Snapshot| {
            let mut changes = Vec::new();
            let answer = work(&snapshot, &mut changes).map_err(tasks::refusal)?;
            let is_same_on_disk = sources(&changes).all(|source| {
                snapshot.editor_files.contains_key(&source.path)
                    || snapshot.workspace.files.read(&source.path, Extent::Whole).text
                        == source.text
            });
            Result::Ok((Computed { answer, snapshot, changes }, is_same_on_disk))
        };
        let (computed, is_same_on_disk) =
            self.search(snapshot.for_refactoring(), on_worker).await??;
        self.state
            .lock()
            .expect_relinks(computed.changes.iter().flat_map(|change| &change.relinked));
        if computed.changes.is_empty()
            || (is_same_on_disk && computed.is_same_in_editor(&self.state.lock()))
        {
            return Ok(computed);
        }
        Err(Error {
            message: "A file changed meanwhile. Please try again.".into(),
            ..Error::content_modified()
        })
    }

    /// The editor will announce the renames in this edit, which must not be edited for twice.
    fn record_rename<T>(&self, computed: Computed<T>) -> Computed<T> {
        if let Some(change) = computed.changes.iter().find(|change| !change.renamed.is_empty()) {
            let proposed = ProposedRename::new(change, computed.snapshot.renames(change));
            self.state.lock().snapshot.proposed_rename = Some(Arc::new(proposed));
        }
        computed
    }

    /// `show` waits for the edit, since its selection is in the edited text.
    fn apply_edit(&self, edit: Option<WorkspaceEdit>, show: Option<ShowDocumentParams>) {
        let outbox = self.snapshot().outbox;
        let show = move |outbox: &Outbox| {
            show.into_iter().for_each(|params| outbox.request::<ShowDocument>(params, drop))
        };
        let Some(edit) = edit else { return show(&outbox) };
        let params = ApplyWorkspaceEditParams { label: None, edit };
        outbox.clone().request::<ApplyWorkspaceEdit>(params, move |result| {
            if result.applied {
                show(&outbox);
            } else if let Some(reason) = result.failure_reason {
                outbox.show_message(
                    MessageType::ERROR,
                    format!("The editor did not make the edit: {reason}"),
                );
            }
        });
    }
}

impl<T> Computed<T> {
    /// Whether the editor still has the texts that the changes were computed from.
    fn is_same_in_editor(&self, state: &State) -> bool {
        let Self { snapshot, changes, .. } = self;
        let origin =
            snapshot.workspace.buffers.get(&snapshot.canonical_path).map(|buffer| &buffer.document);
        sources(changes).chain(origin).all(|source| match snapshot.editor_files.get(&source.path) {
            Some(editor) => (state.open.get(&editor.path)).is_some_and(|open| {
                open.version == editor.version && open.document.text == source.text
            }),
            None => (state.snapshot.workspace.buffers.get(&source.path))
                .is_none_or(|buffer| buffer.document.text == source.text),
        })
    }

    /// For an edit that the editor makes at once, unlike a code action that may never be chosen.
    fn report_leftovers(self) -> T {
        for unfinished in self.changes.iter().filter_map(|change| self.snapshot.unfinished(change))
        {
            unfinished.report(&self.snapshot.outbox);
        }
        self.answer
    }
}

/// The documents that the changes edit, or may edit if the user confirms.
fn sources(changes: &[Change]) -> impl Iterator<Item = &Arc<Document>> {
    let leftovers = changes.iter().flat_map(|change| &change.leftovers);
    let doubtful = leftovers.filter(|leftover| leftover.replacement.is_some());
    changes.iter().flat_map(Change::sources).chain(doubtful.map(|leftover| &leftover.document))
}

fn parse<T: DeserializeOwned>(argument: LSPAny) -> Result<T> {
    serde_json::from_value(argument).map_err(|cause| Error::invalid_params(cause.to_string()))
}
