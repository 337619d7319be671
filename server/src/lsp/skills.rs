//! The answer to `skill-lsp/skills`: all that an editor's list of the workspace's skills shows.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use ls_types::notification::Notification;
use ls_types::{Range, Uri};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use crate::compat::discovery::{self, Availability, Machine, SearchScope};
use crate::config::Level;
use crate::host::environment;
use crate::ide::hints::listed_bytes;
use crate::lint::driver::{Checked, Unit};
use crate::spec::client::Client;
use crate::spec::limits::estimate_tokens;
use crate::text::paths;
use crate::text::words::{printable, shorten};
use crate::workspace::files::Extent;
use crate::workspace::{Skill, Workspace};

/// For each skill, and for each other file.
const MAX_FINDINGS: usize = 20;
const MAX_NAME_CHARS: usize = 100;

/// Tells an editor that has asked for the skills that the answer has changed.
pub enum SkillsChanged {}

impl Notification for SkillsChanged {
    type Params = ();
    const METHOD: &str = "skill-lsp/skillsChanged";
}

#[derive(Deserialize)]
pub struct SkillsParams {
    /// The id of the client whose view of the skills is wanted.
    pub client: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Skills {
    /// The clients that look for skills on their own.
    clients: Vec<ClientChoice>,
    /// The most severe first. A file or folder outside every skill is here only if it has findings.
    items: Vec<Item>,
    /// For the chosen client, one for each workspace folder.
    listings: Vec<Listing>,
    problems: Vec<String>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct ClientChoice {
    id: &'static str,
    title: &'static str,
    has_folder: bool,
}

#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    name: String,
    /// From the workspace folder.
    path: String,
    uri: Option<Uri>,
    /// `None` for what is no skill.
    tokens: Option<Tokens>,
    errors: usize,
    warnings: usize,
    findings: Vec<ItemFinding>,
    /// The findings beyond those.
    more_findings: usize,
    state: Option<&'static str>,
    reason: Option<String>,
    #[serde(skip)]
    file: PathBuf,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    at_start: usize,
    on_activation: usize,
}

#[derive(Clone, PartialEq, Serialize)]
struct ItemFinding {
    severity: &'static str,
    rule: &'static str,
    message: String,
    /// `None` for a folder.
    uri: Option<Uri>,
    range: Range,
}

#[derive(Clone, Serialize)]
struct Listing {
    folder: String,
    offered: usize,
    /// In characters. Both are `None` for a client with no known budget.
    size: Option<usize>,
    budget: Option<usize>,
    undescribed: usize,
    notes: Vec<String>,
    plugins: Vec<PluginRow>,
}

/// An installed plugin of the chosen client.
#[derive(Clone, Serialize)]
struct PluginRow {
    name: String,
    /// What it adds to the list, in words.
    share: String,
    path: String,
}

/// What the clients find on this machine. It reads the home folder, so it is kept until files change.
#[derive(Default)]
pub struct Discovery {
    chosen: Option<&'static str>,
    clients: Vec<ClientChoice>,
    /// The state and its reason, by the skill's file.
    states: FxHashMap<PathBuf, (&'static str, String)>,
    listings: Vec<Listing>,
    problems: Vec<String>,
}

impl Skills {
    pub fn of(items: &[&Item], discovery: &Discovery) -> Self {
        let with_state = |item: &&Item| {
            let (state, reason) = discovery.states.get(&item.file).cloned().unzip();
            Item { state, reason: reason.filter(|reason| !reason.is_empty()), ..Item::clone(item) }
        };
        let mut items: Vec<Item> = items.iter().map(with_state).collect();
        items.sort_by_cached_key(|item| {
            (item.errors == 0, item.errors + item.warnings == 0, item.name.to_lowercase())
        });
        Self {
            clients: discovery.clients.clone(),
            items,
            listings: discovery.listings.clone(),
            problems: discovery.problems.clone(),
        }
    }
}

impl Item {
    /// `None` for a unit that is no skill and has no findings to show.
    pub fn of(snapshot: &Snapshot, unit: &Unit, files: &[Checked]) -> Option<Self> {
        let mut findings = Vec::new();
        for checked in files {
            let document = checked.document.as_ref();
            for finding in checked.findings.iter().filter(|finding| finding.level >= Level::Info) {
                let range =
                    document.map(|document| snapshot.converter().range(document, finding.span));
                let shown = ItemFinding {
                    severity: finding.level.name(),
                    rule: finding.rule.name,
                    uri: document.and_then(|document| snapshot.uri_of(&document.path)),
                    range: range.unwrap_or_default(),
                    message: finding.message.clone(),
                };
                findings.push((finding.level, shown));
            }
        }
        findings.sort_by_key(|(level, _)| Reverse(*level));
        let mut item = match unit {
            Unit::Skill(skill) => Self::of_skill(snapshot, skill),
            _ => Self {
                name: printable(paths::file_name(unit.path())).into(),
                path: path_in_root(snapshot, unit.path()),
                uri: findings.first()?.1.uri.clone(),
                ..Self::default()
            },
        };
        let count = |wanted| findings.iter().filter(|(level, _)| *level == wanted).count();
        (item.errors, item.warnings) = (count(Level::Error), count(Level::Warning));
        item.more_findings = findings.len().saturating_sub(MAX_FINDINGS);
        item.findings =
            findings.into_iter().take(MAX_FINDINGS).map(|(_, finding)| finding).collect();
        Some(item)
    }

