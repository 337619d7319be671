use unicode_normalization::is_nfc;

use crate::document::reference::{Form, Reference};
use crate::lint::heuristics::file_names::is_well_known;
use crate::lint::heuristics::samples::Samples;
use crate::lint::rules::prelude::*;
use crate::spec::fields::SKILL_FILE;
use crate::text::paths;
use crate::text::words::invisible_difference;
use crate::workspace::Skill;
use crate::workspace::resolve::Resolution;

pub static RULE: Rule = Rule {
    name: "reference-case",
    level: Level::Warning,
    aliases: super::ALIASES,
    summary: "A path finds its file only if letter case is ignored.",
    explanation: "It works on macOS and Windows, and fails on Linux. The check gives the same \
                  answer on all three.",
    fix: Some("spells it as on disk; unsafe outside a link, where another file may be meant."),
    example: Example::body(
        "Read `references/Tables.md`.",
        "Read `references/tables.md`.",
        &[super::TABLES],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

fn check(context: &Context, out: &mut FindingSink) {
    let samples = Samples::of(context.document);
    for (reference, resolution) in context.references() {
        let Resolution::Miscased(target, on_disk) = resolution else { continue };
        let written = reference.decoded(context.text);
        let is_in_doubt = !reference.is_link()
            && (target.is_folder
                || target.path == context.document.path
                || is_other_file(context, reference, &written));
        // `file-name-case` reports the file, and the link is right once that is renamed.
        let is_skill_file = written.rsplit('/').next() == Some(SKILL_FILE)
            && paths::file_name(&target.path) != SKILL_FILE
            && Skill::containing(context.workspace, &target.path)
                .is_some_and(|skill| skill.file == target.path);
        if is_in_doubt
            || is_skill_file
            || samples.contain(reference)
            || context.resolver.resolve_from_ancestors(reference).target().is_some()
        {
            continue;
        }
        out.add(
            reference.path,
            format!(
                "{} is spelled {} on disk{}, so on Linux an agent cannot open it",
                code(&written),
                code(on_disk),
                invisible_difference(&written, on_disk)
            ),
        )
        .help("Write it as on disk")
        .fails_strict_if(context.is_skill_file() && reference.is_link())
        .fix(|| {
            // Git on macOS commits the NFC name, so the decomposed name would break on Linux.
            if !is_nfc(on_disk) {
                return None;
            }
            let edit = Edit::replace(reference.path, reference.encode(context.text, on_disk));
            let applicability =
                if reference.is_link() { Applicability::Safe } else { Applicability::Unsafe };
            Some(Fix::new(applicability, format!("Change to {}", code(on_disk)), vec![edit]))
        });
    }
}

fn is_other_file(context: &Context, reference: &Reference, written: &str) -> bool {
    let is_in_block = matches!(reference.form, Form::ShellBlock | Form::OtherBlock);
    let written = written.trim_start_matches("./");
    let is_bare = !written.contains('/') && reference.form != Form::Field;
    is_bare && (is_in_block || !context.is_skill_file() || is_well_known(written))
}
