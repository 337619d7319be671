//! What `client-rejects` and `client-degrades` share: reporting a client issue, with its fix.

use crate::compat;
use crate::compat::issues::ClientIssue;
use crate::compat::uses_of;
use crate::compat::{Reason, Verdict};
use crate::document::reference::{Base, base_of_variable};
use crate::lint::edits::{self, fold_trigger_text, set_text};
use crate::lint::rules::prelude::*;
use crate::spec::client_fields::MANUAL_ONLY;
use crate::spec::client_fields::client_field;
use crate::spec::fields::name_fault;
use crate::spec::openai_yaml;
use crate::spec::shape::Shape;
use crate::syntax::markdown::RegionKind;
use crate::syntax::substitutions::injections;
use crate::syntax::yaml::{Entry, Style, scalar};
use crate::text::paths;

/// Reports each issue whose most severe verdict is `verdict`. If there are targets, only their
/// verdicts count.
pub fn report(context: &Context, verdict: Verdict, out: &mut FindingSink) {
    let has_targets = !context.settings.targets().is_empty();
    for issue in context.client_issues().all() {
        let Some(reason) =
            most_severe(issue, has_targets).filter(|reason| reason.verdict == verdict)
        else {
            continue;
        };
        let level = match reason.cause {
            Cause::OptedOut if verdict == Verdict::Degraded => continue,
            // The skill itself is sound. `misplaced-skill` and the rules about plugins report these.
            Cause::OtherFolder | Cause::Plugin => continue,
            Cause::ReservedWord
                if context.document.field_text("name").and_then(name_fault).is_some() =>
            {
                continue;
            }
            Cause::Missing(_) if !context.yaml().errors.is_empty() => continue,
            Cause::Unexpanded(_) | Cause::ExtraField
                if verdict == Verdict::Degraded
                    && has_targets
                    && is_deliberate(context, issue, reason) =>
            {
                Some(Level::Info)
            }
            _ if has_targets => None,
            // With no target, report only what would surprise the author of a valid skill.
            Cause::Tag | Cause::ReservedWord | Cause::DashesInValue | Cause::Parser => {
                Some(Level::Info)
            }
            Cause::AngleBracket => Some(Level::Hint),
            _ => continue,
        };
        let finding = out
            .add(reason.span, format!("The skill has {}", reason.fact))
            .help(advice(context, reason));
        let finding = finding.cause(reason.cause).client_verdict();
        let finding = if reason.cause == Cause::ExtraField {
            let key = reason.span;
            finding.fix(|| fold_trigger_text(context, key)).manual_fixes(|| repair(context, reason))
        } else {
            finding.fix(|| repair(context, reason))
        };
        if let Some(level) = level {
            finding.level(level);
        }
    }
}

/// Whether the author most likely knows of the loss: nobody named the targets, and the feature works
/// in one of them. Agents also work out `{baseDir}` from the folder that their client names.
fn is_deliberate(context: &Context, issue: &ClientIssue, reason: &Reason) -> bool {
    let is_unaffected = |id: &str| issue.clients.iter().all(|(affected, ..)| *affected != id);
    !context.settings.has_named_targets()
        && (reason.cause == Cause::Unexpanded("{baseDir}")
            || context.settings.targets().iter().any(|target| is_unaffected(target.id)))
}

