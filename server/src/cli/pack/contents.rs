//! What goes into the zip of a skill. Each file is read once, so what is checked is what is packed.

use std::path::{Path, PathBuf};

use super::exclusions::Exclusions;
use crate::cli::Result;
use crate::cli::project::Project;
use crate::spec::fields::SKILL_FILE;
use crate::spec::limits::PACKED_BYTES;
use crate::text::paths;
use crate::text::words::{code, join_truncated, thousands};
use crate::workspace::{FileCache, Skill, Workspace};

/// Links between folders can make a small skill hold any number of entries.
const MAX_ENTRIES: usize = 65_000;

/// Paths start from the skill's folder, and have `/` between their parts.
#[derive(Default)]
pub struct Contents {
    /// The one folder at the top of the zip.
    pub folder: String,
    /// Sorted by path.
    pub files: Vec<PackedFile>,
    pub left_out: Vec<LeftOut>,
    /// Why these files cannot be packed. If there is a reason, none has been read.
    pub refusals: Vec<String>,
}

pub struct PackedFile {
    pub path: String,
    pub size: u64,
    pub is_executable: bool,
    pub bytes: Vec<u8>,
    real: PathBuf,
}

pub struct LeftOut {
    pub path: String,
    pub is_folder: bool,
    pub reason: &'static str,
}

impl Contents {
    pub fn of(project: &Project, skill: &Skill, output: &Path) -> Result<Self> {
        let files = &project.snapshot.files;
        let root = files.real_path(&skill.root).ok_or("the skill's folder no longer exists")?;
        // Without a repository, a .gitignore counts only inside a root.
        let roots: Vec<PathBuf> =
            files.real_path(&project.folder).into_iter().chain([root.clone()]).collect();
        let workspace = Workspace { roots: &roots, ..project.workspace() };
        let mut walk = Walk {
            workspace,
            rules: Exclusions::new(workspace, &root, output),
            skill_file: paths::file_name(&skill.file),
            open_folders: Vec::new(),
            entries: 0,
            contents: Self { folder: skill.folder_name().into(), ..Self::default() },
        };
        walk.add_folder(&root, "")?;
        let Walk { mut contents, entries, skill_file, .. } = walk;
        contents.files.sort_by(|a, b| a.path.cmp(&b.path));
        contents.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        if entries > MAX_ENTRIES {
            let max = thousands(MAX_ENTRIES);
            contents.refusals.push(format!("the skill has over {max} files and folders"));
        } else {
            contents.refuse_unless_one_skill(skill_file);
            contents.refuse_if_too_large();
        }
        if contents.refusals.is_empty() {
            contents.read(files)?;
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
            let refuse = |cause: &str| format!("cannot read {}: {cause}", file.real.display());
            file.bytes =
                files.read_bytes(&file.real, file.size + 1).map_err(|cause| refuse(&cause))?;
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

struct Walk<'a> {
    workspace: Workspace<'a>,
    rules: Exclusions<'a>,
    skill_file: &'a str,
    /// The real paths of the folders on the way to the current one.
    open_folders: Vec<PathBuf>,
    entries: usize,
    contents: Contents,
}

impl Walk<'_> {
    /// `prefix` is the folder's path in the skill, with a `/` after it.
    fn add_folder(&mut self, real: &Path, prefix: &str) -> Result<()> {
        let listing = self.workspace.files.list(real);
        let listing =
            listing.map_err(|cause| format!("cannot read {}: {cause}", real.display()))?;
        self.open_folders.push(real.to_path_buf());
        for (name, item) in listing.everything() {
            self.entries += 1;
            if self.entries > MAX_ENTRIES {
                break;
            }
            let (path, is_folder) = (format!("{prefix}{}", name.to_string_lossy()), item.is_folder);
            match self.source(real.join(name), &path, item.is_symlink) {
                Err(reason) => self.contents.left_out.push(LeftOut { path, is_folder, reason }),
                Ok(real) if is_folder => self.add_folder(&real, &format!("{path}/"))?,
                Ok(real) => self.contents.files.push(PackedFile {
                    path,
                    size: self.workspace.files.size(&real).unwrap_or(0),
                    is_executable: self.workspace.files.is_executable(&real),
                    bytes: Vec::new(),
                    real,
                }),
            }
        }
        self.open_folders.pop();
        Ok(())
    }

    /// The real path that an entry's content comes from, or why the entry stays out.
    fn source(
        &self,
        entry: PathBuf,
        path: &str,
        is_link: bool,
    ) -> std::result::Result<PathBuf, &'static str> {
        // A skill that is named counts even if git ignores its file.
        if path != self.skill_file
            && let Some(reason) = self.rules.reason(&entry)
        {
            return Err(reason);
        }
        let mut real = entry;
        if is_link {
            real =
                self.workspace.files.real_path(&real).ok_or("it is a link that leads nowhere")?;
            if let Some(reason) = self.rules.reason_for_link(&real) {
                return Err(reason);
            }
        }
        if self.open_folders.contains(&real) {
            return Err("it leads back to a folder that holds it");
        }
        if !self.workspace.is_folder(&real) && !self.workspace.files.is_regular_file(&real) {
            return Err("it is not a regular file");
        }
        Ok(real)
    }
}
