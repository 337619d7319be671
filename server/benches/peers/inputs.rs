//! Generated skills, and the choice among real ones.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const PARAGRAPH: &str = "The flood runs for about **six hours**, and the ebb a little longer. Check `depth - draught` before you\n\
                         cross the bar, and/or ask the harbour office:\n\n- Springs give the largest range\n- Neaps the least\n\n";
const BUNDLED_FILES: usize = 2;

#[derive(Clone, Copy)]
pub struct Size {
    pub paragraphs: usize,
    pub references: usize,
    pub headings: usize,
}

impl Size {
    pub const TYPICAL: Self = Self::of_kilobytes(9);

    pub const fn of_kilobytes(kilobytes: usize) -> Self {
        Self { paragraphs: kilobytes * 4, references: kilobytes * 2, headings: kilobytes * 2 }
    }
}

pub fn repository() -> TempDir {
    let root = TempDir::with_prefix("bench").unwrap();
    fs::create_dir(root.path().join(".git")).unwrap();
    root
}

/// A repository with this many sibling skills, none of which has a fault other than its size.
pub fn workspace(skills: usize, size: Size) -> TempDir {
    let root = repository();
    let body: String = (0..size.paragraphs.max(size.references).max(size.headings))
        .map(|index| block(size, index))
        .collect();
    for number in 0..skills {
        let folder = root.path().join(format!("skills/tides-{number}"));
        fs::create_dir_all(folder.join("references")).unwrap();
        let frontmatter = format!(
            "---\nname: tides-{number}\ndescription: Reads tide table {number}. Use when planning a landing.\n---\n\n"
        );
        fs::write(folder.join("SKILL.md"), frontmatter + &body).unwrap();
        for file in 0..BUNDLED_FILES {
            fs::write(
                folder.join(format!("references/port-{file}.md")),
                format!("# Port\n\n{PARAGRAPH}"),
            )
            .unwrap();
        }
    }
    root
}

fn block(size: Size, index: usize) -> String {
    let parts = [
        (size.headings, format!("## Step {index}\n\n[Back](#step-{})\n\n", index / 2)),
        (size.paragraphs, PARAGRAPH.into()),
        (size.references, format!("See `references/port-{}.md`.\n\n", index % BUNDLED_FILES)),
    ];
    parts.into_iter().filter(|(count, _)| index < *count).map(|(_, text)| text).collect()
}

pub fn first_skill(root: &Path) -> PathBuf {
    root.join("skills/tides-0/SKILL.md")
}

pub fn skill_files(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        files_under(folder).filter(|path| path.ends_with("SKILL.md")).collect();
    files.sort();
    files
}

pub fn markdown_files(folder: &Path) -> Vec<PathBuf> {
    files_under(folder).filter(|path| path.extension().is_some_and(|end| end == "md")).collect()
}

pub fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap()
}

/// The files, by how near they are to this size.
pub fn nearest_first(files: &[PathBuf], kilobytes: usize) -> Vec<PathBuf> {
    let mut files = files.to_vec();
    files.sort_by_cached_key(|file| {
        file.metadata().unwrap().len().abs_diff(kilobytes as u64 * 1000)
    });
    files
}

/// A workspace with only this skill.
pub fn copy_alone(file: &Path) -> TempDir {
    let (root, folder) = (TempDir::with_prefix("bench").unwrap(), file.parent().unwrap());
    copy_folder(folder, &root.path().join(folder.file_name().unwrap()));
    root
}

/// A copy that commands may change.
pub fn copy(original: &Path) -> TempDir {
    let root = repository();
    copy_folder(original, root.path());
    root
}

pub fn copy_folder(from: &Path, to: &Path) {
    for source in files_under(from) {
        let copy = to.join(source.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(source, copy).unwrap();
    }
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).filter_entry(|entry| entry.file_name() != ".git");
    walk.build()
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(ignore::DirEntry::into_path)
}
