//! `check --fix` and `check --diff`.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use super::baseline::Baseline;
use super::project::Project;
use super::scope::CheckScope;
use super::{Result, diff, output, parallel, report};
use crate::document::Document;
use crate::document::Format;
use crate::document::Role;
use crate::host::write;
use crate::lint::Applicability;
use crate::lint::Finding;
use crate::lint::driver;
use crate::lint::fix_all::{FixFailure, FixOutcome, fix_all};
use crate::refactor::copy;
use crate::refactor::{Change, moves};
use crate::text::paths;
use crate::text::words::count;
use crate::workspace::FileContext;
use crate::workspace::Skill;
use crate::workspace::reference_graph::ReferenceGraph;

/// A round moves each file once, and a file may need both a new name and a new folder.
const MAX_ROUNDS: usize = 3;

/// Which fixes a run applies.
pub struct Policy<'a> {
    pub applicability: Applicability,
    /// The run does not show what these record, so it does not fix it.
    pub baselines: &'a [Baseline],
}

/// The fixes of one file.
struct FileFixes {
    path: PathBuf,
    count: usize,
    change: Change,
    /// Set if the fixes give a skill another `name`, which its mentions must follow.
    new_name: Option<String>,
}

#[derive(Default)]
pub struct Applied {
    pub fixes: usize,
    renamed: Vec<(PathBuf, PathBuf)>,
    /// One message for each file that could not be fixed.
    pub failures: Vec<String>,
    /// Files were added, or fixes had to wait, so another round may find more to do.
    is_unfinished: bool,
    /// Computed, and not yet written.
    planned: Vec<FileFixes>,
}

impl Applied {
    /// A path from the command line, after the renames.
    fn renamed_path(&self, project: &Project, written: &Path) -> PathBuf {
        let path = project.locate(written).unwrap_or_default();
        let renamed = self.renamed.iter().find(|(from, _)| paths::is_within(&path, from));
        renamed.map_or(written.into(), |(from, to)| paths::after_move(&path, from, to))
    }

    fn add(&mut self, other: Self) {
        self.fixes += other.fixes;
        self.is_unfinished |= other.is_unfinished;
        self.renamed.extend(other.renamed);
        self.failures.extend(other.failures);
        self.planned.extend(other.planned);
    }

    fn fail(&mut self, project: &Project, path: &Path, cause: &str) {
        self.failures.push(format!("cannot fix {}: {cause}", project.display(path)));
    }

    /// Plans the fixes of a file. Earlier fixes of its skill may edit the same files, and then become
    /// one change with these. Fixes that would overlap wait for the next round.
    fn schedule(&mut self, mut fixes: FileFixes) {
        let shares_a_file = |other: &FileFixes| {
            fixes.change.edits.keys().any(|path| other.change.edits.contains_key(path))
        };
        let overlaps = |other: &FileFixes| {
            let mut edits = fixes
                .change
                .edits
                .iter()
                .flat_map(|(path, edits)| edits.iter().map(move |edit| (path, edit.span)));
            edits.any(|(path, span)| other.change.is_edited(path, span))
                || fixes.new_name.is_some()
                || other.new_name.is_some()
        };
        let (shared, others): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.planned).into_iter().partition(shares_a_file);
        let must_wait = shared.iter().any(overlaps);
        self.is_unfinished |= must_wait || !fixes.change.created.is_empty();
        self.planned = others;
        if must_wait {
            return self.planned.extend(shared);
        }
        // Insertions at one offset keep the order of their fixes.
        let latest = std::mem::take(&mut fixes.change);
        for other in shared {
            fixes.count += other.count;
            fixes.change.add(other.change);
        }
        fixes.change.add(latest);
        self.planned.push(fixes);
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
        policy: &Policy,
    ) -> FixOutcome {
        let hide = |document: &Document, findings: &mut Vec<Finding>| {
            policy.baselines.iter().for_each(|baseline| baseline.hide(document, findings))
        };
        let (fixed, path) = (fix_all(file, graph, policy.applicability, hide), &file.document.path);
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
    policy: &Policy,
) -> Result<Applied> {
    let (mut applied, mut paths) = (Applied::default(), paths.to_vec());
    for _ in 0..MAX_ROUNDS {
        let round = write_once(project, scope, policy);
        paths = paths.iter().map(|path| round.renamed_path(project, path)).collect();
        project.clear_caches();
        *scope = CheckScope::of(project, &paths)?;
        let is_last =
            (round.renamed.is_empty() && !round.is_unfinished) || !round.failures.is_empty();
        applied.add(round);
        if is_last {
            break;
        }
    }
    Ok(applied)
}

