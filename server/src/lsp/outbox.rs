//! Sends messages to the editor in order, from any thread, and never makes the sender wait.

use futures::FutureExt;
use futures::future::BoxFuture;
use ls_types::notification::{Notification, Progress, ShowMessage};
use ls_types::request::{Request, WorkDoneProgressCreate};
use ls_types::*;
use tokio::sync::{mpsc, oneshot, watch};
use tower_lsp_server::Client;

#[derive(Clone)]
pub struct Outbox {
    client: Client,
    queue: mpsc::UnboundedSender<BoxFuture<'static, ()>>,
}

/// Takes the number of finished steps and of all steps. Dropping it ends the indicator.
pub type ProgressSender = watch::Sender<(usize, usize)>;

impl Outbox {
    /// Starts the task that drains the queue.
    pub fn new(client: Client) -> Self {
        let (queue, mut queued) = mpsc::unbounded_channel::<BoxFuture<()>>();
        tokio::spawn(async move {
            while let Some(send) = queued.recv().await {
                send.await;
            }
        });
        Self { client, queue }
    }

    pub fn notify<N: Notification + 'static>(&self, params: N::Params) {
        let client = self.client.clone();
        self.push(async move { client.send_notification::<N>(params).await });
    }

    pub fn show_message(&self, typ: MessageType, message: String) {
        // Some editors make a link of `[text](address)`, and the text may come from a skill.
        let message = message.replace("](", "] (");
        self.notify::<ShowMessage>(ShowMessageParams { typ, message });
    }

    /// Calls `on_result` if the editor answers without an error.
    pub fn request<R: Request + 'static>(
        &self,
        params: R::Params,
        on_result: impl FnOnce(R::Result) + Send + 'static,
    ) {
        let client = self.client.clone();
        self.spawn(async move {
            if let Ok(result) = client.send_request::<R>(params).await {
                on_result(result);
            }
        });
    }

    /// Shows a progress indicator, once the editor has accepted its token.
    pub fn start_progress(&self, title: &'static str) -> ProgressSender {
        let (sender, mut steps) = watch::channel((0, 0));
        let (client, outbox) = (self.client.clone(), self.clone());
        self.spawn(async move {
            let token = ProgressToken::String(client.next_request_id().to_string());
            let create = WorkDoneProgressCreateParams { token: token.clone() };
            if client.send_request::<WorkDoneProgressCreate>(create).await.is_err() {
                return;
            }
            let send = |progress| {
                let value = ProgressParamsValue::WorkDone(progress);
                outbox.notify::<Progress>(ProgressParams { token: token.clone(), value });
            };
            let begin = WorkDoneProgressBegin {
                title: title.into(),
                percentage: Some(0),
                ..Default::default()
            };
            send(WorkDoneProgress::Begin(begin));
            while steps.changed().await.is_ok() {
                let (done, all) = *steps.borrow();
                send(WorkDoneProgress::Report(WorkDoneProgressReport {
                    message: Some(format!("{done}/{all}")),
                    percentage: Some((100 * done / all.max(1)) as u32),
                    cancellable: None,
                }));
            }
            send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
        });
        sender
    }

    /// Waits until every message that is queued now has been written.
    pub async fn flush(&self) {
        let (sender, flushed) = oneshot::channel();
        self.push(async move { _ = sender.send(()) });
        let _ = flushed.await;
        // Lets the transport write the last of them.
        tokio::task::yield_now().await;
    }

    /// For an exchange with the editor. An unanswered request must not hold up the queue.
    fn spawn(&self, exchange: impl Future<Output = ()> + Send + 'static) {
        let mut exchange = exchange.boxed();
        self.push(async move {
            // The first poll sends the request, which so keeps its turn.
            if (&mut exchange).now_or_never().is_none() {
                tokio::spawn(exchange);
            }
        });
    }

    fn push(&self, send: impl Future<Output = ()> + Send + 'static) {
        // The queue is closed only once the server has ended.
        let _ = self.queue.send(send.boxed());
    }
}
