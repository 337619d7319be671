//! What `pack` did, for people and as JSON.

use serde_json::{Value, json};

use super::contents::{Contents, LeftOut};
use crate::cli::output::{self, BOLD};
use crate::cli::report::json::envelope;
use crate::cli::report::{Report, human};
use crate::cli::{Result, Status};
use crate::config::Level;
use crate::lint::rules;
use crate::spec::client::Client;
use crate::text::words::{code, count, join, printable, thousands};

pub struct PackResult {
    pub target: &'static Client,
    /// The zip's path, as it is shown.
    pub output: String,
    pub contents: Contents,
    pub moved: Vec<String>,
    pub made_strings: Vec<String>,
    pub voided_signature: Option<String>,
    pub report: Report,
}

impl PackResult {
    pub fn status(&self) -> Status {
        if self.contents.refusals.is_empty() && self.report.failures.is_empty() {
            self.report.status()
        } else {
            Status::Failed
        }
    }

    pub fn print(&self, is_json: bool) -> Result<()> {
        if is_json {
            return output::print_json(&self.json());
        }
        output::print_styled(&self.text())?;
        for refusal in &self.contents.refusals {
            output::error(refusal);
        }
        Ok(())
    }

    fn json(&self) -> Value {
        let contents = &self.contents;
        let (mut files, mut left_out) = (Vec::new(), Vec::new());
        for file in &contents.files {
            let path = contents.in_zip(&file.path);
            files
                .push(json!({ "path": path, "size": file.size, "executable": file.is_executable }));
        }
        for entry in &contents.left_out {
            left_out.push(json!({ "path": self.name_of(entry), "reason": entry.reason }));
        }
        let is_written = self.status() == Status::Passed;
        let pack = json!({
            "target": self.target.id,
            "output": is_written.then_some(&self.output),
            "size": contents.size(),
            "files": files,
            "leftOut": left_out,
            "moved": self.moved,
            "madeStrings": self.made_strings,
            "voidedSignature": self.voided_signature,
            "refusals": contents.refusals,
        });
        let mut json = json!(envelope(&self.report, json!({ "pack": pack })));
        if !is_written {
            json["status"] = "failed".into();
        } else if self.voided_signature.is_some() {
            json["status"] = "warning".into();
        }
        json
    }

    fn text(&self) -> String {
        let (contents, is_written) = (&self.contents, self.status() == Status::Passed);
        let mut text = String::new();
        if is_written {
            text += &format!("{BOLD}In the zip{BOLD:#}\n");
            for file in &contents.files {
                let mark = if file.is_executable { " (executable)" } else { "" };
                text += &format!("  {}{mark}\n", printable(&contents.in_zip(&file.path)));
            }
            text.push('\n');
        }
        if !contents.left_out.is_empty() {
            text += &format!("{BOLD}Left out{BOLD:#}\n");
            for entry in &contents.left_out {
                text += &format!("  {}: {}\n", printable(&self.name_of(entry)), entry.reason);
            }
            text.push('\n');
        }
        for (keys, change) in [
            (&self.moved, "moved under `metadata`"),
            (&self.made_strings, "turned into strings under `metadata`"),
        ] {
            if !keys.is_empty() {
                let keys = join(keys.iter().map(|key| code(key)), "and");
                text += &format!("note: in the zip only, {change}: {}\n\n", printable(&keys));
            }
        }
        if let Some(file) = &self.voided_signature {
            let (style, file) = (output::style_of(Level::Warning), code(file));
            text += &format!(
                "{style}warning{style:#}: that change voids the signature in {}\n\n",
                printable(&file)
            );
        }
        text += &human::findings(&self.report);
        text + &format!("{BOLD}{}{BOLD:#}\n", self.headline())
    }

    fn headline(&self) -> String {
        let (target, errors) = (self.target.label, self.report.count(Level::Error));
        if errors > 0
            && self.report.diagnostics.iter().all(|found| rules::HOUSE.contains(&found.rule))
        {
            "Nothing was written, since the skill breaks the repository's rules.".into()
        } else if errors > 0 {
            format!(
                "Nothing was written: the zip for {target} would have {}.\nThe lines above are those of the zip, which is checked with --strict and for that client.",
                count(errors, "error")
            )
        } else if self.status() == Status::Failed {
            "Nothing was written.".into()
        } else {
            format!(
                "Wrote {} for {target}: {}, {} bytes unpacked.",
                printable(&self.output),
                count(self.contents.files.len(), "file"),
                thousands(self.contents.size() as usize)
            )
        }
    }

    fn name_of(&self, entry: &LeftOut) -> String {
        self.contents.in_zip(&entry.path) + if entry.is_folder { "/" } else { "" }
    }
}
