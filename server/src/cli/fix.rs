//! `check --fix` and `check --diff`.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use super::project::Project;
use super::scope::Scope;
use super::{Result, diff, output, parallel, report};
use crate::document::Document;
use crate::host::write;
use crate::lint::Safety;
use crate::lint::driver;
use crate::lint::fix_all::{Fixed, Stalled, fix_all};
use crate::refactor::{Change, moves};
use crate::text::paths;
use crate::text::words::count;
use crate::workspace::Subject;
use crate::workspace::reach::Reach;

/// A round moves a file once, and it may need both another name and another folder.
const MOST_ROUNDS: usize = 3;

#[derive(Default)]
pub struct Applied {
    pub fixes: usize,
    renamed: Vec<(PathBuf, PathBuf)>,
    /// Why each file that could not be fixed was left as it was.
    failures: Vec<String>,
    /// For `--diff`.
    changes: Vec<Change>,
}

impl Applied {
    /// What a path from the command line is called now.
    fn follow(&self, project: &Project, written: &Path) -> PathBuf {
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

    /// What is in a folder comes before the folder. Of two that want one place, one stays.
    fn in_order(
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

    /// Works out a file's fixes, and says so if some had to be left.
    fn fixes_for(
        &mut self,
        project: &Project,
        subject: &Subject,
        reach: &Reach,
        safety: Safety,
    ) -> Fixed {
        let (fixed, path) = (fix_all(subject, reach, safety), &subject.document.path);
        match &fixed.stalled {
            Some(stalled @ Stalled::DoesNotSettle(_)) => {
                self.fail(project, path, &stalled.describe())
            }
            Some(stalled) => {
                output::note(&format!("In {}, {}.", project.display(path), stalled.describe()))
            }
            None => {}
        }
        fixed
    }
}

/// Leaves `project` and `scope` as the disk is afterwards. `paths` are those that `scope` is of.
pub fn write(
    project: &mut Project,
    scope: &mut Scope,
    paths: &[PathBuf],
    safety: Safety,
) -> Result<Applied> {
    let (mut applied, mut paths) = (Applied::default(), paths.to_vec());
    for _ in 0..MOST_ROUNDS {
        let round = write_once(project, scope, safety);
        paths = paths.iter().map(|path| round.follow(project, path)).collect();
        project.forget_disk();
        *scope = Scope::of(project, &paths)?;
        let is_last = round.renamed.is_empty() || !round.failures.is_empty();
        applied.add(round);
        if is_last {
            break;
        }
    }
    Ok(applied)
}

fn write_once(project: &Project, scope: &Scope, safety: Safety) -> Applied {
    let mut applied = for_each_fixed(project, scope, safety, |subject, mut fixed, applied| {
        let path = &subject.document.path;
        if !stays_inside(subject, &fixed.change) {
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
    let renamed = applied.in_order(project, renamed);
    let Some(whole) = with_all_referrers(project, &renamed) else { return applied };
    let mut change = moves::edits_for(&whole.workspace(), &renamed);
    change.renamed = renamed;
    match write::apply(&change) {
        Ok(()) => {
            output::aside(&report::change::leftovers(project, &change));
            applied.renamed = change.renamed;
        }
        Err(failure) => {
            applied.fixes -= change.renamed.len();
            applied.fail(project, &failure.path, &failure.cause);
        }
    }
    applied
}

/// The project with everything that may refer to what is renamed, whatever part of it is checked.
fn with_all_referrers(project: &Project, renamed: &[(PathBuf, PathBuf)]) -> Option<Project> {
    let (first, _) = renamed.first()?;
    let roots = project.snapshot.roots.iter().map(PathBuf::as_path);
    let root =
        [project.repository()].into_iter().chain(roots).find(|root| paths::is_within(first, root));
    Some(project.reaching(root.unwrap_or(paths::parent(first))))
}

fn stays_inside(subject: &Subject, change: &Change) -> bool {
    subject.confines(&subject.document.path)
        && change.renamed.iter().all(|(_, to)| subject.confines(paths::parent(to)))
}

/// Prints the buffer at `path` with its fixes, and keeps it so.
pub fn print_fixed(project: &mut Project, path: &Path, safety: Safety) -> Result<Applied> {
    let document = project.workspace().document(path);
    if document.unreadable.is_some() {
        return Err(
            "standard input is not UTF-8 text within the size limit, so it cannot be fixed".into(),
        );
    }
    let mut applied = Applied::default();
    let fixed = match project.workspace().subject(path) {
        Some(subject) => applied.fixes_for(project, &subject, &Reach::default(), safety),
        None => Fixed::default(),
    };
    applied.fixes = fixed.count - fixed.change.renamed.len();
    let text = fixed.text.unwrap_or_else(|| document.text.clone());
    output::print_content(&text)?;
    project.add_buffer(Document::new(path.to_path_buf(), text));
    Ok(applied)
}

pub fn print_diff(project: &Project, scope: &Scope, safety: Safety) -> Result<Applied> {
    let mut applied = for_each_fixed(project, scope, safety, |subject, fixed, applied| {
        if stays_inside(subject, &fixed.change) {
            applied.fixes += fixed.count;
            applied.changes.push(fixed.change);
        }
    });
    let files = applied.changes.len();
    let mut all = Change::default();
    for change in applied.changes.drain(..) {
        all.add(change);
    }
    all.renamed = applied.in_order(project, all.renamed);
    let mut base = &*project.folder;
    if let Some(whole) = with_all_referrers(project, &all.renamed) {
        for (document, edits) in moves::edits_for(&whole.workspace(), &all.renamed).into_edits() {
            for edit in edits {
                all.edit_if_free(&document, edit);
            }
        }
        // With a rename in it, git takes the paths to start from the repository.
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

/// Calls `use_fixes` for each file that has any.
fn for_each_fixed(
    project: &Project,
    scope: &Scope,
    safety: Safety,
    use_fixes: impl Fn(&Subject, Fixed, &mut Applied) + Sync,
) -> Applied {
    let results = parallel::map(&scope.units, "Fixing", |unit| {
        let mut applied = Applied::default();
        let fix = |subject: &Subject, reach: &Reach| {
            let fixed = applied.fixes_for(project, subject, reach, safety);
            if !fixed.change.is_empty() {
                use_fixes(subject, fixed, &mut applied);
            }
        };
        let fix_unit = || driver::for_each_subject(&project.workspace(), unit, fix);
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
