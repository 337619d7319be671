//! The two ends of the pipe. Whole messages go out under one lock, from whichever thread has them.

use std::io::{self, Cursor, Read, Write};
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll, ready};

use serde::Serialize;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::mpsc::Receiver;

use super::frames;

/// Grows as long as the server makes progress.
pub static MESSAGES_WRITTEN: AtomicUsize = AtomicUsize::new(0);

/// Sends a notification at once. Sent under the state's lock, diagnostics cannot overtake each other.
pub fn notify(method: &str, params: impl Serialize) {
    #[derive(Serialize)]
    struct Notification<'a, T> {
        jsonrpc: &'a str,
        method: &'a str,
        params: T,
    }
    send(&Notification { jsonrpc: "2.0", method, params });
}

pub fn send(message: &impl Serialize) {
    // If the editor is gone, the end of input follows.
    let _ = serde_json::to_vec(message).map(|body| write(&frames::frame(&body)));
}

fn write(frames: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    MESSAGES_WRITTEN.fetch_add(1, Ordering::Relaxed);
    stdout.write_all(frames).and_then(|()| stdout.flush())
}

pub struct Output;

impl AsyncWrite for Output {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, frames: &[u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(write(frames).map(|()| frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

/// The frames that the guard has let through.
pub struct Input {
    frames: Receiver<Vec<u8>>,
    current: Cursor<Vec<u8>>,
}

impl Input {
    pub fn new(frames: Receiver<Vec<u8>>) -> Self {
        Self { frames, current: Cursor::default() }
    }
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::default();
            self.current = Cursor::new(ready!(self.frames.poll_recv(context)).unwrap_or_default());
        }
        let left = self.current.get_ref().len() - self.current.position() as usize;
        let read =
            self.current.read(buffer.initialize_unfilled_to(left.min(buffer.remaining())))?;
        buffer.advance(read);
        Poll::Ready(Ok(()))
    }
}