fn write_once(project: &Project, scope: &CheckScope, policy: &Policy) -> Applied {
    let mut applied = plan(project, scope, policy);
    // Files move only once all are fixed.
    let mut renamed = Vec::new();
    for FileFixes { path, count, mut change, .. } in std::mem::take(&mut applied.planned) {
        let moves = std::mem::take(&mut change.renamed);
        match write::apply(&change) {
            Ok(()) => {
                applied.fixes += count;
                renamed.extend(moves);
                output::eprint_styled(&report::change::leftovers(project, &change));
            }
            Err(failure) => applied.fail(project, &path, &failure.cause),
        }
    }
    let renamed = applied.order_renames(project, renamed);
    let Some((first, _)) = renamed.first() else { return applied };
    let (repository, move_count) = (with_all_referrers(project, first), renamed.len());
    let mut change = moves::edits_for(&repository.workspace, &renamed);
    change.renamed.extend(renamed);
    match write::apply(&change) {
        Ok(()) => {
            output::eprint_styled(&report::change::leftovers(project, &change));
            applied.renamed = change.renamed;
        }
        Err(failure) => {
            applied.fixes -= move_count;
            applied.fail(project, &failure.path, &failure.cause);
        }
    }
    applied
}

/// The project indexed from its repository's root, since a file outside the checked paths may refer
/// to a renamed file.
fn with_all_referrers(project: &Project, first: &Path) -> Project {
    let roots = project.workspace.roots.iter().map(PathBuf::as_path);
    let root =
        [project.repository()].into_iter().chain(roots).find(|root| paths::is_within(first, root));
    project.reindexed_from(root.unwrap_or(paths::parent(first)))
}

fn stays_inside(file: &FileContext, change: &Change) -> bool {
    file.is_inside_workspace(&file.document.path)
        && change.renamed.iter().all(|(_, to)| file.is_inside_workspace(paths::parent(to)))
}

/// Prints the buffer at `path` with its fixes applied, and replaces the buffer with that text.
pub fn print_fixed(project: &mut Project, path: &Path, policy: &Policy) -> Result<Applied> {
    let document = project.workspace.document(path);
    if document.unreadable.is_some() {
        return Err(
            "standard input is not UTF-8 text within the size limit, so it cannot be fixed".into(),
        );
    }
    let mut applied = Applied::default();
    let fixed = match project.workspace.file_context(path) {
        Some(file) => applied.fixes_for(project, &file, &ReferenceGraph::default(), policy),
        None => FixOutcome::default(),
    };
    let changes_other_files =
        fixed.change.has_file_operations() || fixed.change.edits.keys().any(|other| other != path);
    applied.fixes = fixed.count - usize::from(changes_other_files);
    let text = fixed.text.unwrap_or_else(|| document.text.clone());
    output::print_content(&text)?;
    project.add_buffer(Document::new(path.to_path_buf(), text));
    Ok(applied)
}

