//! The files that git tracks, read from its index. No ignore rule applies to them.
//!
//! The format is in `gitformat-index(5)`. Only the paths are needed, and git itself is never run.

/// Paths from the root of the repository, with `/` between their parts.
#[derive(Debug, Default)]
pub struct GitIndex {
    paths: Vec<Box<[u8]>>,
    /// Of a split index, the name of the file beside it that has the other paths. One that has
    /// been removed since is still among them, so a skill may be checked that need not be.
    pub(super) shared_index: Option<String>,
}

const HEADER_BYTES: usize = 12;
const STAT_BYTES: usize = 40;
/// SHA-1 or SHA-256. The index does not say which, but only one fits the lengths of its paths.
const HASH_BYTES: [usize; 2] = [20, 32];
const EXTENDED_FLAG: u16 = 0x4000;
const LENGTH_MASK: u16 = 0xfff;

impl GitIndex {
    /// Nothing is tracked if the bytes are not an index.
    pub fn parse(bytes: &[u8]) -> Self {
        HASH_BYTES.into_iter().find_map(|hash_bytes| read(bytes, hash_bytes)).unwrap_or_default()
    }

    /// Whether `path` is a tracked file, or a folder that holds one.
    pub fn includes(&self, path: &str) -> bool {
        let first_from =
            |start: &[u8]| self.paths.get(self.paths.partition_point(|own| **own < *start));
        let folder = format!("{path}/");
        first_from(path.as_bytes()).is_some_and(|own| **own == *path.as_bytes())
            || first_from(folder.as_bytes()).is_some_and(|own| own.starts_with(folder.as_bytes()))
    }
}

fn read(bytes: &[u8], hash_bytes: usize) -> Option<GitIndex> {
    let number = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    let (version, count) = (number(4)?, number(8)?);
    if !bytes.starts_with(b"DIRC") || !(2..=4).contains(&version) {
        return None;
    }
    let (mut paths, mut path, mut at) = (Vec::new(), Vec::new(), HEADER_BYTES);
    for _ in 0..count {
        let start = at;
        at += STAT_BYTES + hash_bytes;
        let flags = u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?);
        at += if flags & EXTENDED_FLAG == 0 { 2 } else { 4 };
        // Version 4 says how much of the path before to drop, and gives only the new end.
        let dropped = if version == 4 { read_varint(bytes, &mut at)? } else { path.len() };
        path.truncate(path.len().checked_sub(dropped)?);
        let end = at + memchr::memchr(0, bytes.get(at..)?)?;
        path.extend_from_slice(&bytes[at..end]);
        // Git would write a longer path, but no system opens one.
        if path.len().min(LENGTH_MASK.into()) != usize::from(flags & LENGTH_MASK)
            || path.len() > 1 << 15
        {
            return None;
        }
        at = if version == 4 { end + 1 } else { start + (end + 1 - start).next_multiple_of(8) };
        paths.push(path.as_slice().into());
    }
    let mut shared_index = None;
    // Extensions follow: each a name, a size and its data.
    while at + hash_bytes < bytes.len() {
        if bytes[at..].starts_with(b"link") {
            let hash = bytes.get(at + 8..at + 8 + hash_bytes)?;
            let digits: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
            shared_index = Some(format!("sharedindex.{digits}"));
        }
        at += 8 + number(at + 4)? as usize;
    }
    // Only the right size of hash ends there. An entry without a path fits the wrong one too.
    (at + hash_bytes == bytes.len()).then_some(GitIndex { paths, shared_index })
}

fn read_varint(bytes: &[u8], at: &mut usize) -> Option<usize> {
    let mut value = 0usize;
    loop {
        let byte = *bytes.get(*at)?;
        *at += 1;
        value += usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(0x80)?;
    }
}
