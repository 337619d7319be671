//! Path arithmetic that never looks at the disk. All paths here are absolute and normalised.

use std::path::{Component, Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};

/// The characters of a path that a URI has percent-encoded.
pub const ENCODED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Removes `.` and `..`.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

pub fn join(base: &Path, relative: &str) -> PathBuf {
    // On Windows, two leading separators start a UNC path, and even a `stat` of one connects to
    // that host.
    let is_remote =
        cfg!(windows) && relative.chars().take(2).filter(|c| "/\\".contains(*c)).count() == 2;
    let joined =
        base.join(if is_remote { relative.trim_start_matches(['/', '\\']) } else { relative });
    let is_normal = cfg!(unix) && relative.split('/').all(|name| !matches!(name, "" | "." | ".."));
    if is_normal { joined } else { normalize(&joined) }
}

/// Like `Path::starts_with`, without its cost of splitting both paths.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let is_separator = |byte: &u8| std::path::is_separator(char::from(*byte));
    let folder = folder.as_os_str().as_encoded_bytes();
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(folder);
    rest.is_some_and(|rest| {
        rest.first().is_none_or(is_separator) || folder.last().is_some_and(is_separator)
    })
}

/// `path` and its ancestors, up to and including `top`.
pub fn ancestors_within<'a>(path: &'a Path, top: &Path) -> impl Iterator<Item = &'a Path> {
    path.ancestors().take_while(move |ancestor| is_within(ancestor, top))
}

/// The rest of a path that lies strictly inside `folder`, if that is Unicode.
pub fn strip_folder<'a>(path: &'a Path, folder: &Path) -> Option<&'a str> {
    if !is_within(path, folder) {
        return None;
    }
    let rest = &path.as_os_str().as_encoded_bytes()[folder.as_os_str().len()..];
    let rest = str::from_utf8(rest).ok()?.trim_start_matches(std::path::is_separator);
    Some(rest).filter(|rest| !rest.is_empty())
}

/// The relative path from `folder` to `path`, with `/` as the separator.
pub fn relative(folder: &Path, path: &Path) -> String {
    if let Some(rest) = strip_folder(path, folder) {
        return rest.replace(std::path::MAIN_SEPARATOR, "/");
    }
    let shared = folder.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().replace('\\', "/");
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    let parts: Vec<_> = up.chain(down).collect();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}

/// Where `path` is after `from`, a file or a folder, has become `to`.
pub fn after_move(path: &Path, from: &Path, to: &Path) -> PathBuf {
    match path.strip_prefix(from) {
        Ok(rest) => normalize(&to.join(rest)),
        Err(_) => path.to_path_buf(),
    }
}

pub fn parent(path: &Path) -> &Path {
    match split_last(path) {
        Some((parent, _)) => parent,
        None => path.parent().unwrap_or(path),
    }
}

/// Like `Path::ancestors`, without the cost of `Path::components`.
pub fn ancestors(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |&path| {
        Some(parent(path)).filter(|parent| parent.as_os_str() != path.as_os_str())
    })
}

/// The last part of a path; empty if it has none or is not Unicode.
pub fn file_name(path: &Path) -> &str {
    match split_last(path) {
        Some((_, name)) => str::from_utf8(name).unwrap_or_default(),
        None => path.file_name().and_then(|name| name.to_str()).unwrap_or_default(),
    }
}

/// The usual case of `parent` and `file_name`, without the cost of `Path::components`.
#[cfg(unix)]
fn split_last(path: &Path) -> Option<(&Path, &[u8])> {
    use std::os::unix::ffi::OsStrExt;
    let bytes = path.as_os_str().as_bytes();
    let at = memchr::memrchr(b'/', bytes).filter(|at| *at > 0 && at + 1 < bytes.len())?;
    Some((Path::new(std::ffi::OsStr::from_bytes(&bytes[..at])), &bytes[at + 1..]))
}

#[cfg(not(unix))]
fn split_last(_: &Path) -> Option<(&Path, &[u8])> {
    None
}

/// A file's name before its last dot, and after it.
pub fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn is_markdown(path: &Path) -> bool {
    let is_markdown = |end: &std::ffi::OsStr| end.eq_ignore_ascii_case("md") || end == "markdown";
    path.extension().is_some_and(is_markdown)
}
