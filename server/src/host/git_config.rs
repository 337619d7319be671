//! Reads the two settings of git's config files that decide what git ignores. Git is never run,
//! since a repository's config can make it run other programs.
//!
//! The format and the order of the files are in `git-config(1)`.

use std::env;
use std::path::{Path, PathBuf};

use super::environment::home_folder;
use crate::syntax::yaml::scalar::lenient_bool;
use crate::text::paths;
use crate::workspace::{IgnoreSettings, Workspace, common_git_folder, git_folder};

/// Git's own limit.
const MAX_INCLUDE_DEPTH: usize = 10;

/// The settings for the repository that contains `folder`.
pub fn ignore_settings(workspace: &Workspace, folder: &Path) -> IgnoreSettings {
    let variable =
        |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let in_home = |path: &str| Some(paths::join(&home_folder()?, path));
    let xdg =
        variable("XDG_CONFIG_HOME").or_else(|| in_home(".config")).map(|base| base.join("git"));
    let repository = workspace.git_root(folder);

    let mut files = match variable("GIT_CONFIG_SYSTEM") {
        _ if variable("GIT_CONFIG_NOSYSTEM").is_some() => Vec::new(),
        Some(file) => vec![file],
        // Git has it under the prefix that it was installed in.
        None => {
            let git = which::which("git").ok();
            let own = git
                .as_deref()
                .and_then(|git| Some(git.ancestors().nth(2)?.join("etc").join("gitconfig")));
            ["/etc/gitconfig".into()].into_iter().chain(own).collect()
        }
    };
    match variable("GIT_CONFIG_GLOBAL") {
        Some(file) => files.push(file),
        None => files.extend(xdg.iter().map(|xdg| xdg.join("config")).chain(in_home(".gitconfig"))),
    }
    if let Some(repository) = repository {
        files.push(common_git_folder(workspace, repository).join("config"));
        files.push(git_folder(workspace, repository).join("config.worktree"));
    }

    let mut reader = Reader {
        workspace,
        folder: repository.unwrap_or(folder),
        settings: IgnoreSettings {
            excludes_files: Vec::from_iter(xdg.map(|xdg| xdg.join("ignore"))),
            ignores_case: false,
        },
    };
    for file in files {
        reader.read(&file, 0, true);
    }
    let count = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
    let pair = |index: usize| {
        env::var(format!("GIT_CONFIG_KEY_{index}"))
            .ok()
            .zip(env::var(format!("GIT_CONFIG_VALUE_{index}")).ok())
    };
    for (key, value) in (0..count).map_while(pair) {
        reader.set(&key, &value, true);
    }
    reader.settings
}

struct Reader<'a> {
    workspace: &'a Workspace,
    /// The repository's root, if there is one.
    folder: &'a Path,
    settings: IgnoreSettings,
}

impl Reader<'_> {
    /// `is_certain` is false in a file that git includes on a condition that is not evaluated here.
    fn read(&mut self, file: &Path, depth: usize, is_certain: bool) {
        for (key, value) in entries(&self.workspace.files.document(file).text) {
            let lower = key.to_lowercase();
            let applies = match lower.strip_suffix(".path") {
                Some("include") => Some(true),
                Some(name) if name.starts_with("includeif.") => {
                    let condition = key.split_once('.').and_then(|(_, rest)| rest.rsplit_once('.'));
                    condition.and_then(|(condition, _)| self.holds(condition, file))
                }
                _ => Some(false),
            };
            if applies != Some(false) && depth < MAX_INCLUDE_DEPTH {
                self.read(
                    &expand(paths::parent(file), &value),
                    depth + 1,
                    is_certain && applies.is_some(),
                );
            }
            self.set(&key, &value, is_certain);
        }
    }

    fn set(&mut self, key: &str, value: &str, is_certain: bool) {
        if key.eq_ignore_ascii_case("core.excludesFile") {
            // In doubt both files count, since leaving a file out is the smaller harm.
            self.settings.excludes_files.retain(|_| !is_certain);
            self.settings.excludes_files.push(expand(self.folder, value));
        } else if key.eq_ignore_ascii_case("core.ignoreCase") {
            self.settings.ignores_case = lenient_bool(value) == Some(true);
        }
    }

    /// `None` for a condition on a branch or a remote.
    fn holds(&self, condition: &str, file: &Path) -> Option<bool> {
        let (kind, pattern) =
            condition.split_once(':').filter(|(kind, _)| kind.starts_with("gitdir"))?;
        let is_anchored =
            pattern.starts_with("~/") || pattern.starts_with("./") || Path::new(pattern).has_root();
        let start = match is_anchored {
            true => expand(paths::parent(file), pattern).to_string_lossy().replace('\\', "/"),
            false => format!("**/{}", pattern.trim_end_matches('/')),
        };
        let glob = if pattern.ends_with('/') {
            format!("{}/**", start.trim_end_matches('/'))
        } else {
            start
        };
        let glob = globset::GlobBuilder::new(&glob)
            .literal_separator(true)
            .case_insensitive(kind == "gitdir/i")
            .build()
            .ok()?;
        Some(glob.compile_matcher().is_match(git_folder(self.workspace, self.folder)))
    }
}

fn expand(base: &Path, path: &str) -> PathBuf {
    match path.strip_prefix("~/").zip(home_folder()) {
        Some((rest, home)) => paths::join(&home, rest),
        None => paths::join(base, path),
    }
}

/// Each `section.subsection.name` with its value.
fn entries(text: &str) -> Vec<(String, String)> {
    let (mut section, mut entries) = (String::new(), Vec::new());
    for line in text.replace("\\\r\n", "").replace("\\\n", "").lines() {
        let mut line = line.trim_start_matches('\u{feff}').trim();
        if let Some((header, rest)) =
            line.strip_prefix('[').and_then(|rest| rest.split_once("\"]").or(rest.split_once(']')))
        {
            section = header.split('"').map(str::trim).collect::<Vec<_>>().join(".");
            line = rest.trim();
        }
        if line.starts_with(char::is_alphabetic) {
            let (name, value) = line.split_once('=').unwrap_or((line, "true"));
            entries.push((format!("{section}.{}", name.trim()), unquote(value)));
        }
    }
    entries
}

fn unquote(value: &str) -> String {
    let (mut text, mut is_quoted, mut characters) = (String::new(), false, value.chars());
    while let Some(character) = characters.next() {
        match character {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => break,
            '\\' => text.extend(characters.next()),
            _ => text.push(character),
        }
    }
    text.trim().into()
}
