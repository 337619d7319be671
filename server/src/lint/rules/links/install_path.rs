use std::path::Path;

use memchr::memmem;

use crate::lint::heuristics::commands::is_about_installing;
use crate::lint::heuristics::file_names::is_for_agent;
use crate::lint::heuristics::placeholders::is_placeholder_user;
use crate::lint::rules::prelude::*;
use crate::spec::clients::CLAUDE_CODE;
use crate::syntax::markdown::RegionKind;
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
                  ships, since a plugin is never put there. Otherwise info. Lines about \
                  installing the skill are left alone, and so is a path to where the skill really is.",
    fix: Some(
        "writes the path from the skill's folder, after `${CLAUDE_SKILL_DIR}` if Claude Code is \
         the only target (unsafe). Otherwise, only an editor offers it in a command.",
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

fn check(context: &Context, out: &mut Findings) {
    let is_for_agent = is_for_agent(context);
    let Some(skill) = context.skill.filter(|skill| is_for_agent && !skill.folder_name().is_empty())
    else {
        return;
    };
    for at in memmem::find_iter(context.text.as_bytes(), skill.folder_name()) {
        let Some(found) =
            FullPath::around(context.text, Span::sized(at, skill.folder_name().len()), skill)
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
            || target.path == skill.file
            || is_about_installing(context.text, found.span)
            || context.settings.ignores_reference(written)
        {
            continue;
        }
        out.add(found.span, format!("{} {consequence}", code(written)))
            .level(level)
            .fix(|| make_portable(context, &found, &target.path));
    }
}

/// A path through a folder that has the skill's name. Its parts are joined by `/`.
struct FullPath {
    span: Span,
    /// The path before that folder, and the path after it.
    holder: String,
    rest: String,
}

impl FullPath {
    fn around(text: &str, name: Span, skill: &Skill) -> Option<Self> {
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
        let holder = from_root(before, holder.strip_prefix("file://").unwrap_or(holder), skill);
        // Chinese and Japanese put no space after a path.
        let rest = rest.trim_end_matches(|c: char| !c.is_ascii());
        Some(Self {
            span: Span::new(name.start - holder.len(), name.end + 1 + rest.len()),
            holder: holder.replace('\\', "/"),
            rest: rest.replace('\\', "/"),
        })
    }

    fn user(&self) -> Option<&str> {
        let path = self.holder.split_once(":/").filter(|(drive, _)| drive.len() == 1);
        let path = path
            .map(|(_, path)| path)
            .or(self.holder.strip_prefix("/mnt/c/"))
            .or(self.holder.strip_prefix('/'))?;
        let user = path.strip_prefix("Users/").or(path.strip_prefix("home/"))?.split('/').next()?;
        (!is_placeholder_user(user)).then_some(user)
    }
}

/// The start of the path, without adjacent prose. Inside quotes it may contain spaces.
fn from_root<'a>(before: &'a str, word: &'a str, skill: &Skill) -> &'a str {
    let quoted = before.rsplit_once(['"', '\'', '`']).map_or("", |(_, quoted)| quoted);
    let is_home = |path: &str| {
        path.starts_with("/Users/")
            || path.starts_with("/home/")
            || path.get(1..9) == Some(":\\Users\\")
    };
    // As in `/home/ann/bin/python skills/tides/a.py`.
    let is_own_path = word.starts_with(['~', '$', '%', '.']) || skill.parent().ends_with(word);
    if is_home(quoted)
        && !is_own_path
        && !quoted.contains('\n')
        && !quoted.contains(" /")
        && !quoted.contains(" -")
    {
        return quoted;
    }
    let prose = word.find(['/', '\\', '~', '$', '%', '.']).map_or(word, |at| &word[..at]);
    if prose.is_ascii() { word } else { &word[prose.len()..] }
}

fn judge(context: &Context, skill: &Skill, found: &FullPath) -> Option<(Level, &'static str)> {
    if found.user().is_some() {
        return Some((Level::Warning, "is in one person's home folder, and works for nobody else"));
    }
    let in_home = HOMES.iter().find_map(|home| found.holder.strip_prefix(home));
    let place = in_home.unwrap_or(&found.holder).trim_start_matches("./");
    let is_install_location =
        place.starts_with('.') && !place.starts_with("..") && place.ends_with("/skills/");
    let places = || [skill.root.clone()].into_iter().chain(context.workspace.other_places(skill));
    if !is_install_location || places().any(|root| paths::parent(&root).ends_with(place)) {
        return None;
    }
    Some(match context.resolver.plugin_root() {
        Some(_) => (Level::Warning, "does not exist when the skill is installed with its plugin"),
        None => (Level::Info, "works only if the skill is installed just there"),
    })
}

fn make_portable(context: &Context, found: &FullPath, file: &Path) -> Option<Fix> {
    let before = &context.text[..found.span.start];
    let before = before.strip_suffix("file://").unwrap_or(before);
    let with_scheme = Span::new(before.len(), found.span.end);
    let use_path = |span: Span, path: String| {
        let fix = Fix::guess(format!("Change to {}", code(&path)), Edit::replace(span, path));
        // A space may instead separate a program from its argument.
        if span.of(context.text).contains(' ') { fix.by_hand() } else { fix }
    };
    let is_inline_link = before.trim_end_matches('<').ends_with("](");
    // An autolink cannot be relative.
    if before.ends_with('<') && !is_inline_link {
        return None;
    }
    let region = context.document.markdown().region_at(found.span.start);
    if is_inline_link || region.is_some_and(|region| region.kind == RegionKind::Destination) {
        return Some(use_path(with_scheme, paths::relative(context.document.folder(), file)));
    }
    let is_for_claude_code = matches!(context.settings.targets(), [only] if only.id == CLAUDE_CODE);
    if is_for_claude_code && context.is_skill_file() {
        return Some(use_path(found.span, format!("${{CLAUDE_SKILL_DIR}}/{}", found.rest)));
    }
    // A command may need another working directory than the skill's for its arguments.
    let is_command = region.is_some_and(|code| code.span.trim(context.text) != with_scheme);
    let fix = use_path(with_scheme, found.rest.clone());
    Some(if is_command { fix.by_hand() } else { fix })
}
