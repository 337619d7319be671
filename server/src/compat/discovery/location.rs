//! Whether a client finds one skill, as far as its repository shows. The home folder is not read.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::machine::Machine;
use super::roots::{self, ResolvedRoot};
use super::settings::EffectiveSettings;
use super::shipping::{Omission, PluginSearch};
use super::skill_path::{SkillPath, SkipReason};
use crate::compat::plugins::Plugin;
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::fields::SKILLS_FOLDER;
use crate::text::paths;
use crate::workspace::client_folders::{Installation, is_meant_as_skills_folder};
use crate::workspace::settings::Settings;
use crate::workspace::{Skill, Workspace};

pub enum Location {
    Found,
    /// The client has the skill once this plugin is installed.
    InPlugin(Arc<Plugin>),
    /// The skill lies in no client's folder, which is no fault.
    NotInstalled,
    Skipped(Skipped),
    Omitted(Omission),
}

/// A path to the skill that the client does not take.
pub struct Skipped {
    pub installation: Installation,
    pub reason: SkipReason,
}

pub struct Locator<'a> {
    workspace: &'a Workspace,
    settings: &'a Settings,
    /// The skill's own path comes first.
    routes: Vec<Skill>,
    installed: Vec<Installed>,
    plugins: OnceCell<PluginSearch<'a>>,
}

struct Installed {
    installation: Installation,
    path: SkillPath,
    roots: Arc<ProjectRoots>,
}

/// For each of `CLIENTS`, its folders of skills when it is started in one project.
struct ProjectRoots(Vec<Vec<ResolvedRoot>>);

impl<'a> Locator<'a> {
    pub fn new(workspace: &'a Workspace, skill: &Skill, settings: &'a Settings) -> Self {
        let routes = workspace.routes_to(skill);
        let installations = routes.iter().filter_map(|route| Installation::at(workspace, route));
        let installed = installations.filter(is_in_known_folder).map(|installation| Installed {
            path: SkillPath::new(workspace, &installation.root, &installation.skill.file),
            roots: workspace.derived(installation.project(), || {
                ProjectRoots::of(workspace, installation.project())
            }),
            installation,
        });
        Self {
            workspace,
            settings,
            installed: installed.collect(),
            routes,
            plugins: OnceCell::new(),
        }
    }

    pub fn locate(&self, client: &'static Client) -> Location {
        let mut skipped = None;
        for installed in &self.installed {
            match self.in_project(client, installed) {
                Location::Found => return Location::Found,
                // A skip in the client's own folder says more than that another folder is not read.
                Location::Skipped(found)
                    if skipped
                        .as_ref()
                        .is_none_or(|first: &Skipped| first.reason.is_about_other_folder()) =>
                {
                    skipped = Some(found)
                }
                _ => {}
            }
        }
        match (self.in_plugins(client), skipped) {
            (Some(Ok(plugin)), _) => Location::InPlugin(plugin),
            (_, Some(skipped)) => Location::Skipped(skipped),
            (Some(Err(omission)), None) => Location::Omitted(omission),
            (None, None) => self.outside_folders(client),
        }
    }

