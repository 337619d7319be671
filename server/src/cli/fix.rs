//! `check --fix` and `check --diff`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use clap::builder::styling::AnsiColor;
use similar::TextDiff;

use super::project::Project;
use super::scope::Scope;
use super::{Result, output};
use crate::document::Document;
use crate::host::write;
use crate::lint::Safety;
use crate::lint::driver;
use crate::lint::fix_all::{Fixed, Stalled, fix_all};
use crate::text::words::{count, printable};
use crate::workspace::Subject;
use crate::workspace::reach::Reach;

#[derive(Default)]
pub struct Applied {
    pub fixes: usize,
    renamed: Vec<(PathBuf, PathBuf)>,
    /// Why each file that could not be fixed was left as it was.
    failures: Vec<String>,
    diffs: Vec<String>,
}

impl Applied {
    /// What a path from the command line is called now.
    pub fn follow(&self, project: &Project, written: &Path) -> PathBuf {
        let path = project.locate(written).unwrap_or_default();
        let renamed = self.renamed.iter().find(|(from, _)| *from == path);
        renamed.map_or(written, |(_, to)| to).to_path_buf()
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
        self.diffs.extend(other.diffs);
    }

    fn fail(&mut self, project: &Project, path: &Path, cause: &str) {
        self.failures.push(format!("cannot fix {}: {cause}", project.display(path)));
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

pub fn write(project: &Project, scope: &Scope, safety: Safety) -> Applied {
    for_each_fixed(project, scope, safety, |subject, fixed, applied| {
        let path = &subject.document.path;
        if !subject.confines(path) {
            return applied.fail(project, path, "a symlink leads it out of the workspace");
        }
        match write::apply(&fixed.change) {
            Ok(()) => {
                applied.fixes += fixed.count;
                applied.renamed.extend(fixed.change.renamed);
            }
            Err(failure) => applied.fail(project, path, &failure.cause),
        }
    })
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
        let path = &subject.document.path;
        if subject.confines(path) {
            let new_path = fixed.change.renamed.first().map_or(path, |(_, to)| to);
            let names = [path, new_path].map(|path| printable(&project.display(path)).into_owned());
            let new_text = fixed.text.as_deref().unwrap_or(subject.text());
            applied.diffs.push(unified(subject.text(), new_text, &names));
            applied.fixes += fixed.count;
        }
    });
    applied.diffs.sort();
    output::print_styled(&applied.diffs.concat())?;
    output::note(&format!(
        "Would fix {} in {}.",
        count(applied.fixes, "finding"),
        count(applied.diffs.len(), "file")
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
    let results = scope.run("Fixing", |unit, results| {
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
        results.push(applied);
    });
    let mut all = Applied::default();
    for applied in results {
        all.add(applied);
    }
    all
}

fn unified(old: &str, new: &str, [from, to]: &[String; 2]) -> String {
    let rename = if from == to {
        String::new()
    } else {
        format!("diff --git a/{from} b/{to}\nrename from {from}\nrename to {to}\n")
    };
    let diff = TextDiff::from_lines(old, new)
        .unified_diff()
        .header(&format!("a/{from}"), &format!("b/{to}"))
        .to_string();
    let show = |line: &str| {
        let content = line.trim_end_matches(['\r', '\n']);
        let style = match line.chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            _ => Default::default(),
        };
        let harmless = content.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        format!("{style}{harmless}{style:#}{}", &line[content.len()..])
    };
    rename + &diff.split_inclusive('\n').map(show).collect::<String>()
}
