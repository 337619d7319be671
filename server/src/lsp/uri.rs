//! `file:` URIs and paths. The library's own conversion mishandles other schemes, hosts and drives.

use std::path::{Path, PathBuf};

use ls_types::Uri;
use percent_encoding::{percent_decode_str, utf8_percent_encode};

use crate::text::paths;

#[derive(Clone, Copy, PartialEq, Eq)]
enum System {
    Unix,
    Windows,
}

const SYSTEM: System = if cfg!(windows) { System::Windows } else { System::Unix };

/// `None` for anything but a file.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    decode(uri, SYSTEM).map(|path| paths::normalize(Path::new(&path)))
}

pub fn from_path(path: &Path) -> Option<Uri> {
    encode(path.to_str()?, SYSTEM).parse().ok()
}

/// The URI with its illegal characters encoded, if it has any.
pub fn repair(uri: &str) -> Option<String> {
    if uri.parse::<Uri>().is_ok() {
        return None;
    }
    let encode = |(at, character): (usize, &str)| {
        let starts_escape = character == "%"
            && uri
                .get(at + 1..at + 3)
                .is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let is_legal = starts_escape || ":@!$&'()*+,;=".contains(character);
        if is_legal {
            character.into()
        } else {
            utf8_percent_encode(character, paths::ENCODED_IN_URI).to_string()
        }
    };
    Some(uri.match_indices(|_| true).map(encode).collect())
}

fn decode(uri: &str, system: System) -> Option<String> {
    let rest =
        uri.split_at_checked(5).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file:"))?.1;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let rest = if system == System::Windows { rest.replace('\\', "/") } else { rest.into() };
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", rest.as_str()),
    };
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    if system == System::Unix {
        return (is_local && path.starts_with('/')).then(|| path.into());
    }
    // Editors differ in the case of the drive letter, and in the number of slashes before it.
    let whole = if is_local { path.to_string() } else { format!("{host}{path}") };
    let path = match whole.trim_start_matches('/') {
        on_drive if has_drive(on_drive) => on_drive[..1].to_ascii_uppercase() + &on_drive[1..],
        shared if !is_local || path.starts_with("//") => format!("//{shared}"),
        _ => return None,
    };
    Some(path.replace('/', "\\"))
}

fn encode(path: &str, system: System) -> String {
    let path = if system == System::Windows { path.replace('\\', "/") } else { path.into() };
    let (start, rest) = match system {
        System::Windows if has_drive(&path) => (format!("/{}", &path[..2]), &path[2..]),
        System::Windows => (String::new(), path.trim_start_matches('/')),
        System::Unix => (String::new(), path.as_str()),
    };
    format!("file://{start}{}", utf8_percent_encode(rest, paths::ENCODED_IN_URI))
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::System::{Unix, Windows};
    use super::*;

    #[test]
    fn every_spelling_of_a_drive_gives_one_path() {
        for uri in [
            "file:///c%3A/a%20b/S.md",
            "file:///C:/a b/S.md",
            "file://c:/a%20b/S.md",
            "file:///c:\\a b\\S.md",
            "FILE:/c%3a/a%20b%5CS.md",
        ] {
            assert_eq!(decode(uri, Windows).as_deref(), Some("C:\\a b\\S.md"), "{uri}");
        }
    }

    #[test]
    fn a_host_is_a_share_on_windows_and_nothing_of_ours_elsewhere() {
        for uri in ["file://nas/share/S.md", "file:////nas/share/S.md"] {
            assert_eq!(decode(uri, Windows).as_deref(), Some("\\\\nas\\share\\S.md"), "{uri}");
        }
        assert_eq!(decode("file://nas/share/S.md", Unix), None);
        assert_eq!(decode("file://localhost/a", Unix).as_deref(), Some("/a"));
    }

    #[test]
    fn other_schemes_are_no_files() {
        assert_eq!(
            [decode("git:/a/SKILL.md?x", Unix), decode("untitled:Untitled-1", Unix)],
            [None, None]
        );
    }

    #[test]
    fn paths_survive_a_round_trip() {
        for (path, system) in [
            ("/a [b]/技能 #1?%41\\x", Unix),
            ("C:\\a [b]\\é", Windows),
            ("\\\\nas\\share\\a b", Windows),
        ] {
            let uri = encode(path, system);
            assert!(uri.parse::<Uri>().is_ok(), "{uri}");
            assert_eq!(decode(&uri, system).as_deref(), Some(path));
        }
    }

    #[test]
    fn repair_encodes_only_what_is_illegal() {
        assert_eq!(
            repair("file:///a%20b/[c] 100%/字").as_deref(),
            Some("file:///a%20b/%5Bc%5D%20100%25/%E5%AD%97")
        );
        assert_eq!(repair("file:///a%20b"), None);
    }
}
