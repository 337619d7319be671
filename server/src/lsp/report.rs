//! The report on closed files, for workspace diagnostics and the Skills view. It runs the same
//! units as `check`: the touched ones at once, and all after a pause if they may be affected.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::diagnostics::Diagnostics;
use super::outbox::ProgressSender;
use super::queue::SkillsRequest;
use super::skills::{Discovery, Item, Skills, SkillsChanged};
use super::snapshot::Snapshot;
use super::state::SharedState;
use crate::lint::FixScope;
use crate::lint::driver::{self, Unit};
use crate::text::paths;
use crate::workspace::ChangedPaths;

/// The report stops this often, so that the indexer can take in new changes.
const SLICE: Duration = Duration::from_millis(50);
/// Between the last change and the recheck of all units, or the notification to the Skills view.
const PAUSE: Duration = Duration::from_millis(300);
/// A larger workspace waits for a longer pause, since its recheck costs more.
const PAUSE_PER_UNIT: Duration = Duration::from_millis(1);

#[derive(Default)]
pub struct Report {
    units: BTreeMap<Unit, UnitReport>,
    /// New and touched units, which go before those of a full pass.
    touched: BTreeSet<Unit>,
    /// What is left of the running pass over all units.
    pass: Vec<Unit>,
    needs_pass: bool,
    pause_ends: Option<Instant>,
    progress: Option<ProgressSender>,
    /// Whether the units' reports have items for the Skills view.
    has_items: bool,
    is_view_outdated: bool,
    discovery: Option<Discovery>,
    requests: Vec<SkillsRequest>,
}

#[derive(Default)]
struct UnitReport {
    files_with_findings: Vec<PathBuf>,
    item: Option<Box<Item>>,
}

impl Report {
    /// When `advance` has something to do.
    pub fn next_deadline(&self) -> Option<Instant> {
        let is_busy =
            !self.touched.is_empty() || !self.pass.is_empty() || !self.requests.is_empty();
        if is_busy { Some(Instant::now()) } else { self.pause_ends }
    }

    /// Makes every unit count as new.
    pub fn start_scan(&mut self, snapshot: &Snapshot, has_index: bool) {
        self.units.clear();
        let is_slow = !snapshot.workspace.roots.is_empty()
            && (!has_index || snapshot.features.workspace_diagnostics);
        if is_slow && snapshot.editor.shows_progress && self.progress.is_none() {
            self.progress = Some(snapshot.outbox.start_progress("Scanning skills"));
        }
    }

    /// For after a change to what the clients would find.
    pub fn forget_discovery(&mut self) {
        self.is_view_outdated |= self.discovery.take().is_some();
    }

    pub fn add_requests(&mut self, requests: &mut Vec<SkillsRequest>) {
        self.requests.append(requests);
    }

    pub fn invalidate(&mut self, snapshot: &Snapshot, changes: &ChangedPaths, affects_all: bool) {
        if std::mem::replace(&mut self.has_items, snapshot.has_skills_view)
            != snapshot.has_skills_view
            || !snapshot.checks_closed_files()
        {
            self.units.clear();
        }
        if snapshot.checks_closed_files() {
            self.needs_pass |= affects_all && !self.units.is_empty();
            if affects_all || self.units.is_empty() {
                self.replace_units(driver::units(&snapshot.workspace));
            }
            self.add_touched(snapshot, changes);
        }
        self.pause_ends = None;
    }

    fn replace_units(&mut self, units: BTreeSet<Unit>) {
        let mut old = std::mem::take(&mut self.units);
        for unit in units {
            let known = old.remove(&unit);
            if known.is_none() {
                self.touched.insert(unit.clone());
            }
            self.units.insert(unit, known.unwrap_or_default());
        }
        self.is_view_outdated |= old.values().any(|gone| gone.item.is_some());
    }

