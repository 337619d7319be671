//! `check --fix` and `check --diff`.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use super::project::Project;
use super::scope::CheckScope;
use super::{Result, diff, output, parallel, report};
use crate::document::Document;
use crate::host::write;
use crate::lint::Applicability;
use crate::lint::driver;
use crate::lint::fix_all::{FixFailure, FixOutcome, fix_all};
use crate::refactor::{Change, moves};
use crate::text::paths;
use crate::text::words::count;
use crate::workspace::FileContext;
use crate::workspace::reference_graph::ReferenceGraph;

/// A round moves each file once, and a file may need both a new name and a new folder.
const MAX_ROUNDS: usize = 3;

#[derive(Default)]
pub struct Applied {
    pub fixes: usize,
    renamed: Vec<(PathBuf, PathBuf)>,
    /// One message for each file that could not be fixed.
    failures: Vec<String>,
    /// For `--diff`.
    changes: Vec<Change>,
}

impl Applied {
    /// A path from the command line, after the renames.
    fn renamed_path(&self, project: &Project, written: &Path) -> PathBuf {
        let path = project.locate(written).unwrap_or_default();
        let renamed = self.renamed.iter().find(|(from, _)| paths::is_within(&path, from));
        renamed.map_or(written.into(), |(from, to)| paths::after_move(&path, from, to))
    }

    pub fn into_result(mut self) -> Result<()> {
        let last = self.failures.pop();
        for failure in &self.failures {
            output::error(failure);
        }
        last.map_or(Ok(()), Err)
    }

    fn add(&mut self, other: Self) {
        self.fixes += other.fixes;
        self.renamed.extend(other.renamed);
        self.failures.extend(other.failures);
        self.changes.extend(other.changes);
    }

    fn fail(&mut self, project: &Project, path: &Path, cause: &str) {
        self.failures.push(format!("cannot fix {}: {cause}", project.display(path)));
    }

    /// Renames children before their folder, and skips a second rename to the same path.
    fn order_renames(
        &mut self,
        project: &Project,
        mut renamed: Vec<(PathBuf, PathBuf)>,
    ) -> Vec<(PathBuf, PathBuf)> {
        renamed.sort_by(|a, b| b.cmp(a));
        let mut taken = BTreeSet::new();
        for (from, to) in renamed.extract_if(.., |(_, to)| !taken.insert(to.clone())) {
            self.fixes -= 1;
            self.fail(project, &from, &format!("another file moves to {}", project.display(&to)));
        }
        renamed
    }

    /// Computes a file's fixes, and reports any that could not be applied.
    fn fixes_for(
        &mut self,
        project: &Project,
        file: &FileContext,
        graph: &ReferenceGraph,
        applicability: Applicability,
    ) -> FixOutcome {
        let (fixed, path) = (fix_all(file, graph, applicability), &file.document.path);
        match &fixed.failure {
            Some(failure @ FixFailure::DoesNotConverge(_)) => {
                self.fail(project, path, &failure.describe())
            }
            Some(failure) => {
                output::note(&format!("In {}, {}.", project.display(path), failure.describe()))
            }
            None => {}
        }
        fixed
    }
}

/// Applies the fixes, and reloads `project` and `scope` from the disk. `scope` was built from
/// `paths`.
pub fn write(
    project: &mut Project,
    scope: &mut CheckScope,
    paths: &[PathBuf],
    applicability: Applicability,
) -> Result<Applied> {
    let (mut applied, mut paths) = (Applied::default(), paths.to_vec());
    for _ in 0..MAX_ROUNDS {
        let round = write_once(project, scope, applicability);
        paths = paths.iter().map(|path| round.renamed_path(project, path)).collect();
        project.clear_caches();
        *scope = CheckScope::of(project, &paths)?;
        let is_last = round.renamed.is_empty() || !round.failures.is_empty();
        applied.add(round);
        if is_last {
            break;
        }
    }
    Ok(applied)
}

