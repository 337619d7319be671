//! Keys, values and paths in a plugin or marketplace manifest.

use std::path::Path;

use super::json::{self, Position};
use super::paths::{self, PathSyntax};
use super::{Completion, Kind, whole_word};
use crate::document::manifest::ManifestKind;
use crate::document::reference::Base;
use crate::ide::hover::manifest::describe;
use crate::spec::clients::plugin_clients;
use crate::spec::fields::{SKILLS_FOLDER, to_legal_name};
use crate::spec::manifest_schema::{Field, Type};
use crate::spec::manifests::PORTABLE_SCHEMA;
use crate::syntax::frontmatter::text_start;
use crate::syntax::json::quote;
use crate::text::Span;
use crate::text::lines::line_ending;
use crate::text::paths::{file_name, is_within, join, relative};
use crate::workspace::FileContext;

const MAX_PLUGINS: usize = 500;

pub fn complete(file: &FileContext, offset: usize) -> Vec<Completion> {
    let (text, kind) = (file.text(), file.document.manifest().kind);
    if text[text_start(text)..].trim().is_empty() {
        return whole_manifest(file, offset).into_iter().collect();
    }
    let Some(position) = json::position(text, offset) else { return Vec::new() };
    if position.expects_key {
        return keys(file, &position);
    }
    match kind.field_at(&position.path) {
        Some(field) if field.name == "plugins" && !position.is_in_string && position.is_in_list => {
            entries(file, position.typed)
        }
        Some(field)
            if position.is_in_string
                && field.value.find(|each| matches!(each, Type::Folder | Type::Path)).is_some() =>
        {
            let takes_files = field.value.find(|each| matches!(each, Type::Path)).is_some();
            paths(file, &position, takes_files)
        }
        Some(field) => values(file, &position, field),
        None if position.is_in_string && position.path == ["skills"] => {
            paths(file, &position, false)
        }
        None => Vec::new(),
    }
}

fn keys(file: &FileContext, position: &Position) -> Vec<Completion> {
    let (span, suffix) = position.key_replacement(file.text());
    let present = position.other_keys(file.text());
    let fields = file.document.manifest().kind.fields_under(&position.path).iter();
    let mut fields: Vec<&Field> =
        fields.filter(|field| !present.contains(&field.name) && is_offered(file, field)).collect();
    let is_required =
        |field: &Field| !field.required_by.is_empty() && field.required_for.is_empty();
    fields.sort_by_key(|field| !is_required(field));
    let complete = |field: &Field| {
        let text = format!("{}{}{suffix}", position.quote(), field.name);
        let value = match &field.value {
            Type::Bool | Type::Any => "$0",
            Type::Object(_) => "{$0}",
            Type::List(Type::Object(_) | Type::Any) => "[$0]",
            Type::List(_) | Type::Either([Type::Folder, Type::List(_)]) => "[\"$0\"]",
            _ => "\"$0\"",
        };
        Completion {
            snippet: (!suffix.is_empty()).then(|| text.replace('$', "\\$") + value),
            text,
            detail: is_required(field).then(|| "required".into()),
            documentation: Some(describe(field)),
            retrigger: !suffix.is_empty()
                && (!matches!(field.value, Type::Text | Type::List(Type::Text))
                    || !field.choices().is_empty()),
            ..Completion::new(Kind::Field, span, field.name)
        }
    };
    fields.into_iter().map(complete).collect()
}

/// A field of one client is offered in that client's folder, and where it is a target.
fn is_offered(file: &FileContext, field: &Field) -> bool {
    let root = file.document.manifest().root();
    let mut clients = plugin_clients().filter(|(client, _)| field.offered_in.contains(&client.id));
    field.offered_in.is_empty()
        || clients.any(|(client, rules)| {
            file.settings.has_target(client.id)
                || rules
                    .own_manifests
                    .iter()
                    .any(|own| is_within(&file.document.path, &join(root, own)))
        })
}