fn advice(context: &Context, reason: &Reason) -> &'static str {
    match reason.cause {
        Cause::LostGuard
            if context
                .settings
                .targets()
                .iter()
                .any(|target| target.openai_product.is_some() && !target.reads(MANUAL_ONLY)) =>
        {
            "For Codex, set `allow_implicit_invocation: false` under `policy` in `agents/openai.yaml`"
        }
        Cause::LostGuard => {
            "Where a client reads the field, write exactly `true`. Elsewhere, say in the description that the skill is only for use on request"
        }
        Cause::Tag | Cause::AngleBracket => "Write the description without `<` and `>`",
        Cause::ReservedWord | Cause::NameForm | Cause::NameMismatch => {
            "Choose another name, for the folder too"
        }
        Cause::DashesInValue => "Write the value without three dashes in a row",
        Cause::Unexpanded(variable) if base_of_variable(variable) == Some(Base::Skill) => {
            "Write the path from the skill's folder instead"
        }
        Cause::Unexpanded(_) => "Say in words what the agent is to do",
        Cause::Length(_) | Cause::FileSize => "Shorten the text",
        Cause::ExtraField if reason.loss.is_some() => "Put that text in the description",
        Cause::ExtraField => "Move the field under `metadata`, or remove it",
        Cause::MetadataValue | Cause::Parser | Cause::Comment | Cause::Syntax => {
            "Write the value as text in quotes"
        }
        Cause::Type(_) => {
            "Give the field a value of the type that the client expects; hover over the key to see it"
        }
        Cause::Missing(_) => "Give the field a value",
        Cause::LineEnds => "Save the file with LF line ends",
        Cause::Location
        | Cause::OtherFolder
        | Cause::Plugin
        | Cause::FileName
        | Cause::OptedOut => "`skill-lsp doctor` tells what to change",
        Cause::Unreadable | Cause::ByteOrderMark => "Save the file as plain UTF-8",
        Cause::DuplicateKey => "Keep one of the two",
        Cause::NoFrontmatter | Cause::FenceSpace | Cause::Unclosed => {
            "Start the file with its fields, between two lines that are exactly `---`"
        }
    }
}

fn most_severe(issue: &ClientIssue, has_targets: bool) -> Option<&Reason> {
    let counted = issue.clients.iter().filter(|(_, is_target, _)| *is_target || !has_targets);
    counted.map(|(_, _, reason)| reason).rev().max_by_key(|reason| reason.verdict)
}

/// Drops the variable, since by the specification a relative path starts from the skill's folder.
fn use_relative_paths(context: &Context, variable: &str) -> Option<Fix> {
    base_of_variable(variable).filter(|base| *base == Base::Skill)?;
    let (text, start) = (context.text, context.document.body_start());
    let mut edits = Vec::new();
    for span in uses_of(context.document, variable) {
        let path = text[span.end..]
            .strip_prefix('/')
            .filter(|rest| rest.starts_with(char::is_alphanumeric))?;
        // A shell looks for a bare name on `PATH`.
        let after_name =
            path.trim_start_matches(|c: char| c.is_alphanumeric() || "._-".contains(c));
        let is_command = context.document.markdown().region_at(span.start).is_some_and(|region| {
            matches!(region.kind, RegionKind::ShellBlock | RegionKind::InlineCode)
        });
        let prefix = if is_command && !after_name.starts_with('/') { "./" } else { "" };
        edits.push(Edit::replace(Span::new(span.start, span.end + 1), prefix));
    }
    let before_last = &text[start..edits.last()?.span.start];
    let mut words = before_last.split(|c: char| c.is_whitespace() || "`(;&".contains(c));
    if words.any(|word| matches!(word, "cd" | "pushd")) {
        return None;
    }
    // Claude Code runs an injected command in the project, and matches `allowed-tools` as written.
    let is_mechanical =
        !text[..start].contains(variable) && injections(text, start).next().is_none();
    is_mechanical
        .then(|| Fix::new(Applicability::Unsafe, "Write the paths from the skill's folder", edits))
}

fn repair(context: &Context, reason: &Reason) -> Option<Fix> {
    if let Cause::Unexpanded(variable) = reason.cause {
        return use_relative_paths(context, variable);
    }
    if reason.cause == Cause::Parser {
        return fix_for_parser(context, reason.span);
    }
    let entry = context.yaml().entries().iter().find(|entry| entry.span().covers(reason.span))?;
    let written = reason.span.of(context.text);
    match reason.cause {
        Cause::Tag => use_square_brackets(context, entry),
        Cause::DashesInValue if written == "---" => {
            let dashes =
                context.text[reason.span.start..].bytes().take_while(|byte| *byte == b'-').count();
            Some(Fix::unsafe_edit(
                "Use a dash",
                Edit::replace(Span::sized(reason.span.start, dashes), "—"),
            ))
        }
        Cause::Type(key)
            if client_field(key).is_some_and(|own| matches!(own.shape, Shape::Bool)) =>
        {
            let value = entry.value.lenient_bool()?.to_string();
            let edits = edits::replace_value(context, entry, &value);
            Some(Fix::new(Applicability::Unsafe, format!("Change to `{value}`"), edits))
        }
        Cause::LostGuard => keep_guard(context, entry),
        Cause::ExtraField => edits::move_under_metadata(context, entry).map(Fix::manual),
        _ => None,
    }
}