    fn add_touched(&mut self, snapshot: &Snapshot, changes: &ChangedPaths) {
        if changes.is_empty() {
            return;
        }
        let affected = snapshot.workspace.index.folders_affected_by(changes);
        let affected: FxHashSet<&Path> = affected.map(|folder| &*folder.path).collect();
        let containing: FxHashSet<&Path> =
            affected.iter().flat_map(|folder| folder.ancestors()).collect();
        let touched = self.units.keys().filter(|unit| match unit {
            Unit::Skill(skill) => containing.contains(&*skill.root),
            _ => affected.contains(paths::parent(unit.path())) || changes.cover(unit.path()),
        });
        self.touched.extend(touched.cloned());
    }

    /// Checks units for one slice of time. Once none is left, it brings the editor up to date.
    pub fn advance(&mut self, snapshot: &Snapshot, state: &SharedState) {
        let started = Instant::now();
        let has_paused =
            self.pause_ends.is_some_and(|end| end <= started) || !self.requests.is_empty();
        if has_paused && self.pass.is_empty() && std::mem::take(&mut self.needs_pass) {
            self.pass = self.units.keys().cloned().collect();
        }
        while let Some(unit) = self.touched.pop_first().or_else(|| self.pass.pop()) {
            self.check(&unit, snapshot, state);
            if started.elapsed() >= SLICE && !(self.touched.is_empty() && self.pass.is_empty()) {
                let done = self.units.len().saturating_sub(self.touched.len() + self.pass.len());
                self.progress
                    .iter()
                    .for_each(|progress| _ = progress.send((done, self.units.len())));
                return;
            }
        }
        self.progress = None;
        self.clear_fixed_files(snapshot, state);
        if has_paused {
            self.pause_ends = None;
            self.update_skills_view(snapshot);
        }
        if self.needs_pass || self.is_view_outdated {
            let units = if self.needs_pass { self.units.len() as u32 } else { 0 };
            self.pause_ends.get_or_insert(Instant::now() + PAUSE + PAUSE_PER_UNIT * units);
        }
    }

    fn check(&mut self, unit: &Unit, snapshot: &Snapshot, state: &SharedState) {
        let Some(report) = self.units.get_mut(unit) else { return };
        let mut files = Vec::new();
        driver::check(&snapshot.workspace, unit, FixScope::None, |_, checked| files.push(checked));
        files.retain(|checked| !checked.findings.is_empty());
        if self.has_items {
            let item = Item::of(snapshot, unit, &files).map(Box::new);
            self.is_view_outdated |= std::mem::replace(&mut report.item, item) != report.item;
        }
        report.files_with_findings.clear();
        for checked in files.into_iter().filter(|_| snapshot.features.workspace_diagnostics) {
            let diagnostics = Diagnostics::of(snapshot.converter(), &checked);
            state.lock().publish_closed(&checked.path, diagnostics);
            report.files_with_findings.push(checked.path);
        }
    }

    /// Runs last, because a file may pass from one unit to another.
    fn clear_fixed_files(&self, snapshot: &Snapshot, state: &SharedState) {
        let reports = self.units.values().filter(|_| snapshot.features.workspace_diagnostics);
        let faulty: FxHashSet<&PathBuf> =
            reports.flat_map(|report| &report.files_with_findings).collect();
        let mut state = state.lock();
        let fixed = state.published_closed.keys().filter(|path| !faulty.contains(path));
        for path in fixed.cloned().collect::<Vec<_>>() {
            state.clear_diagnostics(&path);
        }
    }

    fn update_skills_view(&mut self, snapshot: &Snapshot) {
        if std::mem::take(&mut self.is_view_outdated) && self.requests.is_empty() {
            snapshot.outbox.notify::<SkillsChanged>(());
        }
        for (client, answer) in std::mem::take(&mut self.requests) {
            let items: Vec<&Item> =
                self.units.values().filter_map(|report| report.item.as_deref()).collect();
            self.discovery.take_if(|discovery| !discovery.is_for(client));
            let discovery =
                self.discovery.get_or_insert_with(|| Discovery::of(snapshot, &items, client));
            let _ = answer.send(Skills::of(&items, discovery));
        }
    }
}
