//! Writes whole messages to standard output, in order and without ever making the caller wait.
//! An editor may send a long burst before it reads anything.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Once;
use std::time::Duration;

use ls_types::{MessageType, ShowMessageParams};
use parking_lot::{Condvar, Mutex};
use serde::Serialize;

use super::frames;

/// At the end, how long the editor may leave a message unread.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(3);

/// What the editor has not taken yet. The first is being written.
static BACKLOG: Mutex<VecDeque<Vec<u8>>> = Mutex::new(VecDeque::new());
static BACKLOG_CHANGED: Condvar = Condvar::new();

pub fn notify(method: &str, params: impl Serialize) {
    #[derive(Serialize)]
    struct Notification<'a, T> {
        method: &'a str,
        params: T,
    }
    send(Notification { method, params });
}

pub fn show_message(typ: MessageType, message: String) {
    // Some editors make a link of `[text](address)`, and the text may come from a skill.
    let message = message.replace("](", "] (");
    notify("window/showMessage", ShowMessageParams { typ, message });
}

pub fn send(message: impl Serialize) {
    #[derive(Serialize)]
    struct Envelope<T> {
        jsonrpc: &'static str,
        #[serde(flatten)]
        message: T,
    }
    let Ok(body) = serde_json::to_vec(&Envelope { jsonrpc: "2.0", message }) else { return };
    let mut frame = frames::frame(&body);
    let mut backlog = BACKLOG.lock();
    if backlog.is_empty() {
        frame.drain(..write_while_there_is_room(&frame));
    }
    if !frame.is_empty() {
        static WRITER: Once = Once::new();
        WRITER.call_once(|| drop(std::thread::spawn(write_backlog)));
        backlog.push_back(frame);
        BACKLOG_CHANGED.notify_all();
    }
}

/// Waits until all is written, or the editor has stopped reading.
pub fn flush() {
    let mut backlog = BACKLOG.lock();
    while !backlog.is_empty() {
        if BACKLOG_CHANGED.wait_for(&mut backlog, FLUSH_TIMEOUT).timed_out() {
            return;
        }
    }
}

fn write_backlog() {
    loop {
        let mut backlog = BACKLOG.lock();
        BACKLOG_CHANGED.wait_while(&mut backlog, |backlog| backlog.is_empty());
        // Its empty place keeps later messages behind it.
        let frame = std::mem::take(&mut backlog[0]);
        drop(backlog);
        let mut stdout = io::stdout().lock();
        // If the editor is gone, the end of input follows.
        let _ = stdout.write_all(&frame).and_then(|()| stdout.flush());
        BACKLOG.lock().pop_front();
        BACKLOG_CHANGED.notify_all();
    }
}

/// Waking the writer thread would add much to a keystroke's time.
#[cfg(target_os = "linux")]
fn write_while_there_is_room(frame: &[u8]) -> usize {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    /// What a pipe that polls as writable takes without blocking.
    const PIPE_BUF: usize = 4096;
    let (stdout, mut written) = (io::stdout(), 0);
    while written < frame.len() {
        let mut polled = [PollFd::new(&stdout, PollFlags::OUT)];
        if poll(&mut polled, Some(&Timespec::default())) != Ok(1) {
            break;
        }
        match rustix::io::write(&stdout, &frame[written..frame.len().min(written + PIPE_BUF)]) {
            Ok(count @ 1..) => written += count,
            _ => break,
        }
    }
    written
}

#[cfg(not(target_os = "linux"))]
fn write_while_there_is_room(_: &[u8]) -> usize {
    0
}
