//! Decides whether a bulk change may write a file. Fixes, fix-all and refactorings all ask here.

use std::path::Path;

use super::client_folders::client_folder;
use super::{Skill, Workspace, generated};
use crate::document::Format;
use crate::text::paths;
use crate::text::words::code;

/// Where clients keep the plugins that they have installed.
const INSTALL_FOLDERS: [&str; 5] = [
    ".claude/plugins/cache",
    ".claude/plugins/marketplaces",
    ".codex/plugins/cache",
    ".copilot/installed-plugins",
    "node_modules",
];
/// The `skills` CLI lists what it has installed in these files, from a project or the home folder.
const LOCK_FILES: [&str; 2] = ["skills-lock.json", ".agents/.skill-lock.json"];
/// ClawHub leaves one of these in a skill that it installs.
const ORIGIN_FILES: [&str; 2] = [".clawhub/origin.json", ".clawdhub/origin.json"];
/// `gh skill install` adds this key under `metadata`.
const ORIGIN_KEY: &str = "github-tree-sha";
const SIGNATURE_EXTENSIONS: [&str; 5] = [".sig", ".asc", ".minisig", ".sigstore", ".sigstore.json"];
const MAX_LINK_BYTES: u64 = 1024;

/// Why a file is not ours to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Protection {
    /// With the source, if that is known.
    Generated(Option<String>),
    /// With the file, folder or key that shows it.
    Installed(String),
    /// With the signature's file.
    Signed(String),
    /// A worktree, a submodule or a clone inside the workspace, with its folder.
    OtherRepository(String),
    LinkAsText,
}

impl Protection {
    /// For the title of a fix.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Generated(_) => "this file is generated",
            Self::Installed(_) => "this is an installed copy",
            Self::Signed(_) => "voids the signature",
            Self::OtherRepository(_) => "this file is in another repository",
            Self::LinkAsText => "this file stands for a symlink",
        }
    }

    /// Follows the file's name: what the file is, and what to do instead of writing it.
    pub fn explain(&self) -> String {
        match self {
            Self::Generated(Some(source)) => {
                format!("is generated from {}. Make the change there", code(source))
            }
            Self::Generated(None) => "is generated. Make the change in its source".into(),
            Self::Installed(evidence) => format!(
                "is an installed copy, as {} shows. Make the change where it was installed from",
                code(evidence)
            ),
            Self::Signed(signature) => format!(
                "is signed, and a change would void the signature. Remove {} first, and sign again \
                 afterwards",
                code(signature)
            ),
            Self::OtherRepository(folder) => format!(
                "belongs to another repository or worktree. Make the change from inside {}",
                code(folder)
            ),
            Self::LinkAsText => {
                "is a symlink that git checked out as text. Change the file that it names".into()
            }
        }
    }
}

impl Workspace {
    /// `None` if a bulk change may write, move or create `path`.
    pub fn protection(&self, path: &Path) -> Option<Protection> {
        // A write goes through symlinks, so what counts is where it lands.
        let resolved = self.resolve_path(path);
        let path = &resolved.in_workspace.unwrap_or(resolved.canonical);
        let skill = Skill::at_or_above(self, path);
        let of_text = || {
            if self.text_link_target(path).is_some() {
                return Some(Protection::LinkAsText);
            }
            let is_parsed = Format::of(path) != Format::Other && self.is_file(path);
            is_parsed
                .then(|| generated::find(self, &self.document(path)))?
                .map(|generated| Protection::Generated(generated.source))
        };
        (self.nested_repository(path).map(Protection::OtherRepository))
            .or_else(|| self.install_record(skill.as_ref()?).map(Protection::Installed))
            .or_else(|| self.signature(skill.as_ref()?).map(Protection::Signed))
            .or_else(of_text)
    }

    /// The name of the skill's signature file. A signature covers every file of the skill.
    pub fn signature(&self, skill: &Skill) -> Option<String> {
        let listing = self.files.listing(&skill.root)?;
        let is_signature = |name: &&String| {
            let name = name.to_lowercase();
            // A file such as `.env.asc` is encrypted text.
            let is_hidden = name.starts_with('.') && !name.ends_with(".asc");
            (name.starts_with("skill.") || name.starts_with("model.") || is_hidden)
                && SIGNATURE_EXTENSIONS.iter().any(|end| name.ends_with(end))
        };
        listing.entries().iter().map(|entry| &entry.name).find(is_signature).cloned()
    }

    /// Without `core.symlinks`, git writes a symlink as a file that holds only the target's path.
    pub fn text_link_target(&self, path: &Path) -> Option<String> {
        self.files.size(path).filter(|size| (1..=MAX_LINK_BYTES).contains(size))?;
        let target = self.files.document(path).text.trim_end_matches(['\r', '\n']).to_string();
        let is_path = (target.contains('/') || paths::is_markdown(Path::new(&target)))
            && !target.contains('\n');
        (is_path && self.exists(&paths::join(paths::parent(path), &target))).then_some(target)
    }

    fn nested_repository(&self, path: &Path) -> Option<String> {
        // The first root is the workspace. Later ones may be folders that were only named.
        let root = self.roots.iter().find(|root| paths::is_within(path, root))?;
        let own = self.git_root(path).filter(|own| !self.roots.iter().any(|root| root == own))?;
        // A plain folder of several repositories has no outer one.
        self.git_root(root).filter(|outer| *outer != own)?;
        Some(paths::relative(root, own))
    }

    fn install_record(&self, skill: &Skill) -> Option<String> {
        let is_below = |folder: &&str| skill.root.ancestors().any(|above| above.ends_with(folder));
        let is_in_client_folder = client_folder(skill).filter(|(name, _)| name.starts_with('.'));
        let lists_skill = |name: &&str| {
            let project =
                is_in_client_folder.and_then(|(_, depth)| skill.root.ancestors().nth(depth + 2));
            project.is_some_and(|project| {
                let lock = self.files.document(&paths::join(project, name));
                serde_json::from_str::<serde_json::Value>(&lock.text)
                    .is_ok_and(|lock| lock["skills"].get(skill.folder_name()).is_some())
            })
        };
        let has_origin_key = |key: &&str| {
            let document = self.document(&skill.file);
            is_in_client_folder.is_some()
                && document.yaml().get("metadata").is_some_and(|map| map.get(key).is_some())
        };
        (INSTALL_FOLDERS.into_iter().find(is_below))
            .or_else(|| LOCK_FILES.into_iter().find(lists_skill))
            .or_else(|| {
                ORIGIN_FILES.into_iter().find(|file| self.is_file(&paths::join(&skill.root, file)))
            })
            .or_else(|| Some(ORIGIN_KEY).filter(has_origin_key))
            .map(String::from)
    }
}
