//! What goes into the zip of a skill. Each file is read once, so what is checked is what is packed.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::exclusions::Exclusions;
use super::secrets;
use crate::cli::Result;
use crate::cli::project::Project;
use crate::spec::client::Client;
use crate::spec::clients::CLAUDE_AI;
use crate::spec::fields::SKILL_FILE;
use crate::spec::limits::PACKED_BYTES;
use crate::spec::limits::PACKED_FILES;
use crate::text::paths;
use crate::text::words::{code, join_truncated, thousands};
use crate::workspace::files::EntryType;
use crate::workspace::traverse::{Pending, Traversal, WalkPath};
use crate::workspace::{FileCache, Skill, Workspace};

/// Symlinks between folders can give a small skill any number of entries.
const MAX_ENTRIES: usize = 65_000;

/// Paths start from the skill's folder, and have `/` between their parts.
#[derive(Default)]
pub struct Contents {
    /// The one folder at the top of the zip.
    pub folder: String,
    /// Sorted by path.
    pub files: Vec<PackedFile>,
    pub left_out: Vec<LeftOut>,
    /// Why the skill cannot be packed. If there is a reason, the files may not have been read.
    pub refusals: Vec<String>,
}

pub struct PackedFile {
    pub path: String,
    pub size: u64,
    pub is_executable: bool,
    pub bytes: Vec<u8>,
    source: PathBuf,
}

pub struct LeftOut {
    pub path: String,
    pub is_folder: bool,
    pub reason: &'static str,
}

impl Contents {
    pub fn of(project: &Project, skill: &Skill, output: &Path, target: &Client) -> Result<Self> {
        let files = &project.workspace.files;
        let root = files.canonicalize(&skill.root).ok_or("the skill's folder no longer exists")?;
        // Without a repository, a .gitignore counts only inside a root.
        let roots: Vec<PathBuf> =
            files.canonicalize(&project.folder).into_iter().chain([root.clone()]).collect();
        let workspace = &Workspace { roots: Arc::new(roots), ..project.workspace.clone() };
        let skill_file = paths::file_name(&skill.file);
        let collector = Collector {
            workspace,
            exclusions: Exclusions::new(workspace, &root, output, target),
            skill_file: root.join(skill_file),
            entries: AtomicUsize::new(0),
        };
        // Sequential, so that the same entries are counted first on every run.
        let traversal = Traversal { is_parallel: false, ..Traversal::UNLIMITED };
        let start = (WalkPath::start(root.clone(), root.clone()), String::new());
        let found = traversal.run(workspace, vec![start], |folder, prefix| {
            let mut subfolders = Vec::new();
            (collector.read(folder, &prefix, &mut subfolders), subfolders)
        });
        let mut contents = Self { folder: skill.folder_name().into(), ..Self::default() };
        for result in found.results {
            let (files, left_out) = result?;
            contents.files.extend(files);
            contents.left_out.extend(left_out);
        }
        contents.files.sort_by(|a, b| a.path.cmp(&b.path));
        contents.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        if collector.entries.into_inner() > MAX_ENTRIES {
            let max = thousands(MAX_ENTRIES);
            contents.refusals.push(format!("the skill has over {max} files and folders"));
        } else {
            contents.refuse_unless_one_skill(skill_file);
            contents.refuse_if_too_large();
        }
        if contents.refusals.is_empty() {
            contents.read(files)?;
            contents.leave_out_keys(skill_file);
        }
        if target.id == CLAUDE_AI && contents.files.len() > PACKED_FILES {
            contents.refusals.push(format!("the skill has {} files, and claude.ai takes at most {PACKED_FILES}; merge or remove some", thousands(contents.files.len())));
        }
        Ok(contents)
    }

    pub fn in_zip(&self, path: &str) -> String {
        format!("{}/{path}", self.folder)
    }

    pub fn size(&self) -> u64 {
        self.files.iter().fold(0, |sum, file| sum.saturating_add(file.size))
    }

    pub fn replace(&mut self, path: &str, text: String) {
        if let Some(file) = self.files.iter_mut().find(|file| file.path == path) {
            (file.size, file.bytes) = (text.len() as u64, text.into_bytes());
        }
        self.refuse_if_too_large();
    }

    fn leave_out_keys(&mut self, skill_file: &str) {
        for PackedFile { path, .. } in
            self.files.extract_if(.., |file| secrets::has_private_key(&file.bytes))
        {
            if path == skill_file {
                self.refusals.push(format!("{skill_file} holds a private key; remove the key"));
            }
            self.left_out.push(LeftOut {
                path,
                is_folder: false,
                reason: "it holds a private key or a login",
            });
        }
        self.left_out.sort_by(|a, b| a.path.cmp(&b.path));
    }

