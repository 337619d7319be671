//! A temporary repository, and the built program run in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Project {
    _folder: TempDir,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("a repo");
        fs::create_dir_all(root.join(".git")).unwrap();
        let project = Self { _folder: folder, root };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// A copy of a folder under `fixtures/`.
    pub fn fixture(name: &str) -> Self {
        let project = Self::new(&[]);
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name);
        files_under(&source)
            .iter()
            .for_each(|path| project.write(path, fs::read(source.join(path)).unwrap()));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        skill_lsp::text::paths::join(&self.root, path)
    }

    /// A path that ends in a slash makes a folder.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        if path.ends_with('/') {
            return fs::create_dir_all(self.path(path)).unwrap();
        }
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    pub fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.args(arguments.split_whitespace()).current_dir(&self.root);
        // A commit hook that runs the tests sets these for its own repository.
        let output = git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn files(&self) -> Vec<String> {
        files_under(&self.root)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skill-lsp"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.root)
            .env_remove("CLICOLOR_FORCE");
        // The folder above the repository stands for the home folder.
        command.env("HOME", self.path("..")).env("USERPROFILE", self.path(".."));
        for name in
            ["CODEX_HOME", "HERMES_HOME", "SKILL_CHAR_BUDGET", "SLASH_COMMAND_TOOL_CHAR_BUDGET"]
        {
            command.env_remove(name);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(arguments), b"")
    }

    pub fn run_in(&self, folder: &str, arguments: &str) -> Run {
        let mut command = self.command(arguments);
        command.current_dir(self.path(folder));
        Run::of(command, b"")
    }
}

impl Run {
    pub fn of(mut command: Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// "path rule severity" for each diagnostic in the JSON.
    pub fn findings(&self) -> Vec<String> {
        let describe = |found: &Value| {
            ["path", "rule", "severity"]
                .map(|key| found[key].as_str().unwrap().to_string())
                .join(" ")
        };
        self.json()["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }
}

fn files_under(root: &Path) -> Vec<String> {
    let entries = ignore::WalkBuilder::new(root).standard_filters(false).build().flatten();
    let mut files: Vec<String> = entries
        .filter(|entry| entry.path().is_file())
        .map(|entry| skill_lsp::text::paths::relative(root, entry.path()))
        .collect();
    files.sort();
    files
}
