//! `check --fix` and `check --diff`.

use std::path::Path;
use std::sync::Arc;

use clap::builder::styling::AnsiColor;
use similar::TextDiff;

use super::project::Project;
use super::scope::Scope;
use super::{Result, output};
use crate::host::write;
use crate::lint::Safety;
use crate::lint::fix_all::{Fixed, fix_all};
use crate::model::reach::Reach;
use crate::model::workspace::{Buffer, Origin};
use crate::model::{Document, Subject};
use crate::text::words::{count, printable};

#[derive(Default)]
pub struct Applied {
    pub fixes: usize,
    /// Why each file that could not be fixed was left as it was.
    failures: Vec<String>,
}

impl Applied {
    pub fn into_result(mut self) -> Result<()> {
        let last = self.failures.pop();
        self.failures.iter().for_each(|failure| output::error(failure));
        last.map_or(Ok(()), Err)
    }
}

pub fn write(project: &Project, scope: &Scope, safety: Safety) -> Applied {
    let results = scope.visit(project, "Fixing", |subject, reach| {
        let fixed = fix_all(subject, reach, safety);
        let failure =
            |cause| format!("cannot fix {}: {cause}", project.display(&subject.document.path));
        if fixed.count == 0 {
            Vec::new()
        } else {
            vec![save(subject, &fixed).map(|()| fixed.count).map_err(failure)]
        }
    });
    Applied {
        fixes: results.iter().flatten().sum(),
        failures: results.into_iter().filter_map(Result::err).collect(),
    }
}

fn save(subject: &Subject, fixed: &Fixed) -> Result<()> {
    let path = &subject.document.path;
    if !subject.confines(path) {
        return Err("a symlink leads it out of the workspace".into());
    }
    if let Some(text) = &fixed.text {
        write::replace(path, subject.text(), text)?;
        subject.workspace.files.forget_document(path);
    }
    fixed.new_path.as_ref().map_or(Ok(()), |new_path| write::rename(path, new_path))
}

/// Prints the buffer at `path` with its fixes, and keeps it so.
pub fn print_fixed(project: &mut Project, path: &Path, safety: Safety) -> Result<Applied> {
    let document = project.workspace().document(path);
    if document.unreadable.is_some() {
        return Err("standard input is not UTF-8 text within the size limit, so it cannot be \
                    fixed"
            .into());
    }
    let fixed = project
        .workspace()
        .subject(path)
        .map(|subject| fix_all(&subject, &Reach::default(), safety))
        .unwrap_or_default();
    let text = fixed.text.unwrap_or_else(|| document.text.clone());
    output::print_content(&text)?;
    let document = Arc::new(Document::new(path.to_path_buf(), text));
    project.buffers.insert(path.to_path_buf(), Buffer { document, origin: Origin::Unsaved });
    Ok(Applied { fixes: fixed.count - usize::from(fixed.new_path.is_some()), failures: Vec::new() })
}

pub fn print_diff(project: &Project, scope: &Scope, safety: Safety) -> Result<()> {
    let mut diffs = scope.visit(project, "Checking", |subject, reach| {
        let fixed = fix_all(subject, reach, safety);
        let path = &subject.document.path;
        if fixed.count == 0 || !subject.confines(path) {
            return Vec::new();
        }
        let names = [path, fixed.new_path.as_ref().unwrap_or(path)]
            .map(|path| printable(&project.display(path)).into_owned());
        vec![(
            unified(subject.text(), fixed.text.as_deref().unwrap_or(subject.text()), &names),
            fixed.count,
        )]
    });
    diffs.sort();
    output::print_styled(&diffs.iter().map(|(diff, _)| diff.as_str()).collect::<String>())?;
    let fixes = diffs.iter().map(|(_, fixes)| fixes).sum();
    output::note(&format!(
        "Would fix {} in {}.",
        count(fixes, "finding"),
        count(diffs.len(), "file")
    ));
    Ok(())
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