fn values(file: &FileContext, position: &Position, field: &Field) -> Vec<Completion> {
    let manifest = file.document.manifest();
    let name = to_legal_name(file_name(manifest.root()));
    let (words, quote) = match (&field.value, &position.path[..]) {
        (Type::Bool, _) if !position.is_in_string => (vec!["true", "false"], ""),
        (_, ["name"]) if !name.is_empty() => (vec![name.as_str()], position.quote()),
        (_, ["$schema"]) if file.document.folder() == manifest.root() => {
            (vec![PORTABLE_SCHEMA], position.quote())
        }
        _ => (field.choices(), position.quote()),
    };
    let span = whole_word(file.text(), position.typed, json::is_word_character);
    let complete = |word: &str| Completion {
        text: format!("{quote}{word}{quote}"),
        ..Completion::new(Kind::Value, span, word)
    };
    words.into_iter().map(complete).collect()
}

fn paths(file: &FileContext, position: &Position, takes_files: bool) -> Vec<Completion> {
    let (typed, keys) = (position.typed, &position.path);
    let listed = file.document.manifest().paths().find(|path| path.span.has_cursor(typed.end));
    // Without the rest of a marketplace entry, its plugin's folder is not known.
    let is_from_root = keys[0] != "plugins" || keys[1..] == ["source"];
    let Some(base) = listed.map(|path| path.base).or(is_from_root.then_some(0)) else {
        return Vec::new();
    };
    let mut completions = paths::entries(file, Base::Listed(base), typed, PathSyntax::Plain);
    completions.retain(|candidate| {
        (takes_files || candidate.kind == Kind::Folder) && !candidate.text.contains(['"', '\\'])
    });
    if typed.is_empty() {
        completions.iter_mut().for_each(|completion| completion.text.insert_str(0, "./"));
    }
    completions
}

/// An entry for each plugin of the repository that the marketplace lacks.
fn entries(file: &FileContext, typed: Span) -> Vec<Completion> {
    let (workspace, root) = (file.workspace, file.document.manifest().root());
    let folders = workspace.folders_under(root).into_iter().map(|folder| &*folder.path);
    let is_plugin = |folder: &&Path| {
        let path = relative(root, folder);
        !path.split('/').any(|name| name.len() > 1 && name.starts_with('.'))
            && (workspace.has_plugin_manifest(folder)
                || workspace.contains_skills(&folder.join(SKILLS_FOLDER)))
    };
    let comma = if file.text()[typed.end..].trim_start().starts_with('{') { "," } else { "" };
    let complete = |folder: &Path| {
        let source = format!("./{}", relative(root, folder).trim_start_matches('.'));
        let manifest =
            workspace.plugin_manifest(folder).map(|manifest| workspace.document(&manifest));
        let text_of = |key| {
            manifest.as_ref().and_then(|own| own.manifest().json.get(key).text()).map(String::from)
        };
        let name = text_of("name").unwrap_or_else(|| to_legal_name(file_name(folder)));
        let start = format!(
            "{{ \"name\": {}, \"source\": {}, \"description\": ",
            quote(&name),
            quote(&source)
        );
        let description = quote(&text_of("description").unwrap_or_default());
        let escape =
            |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
        let inner = escape(&description[1..description.len() - 1]);
        (!file.text().contains(&quote(&source))).then(|| Completion {
            text: format!("{start}{description} }}{comma}"),
            snippet: Some(format!("{}\"${{1:{inner}}}\" }}{comma}$0", escape(&start))),
            detail: Some(source),
            ..Completion::new(Kind::Snippet, typed, name)
        })
    };
    folders.filter(is_plugin).filter_map(complete).take(MAX_PLUGINS).collect()
}

fn whole_manifest(file: &FileContext, offset: usize) -> Option<Completion> {
    let manifest = file.document.manifest();
    let name = to_legal_name(file_name(manifest.root()));
    let (label, members) = match manifest.kind {
        ManifestKind::Marketplace => {
            ("A marketplace", "\"owner\": { \"name\": \"$2\" },\n  \"plugins\": [\n    $0\n  ]")
        }
        ManifestKind::Other => return None,
        _ => ("A plugin", "\"version\": \"0.1.0\",\n  \"description\": \"$0\""),
    };
    let fill = |name: &str| {
        format!("{{\n  \"name\": \"{name}\",\n  {members}\n}}\n")
            .replace('\n', line_ending(file.text()))
    };
    Some(Completion {
        text: fill(&name).replace("$2", "").replace("$0", ""),
        snippet: Some(fill(&format!("${{1:{name}}}"))),
        ..Completion::new(Kind::Snippet, Span::at(offset), label)
    })
}
