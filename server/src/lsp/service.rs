//! Wraps tower-lsp's service, so that messages keep their order and a panic costs one message.

use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::task::{Context, Poll};

use futures::FutureExt;
use futures::future::{self, BoxFuture};
use serde::Deserialize;
use tokio_util::task::TaskTracker;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};
use tower_lsp_server::{ExitedError, LspService};

use super::backend::Backend;
use super::outbox::Outbox;
use super::{guard, tasks};

pub struct Service {
    inner: LspService<Backend>,
    outbox: Outbox,
    unanswered: TaskTracker,
}

impl Service {
    pub fn new(inner: LspService<Backend>) -> Self {
        Self {
            outbox: inner.inner().session.snapshot().outbox,
            inner,
            unanswered: TaskTracker::new(),
        }
    }

    /// Once it is polled, waits until every request is answered and the outbox is empty.
    pub fn drained(&self) -> impl Future<Output = ()> + use<> {
        let (unanswered, outbox) = (self.unanswered.clone(), self.outbox.clone());
        async move {
            unanswered.close();
            unanswered.wait().await;
            outbox.flush().await;
        }
    }
}

impl tower_service::Service<Request> for Service {
    type Response = Option<Response>;
    type Error = ExitedError;
    type Future = BoxFuture<'static, Result<Option<Response>, ExitedError>>;

    fn poll_ready(&mut self, context: &mut Context) -> Poll<Result<(), ExitedError>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        if request.method() == guard::REJECTED {
            let error = request.params().and_then(|error| Error::deserialize(error).ok());
            return future::ok(error.map(|error| Response::from_error(Id::Null, error))).boxed();
        }
        let id = request.id().cloned();
        let mut handler =
            future::maybe_done(AssertUnwindSafe(self.inner.call(request)).catch_unwind());
        // Runs the handler up to its first `.await` before the next message is read.
        (&mut handler).now_or_never();
        let outbox = self.outbox.clone();
        let respond = async move {
            (&mut handler).await;
            let Some(id) = id else { return Ok(None) };
            // A response must not overtake the messages that were sent before it.
            outbox.flush().await;
            Ok(Some(match Pin::new(&mut handler).take_output() {
                Some(Ok(Ok(Some(response)))) => response,
                // tower-lsp leaves an unknown `$/` request unanswered, against the protocol.
                Some(Ok(_)) => Response::from_error(id, Error::method_not_found()),
                _ => Response::from_error(id, tasks::internal_error()),
            }))
        };
        self.unanswered.track_future(respond).boxed()
    }
}
