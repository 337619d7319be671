//! The skills that a client does not reach, each with the reason and a remedy.

use crate::workspace::Skill;
use crate::workspace::client_folders::Installation;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::client_scan::{Candidate, Discovery};
use super::copies::InstalledCopies;
use super::inventory::FoundFile;
use super::inventory::ScannedRoot;
use super::remedies::Remedies;
use super::roots::ResolvedRoot;
use super::scan::Contents;
use super::scan::FileKind;
use super::skill_path::SkipReason;
use super::status::Source;
use super::status::{Availability, Remedy, SkillStatus};
use crate::spec::fields::SKILL_FILE;
use crate::spec::fields::SKILLS_FOLDER;
use crate::text::paths;
use crate::text::words::code;

impl Discovery<'_> {
    /// The skills in the inventory that are not among the client's `candidates` by any path.
    pub fn unreachable(&self, candidates: &[Candidate]) -> Vec<SkillStatus> {
        let mut files: FxHashSet<&Path> =
            candidates.iter().map(|candidate| &*candidate.found.canonical_file).collect();
        let loaded: FxHashSet<&str> = candidates
            .iter()
            .filter(|candidate| candidate.status.is_loaded())
            .filter_map(|candidate| candidate.status.name.rsplit(':').next())
            .collect();
        let mut statuses = Vec::new();
        if self.roots.is_empty() {
            return statuses;
        }
        let remedies =
            Remedies::new(self.workspace, self.machine, self.client(), self.roots, self.inventory);
        let copies = InstalledCopies::new(self.plugins, candidates);
        let client_root =
            |path: &Path| self.roots.iter().find(|root| root.path == path && root.plugin.is_none());
        let own_roots = self.roots.iter().filter(|root| !root.holds_commands());
        let own = own_roots.filter_map(|root| Some((Some(root), self.inventory.in_root(root)?)));
        let is_foreign = |root: &&ScannedRoot| {
            root.contents == Contents::Skills
                && client_root(&root.path).is_none_or(ResolvedRoot::holds_commands)
        };
        let roots =
            own.chain(self.inventory.roots.iter().filter(is_foreign).map(|root| (None, root)));
        let in_roots = roots.flat_map(|(own, root)| {
            root.files.iter().map(move |found| (own, Some(&*root.path), found))
        });
        for (own_root, root, found) in
            in_roots.chain(self.inventory.others.iter().map(|found| (None, None, found)))
        {
            if !is_meant_as_skill(found, own_root.is_some()) || !files.insert(&found.canonical_file)
            {
                continue;
            }
            let mut skill = self.status(found, own_root.and_then(|root| root.plugin.as_ref()));
            if let Some(root) = own_root {
                let (reason, remedy) = self.explain_skipped(root, found, &remedies);
                let is_hidden =
                    matches!(self.skip_reason(root, found), Some(SkipReason::Command(_)));
                skill.set(
                    if is_hidden { Availability::Shadowed } else { Availability::Unseen },
                    reason,
                    remedy,
                );
                statuses.push(skill);
                continue;
            }
            let folder = root.unwrap_or(paths::parent(paths::parent(&found.file)));
            let how = if client_root(folder).is_some() {
                "looks only for flat files"
            } else {
                "does not look"
            };
            let reason =
                format!("It lies in {}, where this client {how}", self.machine.quote(folder));
            skill.set(Availability::Unseen, reason, remedies.install(found, folder));
            let is_source = root.is_none_or(|root| {
                self.machine.project_folders.iter().any(|level| level.join(SKILLS_FOLDER) == root)
            });
            if is_source
                && client_root(folder).is_none()
                && Installation::at(self.workspace, &Skill::at(&found.file)).is_none()
            {
                skill.source = Some(Source::NotInstalled);
                skill.group_reason =
                    Some("It lies outside the skills folders of all clients".into());
                copies.explain(self.workspace, self.client(), found, &mut skill);
                if let Some((Availability::Rejected, reason)) =
                    self.refusal(&found.loaded[self.client_index])
                {
                    skill.group_reason = None;
                    skill.set(
                        Availability::Unseen,
                        format!("{reason}, so it would not load if it were installed"),
                        Remedy::Check,
                    );
                }
            }
            // Many repositories keep a copy for each client.
            if !matches!(skill.remedy, None | Some(Remedy::Plugin { .. } | Remedy::Check))
                && loaded.contains(&*skill.name)
            {
                skill.group_reason = Some(
                    "The client does not read this copy, but loads another skill of the same name"
                        .into(),
                );
                skill.remedy = None;
            }
            statuses.push(skill);
        }
        statuses
    }

    /// Why the client skips a file in one of its own roots.
    fn explain_skipped(
        &self,
        root: &ResolvedRoot,
        found: &FoundFile,
        remedies: &Remedies,
    ) -> (String, Remedy) {
        let name = paths::file_name(&found.file);
        match (found.kind, self.skip_reason(root, found)) {
            (FileKind::DeadLink, _) => (
                "It is a symlink that leads nowhere".into(),
                Remedy::RemoveLink(found.file.clone()),
            ),
            (FileKind::Loose, _) if name.eq_ignore_ascii_case(SKILL_FILE) => (
                format!("Its file is called {}, not `{SKILL_FILE}`", code(name)),
                remedies.move_into_root(found, root, true),
            ),
            (FileKind::Loose, _) => (
                format!("It is a flat file, not `NAME/{SKILL_FILE}`"),
                remedies.move_into_root(found, root, true),
            ),
            (_, Some(reason)) => (
                reason.as_sentence(&self.machine.show(&root.path)),
                remedies.for_skipped(&reason, root, found),
            ),
            (_, None) => match self
                .client()
                .discovery
                .listing
                .as_ref()
                .and_then(|rules| rules.max_loaded_per_root)
            {
                Some(max) => {
                    let reason = format!(
                        "Only the first {} skills in {} are loaded",
                        self.settings.count(max),
                        self.machine.quote(&root.path)
                    );
                    (reason, Remedy::Advice(format!("Raise `{}`", max.setting)))
                }
                None => {
                    let file = self.machine.quote(&self.machine.start().join(SKILL_FILE));
                    (
                        format!("The search ends at {file}"),
                        Remedy::Advice(format!("Move {file} into a folder of its own")),
                    )
                }
            },
        }
    }
}

/// Tells a misplaced skill from a page of notes, and from a dependency's files.
fn is_meant_as_skill(found: &FoundFile, is_in_own_root: bool) -> bool {
    let name = paths::file_name(&found.file);
    match found.kind {
        FileKind::SkillFile => {
            is_in_own_root || found.skill_path.folders.iter().all(|name| name != "node_modules")
        }
        FileKind::DeadLink => is_in_own_root,
        FileKind::Loose if name.eq_ignore_ascii_case(SKILL_FILE) => true,
        FileKind::Loose => {
            let is_in_client_folder = is_in_own_root
                && found
                    .file
                    .ancestors()
                    .nth(2)
                    .is_some_and(|folder| paths::file_name(folder).starts_with('.'));
            let is_named_as_notes =
                paths::split_extension(name).0.chars().all(|c| !c.is_lowercase());
            found.skill_path.folders.is_empty()
                && (found.has_description || is_in_client_folder && !is_named_as_notes)
                && !name.eq_ignore_ascii_case("README.md")
        }
    }
}
