//! The kinds of file that we read, and what a file is to its skill.

use std::path::Path;
use std::sync::LazyLock;

use crate::config::CONFIG_FILE;
use crate::spec::fields::SKILL_FILE;
use crate::spec::shape::Shape;
use crate::spec::{manifests, openai_yaml, skill_gate, spec_evals};
use crate::text::paths;

/// What a file's name says about its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Skill,
    Markdown,
    Cases,
    Evals,
    OpenAi,
    Config,
    Manifest,
    Other,
}

/// How a document is checked. A file without a role is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    SkillFile,
    /// Any other Markdown file of a skill.
    Bundled,
    Cases,
    Evals,
    OpenAi,
    /// A file of a skill that is not read, such as a script or an image.
    Asset,
    Config,
    Guideline,
    /// A skill's text that lies directly in a client's skills folder, as in `.claude/skills/name.md`.
    Flat,
    /// AGENTS.md, CLAUDE.md, or an agent or a command: like `Prose`, but its mentions of skills
    /// are followed too.
    Instructions,
    /// Any other Markdown, such as a README. Only its paths into skills are checked.
    Prose,
    /// The manifest of a plugin or a marketplace.
    Manifest,
}

/// A YAML or JSON file with a fixed path in a skill.
struct DataFile {
    folder: &'static str,
    name: &'static str,
    format: Format,
    shape: &'static LazyLock<Shape>,
    role: Role,
}

static DATA_FILES: [DataFile; 3] = [
    DataFile {
        folder: "evals",
        name: "cases.yaml",
        format: Format::Cases,
        shape: &skill_gate::CASES_FILE,
        role: Role::Cases,
    },
    DataFile {
        folder: "evals",
        name: "evals.json",
        format: Format::Evals,
        shape: &spec_evals::EVALS_FILE,
        role: Role::Evals,
    },
    DataFile {
        folder: "agents",
        name: "openai.yaml",
        format: Format::OpenAi,
        shape: &openai_yaml::OPENAI_FILE,
        role: Role::OpenAi,
    },
];

impl Format {
    pub fn of(path: &Path) -> Self {
        let name = paths::file_name(path);
        let is_it = |file: &&DataFile| {
            file.name == name && file.folder == paths::file_name(paths::parent(path))
        };
        if name.eq_ignore_ascii_case(SKILL_FILE) {
            Self::Skill
        } else if name == CONFIG_FILE {
            Self::Config
        } else if manifests::FILES.contains(&name) {
            Self::Manifest
        } else if let Some(file) = DATA_FILES.iter().find(is_it) {
            file.format
        } else if paths::is_markdown(path) {
            Self::Markdown
        } else {
            Self::Other
        }
    }

    pub fn is_markdown(self) -> bool {
        matches!(self, Self::Skill | Self::Markdown)
    }

    /// The schema of a file that is YAML or JSON throughout.
    pub fn shape(self) -> Option<&'static Shape> {
        Some(self.data_file()?.shape)
    }

    /// The role of a file other than the skill file, in the skill at `root`.
    pub fn role_in_skill(self, path: &Path, root: &Path) -> Role {
        match self.data_file() {
            Some(file) if paths::parent(paths::parent(path)) == root => file.role,
            _ if self.is_markdown() => Role::Bundled,
            _ => Role::Asset,
        }
    }

    fn data_file(self) -> Option<&'static DataFile> {
        DATA_FILES.iter().find(|file| file.format == self)
    }
}