fn write_once(project: &Project, scope: &CheckScope, applicability: Applicability) -> Applied {
    let mut applied = for_each_fixed(project, scope, applicability, |file, mut fixed, applied| {
        let path = &file.document.path;
        if !stays_inside(file, &fixed.change) {
            return applied.fail(project, path, "a symlink leads it out of the workspace");
        }
        let renamed = std::mem::take(&mut fixed.change.renamed);
        match write::apply(&fixed.change) {
            Ok(()) => {
                applied.fixes += fixed.count;
                applied.renamed.extend(renamed);
            }
            Err(failure) => applied.fail(project, path, &failure.cause),
        }
    });
    // Files move only once all are fixed.
    let renamed = std::mem::take(&mut applied.renamed);
    let renamed = applied.order_renames(project, renamed);
    let Some(repository) = with_all_referrers(project, &renamed) else { return applied };
    let mut change = moves::edits_for(&repository.workspace, &renamed);
    change.renamed = renamed;
    match write::apply(&change) {
        Ok(()) => {
            output::eprint_styled(&report::change::leftovers(project, &change));
            applied.renamed = change.renamed;
        }
        Err(failure) => {
            applied.fixes -= change.renamed.len();
            applied.fail(project, &failure.path, &failure.cause);
        }
    }
    applied
}

/// The project indexed from its repository's root, since a file outside the checked paths may refer
/// to a renamed file.
fn with_all_referrers(project: &Project, renamed: &[(PathBuf, PathBuf)]) -> Option<Project> {
    let (first, _) = renamed.first()?;
    let roots = project.workspace.roots.iter().map(PathBuf::as_path);
    let root =
        [project.repository()].into_iter().chain(roots).find(|root| paths::is_within(first, root));
    Some(project.reindexed_from(root.unwrap_or(paths::parent(first))))
}

fn stays_inside(file: &FileContext, change: &Change) -> bool {
    file.is_inside_workspace(&file.document.path)
        && change.renamed.iter().all(|(_, to)| file.is_inside_workspace(paths::parent(to)))
}

/// Prints the buffer at `path` with its fixes applied, and replaces the buffer with that text.
pub fn print_fixed(
    project: &mut Project,
    path: &Path,
    applicability: Applicability,
) -> Result<Applied> {
    let document = project.workspace.document(path);
    if document.unreadable.is_some() {
        return Err(
            "standard input is not UTF-8 text within the size limit, so it cannot be fixed".into(),
        );
    }
    let mut applied = Applied::default();
    let fixed = match project.workspace.file_context(path) {
        Some(file) => applied.fixes_for(project, &file, &ReferenceGraph::default(), applicability),
        None => FixOutcome::default(),
    };
    applied.fixes = fixed.count - fixed.change.renamed.len();
    let text = fixed.text.unwrap_or_else(|| document.text.clone());
    output::print_content(&text)?;
    project.add_buffer(Document::new(path.to_path_buf(), text));
    Ok(applied)
}

pub fn print_diff(
    project: &Project,
    scope: &CheckScope,
    applicability: Applicability,
) -> Result<Applied> {
    let mut applied = for_each_fixed(project, scope, applicability, |file, fixed, applied| {
        if stays_inside(file, &fixed.change) {
            applied.fixes += fixed.count;
            applied.changes.push(fixed.change);
        }
    });
    let files = applied.changes.len();
    let mut all = Change::default();
    for change in applied.changes.drain(..) {
        all.add(change);
    }
    all.renamed = applied.order_renames(project, all.renamed);
    let mut base = &*project.folder;
    if let Some(repository) = with_all_referrers(project, &all.renamed) {
        for (document, edits) in moves::edits_for(&repository.workspace, &all.renamed).into_edits()
        {
            for edit in edits {
                all.edit_if_free(&document, edit);
            }
        }
        // `git apply` reads the paths of a patch with renames relative to the repository's root.
        base = project.git_root().unwrap_or(base);
    }
    diff::print(&diff::patch(project, &all, base)?)?;
    output::note(&format!(
        "Would fix {} in {}.",
        count(applied.fixes, "finding"),
        count(files, "file")
    ));
    Ok(applied)
}

/// Calls `use_fixes` for each file that has fixes.
fn for_each_fixed(
    project: &Project,
    scope: &CheckScope,
    applicability: Applicability,
    use_fixes: impl Fn(&FileContext, FixOutcome, &mut Applied) + Sync,
) -> Applied {
    let results = parallel::map(&scope.units, "Fixing", |unit| {
        let mut applied = Applied::default();
        let fix = |file: &FileContext, graph: &ReferenceGraph| {
            let fixed = applied.fixes_for(project, file, graph, applicability);
            if !fixed.change.is_empty() {
                use_fixes(file, fixed, &mut applied);
            }
        };
        let fix_unit = || driver::for_each_file(&project.workspace, unit, fix);
        if catch_unwind(AssertUnwindSafe(fix_unit)).is_err() {
            applied.fail(project, unit.path(), "skill-lsp failed on it; please report this");
        }
        applied
    });
    let mut all = Applied::default();
    for applied in results {
        all.add(applied);
    }
    all
}
