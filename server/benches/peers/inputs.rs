//! Generated skills, and the choice among real ones.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

const PARAGRAPH: &str = "The flood runs for about **six hours**, and the ebb a little longer. Check `depth - draught` before you\n\
                         cross the bar, and/or ask the harbour office:\n\n- Springs give the largest range\n- Neaps the least\n\n";
const FILES_BUNDLED: usize = 2;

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

/// A repository with this many sibling skills, none of which has a fault other than its size.
pub fn workspace(skills: usize, size: Size) -> TempDir {
    let root = TempDir::with_prefix("bench").unwrap();
    fs::create_dir(root.path().join(".git")).unwrap();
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
        for file in 0..FILES_BUNDLED {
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
        (size.references, format!("See `references/port-{}.md`.\n\n", index % FILES_BUNDLED)),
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

pub fn nearest_in_size(files: &[PathBuf], kilobytes: usize) -> PathBuf {
    files
        .iter()
        .min_by_key(|file| file.metadata().unwrap().len().abs_diff(kilobytes as u64 * 1000))
        .unwrap()
        .clone()
}

/// A workspace with only this skill.
pub fn copy_alone(file: &Path) -> TempDir {
    let (root, folder) = (TempDir::with_prefix("bench").unwrap(), file.parent().unwrap());
    for source in files_under(folder) {
        let copy = root.path().join(source.strip_prefix(folder.parent().unwrap()).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(source, copy).unwrap();
    }
    root
}

fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).hidden(false).build().flatten();
    entries
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(ignore::DirEntry::into_path)
}
