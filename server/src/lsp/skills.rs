//! The answer to `skill-lsp/skills`: all that an editor's list of the workspace's skills shows.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use ls_types::{Range, Uri};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::convert::Converter;
use super::view::View;
use crate::compat::discovery::{self, Availability, Machine, SearchScope};
use crate::config::Level;
use crate::host::environment;
use crate::ide::hints::listed_bytes;
use crate::lint::FixScope;
use crate::lint::driver::{self, Unit};
use crate::spec::client::Client;
use crate::spec::limits::estimate_tokens;
use crate::text::paths;
use crate::text::words::{printable, shorten};
use crate::workspace::Skill;
use crate::workspace::files::Extent;

/// For each skill, and for each other file.
const MOST_FINDINGS: usize = 20;
const LONGEST_NAME: usize = 100;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Skills {
    /// Those that look for skills on their own.
    clients: Vec<ClientChoice>,
    /// The gravest first. A file or folder outside every skill is here only if it has findings.
    items: Vec<Item>,
    /// For the chosen client, one for each workspace folder.
    listings: Vec<Listing>,
    problems: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ClientChoice {
    id: &'static str,
    title: &'static str,
    has_folder: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Item {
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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    at_start: usize,
    on_activation: usize,
}

#[derive(Serialize)]
struct ItemFinding {
    severity: &'static str,
    rule: &'static str,
    message: String,
    /// `None` for a folder.
    uri: Option<Uri>,
    range: Range,
}

#[derive(Serialize)]
struct Listing {
    folder: String,
    offered: usize,
    /// In characters. Both are `None` for a client with no known budget.
    size: Option<usize>,
    budget: Option<usize>,
    undescribed: usize,
    notes: Vec<String>,
}

impl View {
    pub fn skills(&self, chosen: Option<&'static Client>) -> Skills {
        let workspace = &self.workspace();
        let units: Vec<Unit> = driver::units(workspace).into_iter().collect();
        let items = units
            .par_iter()
            .filter(|_| !workspace.files.is_cancelled())
            .filter_map(|unit| self.item(unit));
        let mut skills = Skills { items: items.collect(), ..Skills::default() };
        skills.items.sort_by_cached_key(|item| {
            (item.errors == 0, item.errors + item.warnings == 0, item.name.to_lowercase())
        });
        if skills.items.is_empty() {
            return skills;
        }
        let mut present = Vec::new();
        for root in workspace.roots {
            let mut machine =
                Machine::new(workspace, root, self.home_folder(), environment::variables());
            machine.shorten_paths(true);
            present.extend(machine.clients(workspace).iter().map(|client| client.id));
            if let Some(client) = chosen {
                self.add_states(&mut skills, &machine, client);
            }
        }
        let choice = |client: &Client| ClientChoice {
            id: client.id,
            title: client.title,
            has_folder: present.contains(&client.id),
        };
        skills.clients = Machine::agents().map(choice).collect();
        skills
    }

    fn item(&self, unit: &Unit) -> Option<Item> {
        let (workspace, mut findings) = (&self.workspace(), Vec::new());
        driver::check(workspace, unit, FixScope::None, |workspace, checked| {
            let converter = Converter { workspace: *workspace, unit: self.client.unit };
            for finding in
                checked.findings.into_iter().filter(|finding| finding.level >= Level::Info)
            {
                let document = checked.document.as_ref();
                let shown = ItemFinding {
                    severity: finding.level.name(),
                    rule: finding.rule.name,
                    uri: document.and_then(|document| self.uri_of(&document.path)),
                    range: document
                        .map(|document| converter.range(document, finding.span))
                        .unwrap_or_default(),
                    message: finding.message,
                };
                findings.push((finding.level, shown));
            }
        });
        findings.sort_by_key(|(level, _)| Reverse(*level));
        let mut item = match unit {
            Unit::Skill(skill) => self.of_skill(skill),
            _ => Item {
                name: printable(paths::file_name(unit.path())).into(),
                path: self.path_in_root(unit.path()),
                uri: findings.first()?.1.uri.clone(),
                ..Item::default()
            },
        };
        let count = |wanted| findings.iter().filter(|(level, _)| *level == wanted).count();
        (item.errors, item.warnings) = (count(Level::Error), count(Level::Warning));
        item.more_findings = findings.len().saturating_sub(MOST_FINDINGS);
        item.findings =
            findings.into_iter().take(MOST_FINDINGS).map(|(_, finding)| finding).collect();
        Some(item)
    }

    fn of_skill(&self, skill: &Skill) -> Item {
        let workspace = self.workspace();
        let document = match workspace.buffers.get(&skill.file) {
            Some(buffer) => buffer.document.clone(),
            None => workspace.files.read(&skill.file, Extent::Whole).into(),
        };
        let name = document.field_text("name").unwrap_or(skill.folder_name());
        Item {
            name: printable(&shorten(name, LONGEST_NAME)).into(),
            path: self.path_in_root(&skill.root),
            uri: self.uri_of(&skill.file),
            tokens: Some(Tokens {
                at_start: estimate_tokens(listed_bytes(&document)),
                on_activation: estimate_tokens(document.body().len()),
            }),
            file: skill.file.clone(),
            ..Item::default()
        }
    }

    fn path_in_root(&self, path: &Path) -> String {
        let root = self.workspace().root_of(path).unwrap_or(paths::parent(path));
        printable(&paths::relative(root, path)).into()
    }

    fn add_states(&self, skills: &mut Skills, machine: &Machine, client: &'static Client) {
        let workspace = &self.workspace();
        let is_here = |item: &Item| workspace.root_of(&item.file) == Some(machine.start());
        let files: Vec<PathBuf> = skills
            .items
            .iter()
            .filter(|item| is_here(item))
            .map(|item| item.file.clone())
            .collect();
        for report in
            discovery::discover(workspace, machine, &[client], SearchScope::Everywhere(&files))
        {
            let by_file: FxHashMap<_, _> =
                report.skills.iter().map(|skill| (&skill.canonical_file, skill)).collect();
            for item in skills.items.iter_mut().filter(|item| is_here(item)) {
                if let Some(seen) =
                    workspace.files.real_path(&item.file).and_then(|real| by_file.get(&real))
                {
                    item.state = Some(seen.label());
                    item.reason = Some(seen.reason.clone()).filter(|reason| !reason.is_empty());
                }
            }
            let usage = report.listing.as_ref();
            skills.listings.push(Listing {
                folder: paths::file_name(machine.start()).into(),
                offered: report.count(Availability::Offered),
                size: usage.map(|usage| usage.size),
                budget: usage.map(|usage| usage.budget),
                undescribed: usage.map_or(0, |usage| usage.undescribed.len()),
                notes: usage.map(|usage| usage.sentences()).unwrap_or_default(),
            });
            skills.problems.extend(report.problems);
        }
    }
}
