//! The skills that a client does not reach, each with the reason and a remedy.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::found::Found;
use super::remedies::Remedies;
use super::roots::OpenRoot;
use super::scan::Kind;
use super::sight::{Hindrance, Seen, Sight};
use super::{Remedy, Sighting, State};
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::words::code;

impl Sight<'_> {
    /// The skills that the client does not reach by any way.
    pub fn elsewhere(&self, seen: &[Seen]) -> Vec<Sighting> {
        let mut files: FxHashSet<&Path> = seen.iter().map(|seen| &*seen.found.real_file).collect();
        let loaded: FxHashSet<&str> = seen
            .iter()
            .filter(|seen| seen.sighting.is_loaded())
            .map(|seen| &*seen.sighting.name)
            .collect();
        let mut unseen = Vec::new();
        if self.roots.is_empty() {
            return unseen;
        }
        let remedies =
            Remedies::new(self.workspace, self.machine, self.client(), self.roots, self.found);
        let own = |path: &Path| self.roots.iter().find(|root| root.path == path);
        let mut roots: Vec<_> =
            self.found.roots.iter().filter(|root| !root.holds_commands).collect();
        roots.sort_by_key(|root| own(&root.path).is_none());
        let in_roots =
            roots.iter().flat_map(|root| root.files.iter().map(|found| (Some(&*root.path), found)));
        for (root, found) in in_roots.chain(self.found.others.iter().map(|found| (None, found))) {
            let own_root = root.and_then(own);
            if !is_meant_as_skill(found, own_root.is_some()) || !files.insert(&found.real_file) {
                continue;
            }
            let mut skill = self.sighting(found);
            let (reason, remedy) = match own_root {
                Some(root) => self.passed_over(root, found, &remedies),
                None => {
                    let folder = root.unwrap_or(paths::parent(paths::parent(&found.file)));
                    if root.is_none() {
                        skill.common_reason =
                            Some("It lies outside the skills folders of all clients".into());
                    }
                    let how = if own(folder).is_some_and(OpenRoot::holds_commands) {
                        "looks only for flat files"
                    } else {
                        "does not look"
                    };
                    let reason = format!(
                        "It lies in {}, where this client {how}",
                        self.machine.quote(folder)
                    );
                    (reason, remedies.install(found, folder))
                }
            };
            skill.set(State::Unseen, reason, remedy);
            // Many repositories keep a copy for each client.
            if own_root.is_none() && loaded.contains(&*skill.name) {
                skill.common_reason = Some("It lies elsewhere, but a namesake is loaded".into());
                skill.remedy = None;
            }
            unseen.push(skill);
        }
        unseen
    }

    /// Why the client does not take a file in one of its own roots.
    fn passed_over(&self, root: &OpenRoot, found: &Found, remedies: &Remedies) -> (String, Remedy) {
        let name = paths::file_name(&found.file);
        match (found.kind, self.hindrance(root, found)) {
            (Kind::DeadLink, _) => (
                "It is a symlink that leads nowhere".into(),
                Remedy::RemoveLink(found.file.clone()),
            ),
            (Kind::Loose, _) if name.eq_ignore_ascii_case(SKILL_FILE) => (
                format!("Its file is called {}, not `{SKILL_FILE}`", code(name)),
                remedies.bring(found, root, true),
            ),
            (Kind::Loose, _) => (
                format!("It is a flat file, not `NAME/{SKILL_FILE}`"),
                remedies.bring(found, root, true),
            ),
            (_, Some(Hindrance::Barrier(barrier))) => (
                barrier.as_sentence(&self.machine.show(&root.path)),
                remedies.get_past(&barrier, root, found),
            ),
            (_, Some(Hindrance::Ignored)) => {
                let place = self.machine.quote(&root.path);
                (
                    format!("An ignore file in {place} matches it"),
                    Remedy::Words(format!("Take its pattern out of the ignore file in {place}")),
                )
            }
            (_, None) => match self
                .client()
                .place
                .listing
                .as_ref()
                .and_then(|rules| rules.most_loaded_per_root)
            {
                Some(most) => {
                    let reason = format!(
                        "Only the first {} skills in {} are loaded",
                        self.settings.count(most),
                        self.machine.quote(&root.path)
                    );
                    (reason, Remedy::Words(format!("Raise `{}`", most.setting)))
                }
                None => {
                    let file = self.machine.quote(&self.machine.start().join(SKILL_FILE));
                    (
                        format!("The search ends at {file}"),
                        Remedy::Words(format!("Move {file} into a folder of its own")),
                    )
                }
            },
        }
    }
}

/// Tells a misplaced skill from a page of notes, and from a dependency's files.
fn is_meant_as_skill(found: &Found, is_in_own_root: bool) -> bool {
    let name = paths::file_name(&found.file);
    match found.kind {
        Kind::SkillFile => {
            is_in_own_root || found.way.folders.iter().all(|name| name != "node_modules")
        }
        Kind::DeadLink => is_in_own_root,
        Kind::Loose if name.eq_ignore_ascii_case(SKILL_FILE) => true,
        Kind::Loose => {
            let is_in_client_folder = is_in_own_root
                && found
                    .file
                    .ancestors()
                    .nth(2)
                    .is_some_and(|holder| paths::file_name(holder).starts_with('.'));
            let is_named_as_notes =
                paths::split_extension(name).0.chars().all(|c| !c.is_lowercase());
            found.way.folders.is_empty()
                && (found.has_description || is_in_client_folder && !is_named_as_notes)
                && !name.eq_ignore_ascii_case("README.md")
        }
    }
}
