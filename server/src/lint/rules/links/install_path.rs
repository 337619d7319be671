use std::path::Path;

use memchr::memmem;

use crate::document::reference::Base;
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
    summary: "A bundled file is named through a home folder, an install location or the repository's root.",
    explanation: "The path works only where the skill is installed just there. A warning: a path \
                  through a named user's home, or any install location in a skill that a plugin \
                  ships, since a plugin is never put there. Otherwise info. Lines about \
                  installing the skill are left alone, and so is the path of a skill that lies in a client's folder.",
    fix: Some(
        "writes the path from the skill's folder, after `${CLAUDE_SKILL_DIR}` if Claude Code is \
         the only target (unsafe). Only an editor offers it in a command that may depend on its working folder.",
    ),
    example: Example::body(
        "Read `/Users/marlow/.claude/skills/tides/references/tables.md`.",
        "Read `references/tables.md`.",
        &[super::TABLES],
    ),
    scope: Scope::File(&[Role::SkillFile, Role::Bundled], check),
};

const MAX_PATH_LEN: usize = 300;
const HOMES: [&str; 5] = ["~/", "$HOME/", "${HOME}/", "%USERPROFILE%/", "$env:USERPROFILE/"];

fn check(context: &Context, out: &mut FindingSink) {
    let is_for_agent = is_for_agent(context);
    let Some(skill) = context.skill.filter(|skill| is_for_agent && !skill.folder_name().is_empty())
    else {
        return;
    };
    for at in memmem::find_iter(context.text.as_bytes(), skill.folder_name()) {
        let Some(full_path) =
            FullPath::around(context.text, Span::sized(at, skill.folder_name().len()), skill)
        else {
            continue;
        };
        let Some((level, consequence)) = classify(context, skill, &full_path) else { continue };
        let Resolution::Found(target) = context.resolver.follow(&skill.root, &full_path.rest)
        else {
            continue;
        };
        let written = full_path.span.of(context.text);
        if target.is_folder
            || !skill.contains(&target.path)
            || target.path == skill.file
            || context
                .document
                .markdown()
                .region_at(at)
                .is_some_and(|region| region.kind == RegionKind::Comment)
            || is_about_installing(context.text, full_path.span)
            || context.settings.ignores_reference(written)
        {
            continue;
        }
        out.add(full_path.span, format!("{} {consequence}", code(written)))
            .help("Write the path from the skill's folder")
            .level(level)
            .fix(|| make_portable(context, &full_path, &target.path));
    }
}

/// A path through a folder that has the skill's name. Its parts are joined by `/`.
struct FullPath {
    span: Span,
    /// The path before that folder, and the path after it.
    prefix: String,
    rest: String,
}

impl FullPath {
    fn around(text: &str, name: Span, skill: &Skill) -> Option<Self> {
        if !text[..name.start].ends_with(['/', '\\', ' ', '`'])
            || !text[name.end..].starts_with(['/', '\\'])
        {
            return None;
        }
        let is_in_path = |c: char| c.is_alphanumeric() || "/\\._-".contains(c);
        let before =
            &text[text.ceil_char_boundary(name.start.saturating_sub(MAX_PATH_LEN))..name.start];
        let prefix =
            &before[before.trim_end_matches(|c| is_in_path(c) || "~${}%:".contains(c)).len()..];
        let after = &text[name.end + 1..text.floor_char_boundary(name.end + MAX_PATH_LEN)];
        let rest = after[..after.len() - after.trim_start_matches(is_in_path).len()]
            .trim_end_matches(['.', '\\']);
        let prefix = from_root(before, prefix.strip_prefix("file://").unwrap_or(prefix), skill);
        // Chinese and Japanese put no space after a path.
        let rest = rest.trim_end_matches(|c: char| !c.is_ascii());
        Some(Self {
            span: Span::new(name.start - prefix.len(), name.end + 1 + rest.len()),
            prefix: prefix.replace('\\', "/"),
            rest: rest.replace('\\', "/"),
        })
    }

