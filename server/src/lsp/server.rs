//! The protocol's methods. None of them awaits anything, so each runs to its end in order.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::features::Request;
use super::guard::Guard;
use super::session::{Session, paths_of, show_message};
use super::state::State;
use super::{capabilities, uri};
use crate::ide::hover::compatibility;

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub struct Backend {
    client: Client,
    config_file: Option<PathBuf>,
    guard: Arc<Guard>,
    session: OnceLock<Arc<Session>>,
}

impl Backend {
    pub fn new(client: Client, config_file: Option<PathBuf>, guard: Arc<Guard>) -> Self {
        Self { client, config_file, guard, session: OnceLock::new() }
    }

    fn session(&self) -> Result<&Arc<Session>> {
        self.session.get().ok_or_else(Error::invalid_request)
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let _ = self.session().and_then(|session| session.handle(change));
    }

    fn look_again(&self) {
        self.session.get().into_iter().for_each(|session| session.look_again());
    }

    fn answer<T>(
        &self,
        uri: &Uri,
        answer: impl FnOnce(&Request) -> Option<T>,
    ) -> Result<Option<T>> {
        self.session()?.handle(|state| state.with_request(uri, answer))
    }

    /// For a request at a position, where a skill elsewhere in the workspace may be mentioned.
    fn answer_at<T>(
        &self,
        place: &TextDocumentPositionParams,
        answer: impl FnOnce(&Request, Position) -> Option<T>,
    ) -> Result<Option<T>> {
        self.await_catalog_for(&place.text_document.uri)?;
        self.answer(&place.text_document.uri, |request| answer(request, place.position))
    }

    /// A skill's siblings are known at once, so only files outside skills wait for the first scan.
    fn await_catalog_for(&self, uri: &Uri) -> Result<()> {
        if self.answer(uri, |request| Some(request.subject.skill.is_none()))? == Some(true) {
            self.session()?.await_first_scan();
        }
        Ok(())
    }

    fn refactor<T>(
        &self,
        run: impl FnOnce(&mut State) -> std::result::Result<T, String>,
    ) -> Result<T> {
        self.session()?.handle(run)?.map_err(|reason| Error {
            code: REQUEST_FAILED,
            message: reason.into(),
            data: None,
        })
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let session = self.session.get_or_init(|| {
            Arc::new(Session::new(self.client.clone(), params, self.config_file.clone()))
        });
        Ok(InitializeResult {
            capabilities: capabilities::offered(session.shared.with(|state| state.abilities.unit)),
            server_info: Some(ServerInfo {
                name: "skill-lsp".into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.session.get().into_iter().for_each(Session::begin);
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let spelling = self.guard.take_spelling(params.text_document.uri.as_str());
        self.update(|state| state.did_open(params.text_document, spelling));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.update(|state| state.did_change(&params));
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.update(|state| {
            uri::to_path(params.text_document.uri.as_str())
                .iter()
                .for_each(|path| state.did_save(path))
        });
        self.look_again();
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.update(|state| {
            uri::to_path(params.text_document.uri.as_str())
                .iter()
                .for_each(|path| state.did_close(path))
        });
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.look_again();
    }

    async fn did_rename_files(&self, _: RenameFilesParams) {
        self.look_again();
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.session
            .get()
            .into_iter()
            .for_each(|session| session.settings_changed(&params.settings));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.update(|state| {
            let removed = paths_of(&params.event.removed);
            state.roots.retain(|root| !removed.contains(root));
            state.roots.extend(paths_of(&params.event.added));
            state.publish_changes();
        });
        self.look_again();
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.answer_at(&params.text_document_position, |request, position| {
            request.completion(position)
        })
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.answer_at(&params.text_document_position_params, |request, position| {
            request.hover(position)
        })
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.session()?.await_first_scan();
        self.answer_at(&params.text_document_position_params, |request, position| {
            request.definition(position)
        })
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.session()?.await_first_scan();
        self.session()?.handle(|state| state.references(&params))
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.answer(&params.text_document.uri, |request| request.document_links())
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(&params.text_document.uri, |request| {
            request.document_symbols(&params.text_document.uri)
        })
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        self.session()?.await_new_scan();
        self.session()?.handle(|state| Some(state.workspace_symbols(&params.query)))
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.answer(&params.text_document.uri, |request| request.folding_ranges())
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.answer(&params.text_document.uri, |request| request.inlay_hints(params.range))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.answer(&params.text_document.uri, |request| {
            request.code_lenses(&params.text_document.uri)
        })
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let uri = params.arguments.first().and_then(|uri| uri.as_str()?.parse::<Uri>().ok());
        let uri = uri.filter(|_| params.command == capabilities::EXPLAIN_COMPATIBILITY);
        let uri = uri.ok_or_else(|| {
            Error::invalid_params("expected a command of this server, and the URI of a SKILL.md")
        })?;
        if let Some(text) =
            self.answer(&uri, |request| compatibility::plain_breakdown(&request.subject))?
        {
            show_message(MessageType::INFO, text);
        }
        Ok(None)
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.session()?.handle(|state| state.code_actions(&params))
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        self.refactor(|state| state.resolve_code_action(action))
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.session()?.await_first_scan();
        self.refactor(|state| state.prepare_rename(&params))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.session()?.await_first_scan();
        self.refactor(|state| state.rename(&params)).map(Some)
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        self.session()?.handle(|state| state.will_rename_files(&params))
    }
}
