//! `skill-lsp list`.

use serde_json::json;

use super::args::{CheckFormat, GlobalArgs, ListArgs, OutputFormat};
use super::catalog::{CatalogEntry, SkillCatalog};
use super::output::{self, BOLD};
use super::report::{human, json::envelope};
use super::{Result, Status};
use crate::text::words::{count, one_line, printable, shorten};

const MAX_DESCRIPTION_CHARACTERS: usize = 145;

pub fn run(global: &GlobalArgs, args: &ListArgs) -> Result<Status> {
    let is_json = global.json || args.format == OutputFormat::Json;
    let SkillCatalog { entries, report, .. } =
        SkillCatalog::read(global, if is_json { CheckFormat::Json } else { CheckFormat::Human })?;
    if is_json {
        output::print_json(&envelope(&report, json!({ "skills": entries })))?;
    } else {
        output::print_styled(&format!(
            "{}\n{}.\n",
            entries.iter().map(row).collect::<String>(),
            count(entries.len(), "skill")
        ))?;
        output::eprint_styled(&human::findings(&report));
    }
    report.exit_status()
}

fn row(entry: &CatalogEntry) -> String {
    let description = one_line(&entry.description);
    let description =
        output::wrapped("    ", &printable(&shorten(&description, MAX_DESCRIPTION_CHARACTERS)));
    format!(
        "{BOLD}{}{BOLD:#}  {}\n{description}",
        printable(&entry.id),
        printable(&entry.source_path)
    )
}
