//! The protocol's methods. Each changes the state, or takes its snapshot, before its first `.await`.

use std::path::PathBuf;
use std::sync::Arc;

use ls_types::request::RegisterCapability;
use ls_types::*;
use tower_lsp_server::LanguageServer;
use tower_lsp_server::jsonrpc::Result;

use super::editor_support::EditorSupport;
use super::guard::RawUris;
use super::session::Session;
use super::skills::{Skills, SkillsParams};
use super::{capabilities, indexer, new_skill, settings, tasks, uri};
use crate::host::EventKind;
use crate::spec::clients::client;

pub struct Backend {
    pub session: Session,
    pub raw_uris: RawUris,
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let editor = EditorSupport::from_initialize_params(
            &params.capabilities.experimental.unwrap_or_default(),
        );
        let roots = folder_paths(&params.workspace_folders.unwrap_or_default());
        {
            let mut state = self.session.state.lock();
            (state.snapshot.editor, state.snapshot.workspace.roots) = (editor, Arc::new(roots));
            state.push_settings(&params.initialization_options.unwrap_or_default());
        }
        indexer::start(self.session.state.clone());
        let (name, version) = ("skill-lsp".into(), Some(env!("CARGO_PKG_VERSION").into()));
        Ok(InitializeResult {
            capabilities: capabilities::offered(&editor),
            server_info: Some(ServerInfo { name, version }),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        let snapshot = self.session.snapshot();
        if snapshot.editor.watches_files {
            let registrations = vec![capabilities::file_watchers()];
            snapshot
                .outbox
                .request::<RegisterCapability>(RegistrationParams { registrations }, drop);
        }
        settings::pull(&self.session.state);
        self.session.state.lock().rescan();
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let uri = params.text_document.uri.as_str();
        let raw_uri = self.raw_uris.remove(uri).map_or(uri.into(), |(_, raw)| raw);
        self.session.state.lock().did_open(params.text_document, raw_uri);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.session.state.lock().did_change(&params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        if let Some(path) = uri::to_path(params.text_document.uri.as_str()) {
            self.session.state.lock().did_save(&path);
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        if let Some(path) = uri::to_path(params.text_document.uri.as_str()) {
            self.session.state.lock().did_close(&path);
        }
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let event = |event: &FileEvent| {
            let kind = if event.typ == FileChangeType::CHANGED {
                EventKind::Modified
            } else {
                EventKind::Replaced
            };
            Some((uri::to_path(event.uri.as_str())?, kind))
        };
        self.session.state.lock().files_changed(params.changes.iter().filter_map(event).collect());
    }

    async fn did_rename_files(&self, params: RenameFilesParams) {
        let uris = params.files.iter().flat_map(|file| [&file.old_uri, &file.new_uri]);
        let events = uris.filter_map(|uri| Some((uri::to_path(uri)?, EventKind::Replaced)));
        self.session.state.lock().files_changed(events.collect());
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if self.session.state.lock().push_settings(&params.settings) {
            self.session.state.lock().rescan();
        }
        settings::pull(&self.session.state);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let [added, removed] =
            [&params.event.added, &params.event.removed].map(|list| folder_paths(list));
        self.session.state.lock().change_roots(added, &removed);
        settings::pull(&self.session.state);
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let CompletionParams { text_document_position: cursor, context, .. } = params;
        self.session
            .at_cursor(cursor, |request, at| Ok(request.completion(at, context.as_ref())))
            .await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.session.hover(params.text_document_position_params).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let cursor = params.text_document_position_params;
        self.session.at_cursor(cursor, |request, at| Ok(request.definition(at))).await
    }

    async fn prepare_rename(
        &self,
        cursor: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.session.at_cursor(cursor, |request, at| request.prepare_rename(at)).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.session.in_document(&params.text_document, |request| request.document_links())
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.session.in_document(&params.text_document, |request| request.document_symbols())
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.session.in_document(&params.text_document, |request| request.folding_ranges())
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.session.in_document(&params.text_document, |request| request.inlay_hints(params.range))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.session
            .with_discovery(&params.text_document.uri, |request| request.code_lenses())
            .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let snapshot = self.session.snapshot_for(&params.text_document_position.text_document.uri);
        self.session
            .search(snapshot, move |snapshot| Some(snapshot.request()?.references(&params)))
            .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        let snapshot = self.session.with_current_index(self.session.snapshot()).await?;
        tasks::spawn(snapshot, move |snapshot| Some(snapshot.workspace_symbols(&params.query)))
            .await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.session.code_actions(params).await
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        self.session.resolve(action).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.session.rename(params).await.map(Some)
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        self.session.will_rename_files(params).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        self.session.execute(&params.command, argument).await.map(|()| None)
    }
}

/// Our own requests.
impl Backend {
    pub async fn skills(&self, params: SkillsParams) -> Result<Skills> {
        self.session.skills(params.client.as_deref().and_then(client)).await
    }

    pub async fn new_skill_folders(&self, _: LSPAny) -> Result<Vec<Uri>> {
        Ok(new_skill::folders(&self.session.with_current_index(self.session.snapshot()).await?))
    }

    pub async fn new_skill(&self, params: new_skill::Params) -> Result<new_skill::Template> {
        let snapshot = self.session.with_current_index(self.session.snapshot()).await?;
        new_skill::template(&snapshot, &params).map_err(tasks::refusal)
    }
}

fn folder_paths(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| uri::to_path(folder.uri.as_str())).collect()
}
