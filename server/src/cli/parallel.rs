//! Works through the units of a scope on all cores, and shows the progress.

use rayon::prelude::*;

use super::progress::TerminalProgress;
use super::project::Project;
use crate::document::Role;
use crate::lint::driver::{self, Unit};
use crate::workspace::FileContext;
use crate::workspace::reference_graph::ReferenceGraph;

/// What `work` gives for each unit, in their order.
pub fn map<T: Send>(
    units: &[Unit],
    verb: &'static str,
    work: impl Fn(&Unit) -> T + Sync,
) -> Vec<T> {
    let progress = TerminalProgress::new(verb, units.len());
    let run = |unit| {
        let result = work(unit);
        progress.advance();
        result
    };
    units.par_iter().with_max_len(4).map(run).collect()
}

/// Like `map`, for each checked file except config files.
pub fn visit<T: Send>(
    project: &Project,
    units: &[Unit],
    verb: &'static str,
    visit: impl Fn(&FileContext, &ReferenceGraph) -> Option<T> + Sync,
) -> Vec<T> {
    let by_unit = map(units, verb, |unit| {
        let mut results = Vec::new();
        driver::for_each_file(&project.workspace, unit, |file, graph| {
            if file.role != Role::Config {
                results.extend(visit(file, graph));
            }
        });
        results
    });
    by_unit.into_iter().flatten().collect()
}
