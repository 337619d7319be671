//! The report on closed files. It runs the same units as `check`, and each again only when
//! something that it depends on has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::convert::Converter;
use super::diagnostics::Diagnostics;
use super::state::Shared;
use super::view::View;
use crate::lint::FixScope;
use crate::lint::driver::{self, Unit};
use crate::workspace::dependencies::{Changes, Dependencies};

#[derive(Default)]
pub struct Report {
    units: BTreeMap<Unit, Outcome>,
    due: BTreeSet<Unit>,
    /// How many units have findings for each file. It is two while a file passes from one to another.
    claims: FxHashMap<PathBuf, usize>,
    /// Files to clear once nothing is due, unless a unit has findings for them by then.
    released: Vec<PathBuf>,
}

#[derive(Default)]
struct Outcome {
    dependencies: Dependencies,
    files_with_findings: Vec<PathBuf>,
}

impl Report {
    pub fn is_done(&self) -> bool {
        self.due.is_empty()
    }

    /// Takes over the units of a new index.
    pub fn replan(&mut self, view: &View, is_all_due: bool) {
        let mut units = BTreeSet::new();
        if view.features.workspace_diagnostics {
            units = driver::units(&view.workspace());
        }
        let gone: Vec<_> = self.units.extract_if(.., |unit, _| !units.contains(unit)).collect();
        for (unit, outcome) in gone {
            self.due.remove(&unit);
            for path in outcome.files_with_findings {
                self.unclaim(&path);
                self.released.push(path);
            }
        }
        for unit in units {
            if is_all_due || !self.units.contains_key(&unit) {
                self.units.entry(unit.clone()).or_default();
                self.due.insert(unit);
            }
        }
    }

    pub fn invalidate(&mut self, changes: &Changes, closed: Vec<PathBuf>) {
        self.released.extend(closed);
        if !changes.is_empty() {
            let touched = self
                .units
                .iter()
                .filter(|(_, outcome)| outcome.dependencies.are_touched_by(changes));
            self.due.extend(touched.map(|(unit, _)| unit.clone()));
        }
    }

    /// Checks the units that are due, until `deadline`.
    pub fn advance(&mut self, view: &View, shared: &Shared, deadline: Instant) {
        while let Some(unit) = self.due.pop_first() {
            self.check(unit, view, shared);
            if Instant::now() >= deadline {
                break;
            }
        }
        if !self.is_done() {
            return shared
                .lock()
                .advance_progress(self.units.len() - self.due.len(), self.units.len());
        }
        for path in self.released.drain(..).filter(|path| !self.claims.contains_key(path)) {
            shared.lock().publish_closed(&path, &Diagnostics::none());
        }
    }

    fn check(&mut self, unit: Unit, view: &View, shared: &Shared) {
        let mut files_with_findings = Vec::new();
        let ((), dependencies) = Dependencies::of(&view.workspace(), |workspace| {
            driver::check(workspace, &unit, FixScope::None, |workspace, checked| {
                let path = checked.path.clone();
                let diagnostics = Diagnostics::of(
                    Converter { workspace: *workspace, unit: view.client.unit },
                    checked,
                );
                shared.lock().publish_closed(&path, &diagnostics);
                *self.claims.entry(path.clone()).or_default() += 1;
                files_with_findings.push(path);
            });
        });
        let before = self.units.insert(unit, Outcome { dependencies, files_with_findings });
        for path in before.unwrap_or_default().files_with_findings {
            if self.unclaim(&path) {
                shared.lock().publish_closed(&path, &Diagnostics::none());
            }
        }
    }

    /// Returns whether no unit has findings for the file any more.
    fn unclaim(&mut self, path: &PathBuf) -> bool {
        let claims = self.claims.remove(path).unwrap_or(1) - 1;
        if claims > 0 {
            self.claims.insert(path.clone(), claims);
        }
        claims == 0
    }
}
