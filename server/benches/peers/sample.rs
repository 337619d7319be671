//! A repository, and the skill in it that requests and commands are about.

use std::fmt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::inputs;
use crate::measure::isolated;

pub struct Sample {
    pub root: TempDir,
    pub skills: Vec<PathBuf>,
    /// The chosen SKILL.md.
    pub file: PathBuf,
    /// The path of a bundled Markdown file, as the skill's text has it.
    pub reference: String,
    /// The title of a second-level section.
    pub heading: String,
}

impl Sample {
    /// Chooses the skill nearest this size on which every request and command has work to do.
    pub fn new(server: &Path, root: TempDir, kilobytes: usize) -> Self {
        let skills = inputs::skill_files(root.path());
        let succeeds = |arguments: &[&str]| {
            isolated(server).current_dir(root.path()).args(arguments).status().unwrap().success()
        };
        let archives = TempDir::new().unwrap();
        let output = format!("{}/", archives.path().display());
        let examine = |file: PathBuf| {
            let (folder, text) = (file.parent()?, inputs::read(&file));
            let mut bundled = inputs::markdown_files(&folder.join("references"));
            bundled.sort();
            let paths = bundled.iter().filter_map(|own| own.strip_prefix(folder).ok()?.to_str());
            let reference = paths.map(String::from).find(|path| text.contains(path))?;
            let heading = text.lines().find_map(|line| line.strip_prefix("## "))?.to_string();
            let is_usable = succeeds(&["pack", folder.to_str()?, "--output", &output])
                && succeeds(&["extract", folder.to_str()?, &heading, "--diff"]);
            is_usable.then_some((file, reference, heading))
        };
        let (file, reference, heading) = inputs::nearest_first(&skills, kilobytes)
            .into_iter()
            .find_map(examine)
            .expect("a valid skill with a section, that names a file under references/");
        Self { root, skills, file, reference, heading }
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap()
    }

    pub fn name(&self) -> &str {
        self.folder().file_name().unwrap().to_str().unwrap()
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (skills, kilobytes) = (self.skills.len(), inputs::read(&self.file).len() / 1000);
        write!(formatter, "`{}` ({kilobytes} KB), among {skills} skills", self.name())
    }
}
