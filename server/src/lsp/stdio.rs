//! The server's streams. Input is read on a thread of its own and buffered without limit, so an
//! editor that sends a burst before it reads anything never blocks.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Write};
use std::pin::Pin;
use std::sync::mpsc::{Receiver, channel};
use std::task::{Context, Poll};

use futures::{FutureExt, StreamExt, stream};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio_util::io::StreamReader;

use super::guard::Guard;

/// Returns the guarded frames, and the exit status, which is sent before the frames end.
pub fn read_on_thread(
    mut input: impl BufRead + Send + 'static,
    mut guard: Guard,
    on_end: impl FnOnce(u8) + Send + 'static,
) -> (UnboundedReceiver<Vec<u8>>, Receiver<u8>) {
    let (frame_sender, frames) = unbounded_channel();
    let (status_sender, status) = channel();
    std::thread::spawn(move || {
        while let Some(frame) = guard.next_frame(&mut input) {
            let _ = frame_sender.send(frame);
        }
        let _ = status_sender.send(guard.exit_status());
        drop(frame_sender);
        on_end(guard.exit_status());
    });
    (frames, status)
}

/// Ends only after `drained`, since tower-lsp drops unsent notifications at the end of input.
pub fn reader(
    mut frames: UnboundedReceiver<Vec<u8>>,
    drained: impl Future<Output = ()> + Send + 'static,
) -> impl AsyncRead + Unpin {
    let frames = stream::poll_fn(move |context| frames.poll_recv(context));
    let end = drained.map(|()| Vec::new()).into_stream();
    StreamReader::new(frames.chain(end).map(|frame| io::Result::Ok(Cursor::new(frame))).boxed())
}

/// `io::stdout` buffers by line, so it would send each header and its body in separate writes.
pub fn unbuffered_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}

/// tokio's own stdout hands each write to another thread, which doubles a keystroke's round trip.
pub struct BlockingWriter<W>(pub W);

impl<W: Write + Unpin> AsyncWrite for BlockingWriter<W> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(self.0.write_all(bytes).map(|()| bytes.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(self.0.flush())
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.poll_flush(context)
    }
}
