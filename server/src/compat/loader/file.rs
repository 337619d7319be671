//! Whether a client skips the file for its name or size.

use super::state::Loader;

use crate::compat::verdict::Cause;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;

pub fn check(loader: &mut Loader) {
    let (file, rules) = (loader.file, loader.client.discovery);
    let (skill, top) = (file.skill, file.first_line);
    let name = paths::file_name(&skill.file);
    if name != SKILL_FILE {
        loader.note(rules.miscased_file, Cause::FileName, top, || format!("a file named `{name}`"));
    }
    if let Some(limit) = rules.file_limit.filter(|limit| file.document.text.len() > limit.max) {
        loader.note(limit.if_exceeded, Cause::FileSize, top, || {
            format!("a file over {}", limit.describe())
        });
    }
}
