//! A temporary repository.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub struct Project {
    _folder: TempDir,
    pub root: PathBuf,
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
        let mut joined = self.root.clone();
        for component in Path::new(path).components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(joined.pop()),
                other => joined.push(other),
            }
        }
        joined
    }

    pub fn uri(&self, path: &str) -> String {
        let path = self.path(path).to_str().unwrap().replace('\\', "/");
        let encoded = percent_encoding::utf8_percent_encode(&path, percent_encoding::CONTROLS)
            .to_string()
            .replace(' ', "%20");
        format!("file:///{}", encoded.trim_start_matches('/'))
    }

    /// The inverse of [`Self::path`].
    pub fn relative(&self, path: &Path) -> String {
        relative(&self.root, path)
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
}

fn files_under(root: &Path) -> Vec<String> {
    let entries = ignore::WalkBuilder::new(root).standard_filters(false).build().flatten();
    let mut files: Vec<String> = entries
        .filter(|entry| entry.path().is_file())
        .map(|entry| relative(root, entry.path()))
        .collect();
    files.sort();
    files
}

fn relative(root: &Path, path: &Path) -> String {
    let (depth, rest) = root
        .ancestors()
        .enumerate()
        .find_map(|(depth, base)| Some((depth, path.strip_prefix(base).ok()?)))
        .unwrap();
    "../".repeat(depth) + &rest.to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/")
}
