//! Guesses what a frontmatter field is for, and which tool outside the repository reads it.

use crate::lint::context::Context;
use crate::spec::claude_code::TOOLS;
use crate::spec::clawhub;
use crate::spec::client::Client;
use crate::spec::clients::CLIENTS;
use crate::spec::fields::split_tools;
use crate::syntax::yaml::Entry;
use crate::syntax::yaml::Node;
use crate::text::Span;
use crate::text::lines::lines_in;
use crate::text::lines::{line_at, line_before};
use crate::workspace::name_index::Fingerprint;
use crate::workspace::name_index::NameIndex;

/// Whether the entry may be prose that only looks like a key: `Use when: …` below a description, or
/// a paragraph in frontmatter that was closed too late.
pub fn may_be_prose(text: &str, entry: &Entry) -> bool {
    let follows_gap = line_before(text, line_at(text, entry.key_span.start).start)
        .is_some_and(|line| line.is_blank());
    entry.key_span.of(text).starts_with(char::is_uppercase)
        && (entry.key.contains(' ') || follows_gap)
}

/// Whether the entry is the description's next line, which has a colon and lacks its indentation.
pub fn continues_description(context: &Context, entry: &Entry) -> bool {
    const OPENERS: &str = "use trigger triggers example examples note important usage when do not for also invoke activate";
    let (text, key) = (context.text, entry.key.to_lowercase());
    let words: Vec<&str> = key.split(' ').collect();
    // `Created by` and `Last updated` are fields.
    let is_sentence = words.len() > 2
        || ((words.len() == 2 || key != entry.key)
            && OPENERS.split(' ').any(|opener| opener == words[0]))
        || ["使用", "触发"].iter().any(|opener| key.starts_with(opener));
    let follows = |description: &Node| {
        let between = Span::new(
            line_at(text, description.span.end).next.min(entry.key_span.start),
            entry.key_span.start,
        );
        description.span.end < entry.key_span.start
            && lines_in(text, between).all(|line| line.text.starts_with('#'))
    };
    is_sentence
        && context
            .yaml()
            .get("description")
            .is_some_and(|own| own.string().is_some() && follows(own))
}

/// Whether a list or a map is most likely the input of an unknown tool: it declares requirements,
/// or several siblings have it. Lists of words that describe a skill do not count.
pub fn is_for_a_program(context: &Context, entry: &Entry) -> bool {
    const DESCRIBING: [&str; 6] =
        ["tags", "keywords", "categories", "topics", "authors", "related"];
    let is_shared = || {
        let others = context
            .siblings()
            .map(|all| all.others_with_fingerprint(Fingerprint::NestedMetadata(&entry.key)));
        others.is_some_and(|mut others| others.nth(1).is_some())
    };
    entry.key == "requires"
        || entry.value.get("requires").is_some()
        || (!DESCRIBING.contains(&entry.key.as_str()) && is_shared())
}

/// Whether a package that holds the skill says that it ships skills for TanStack Intent.
pub fn is_for_tanstack_intent(context: &Context) -> bool {
    let workspace = context.workspace;
    workspace.ancestors_in_repository(context.document.folder()).into_iter().any(|folder| {
        let package = folder.join("package.json");
        workspace.is_file(&package)
            && ["tanstack-intent", "@tanstack/intent"]
                .iter()
                .any(|name| workspace.document(&package).text.contains(name))
    })
}

/// Whether nearly all skills beside this one, or in the workspace, have the key.
pub fn is_convention(context: &Context, key: Fingerprint) -> bool {
    const MIN_SKILLS: usize = 5;
    const MIN_PERCENT: usize = 80;
    let is_usual = |skills: &NameIndex| {
        let count = skills.count_with(&key);
        count >= MIN_SKILLS && 100 * count >= MIN_PERCENT * skills.skills().len()
    };
    context.siblings().is_some_and(|siblings| is_usual(siblings.all()))
        || is_usual(context.workspace.skills())
}

/// Whether the entry is a subagent's `tools`, written where a skill has `allowed-tools`.
pub fn lists_tools(entry: &Entry) -> bool {
    let is_tool = |word: &str| {
        word.starts_with("mcp__") || TOOLS.contains(&word.split('(').next().unwrap_or(word))
    };
    let texts =
        entry.value.text().into_iter().chain(entry.value.items().iter().filter_map(Node::text));
    entry.key.eq_ignore_ascii_case("tools") && texts.flat_map(split_tools).any(is_tool)
}

/// Whether the skill has ClawHub's metadata blocks, its files, or the `slug` that its authors add.
pub fn is_on_clawhub(context: &Context) -> bool {
    let has = |name: &str| context.workspace.exists(&context.document.folder().join(name));
    let has_block =
        |key| context.yaml().get("metadata").is_some_and(|map| map.entry(key).is_some());
    clawhub::BLOCKS.into_iter().any(has_block)
        || context.yaml().entry("slug").is_some()
        || clawhub::FILES.into_iter().any(has)
}

/// A client that reads the key, and has a script in the repository or a block under `metadata`.
pub fn client_in_use(context: &Context, key: &str) -> Option<&'static str> {
    let (skill, metadata) = (context.skill?, context.yaml().get("metadata"));
    let is_in_use = |client: &&Client| {
        metadata.is_some_and(|map| map.entry(client.id).is_some())
            || context.workspace.has_script_for(skill, client.id)
    };
    Some(CLIENTS.iter().filter(|client| client.reads(key)).find(is_in_use)?.title)
}
