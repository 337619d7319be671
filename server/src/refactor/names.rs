//! Finds where a document refers to a skill by name, and whether each match is certain.

use std::path::Path;

use crate::document::Role;
use crate::spec::manifests::PROMPT_FOLDERS;
use crate::syntax::mentions::{Mention, is_name_character};
use crate::text::lines::line_at;
use crate::text::typos::letters;
use crate::text::{Span, paths};
use crate::workspace::name_index::SkillSummary;
use crate::workspace::{FileContext, Skill};

/// Next to `/name`, these words suggest a URL route or a file path.
const ROUTE_WORDS: [&str; 30] = [
    "api",
    "apis",
    "curl",
    "delete",
    "dir",
    "directory",
    "endpoint",
    "endpoints",
    "folder",
    "get",
    "head",
    "http",
    "https",
    "mount",
    "mounted",
    "page",
    "patch",
    "path",
    "paths",
    "post",
    "prefix",
    "probe",
    "put",
    "request",
    "requests",
    "route",
    "routes",
    "uri",
    "url",
    "volume",
];
const PREPOSITIONS: [&str; 7] = ["at", "from", "in", "into", "on", "to", "under"];
/// Routes and folders that many projects have.
const COMMON_ROUTES: [&str; 40] = [
    "about",
    "account",
    "admin",
    "api",
    "app",
    "assets",
    "auth",
    "billing",
    "blog",
    "build",
    "checkout",
    "config",
    "dashboard",
    "data",
    "dev",
    "docs",
    "events",
    "export",
    "graphql",
    "health",
    "home",
    "login",
    "logout",
    "logs",
    "mcp",
    "metrics",
    "ping",
    "profile",
    "public",
    "ready",
    "search",
    "settings",
    "src",
    "static",
    "status",
    "tmp",
    "upload",
    "users",
    "version",
    "workspace",
];
/// Before `/name`, these words suggest a skill invocation.
const CALL_WORDS: [&str; 16] = [
    "follow", "invoke", "invokes", "invoking", "load", "ran", "rerun", "run", "running", "runs",
    "see", "try", "type", "use", "using", "via",
];
/// Near a one-word name, these words suggest an HTTP endpoint.
const SERVER_WORDS: [&str; 12] = [
    "200",
    "404",
    "balancer",
    "curl",
    "endpoint",
    "http",
    "liveness",
    "readiness",
    "respon",
    "route",
    "server",
    "url",
];
/// Next to a one-word name, these words confirm a skill invocation.
const SKILL_WORDS: [&str; 6] = ["skill", "command", "技能", "命令", "スキル", "コマンド"];

pub struct NameUsage {
    pub span: Span,
    pub is_sure: bool,
}

pub fn in_document(from: &FileContext, skill: &Skill) -> Vec<NameUsage> {
    let (workspace, document, text) = (&from.workspace, &from.document, from.text());
    let summary = SkillSummary::of(&workspace.document(&skill.file));
    let resolves_to_skill = |span: Span, plugin| {
        summary.has_name(span.of(text))
            && from
                .skill_named(span.of(text), plugin)
                .is_some_and(|found| workspace.is_same_path(&found.file, &skill.file))
    };
    let is_in_same_skill =
        from.skill.as_ref().is_some_and(|owner| workspace.is_same_path(&owner.root, &skill.root));
    let is_ambiguous = has_prompt_with_same_name(from, skill)
        || (is_changelog(&document.path) && from.role != Role::Instructions);
    let mut usages = Vec::new();

    let is_plain = |mention: &&Mention| {
        mention.sigil + 1 == mention.name.start && resolves_to_skill(mention.name, None)
    };
    let mentions: Vec<&Mention> = document.mentions().iter().filter(is_plain).collect();
    let has_route_mention = mentions.iter().any(|mention| reads_as_route(text, mention));
    for mention in mentions {
        let is_call = if mention.name.of(text).contains('-') {
            !has_route_mention || follows_call_word(text, mention)
        } else {
            reads_as_call(from, mention, is_in_same_skill, has_route_mention)
        };
        let is_sure =
            is_call && !reads_as_route(text, mention) && from.role != Role::Prose && !is_ambiguous;
        usages.push(NameUsage { span: mention.name, is_sure });
    }
    let described = from.described_names().into_iter().map(|mention| (mention, false));
    for (mention, is_sure) in from.listed_names().into_iter().chain(described) {
        if resolves_to_skill(mention.name, mention.plugin(text)) {
            usages.push(NameUsage { span: mention.name, is_sure: is_sure && !is_ambiguous });
        }
    }
    let mut words = vec![summary.id(), summary.folder_name()];
    words.dedup();
    for span in words
        .into_iter()
        .flat_map(|word| whole_words(text, word))
        .filter(|_| from.role != Role::Manifest)
    {
        let before = &text[..span.start];
        if let Some(plugin) = plugin_before(text, span) {
            if resolves_to_skill(span, Some(plugin)) {
                usages.push(NameUsage { span, is_sure: !is_ambiguous });
            }
        } else if (before.trim_end_matches(['"', '\'']).ends_with("Skill(")
            || is_preloaded(from, span))
            && resolves_to_skill(span, None)
        {
            usages.push(NameUsage { span, is_sure: from.role != Role::Prose });
        }
    }
    let in_evals = document.evals().skill_entry().and_then(|entry| entry.value.text_span(text));
    if let Some(span) = in_evals.filter(|span| is_in_same_skill && summary.has_name(span.of(text)))
    {
        usages.push(NameUsage { span, is_sure: true });
    }
    usages.sort_by_key(|usage| (usage.span, !usage.is_sure));
    usages.dedup_by_key(|usage| usage.span);
    usages
}