pub fn print_diff(project: &Project, scope: &CheckScope, policy: &Policy) -> Result<Applied> {
    let mut applied = plan(project, scope, policy);
    let mut all = Change::default();
    for fixes in applied.planned.drain(..) {
        applied.fixes += fixes.count;
        all.add(fixes.change);
    }
    let files = all
        .edits
        .keys()
        .chain(all.renamed.iter().map(|(from, _)| from))
        .collect::<BTreeSet<_>>()
        .len();
    all.renamed = applied.order_renames(project, all.renamed);
    let mut base = &*project.folder;
    if let Some((first, _)) = all.renamed.first() {
        let repository = with_all_referrers(project, first);
        all.add_where_free(moves::edits_for(&repository.workspace, &all.renamed));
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

/// Computes the fixes of every file, and writes nothing.
fn plan(project: &Project, scope: &CheckScope, policy: &Policy) -> Applied {
    let results = parallel::map(&scope.units, "Fixing", |unit| {
        let mut applied = Applied::default();
        let (mut sources, mut destinations) = (BTreeSet::new(), Vec::new());
        let fix = |file: &FileContext, graph: &ReferenceGraph| {
            let FixOutcome { text, change, count, copies, .. } =
                applied.fixes_for(project, file, graph, policy);
            let path = file.document.path.clone();
            if change.is_empty() && copies.is_empty() {
                return;
            } else if !stays_inside(file, &change) {
                return applied.fail(project, &path, "a symlink leads it out of the workspace");
            }
            if !change.is_empty() {
                let new_name = text.and_then(|text| changed_name(file, text));
                applied.schedule(FileFixes { path: path.clone(), count, change, new_name });
            }
            for offset in copies {
                let Ok(plan) = copy::plan(file, offset, &destinations) else { continue };
                // One copy serves all the skill's references to that file.
                if sources.insert(plan.source.clone()) {
                    match copy::copy_into_skill(file, offset, &destinations) {
                        Ok(mut change) => {
                            // Unlike a new file, a copy has the permissions of its source.
                            let is_same = |(_, text): &mut (PathBuf, String)| {
                                plan.document.as_ref().is_some_and(|source| source.text == *text)
                            };
                            let same = change.created.extract_if(.., is_same);
                            change.copied.extend(same.map(|(path, _)| (plan.source.clone(), path)));
                            applied.schedule(FileFixes {
                                path: path.clone(),
                                count: 1,
                                change,
                                new_name: None,
                            })
                        }
                        Err(cause) => applied.fail(project, &path, &cause),
                    }
                    destinations.push(plan.destination);
                }
            }
        };
        let fix_unit = || driver::for_each_file(&project.workspace, unit, fix);
        if catch_unwind(AssertUnwindSafe(fix_unit)).is_err() {
            applied.fail(project, unit.path(), "skill-lsp failed on it; please report this");
        }
        applied
    });
    let (mut all, mut in_manifests) = (Applied::default(), Applied::default());
    for mut applied in results {
        // The fixes of several skills may edit one manifest.
        let edits_manifest = |fixes: &mut FileFixes| {
            fixes.change.edits.keys().any(|path| Format::of(path) == Format::Manifest)
        };
        for fixes in applied.planned.extract_if(.., edits_manifest) {
            in_manifests.is_unfinished = true;
            in_manifests.schedule(fixes);
        }
        all.add(applied);
    }
    all.add(in_manifests);
    follow_new_names(project, &mut all.planned);
    all
}

fn changed_name(file: &FileContext, fixed_text: String) -> Option<String> {
    let old = file.document.field_text("name").filter(|_| file.role == Role::SkillFile)?;
    let fixed = file.with_text(fixed_text);
    fixed.document.field_text("name").filter(|new| *new != old).map(String::from)
}

/// Updates the mentions of each skill that gets another name. All the files concerned become one
/// change, so that they are written together or not at all.
fn follow_new_names(project: &Project, planned: &mut Vec<FileFixes>) {
    let new_names: Vec<_> = planned
        .iter()
        .filter_map(|fixes| Some((Skill::at(&fixes.path), fixes.new_name.as_deref()?)))
        .collect();
    let Some(path) = new_names.first().map(|(skill, _)| skill.file.clone()) else { return };
    let mentions =
        moves::edits_with_names(&with_all_referrers(project, &path).workspace, &[], &new_names);
    let mut joint = FileFixes { path, count: 0, change: Change::default(), new_name: None };
    let is_concerned = |fixes: &mut FileFixes| {
        fixes.new_name.is_some() || mentions.edits.contains_key(&fixes.path)
    };
    for fixes in planned.extract_if(.., is_concerned) {
        joint.count += fixes.count;
        joint.change.add(fixes.change);
    }
    joint.change.add_where_free(mentions);
    planned.push(joint);
}
