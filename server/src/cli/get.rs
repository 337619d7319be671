//! `skill-lsp get`.

use serde_json::json;

use super::args::{CheckFormat, GetArgs, GetFormat, GlobalArgs};
use super::catalog::{BUILT_IN_TEXT, CatalogEntry, SkillCatalog, Source};
use super::project::Project;
use super::report::json::envelope;
use super::report::{Report, human};
use super::{Result, Status, output};
use crate::spec::fields::SKILL_FILE;
use crate::syntax::frontmatter::text_start;
use crate::syntax::yaml::scalar;
use crate::text::paths;
use crate::text::words::{code, join};
use crate::workspace::guideline;

const MAX_SUGGESTIONS: usize = 3;

pub fn run(global: &GlobalArgs, args: &GetArgs) -> Result<Status> {
    let is_json = global.json || args.format == GetFormat::Json;
    let SkillCatalog { project, entries, mut report } =
        SkillCatalog::read(global, if is_json { CheckFormat::Json } else { CheckFormat::Human })?;
    let entry = choose(&entries, &args.id)?;
    report.diagnostics.retain(|diagnostic| diagnostic.path == entry.source_path);
    let report = Report::new(1, report.diagnostics);
    let content = content(&project, entry)?;
    if is_json {
        let mut skill = json!(entry);
        skill["content"] = content.into();
        output::print_json(&envelope(&report, json!({ "skill": skill })))?;
    } else {
        output::print_content(&content)?;
        output::eprint_styled(&human::findings(&report));
    }
    report.exit_status()
}

fn choose<'a>(entries: &'a [CatalogEntry], id: &str) -> Result<&'a CatalogEntry> {
    let matching: Vec<&CatalogEntry> =
        entries.iter().filter(|entry| entry.id == id || entry.source_path == id).collect();
    match matching[..] {
        [entry] => Ok(entry),
        [] => Err(format!(
            "no skill has the id {}; the nearest are {}",
            code(id),
            nearest_ids(entries, id)
        )),
        _ => {
            let paths = join(matching.iter().map(|entry| format!("`{}`", entry.source_path)), "or");
            Err(format!("different skills have the id {}; ask for {paths} instead", code(id)))
        }
    }
}

fn nearest_ids(entries: &[CatalogEntry], id: &str) -> String {
    let id = id.to_lowercase();
    let mut ids: Vec<&str> = entries.iter().map(|entry| entry.id.as_str()).collect();
    ids.sort_by_cached_key(|candidate| {
        (!candidate.contains(&id), strsim::osa_distance(&id, candidate), *candidate)
    });
    ids.dedup();
    join(ids.into_iter().take(MAX_SUGGESTIONS).map(code), "and")
}

fn content(project: &Project, entry: &CatalogEntry) -> Result<String> {
    if entry.source == Source::BuiltIn {
        return Ok(BUILT_IN_TEXT.into());
    }
    let target = project.workspace.resolve_path(&entry.file).canonical;
    let is_linked_skill = paths::file_name(&target) == SKILL_FILE;
    if !is_linked_skill && !project.workspace.is_inside_workspace(&entry.file, &project.folder) {
        return Err(format!("{} is a symlink to a file outside the workspace", entry.source_path));
    }
    let document = project.workspace.document(&entry.file);
    if entry.source == Source::Folder {
        return Ok(document.text[text_start(&document.text)..].into());
    }
    let [name, description, source] =
        [&entry.id, &entry.description, &entry.source_path].map(|text| scalar::write(text));
    let body = guideline::projection(&document)
        .trim_start_matches(['\r', '\n'])
        .trim_end()
        .replace("\r\n", "\n");
    Ok(format!(
        "---\nname: {name}\ndescription: {description}\nmetadata:\n  source: \
         {source}\n---\n\n{body}\n"
    ))
}