/// The occurrences of `word` that are not part of a longer name.
pub fn whole_words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Span> + 'a {
    let is_part = |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
    let spans = text.match_indices(word).map(move |(at, _)| Span::sized(at, word.len()));
    spans.filter(move |span| {
        !span.is_empty()
            && !text[..span.start].ends_with(is_part)
            && !text[span.end..].starts_with(is_part)
    })
}

/// The `plugin` of `plugin:name`.
pub fn plugin_before(text: &str, name: Span) -> Option<&str> {
    let before = text[..name.start].strip_suffix(':')?;
    let rest = before.trim_end_matches(is_name_character);
    // As in `owner/image:tag`, `a:b:c` and `name.md`.
    let is_longer =
        rest.strip_suffix('/').is_some_and(|rest| rest.ends_with(char::is_alphanumeric))
            || rest.ends_with([':', '.', '_'])
            || text[name.end..]
                .strip_prefix([':', '.', '/'])
                .is_some_and(|after| after.starts_with(char::is_alphanumeric));
    Some(&before[rest.len()..]).filter(|plugin| !plugin.is_empty() && !is_longer)
}

/// Whether `name` is in the `skills` field of a subagent, which lists the skills to preload.
fn is_preloaded(from: &FileContext, name: Span) -> bool {
    from.role == Role::Instructions
        && !from.text()[..name.start].ends_with('/')
        && from.document.yaml().get("skills").is_some_and(|list| list.span.covers(name))
}

/// Whether a command or a subagent in the same plugin or project has the skill's name.
fn has_prompt_with_same_name(from: &FileContext, skill: &Skill) -> bool {
    let project = skill.plugin_root(from.workspace).unwrap_or(paths::parent(skill.parent()));
    let file = format!("{}.md", skill.folder_name());
    PROMPT_FOLDERS.iter().any(|folder| from.workspace.is_file(&project.join(folder).join(&file)))
}

/// A changelog records old names on purpose.
pub fn is_changelog(path: &Path) -> bool {
    const STEMS: [&str; 7] =
        ["changelog", "changes", "history", "releases", "releasenotes", "versions", "news"];
    let stem = letters(paths::split_extension(paths::file_name(path)).0);
    STEMS.contains(&stem.as_str())
        || stem.starts_with("changelog")
        || stem.starts_with("releasenotes")
}

/// The words before a mention on its line, the nearest first, and those after it.
fn words_around(text: &str, mention: &Mention) -> [Vec<String>; 2] {
    const CONTEXT_BYTES: usize = 60;
    let line = line_at(text, mention.sigil);
    let before = &text[text
        .ceil_char_boundary(mention.sigil.saturating_sub(CONTEXT_BYTES))
        .max(line.start)..mention.sigil];
    let after = &text[mention.name.end
        ..text.floor_char_boundary(mention.name.end + CONTEXT_BYTES).min(line.end())];
    let [mut before, after]: [Vec<String>; 2] = [before, after].map(|part| {
        part.split(|c: char| !c.is_alphanumeric() && c != '-')
            .filter(|word| word.len() > 1)
            .map(str::to_lowercase)
            .collect()
    });
    before.reverse();
    [before, after]
}

fn reads_as_route(text: &str, mention: &Mention) -> bool {
    let [before, after] = words_around(text, mention);
    let is_route_word = |word: &String| ROUTE_WORDS.contains(&word.as_str());
    let is_called = before.first().is_some_and(|word| CALL_WORDS.contains(&word.as_str()));
    let is_noun = |word: &String| {
        is_route_word(word) && !matches!(word.as_str(), "get" | "put" | "post" | "delete" | "patch")
    };
    text[mention.sigil..].starts_with('/')
        && (after.first().is_some_and(is_noun)
            || (!is_called && before.iter().take(2).any(is_route_word)))
}

fn follows_call_word(text: &str, mention: &Mention) -> bool {
    let [before, _] = words_around(text, mention);
    before
        .iter()
        .find(|word| *word != "the")
        .is_some_and(|word| CALL_WORDS.contains(&word.as_str()))
}

/// A one-word name is as often a route, a folder or a variable, so it needs evidence to count as an
/// invocation.
fn reads_as_call(
    from: &FileContext,
    mention: &Mention,
    is_in_same_skill: bool,
    has_route_mention: bool,
) -> bool {
    let text = from.text();
    let [before, after] = words_around(text, mention);
    let is_among = |word: &String, known: &[&str]| known.iter().any(|known| word.contains(known));
    if before.iter().take(2).chain(after.iter().take(2)).any(|word| is_among(word, &SKILL_WORDS)) {
        return true;
    }
    // "run" and "invoke" are not said of an endpoint.
    let is_run = before.first().is_some_and(|word| word == "run" || word == "invoke");
    let speaks_of_servers =
        !is_run && before.iter().chain(&after).any(|word| is_among(word, &SERVER_WORDS));
    let is_variable =
        text[mention.sigil..].starts_with('$') && text[mention.name.end..].starts_with('`');
    // A skill's own usage lines start with its name.
    let is_usage = is_in_same_skill && (before.is_empty() || !from.document.format.is_markdown());
    let follows_preposition =
        before.first().is_some_and(|word| PREPOSITIONS.contains(&word.as_str()));
    let is_distinct = !COMMON_ROUTES.contains(&mention.name.of(text))
        && !follows_preposition
        && !has_route_mention;
    !speaks_of_servers
        && !is_variable
        && (is_usage || is_distinct || follows_call_word(text, mention))
}
