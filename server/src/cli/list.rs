//! `skill-lsp list`.

use serde_json::json;

use super::args::{CheckFormat, Format, Global, List};
use super::catalog::{Catalog, Entry};
use super::output::{self, BOLD};
use super::report::{human, json::envelope};
use super::{Result, Status};
use crate::text::words::{count, one_line, printable, shorten};

const DESCRIPTION_SHOWN: usize = 145;

pub fn run(global: &Global, args: &List) -> Result<Status> {
    let is_json = global.json || args.format == Format::Json;
    let Catalog { entries, report, .. } =
        Catalog::read(global, if is_json { CheckFormat::Json } else { CheckFormat::Human })?;
    if is_json {
        output::print_json(&envelope(&report, json!({ "skills": entries })))?;
    } else {
        output::print_styled(&format!(
            "{}\n{}.\n",
            entries.iter().map(row).collect::<String>(),
            count(entries.len(), "skill")
        ))?;
        output::aside(&human::findings(&report));
    }
    report.conclude()
}

fn row(entry: &Entry) -> String {
    let description = one_line(&entry.description);
    let description =
        output::wrapped("    ", &printable(&shorten(&description, DESCRIPTION_SHOWN)));
    format!(
        "{BOLD}{}{BOLD:#}  {}\n{description}",
        printable(&entry.id),
        printable(&entry.source_path)
    )
}