    fn of_skill(snapshot: &Snapshot, skill: &Skill) -> Self {
        let document = match snapshot.workspace.buffers.get(&skill.file) {
            Some(buffer) => buffer.document.clone(),
            None => snapshot.workspace.files.read(&skill.file, Extent::Whole).into(),
        };
        let name = document.field_text("name").unwrap_or(skill.folder_name());
        Self {
            name: printable(&shorten(name, MAX_NAME_CHARS)).into(),
            path: path_in_root(snapshot, &skill.root),
            uri: snapshot.uri_of(&skill.file),
            tokens: Some(Tokens {
                at_start: estimate_tokens(listed_bytes(&document)),
                on_activation: estimate_tokens(document.body().len()),
            }),
            file: skill.file.clone(),
            ..Self::default()
        }
    }
}

fn path_in_root(snapshot: &Snapshot, path: &Path) -> String {
    let root = snapshot.workspace.root_of(path).unwrap_or(paths::parent(path));
    printable(&paths::relative(root, path)).into()
}

impl Discovery {
    pub fn of(snapshot: &Snapshot, items: &[&Item], chosen: Option<&'static Client>) -> Self {
        let mut discovery = Self { chosen: chosen.map(|client| client.id), ..Self::default() };
        if items.is_empty() {
            return discovery;
        }
        let (workspace, mut present) = (&snapshot.workspace, Vec::new());
        for root in workspace.roots.iter() {
            let mut machine =
                Machine::new(workspace, root, snapshot.home_folder(), environment::variables());
            machine.shorten_paths(true);
            present.extend(machine.clients(workspace).iter().map(|client| client.id));
            if let Some(client) = chosen {
                let in_root =
                    items.iter().filter(|item| workspace.root_of(&item.file) == Some(root));
                let files: Vec<PathBuf> = in_root.map(|item| item.file.clone()).collect();
                discovery.add_states(workspace, &machine, client, &files);
            }
        }
        let choice = |client: &Client| ClientChoice {
            id: client.id,
            title: client.title,
            has_folder: present.contains(&client.id),
        };
        discovery.clients = Machine::agents().map(choice).collect();
        discovery
    }

    pub fn is_for(&self, client: Option<&Client>) -> bool {
        self.chosen == client.map(|client| client.id)
    }

    fn add_states(
        &mut self,
        workspace: &Workspace,
        machine: &Machine,
        client: &'static Client,
        files: &[PathBuf],
    ) {
        for report in
            discovery::discover(workspace, machine, &[client], SearchScope::Everywhere(files))
        {
            let by_file: FxHashMap<_, _> =
                report.skills.iter().map(|skill| (&skill.canonical_file, skill)).collect();
            for file in files {
                if let Some(status) =
                    workspace.files.canonicalize(file).and_then(|file| by_file.get(&file))
                {
                    let origin = status
                        .plugin
                        .as_ref()
                        .map(|plugin| format!("It comes from the plugin {}", plugin.describe()));
                    let reason =
                        Some(status.reason.clone()).filter(|reason| !reason.is_empty()).or(origin);
                    self.states.insert(file.clone(), (status.label(), reason.unwrap_or_default()));
                }
            }
            let usage = report.listing.as_ref();
            self.listings.push(Listing {
                folder: paths::file_name(machine.start()).into(),
                offered: report.count(Availability::Offered),
                size: usage.map(|usage| usage.size),
                budget: usage.map(|usage| usage.budget),
                undescribed: usage.map_or(0, |usage| usage.undescribed.len()),
                notes: usage.map(|usage| usage.sentences()).unwrap_or_default(),
                plugins: report
                    .plugins
                    .iter()
                    .map(|usage| PluginRow {
                        name: printable(&usage.plugin.id).into(),
                        share: usage.share(),
                        path: printable(&machine.show(&usage.plugin.folder)).into(),
                    })
                    .collect(),
            });
            self.problems.extend(report.problems);
        }
    }
}