    fn refuse_unless_one_skill(&mut self, skill_file: &str) {
        if let Some(entry) = self.left_out.iter().find(|entry| entry.path == skill_file) {
            self.refusals.push(format!("{skill_file} cannot be packed: {}", entry.reason));
        }
        let mut others = Vec::new();
        for PackedFile { path, .. } in self.files.iter().filter(|file| file.path != skill_file) {
            if path.eq_ignore_ascii_case(SKILL_FILE) || path.rsplit('/').next() == Some(SKILL_FILE)
            {
                others.push(code(path));
            }
        }
        if !others.is_empty() {
            let others = join_truncated(&others.iter().map(String::as_str).collect::<Vec<_>>());
            self.refusals
                .push(format!("a zip may hold only one {SKILL_FILE}, and there is also {others}"));
        }
    }

    fn refuse_if_too_large(&mut self) {
        if self.size() >= PACKED_BYTES
            && let Some(largest) = self.files.iter().max_by_key(|file| file.size)
        {
            self.refusals.push(format!(
                "the skill is too large: it has {} bytes unpacked, and must be under {} MB; the \
                 largest file is {}",
                thousands(self.size() as usize),
                PACKED_BYTES / 1_000_000,
                code(&largest.path)
            ));
        }
    }

    fn read(&mut self, files: &FileCache) -> Result<()> {
        for file in &mut self.files {
            let refuse = |cause: &str| format!("cannot read {}: {cause}", file.source.display());
            file.bytes =
                files.read_bytes(&file.source, file.size + 1).map_err(|cause| refuse(&cause))?;
            if file.bytes.len() as u64 != file.size {
                return Err(refuse("it changed while it was being packed"));
            }
            // Windows has no execute bit.
            if !cfg!(unix) {
                file.is_executable = file.bytes.starts_with(b"#!");
            }
        }
        Ok(())
    }
}

struct Collector<'a> {
    workspace: &'a Workspace,
    exclusions: Exclusions<'a>,
    skill_file: PathBuf,
    entries: AtomicUsize,
}

impl Collector<'_> {
    /// Sorts the entries of one folder. `prefix` is its path in the skill, with a trailing `/`.
    fn read(
        &self,
        folder: &WalkPath,
        prefix: &str,
        subfolders: &mut Vec<Pending<String>>,
    ) -> Result<(Vec<PackedFile>, Vec<LeftOut>)> {
        let files = &self.workspace.files;
        let listing = files
            .list(&folder.canonical)
            .map_err(|cause| format!("cannot read {}: {cause}", folder.canonical.display()))?;
        let (mut packed, mut left_out) = (Vec::new(), Vec::new());
        for (name, item) in listing.all_entries() {
            if self.entries.fetch_add(1, Ordering::Relaxed) >= MAX_ENTRIES {
                break;
            }
            let (path, is_folder) = (format!("{prefix}{}", name.to_string_lossy()), item.is_folder);
            match self.source(folder, name, item) {
                Err(reason) => left_out.push(LeftOut { path, is_folder, reason }),
                Ok(entry) if is_folder => subfolders.push((entry, path + "/")),
                Ok(entry) => packed.push(PackedFile {
                    path,
                    size: files.size(&entry.canonical).unwrap_or(0),
                    is_executable: files.is_executable(&entry.canonical),
                    bytes: Vec::new(),
                    source: entry.canonical,
                }),
            }
        }
        Ok((packed, left_out))
    }

    /// Where an entry's content comes from, or why the entry is left out.
    fn source(
        &self,
        folder: &WalkPath,
        name: &OsStr,
        item: EntryType,
    ) -> std::result::Result<WalkPath, &'static str> {
        let path = folder.canonical.join(name);
        // A skill that is named counts even if git ignores its file.
        if path != self.skill_file
            && let Some(reason) = self.exclusions.reason(&path)
        {
            return Err(reason);
        }
        let entry =
            folder.entry(self.workspace, name, item).ok_or("it is a link that leads nowhere")?;
        if item.is_symlink
            && let Some(reason) = self.exclusions.reason_for_link(&entry.canonical)
        {
            return Err(reason);
        }
        if entry.is_loop() {
            return Err("it leads back to a folder that holds it");
        }
        if !item.is_folder && !self.workspace.files.is_regular_file(&entry.canonical) {
            return Err("it is not a regular file");
        }
        Ok(entry)
    }
}
