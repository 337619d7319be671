use memchr::memmem;

use crate::lint::rules::prelude::*;
use crate::spec::clients::CLAUDE_CODE;
use crate::text::paths;
use crate::workspace::Skill;
use crate::workspace::resolve::Resolution;

pub static RULE: Rule = Rule {
    name: "install-path",
    level: Level::Warning,
    aliases: &[],
    summary: "A bundled file is named through one person's home folder, or an install location.",
    explanation: "The path works only where the skill is installed just there. A warning: a path \
                  through a named user's home, or any install location in a skill that a plugin \
                  ships, since a plugin is never put there. Otherwise info. Lines that install the \
                  skill are left alone, and so is a path to where the skill really is.",
    fix: Some(
        "writes the path from the skill's folder, after `${CLAUDE_SKILL_DIR}` if Claude Code is \
         the only target (unsafe).",
    ),
    example: Example::body(
        "Read `/Users/marlow/.claude/skills/tides/references/tables.md`.",
        "Read `references/tables.md`.",
        &[super::TABLES],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

const LONGEST_PATH: usize = 300;
const HOMES: [&str; 5] = ["~/", "$HOME/", "${HOME}/", "%USERPROFILE%/", "$env:USERPROFILE/"];
const ANY_USER: [&str; 14] = [
    "user",
    "username",
    "you",
    "me",
    "name",
    "yourname",
    "your-name",
    "your_name",
    "your-username",
    "your_username",
    "youruser",
    "example",
    "xxx",
    "claude",
];
const INSTALLERS: [&str; 9] = ["cp", "ln", "mv", "rm", "git", "mkdir", "chmod", "curl", "rsync"];

fn check(context: &Context, out: &mut Findings) {
    let is_for_agent = context.is_skill_file() || context.path_in_skill().starts_with("reference");
    let Some(skill) = context.skill.filter(|skill| is_for_agent && !skill.folder_name().is_empty())
    else {
        return;
    };
    for at in memmem::find_iter(context.text.as_bytes(), skill.folder_name()) {
        let Some(found) =
            FullPath::around(context.text, Span::sized(at, skill.folder_name().len()))
        else {
            continue;
        };
        let Some((level, consequence)) = judge(context, skill, &found) else { continue };
        let Resolution::Found(target) = context.resolver.follow(&skill.root, &found.rest) else {
            continue;
        };
        let written = found.span.of(context.text);
        if target.is_folder
            || !skill.contains(&target.path)
            || installs(context.text, found.span)
            || context.settings.ignores_reference(written)
        {
            continue;
        }
        out.add(found.span, format!("{} {consequence}", code(written))).level(level).fix(|| {
            let path = portable(context, &found, &target.path);
            Some(Fix::guess(format!("Change to {}", code(&path)), Edit::replace(found.span, path)))
        });
    }
}

/// A path that leads through a folder of the skill's name. Its parts are joined by `/`.
struct FullPath {
    span: Span,
    /// What comes before that folder, and after it.
    holder: String,
    rest: String,
}

impl FullPath {
    fn around(text: &str, name: Span) -> Option<Self> {
        if !text[..name.start].ends_with(['/', '\\']) || !text[name.end..].starts_with(['/', '\\'])
        {
            return None;
        }
        let is_in_path = |c: char| c.is_alphanumeric() || "/\\._-".contains(c);
        let before =
            &text[text.ceil_char_boundary(name.start.saturating_sub(LONGEST_PATH))..name.start];
        let holder =
            &before[before.trim_end_matches(|c| is_in_path(c) || "~${}%:".contains(c)).len()..];
        let after = &text[name.end + 1..text.floor_char_boundary(name.end + LONGEST_PATH)];
        let rest = after[..after.len() - after.trim_start_matches(is_in_path).len()]
            .trim_end_matches(['.', '\\']);
        let holder = holder.strip_prefix("file://").unwrap_or(holder);
        Some(Self {
            span: Span::new(name.start - holder.len(), name.end + 1 + rest.len()),
            holder: holder.replace('\\', "/"),
            rest: rest.replace('\\', "/"),
        })
    }

    fn user(&self) -> Option<&str> {
        let path = self.holder.split_once(":/").filter(|(drive, _)| drive.len() == 1);
        let path = path.map(|(_, path)| path).or(self.holder.strip_prefix('/'))?;
        let user = path.strip_prefix("Users/").or(path.strip_prefix("home/"))?.split('/').next()?;
        let is_stand_in = user.contains(['$', '{', '%'])
            || user.starts_with('.')
            || ANY_USER.contains(&user.to_lowercase().as_str());
        (!is_stand_in).then_some(user)
    }
}

fn judge(context: &Context, skill: &Skill, found: &FullPath) -> Option<(Level, &'static str)> {
    if found.user().is_some() {
        return Some((Level::Warning, "is in one person's home folder, and works for nobody else"));
    }
    let in_home = HOMES.iter().find_map(|home| found.holder.strip_prefix(home));
    let place = in_home.unwrap_or(&found.holder).trim_start_matches("./");
    let is_install_location =
        place.starts_with('.') && !place.starts_with("..") && place.ends_with("/skills/");
    let mut places = [skill.root.clone()].into_iter().chain(context.workspace.other_places(skill));
    if !is_install_location || places.any(|root| paths::parent(&root).ends_with(place)) {
        return None;
    }
    Some(match context.resolver.plugin_root() {
        Some(_) => (Level::Warning, "does not exist when the skill is installed with its plugin"),
        None => (Level::Info, "works only if the skill is installed just there"),
    })
}

fn installs(text: &str, path: Span) -> bool {
    let before =
        &text[text.ceil_char_boundary(path.start.saturating_sub(LONGEST_PATH))..path.start];
    let line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
    line.split([' ', '`', '\t']).any(|word| INSTALLERS.contains(&word))
}

fn portable(context: &Context, found: &FullPath, file: &std::path::Path) -> String {
    let is_link = context.text[..found.span.start].ends_with("](");
    match context.settings.targets() {
        _ if is_link => paths::relative(context.document.folder(), file),
        [only] if only.id == CLAUDE_CODE && context.is_skill_file() => {
            format!("${{CLAUDE_SKILL_DIR}}/{}", found.rest)
        }
        _ => found.rest.clone(),
    }
}
