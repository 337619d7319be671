//! Splits a stream into message bodies. After garbage it finds the next header.

use std::io::{BufRead, Read};

use crate::spec::limits::MESSAGE_BYTES;

const HEADER: &str = "content-length:";
/// Only the end of a line can be a header.
const LINE_END_KEPT: usize = 128;

pub enum Frame {
    Body(Vec<u8>),
    /// Its body is passed over as garbage, so that a wrong length cannot swallow later messages.
    TooLarge,
}

pub fn frame(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

/// `None` at the end of input.
pub fn read(input: &mut impl BufRead) -> Option<Frame> {
    let mut length = None;
    loop {
        let line = end_of_line(input)?.to_ascii_lowercase();
        match (line.rsplit_once(HEADER).map(|(_, digits)| digits.trim()), length) {
            (Some(digits), _)
                if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                length = Some(digits.parse().unwrap_or(usize::MAX));
            }
            (_, Some(length)) if line.trim().is_empty() && length > MESSAGE_BYTES => {
                return Some(Frame::TooLarge);
            }
            (_, Some(length)) if line.trim().is_empty() => {
                let mut body = Vec::with_capacity(length);
                input.by_ref().take(length as u64).read_to_end(&mut body).ok()?;
                return (body.len() == length).then_some(Frame::Body(body));
            }
            _ => {}
        }
    }
}

fn end_of_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    while line.last() != Some(&b'\n') {
        line.drain(..line.len().saturating_sub(LINE_END_KEPT));
        input.by_ref().take(1 << 16).read_until(b'\n', &mut line).ok().filter(|read| *read > 0)?;
    }
    Some(String::from_utf8_lossy(&line).into())
}