/// Double-quotes the value that contains `span`, or replaces a tab between values.
fn fix_for_parser(context: &Context, span: Span) -> Option<Fix> {
    let nodes = context.yaml().root.as_ref()?.descendants();
    let node = nodes.into_iter().find(|node| node.scalar().is_some() && node.span.covers(span));
    let Some(node) = node else {
        let is_last = context.text[span.end..].starts_with(['\n', '\r']);
        let edit = Edit::replace(span, if is_last { "" } else { " " });
        return (span.of(context.text) == "\t").then(|| Fix::safe_edit("Replace the tab", edit));
    };
    let is_bare = !node.has_properties && !node.is_alias();
    let is_escape = span.of(context.text).starts_with("\\u");
    let value =
        node.scalar().filter(|value| is_bare && (value.style == Style::Plain || is_escape))?;
    let title = if is_escape { "Write the characters themselves" } else { "Quote the value" };
    let keeps_type = is_escape || scalar::is_string_when_bare(&value.text);
    let applicability = if keeps_type { Applicability::Safe } else { Applicability::Unsafe };
    Some(Fix::new(applicability, title, vec![Edit::replace(node.span, scalar::quote(&value.text))]))
}

fn keep_guard(context: &Context, entry: &Entry) -> Option<Fix> {
    let targets = context.settings.targets();
    if entry.value.span.of(context.text) != "true" && context.is_read_by_a_target(&entry.key) {
        return Some(Fix::new(
            Applicability::Unsafe,
            "Change to `true`",
            edits::replace_value(context, entry, "true"),
        ));
    }
    let path = paths::join(&context.skill?.root, openai_yaml::PATH);
    let helps = targets.iter().any(|target| target.openai_product.is_some())
        && context.file.is_inside_workspace(&path)
        && context.workspace.protection(&path).is_none();
    let title = format!("Make the skill manual for Codex too, in `{}`", openai_yaml::PATH);
    Some(Fix {
        files: helps.then(|| edits::write_manual_policy(context, path))??,
        ..Fix::new(Applicability::Unsafe, title, Vec::new())
    })
}

/// Changes only what is shaped like `<name>`, and so leaves `=>` and `a < b`.
fn use_square_brackets(context: &Context, entry: &Entry) -> Option<Fix> {
    let (start, written) = (entry.value.span.start, entry.value.span.of(context.text));
    let is_name = |tag: &Span| {
        let inside = &written[tag.start + 1..tag.end - 1];
        inside.starts_with(|c: char| c.is_alphabetic() || c == '/')
            && !inside.ends_with([' ', '=', '-'])
    };
    let tags: Vec<Span> = compat::tags(written).collect();
    let replace = |at: usize, mark| Edit::replace(Span::sized(start + at, 1), mark);
    let edits = tags.iter().flat_map(|tag| [replace(tag.start, "["), replace(tag.end - 1, "]")]);
    // Bare, a value that starts with a square bracket would be a list.
    let edits = match tags.first()?.start {
        0 => set_text(context, entry, &entry.value.string()?.replace('<', "[").replace('>', "]")),
        _ => edits.collect(),
    };
    let has_other_brackets = written.matches(['<', '>']).count() > 2 * tags.len();
    (tags.iter().all(is_name) && !(tags[0].start == 0 && has_other_brackets))
        .then(|| Fix::new(Applicability::Unsafe, "Use square brackets", edits))
}