    /// A skill that lies in a client's folder of its repository is used there, and a link that is
    /// written so is broken already.
    fn is_from_repository(&self, context: &Context, skill: &Skill) -> bool {
        let top = context.workspace.repository_root(&skill.root);
        !self.prefix.starts_with(['/', '~'])
            && paths::join(top, &self.prefix) == skill.parent()
            && context.resolver.follow(&skill.root, self.span.of(context.text)).target().is_none()
            && context.workspace.installations(skill).is_empty()
            && context
                .document
                .reference_at(self.span.start)
                .is_some_and(|own| !own.is_link() && !own.is_label && own.base == Base::Relative)
    }

    fn user(&self) -> Option<&str> {
        let path = self.prefix.split_once(":/").filter(|(drive, _)| drive.len() == 1);
        let path = path
            .map(|(_, path)| path)
            .or(self.prefix.strip_prefix("/mnt/c/"))
            .or(self.prefix.strip_prefix('/'))?;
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

fn classify(
    context: &Context,
    skill: &Skill,
    full_path: &FullPath,
) -> Option<(Level, &'static str)> {
    if full_path.user().is_some() {
        return Some((Level::Warning, "is in one person's home folder, and works for nobody else"));
    }
    if full_path.is_from_repository(context, skill) {
        let level =
            if context.resolver.plugin_root().is_some() { Level::Warning } else { Level::Info };
        return Some((
            level,
            "starts at the repository's root, so it does not exist where the skill is installed",
        ));
    }
    let in_home = HOMES.iter().find_map(|home| full_path.prefix.strip_prefix(home));
    let location = in_home.unwrap_or(&full_path.prefix).trim_start_matches("./");
    let is_install_location =
        location.starts_with('.') && !location.starts_with("..") && location.ends_with("/skills/");
    let roots = || [skill.root.clone()].into_iter().chain(context.workspace.alias_paths(skill));
    if !is_install_location || roots().any(|root| paths::parent(&root).ends_with(location)) {
        return None;
    }
    Some(match context.resolver.plugin_root() {
        Some(_) => (Level::Warning, "does not exist when the skill is installed with its plugin"),
        None => (Level::Info, "works only if the skill is installed in exactly that folder"),
    })
}

fn make_portable(context: &Context, full_path: &FullPath, file: &Path) -> Option<Fix> {
    let before = &context.text[..full_path.span.start];
    let before = before.strip_suffix("file://").unwrap_or(before);
    let with_scheme = Span::new(before.len(), full_path.span.end);
    let use_path = |span: Span, path: String| {
        let fix = Fix::unsafe_edit(format!("Change to {}", code(&path)), Edit::replace(span, path));
        // A space may instead separate a program from its argument.
        if span.of(context.text).contains(' ') { fix.manual() } else { fix }
    };
    let is_inline_link = before.trim_end_matches('<').ends_with("](");
    // An autolink cannot be relative.
    if before.ends_with('<') && !is_inline_link {
        return None;
    }
    let region = context.document.markdown().region_at(full_path.span.start);
    if is_inline_link || region.is_some_and(|region| region.kind == RegionKind::Destination) {
        return Some(use_path(with_scheme, paths::relative(context.document.folder(), file)));
    }
    let is_for_claude_code = matches!(context.settings.targets(), [only] if only.id == CLAUDE_CODE);
    if is_for_claude_code && context.is_skill_file() {
        return Some(use_path(full_path.span, format!("${{CLAUDE_SKILL_DIR}}/{}", full_path.rest)));
    }
    // A command may need another working directory than the skill's for its arguments.
    let is_command = region.is_some_and(|code| code.span.trim(context.text) != with_scheme);
    let fix = use_path(with_scheme, full_path.rest.clone());
    let line = context.document.line_at(full_path.span.start);
    let command =
        region.map_or("", |code| &context.text[code.span.start..code.span.end.min(line.end)]);
    let needs_root = command.split_whitespace().any(|word| word == "cd")
        || context.text[full_path.span.end..line.end]
            .split('`')
            .next()
            .is_some_and(|arguments| arguments.contains(['/', '\\']));
    let stands_alone = !needs_root && full_path.is_from_repository(context, context.skill?);
    Some(if is_command && !stands_alone { fix.manual() } else { fix })
}
