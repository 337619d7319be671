use std::sync::Arc;

use crate::compat::discovery::Machine;
use crate::compat::place::{self, Barrier, Hindrance, Installed};
use crate::lint::example::Sample;
use crate::lint::rules::prelude::*;
use crate::lint::rules::workspace::flat_skill_file::move_into_folder;
use crate::spec::fields::{SKILL_FILE, is_legal_name};
use crate::spec::place::RootFile;
use crate::text::paths;
use crate::text::words::some_of;
use crate::workspace::catalog::Summary;
use crate::workspace::client_folders::clients_searching;

const TEXT: &str = "---\nname: waves\ndescription: Reads swell charts.\n---\n";

pub static RULE: Rule = Rule {
    name: "misplaced-skill",
    level: Level::Warning,
    aliases: &[],
    summary: "A skill lies in a client's folder, but where the client does not find it.",
    explanation: "That is a misspelled skills folder, a SKILL.md directly in the skills folder, or \
                  one that is a symlink, which Codex skips. For a target it is also a grouping \
                  folder, a dot folder, a place inside another skill, or a reserved name. \
                  `skill-lsp doctor` takes the home folder and the clients' settings into account too.",
    fix: Some("moves the skill, and updates what refers to it (unsafe)."),
    example: Example::new(
        Sample::File(".agents/skill/waves/SKILL.md", TEXT),
        Sample::File(".agents/skills/waves/SKILL.md", TEXT),
    ),
    scope: Scope::File(&[Role::SkillFile], check),
};

fn check(context: &Context, out: &mut Findings) {
    let Some(skill) = context.skill else { return };
    let places = place::installed(context.workspace, skill);
    if let Some(place) = places.iter().find(|place| place.is_root_file() && place.skill == *skill) {
        return root_file(context, place, out);
    }
    let targets = context.settings.targets();
    let for_target = targets.iter().find_map(|client| place::hindrance(&places, client));
    let for_anyone = || {
        let mut all = Machine::agents().filter_map(|client| place::hindrance(&places, client));
        all.find(|(_, hindrance)| match hindrance {
            Hindrance::MisspelledRoot => true,
            Hindrance::Barrier(barrier) => *barrier == Barrier::LinkedFile && targets.is_empty(),
        })
    };
    let Some((place, hindrance)) = for_target.or_else(for_anyone) else { return };
    let finding = out
        .add(context.document.first_line(), format!("The skill has {}", place.describe(&hindrance)))
        .cause(Cause::Place);
    let folder = place.proper_folder(&hindrance).filter(|folder| {
        place.skill == *skill && places.len() == 1 && context.workspace.is_free(folder)
    });
    let Some(folder) = folder else { return };
    let title = format!(
        "Move it to {}",
        code(&paths::relative(paths::parent(paths::parent(&place.root)), &folder))
    );
    finding.fix(|| {
        let is_inside = |other: &&Arc<Summary>| paths::is_within(&other.file, &place.root);
        let has_namesake =
            context.workspace.skills().answering_to(skill.folder_name()).filter(is_inside).count()
                > 1;
        let is_parked =
            paths::relative(&place.root, skill.parent()).split('/').any(is_parking_place);
        let fix = Fix::moving(title, skill.root.clone(), folder);
        Some(if has_namesake || is_parked { fix.by_hand() } else { fix })
    });
}

fn root_file(context: &Context, place: &Installed, out: &mut Findings) {
    let searching =
        || clients_searching(&place.root).filter(|client| client.place.source_depth.is_none());
    let with = |rule| -> Vec<&str> {
        searching()
            .filter(|client| client.place.scan.root_file == rule)
            .map(|client| client.id)
            .collect()
    };
    let (ignoring, hiding) = (with(RootFile::Ignored), with(RootFile::HidesTheRest));
    let mut message = format!("This {SKILL_FILE} needs a folder of its own");
    if !hiding.is_empty() {
        message += &format!("; here it hides every other skill from {}", some_of(&hiding));
    } else if ignoring.is_empty() && searching().next().is_some() {
        return;
    }
    out.add(context.document.first_line(), message).cause(Cause::Place).fix(|| {
        let name = context.document.field_text("name").filter(|name| is_legal_name(name))?;
        move_into_folder(context, name)
    });
}

/// People put a skill there to turn it off.
fn is_parking_place(folder: &str) -> bool {
    const WORDS: [&str; 6] = ["archive", "backup", "deprecated", "disabled", "draft", "old"];
    let folder = folder.to_lowercase();
    (folder.starts_with(['.', '_']) && folder != ".")
        || WORDS.iter().any(|word| folder.starts_with(word))
}