    fn in_project(&self, client: &'static Client, installed: &Installed) -> Location {
        let Installed { installation, roots, .. } = installed;
        let roots = CLIENTS
            .iter()
            .zip(&roots.0)
            .find(|(each, _)| each.id == client.id)
            .map_or(&[][..], |(_, roots)| roots);
        let skipped =
            |reason| Location::Skipped(Skipped { installation: installation.clone(), reason });
        let (mut own_reason, mut has_copy) = (None, false);
        for root in roots.iter().filter(|root| root.exists) {
            // The index lacks a symlink that git ignores, and the root may be one itself.
            let twin = paths::after_move(&installation.skill.file, &installation.root, &root.path);
            let has_twin = root.path != installation.root && self.workspace.is_file(&twin);
            let is_link = has_twin && self.workspace.is_same_path(&twin, &installation.skill.file);
            has_copy |= has_twin && !is_link;
            let files = self.routes.iter().map(|route| &route.file).chain(is_link.then_some(&twin));
            for file in files.filter(|file| paths::is_within(file, &root.path)) {
                let is_own = *file == installation.skill.file && root.path == installation.root;
                let other = (!is_own).then(|| SkillPath::new(self.workspace, &root.path, file));
                match root.skip_reason(
                    self.workspace,
                    client,
                    other.as_ref().unwrap_or(&installed.path),
                    file,
                ) {
                    None => return Location::Found,
                    Some(reason) if is_own || *file == twin => own_reason = Some(reason),
                    Some(_) => {}
                }
            }
        }
        let client_folder = paths::parent(&installation.root);
        let is_beside_root = roots.iter().any(|root| {
            paths::parent(&root.path) == client_folder
                && is_meant_as_skills_folder(paths::file_name(&root.path))
        });
        // An installer searches the rest of a repository too.
        let is_agent =
            !client.discovery.roots.is_empty() && client.discovery.installer_search_depth.is_none();
        match own_reason {
            Some(reason) => skipped(reason),
            None if is_beside_root => skipped(SkipReason::MisspelledRoot),
            // A symlink for one client says nothing about the others.
            None if !is_agent || installation.skill != self.routes[0] => Location::NotInstalled,
            None if has_copy => skipped(SkipReason::OtherCopy),
            None if client.discovery.roots_in(paths::file_name(client_folder)).next().is_some() => {
                skipped(SkipReason::HomeFolderOnly)
            }
            None => skipped(SkipReason::OtherFolder),
        }
    }

    /// Any client can get a plugin's skill as a copy, so manifests count only for the clients that
    /// the user names, or else for those that they are written for.
    fn in_plugins(&self, client: &'static Client) -> Option<Result<Arc<Plugin>, Omission>> {
        let is_named = self.settings.has_named_targets();
        if client.plugins.is_none() || (is_named && !self.settings.has_target(client.id)) {
            return None;
        }
        let search =
            self.plugins.get_or_init(|| PluginSearch::new(self.workspace, self.routes.clone()));
        if !is_named && !search.is_written_for(client) {
            return None;
        }
        search.find(client).filter(|found| is_named || !matches!(found, Err(Omission::NoEntry(_))))
    }

    /// A reserved name stays with the skill, wherever it is copied.
    fn outside_folders(&self, client: &Client) -> Location {
        let skill = &self.routes[0];
        if !client.discovery.reserves(skill.folder_name(), false) {
            return Location::NotInstalled;
        }
        let installation = Installation { skill: skill.clone(), root: skill.parent().into() };
        Location::Skipped(Skipped {
            installation,
            reason: SkipReason::Reserved(skill.folder_name().into()),
        })
    }
}

/// Whether some client owns or reads the folder above the skills folder.
fn is_in_known_folder(installation: &Installation) -> bool {
    let name = paths::file_name(paths::parent(&installation.root));
    CLIENTS.iter().any(|client| client.discovery.roots_in(name).next().is_some())
}

impl ProjectRoots {
    fn of(workspace: &Workspace, project: &Path) -> Self {
        let machine = || Machine::new(workspace, project, None, Default::default());
        // Outside a repository, the folder may as well be somebody's home folder.
        let may_be_home = workspace.git_root(project).is_none() || (workspace.is_home)(project);
        let (in_project, as_home) =
            (machine(), Machine { home: may_be_home.then(|| project.into()), ..machine() });
        let roots_of = |client| {
            let mut roots = roots::of(
                workspace,
                &as_home,
                &EffectiveSettings::read(workspace, &in_project, client),
            );
            roots.retain(|root| !root.holds_commands());
            roots
        };
        Self(CLIENTS.iter().map(roots_of).collect())
    }
}

impl Skipped {
    /// Completes "The skill has".
    pub fn describe(&self) -> String {
        self.reason.describe(&paths::relative(self.installation.project(), &self.installation.root))
    }

    /// Where to move the skill, if a move helps.
    pub fn proper_folder(&self) -> Option<PathBuf> {
        let Installation { skill, root } = &self.installation;
        match self.reason {
            SkipReason::MisspelledRoot if !self.installation.is_root_file() => {
                Some(paths::after_move(&skill.root, root, &root.with_file_name(SKILLS_FOLDER)))
            }
            SkipReason::TooDeep(_) | SkipReason::DotFolder(_) => {
                Some(root.join(skill.folder_name().trim_start_matches('.')))
            }
            _ => None,
        }
    }
}
