//! The editor's requests. Those about one skill are answered at once, the others by a worker.

use ls_types::*;
use lsp_server::{ErrorCode, RequestId, Response, ResponseError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::actions::{self, Deferred};
use super::features::Request;
use super::guard::error;
use super::server::Server;
use super::view::View;
use super::workers::{self, Answer, Delivery, Job};
use super::{capabilities, leftovers, new_skill, notifications, transport, uri};
use crate::ide::hover::compatibility;
use crate::refactor::{self, Change};
use crate::spec::clients::client;
use crate::text::Span;

/// `None` if a worker will answer.
type Handled = Result<Option<Value>, ResponseError>;

pub fn handle(server: &Server, lsp_server::Request { id, method, params }: lsp_server::Request) {
    let call = Call { server, id: id.clone() };
    if let Some(response_result) = call.dispatch(&method, params).transpose() {
        transport::send(Response { id, response_result });
    }
}

/// The answer to a request that ended in a panic.
pub fn failure() -> ResponseError {
    error(
        ErrorCode::InternalError,
        "skill-lsp failed on this request. Please report it, with its log.",
    )
}

struct Call<'a> {
    server: &'a Server,
    id: RequestId,
}

impl Call<'_> {
    fn dispatch(self, method: &str, params: Value) -> Handled {
        let document = || parse::<Uri>(params["textDocument"]["uri"].clone());
        match method {
            "textDocument/completion" => {
                let CompletionParams { text_document_position, context, .. } = parse(params)?;
                self.at_cursor(text_document_position, move |request, at| {
                    Ok(request.completion(at, context.as_ref()))
                })
            }
            "textDocument/hover" => {
                let params: TextDocumentPositionParams = parse(params)?;
                let (view, at) = (self.view_from(&params.text_document.uri), params.position);
                if view.request().is_some_and(|request| request.opening_fence_at(at).is_some()) {
                    return self.on_machine(view, move |request| request.hover(at));
                }
                self.at_cursor(params, |request, at| Ok(request.hover(at)))
            }
            "textDocument/definition" => {
                self.at_cursor(parse(params)?, |request, at| Ok(request.definition(at)))
            }
            "textDocument/prepareRename" => {
                self.at_cursor(parse(params)?, |request, at| request.prepare_rename(at))
            }
            "textDocument/documentLink" => {
                self.at_once(&document()?, |request| request.document_links())
            }
            "textDocument/documentSymbol" => {
                self.at_once(&document()?, |request| request.document_symbols())
            }
            "textDocument/foldingRange" => {
                self.at_once(&document()?, |request| request.folding_ranges())
            }
            "textDocument/codeLens" => {
                let view = self.view_from(&document()?);
                self.on_machine(view, |request| request.code_lenses())
            }
            capabilities::SKILLS => {
                let (view, client) = (self.view(), params["client"].as_str().and_then(client));
                self.beside(view, Delivery::Respond, move |view, _| Ok(view.skills(client)))
            }
            capabilities::NEW_SKILL => {
                let (view, params) = (self.view(), parse(params)?);
                self.beside(view, Delivery::Respond, move |view, _| {
                    new_skill::template(view, &params)
                })
            }
            "textDocument/inlayHint" => {
                let params: InlayHintParams = parse(params)?;
                self.at_once(&params.text_document.uri, |request| request.inlay_hints(params.range))
            }
            "textDocument/codeAction" => self.code_actions(parse(params)?),
            "codeAction/resolve" => self.resolve(parse(params)?),
            "workspace/executeCommand" => self.execute(parse(params)?),
            "textDocument/references" => {
                let (view, params) =
                    (self.view_from(&document()?), parse::<ReferenceParams>(params)?);
                self.beside(view, Delivery::Respond, move |view, _| {
                    Ok(view.request().map(|request| request.references(&params)))
                })
            }
            "textDocument/rename" => {
                let (view, params) = (self.view_from(&document()?), parse::<RenameParams>(params)?);
                self.beside(view, Delivery::Respond, move |view, changes| {
                    view.rename(&params, changes)
                })
            }
            "workspace/symbol" => {
                let (view, params) = (self.view(), parse::<WorkspaceSymbolParams>(params)?);
                self.beside(view, Delivery::Respond, move |view, _| {
                    Ok(view.workspace_symbols(&params.query))
                })
            }
            "workspace/willRenameFiles" => {
                let (view, params) = (self.view(), parse(params)?);
                self.beside(view, Delivery::RespondOrRepeat, move |view, changes| {
                    view.will_rename_files(&params, changes)
                })
            }
            _ => Err(error(ErrorCode::MethodNotFound, "Method not found")),
        }
    }

    fn at_once<T: Serialize>(
        self,
        uri: &Uri,
        answer: impl FnOnce(&Request) -> Option<T>,
    ) -> Handled {
        to_answer(Ok(self.view_from(uri).request().and_then(|request| answer(&request)))).map(Some)
    }

    /// At once, unless the cursor may be on a skill that the first scan has yet to find.
    fn at_cursor<T: Serialize + 'static>(
        self,
        params: TextDocumentPositionParams,
        answer: impl Fn(&Request, Position) -> refactor::Result<Option<T>> + Send + 'static,
    ) -> Handled {
        let (view, position) = (self.view_from(&params.text_document.uri), params.position);
        let has_index = {
            let state = self.server.shared.lock();
            state.has_index
                && std::sync::Arc::ptr_eq(&state.view.snapshot.index, &view.snapshot.index)
        };
        let work = move |view: &View| {
            view.request().map_or(Ok(None), |request| answer(&request, position))
        };
        if !has_index && view.request().is_some_and(|request| may_need_index(&request, position)) {
            return self.beside(view, Delivery::Respond, move |view, _| work(view));
        }
        to_answer(work(&view)).map(Some)
    }

    fn code_actions(self, params: CodeActionParams) -> Handled {
        let view = self.view_from(&params.text_document.uri);
        let is_pending = || self.server.shared.lock().surveys.has_wanted();
        let was_pending = is_pending();
        let Some(offered) = view.request().map(|request| request.code_actions(&params)) else {
            return Ok(Some(Value::Null));
        };
        if !view.client.takes_action_literals {
            return to_answer(Ok(actions::as_bare_commands(offered, &view.client))).map(Some);
        }
        let is_resting = params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC);
        // Whether a move is safe is about to be known.
        let must_wait = !is_resting && (was_pending || is_pending());
        let is_whole =
            view.client.resolves_edits || offered.iter().all(|action| action.data.is_none());
        if is_whole && !must_wait {
            return to_answer(Ok(offered)).map(Some);
        }
        // A resting cursor must search nothing, so the edit is left to a command.
        if is_resting {
            return to_answer(Ok(actions::as_commands(offered, &view.client))).map(Some);
        }
        self.beside(view, Delivery::Offer, move |view, changes| {
            let offered = view.request().map(|request| request.code_actions(&params));
            let finish = |action| match view.client.resolves_edits {
                true => Some(action),
                false => view.resolve(action, changes).ok(),
            };
            Ok(offered.into_iter().flatten().filter_map(finish).collect::<Vec<_>>())
        })
    }

    fn resolve(self, action: CodeAction) -> Handled {
        let Some(deferred) = Deferred::of(&action) else { return to_answer(Ok(action)).map(Some) };
        let view = self.view_from(&deferred.uri);
        self.beside(view, Delivery::Offer, move |view, changes| {
            view.resolve(action.clone(), changes)
        })
    }

    fn execute(self, params: ExecuteCommandParams) -> Handled {
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        match params.command.as_str() {
            capabilities::EXPLAIN_COMPATIBILITY => {
                let view = self.view_from(&parse(argument)?);
                self.on_machine(view, |request| {
                    let text = compatibility::plain_breakdown(
                        &request.subject,
                        &request.discovery_issues(),
                    )?;
                    transport::show_message(MessageType::INFO, text);
                    Some(())
                })
            }
            capabilities::REFACTOR => {
                let deferred: Deferred = parse(argument)?;
                let view = self.view_from(&deferred.uri);
                self.beside(view, Delivery::ApplyEdit, move |view, changes| {
                    view.run_deferred(&deferred, changes)
                })
            }
            capabilities::APPLY_EDIT => {
                let edit = serde_json::json!(parse::<WorkspaceEdit>(argument)?);
                workers::apply_edit(&mut self.server.shared.lock(), edit);
                Ok(Some(Value::Null))
            }
            capabilities::OPEN_FILE => {
                let uri: Uri = parse(argument)?;
                if uri::to_path(uri.as_str()).is_none() {
                    return Err(error(ErrorCode::InvalidParams, "This is no file"));
                }
                let params = serde_json::json!({ "uri": uri, "takeFocus": true });
                self.server.shared.lock().ask("window/showDocument", params, |_, _| {});
                Ok(Some(Value::Null))
            }
            capabilities::NAME_LEFTOVERS => {
                leftovers::tell(&parse::<Vec<_>>(argument)?);
                Ok(Some(Value::Null))
            }
            _ => Err(error(ErrorCode::InvalidParams, "This is no command of this server")),
        }
    }

    /// For work that reads the clients' folders, and that needs no fresh index.
    fn on_machine<T: Serialize>(
        self,
        view: View,
        answer: impl Fn(&Request) -> Option<T> + Send + 'static,
    ) -> Handled {
        let work = Box::new(move |view: &View, _: &mut Vec<Change>| {
            to_answer(Ok(view.request().and_then(|request| answer(&request))))
        });
        self.server.workers.add(Job {
            id: self.id,
            view,
            work,
            delivery: Delivery::Respond,
            needs_index: false,
        });
        Ok(None)
    }

    fn beside<T: Serialize>(
        self,
        view: View,
        delivery: Delivery,
        work: impl Fn(&View, &mut Vec<Change>) -> refactor::Result<T> + Send + 'static,
    ) -> Handled {
        // A client may leave out `initialized`, and the index is needed all the same.
        notifications::begin(self.server, &mut self.server.shared.lock());
        let work =
            Box::new(move |view: &View, changes: &mut Vec<Change>| to_answer(work(view, changes)));
        self.server.workers.add(Job { id: self.id, view, work, delivery, needs_index: true });
        Ok(None)
    }

    fn view(&self) -> View {
        self.server.shared.lock().view.clone()
    }

    fn view_from(&self, uri: &Uri) -> View {
        match uri::to_path(uri.as_str()) {
            Some(path) => self.server.shared.lock().view_from(&path),
            None => self.view(),
        }
    }
}

fn may_need_index(request: &Request, position: Position) -> bool {
    let (subject, offset) = (&request.subject, request.offset(position));
    let is_on_mention = subject
        .document
        .mentions()
        .iter()
        .any(|mention| Span::new(mention.sign, mention.name.end).has_cursor(offset));
    is_on_mention || subject.text()[..offset].ends_with(['/', '$']) && subject.skill.is_none()
}

fn parse<T: DeserializeOwned>(params: Value) -> Result<T, ResponseError> {
    serde_json::from_value(params)
        .map_err(|cause| error(ErrorCode::InvalidParams, cause.to_string()))
}

fn to_answer(result: refactor::Result<impl Serialize>) -> Answer {
    let value = result.map_err(|reason| error(ErrorCode::RequestFailed, reason))?;
    serde_json::to_value(value).map_err(|_| failure())
}
