//! The generated pages are current. `UPDATE_DOCS=1 cargo test docs::` rewrites them.

use std::path::PathBuf;

use crate::config::{Config, Level, Override};
use crate::config::{ConfigKey, Table, TextPattern};
use crate::lint::{manual, rules};
use crate::spec::client::INJECTION;
use crate::spec::client::{Client, FieldType, Identity};
use crate::spec::client_fields::CLIENT_FIELDS;
use crate::spec::clients::{CLIENTS, client_ids, readers};
use crate::spec::dialect::{Repair, Schema, YamlQuirk};
use crate::spec::discovery::{RootBase, RootFile, SymlinkPolicy};
use crate::spec::framing::{ClosingFence, LeadingText, OpeningFence, Padding};
use crate::spec::outcome::{Limit, Outcome};
use crate::tests::support::documented_configs;
use serde_json::{Value, json};

fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

fn read(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap_or_default().replace("\r\n", "\n")
}

fn assert_current(name: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::create_dir_all(path(name).parent().unwrap()).unwrap();
        std::fs::write(path(name), text).unwrap();
    }
    assert!(read(name) == text, "{name} is stale; run `UPDATE_DOCS=1 cargo test docs::`");
}

fn table(head: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("| {} |\n|{}\n{rows}", head.join(" | "), "---|".repeat(head.len()))
}

#[test]
fn the_rule_manual_is_current() {
    let index = rules::ALL.iter().map(|rule| {
        vec![format!("[`{0}`](#{0})", rule.name), rule.level.name().into(), rule.summary.into()]
    });
    let sections: Vec<String> = rules::ALL.iter().map(|rule| manual::explain(rule)).collect();
    let introduction = "# Rules\n\n<!-- Generated from the rules by `UPDATE_DOCS=1 cargo test docs::`. -->\n\n\
        | Level | Meaning |\n|---|---|\n\
        | error | The specification is broken, a target refuses the skill, or a file that skill-lsp or another tool needs is unusable. `check` fails |\n\
        | warning | The skill loads, but something in it is very likely wrong |\n\
        | info, hint | It may be meant so |\n\n\
        The level below is a rule's default; some rules lower it where the evidence is weak. `--fix` and fix-all apply only the fixes that are not marked unsafe.\n\
        `skill-lsp rule NAME` prints one section of this page, and [Configuration](configuration.md) says how to change a level.\n\
        Unless an example names its file, it is part of `skills/tides/SKILL.md`.\n\n";
    assert_current(
        "docs/rules.md",
        &format!(
            "{introduction}{}\n{}",
            table(&["Rule", "Level", "Finds"], index),
            sections.join("\n")
        ),
    );
}

/// The binary takes its text from inside the crate, and a symlink would not survive on Windows.
#[test]
fn the_plugins_skill_is_current() {
    let source = read("server/builtin/skill-lsp-authoring/SKILL.md");
    assert_current("plugin/skills/skill-lsp-authoring/SKILL.md", &source);
}

#[test]
fn the_config_schema_is_current() {
    let level = json!({ "type": "string", "enum": Level::ALL.map(Level::name) });
    let reference = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
    let named = rules::ALL.iter().map(|rule| {
        (rule.name, json!({ "description": rule.summary, "allOf": [reference("Level")] }))
    });
    let named: Value = named.collect();
    let object = |keys: Vec<ConfigKey>| {
        let property = |&ConfigKey { name: key, reader, doc }: &ConfigKey| {
            let mut shape = match reader {
                "boolean" | "string" => json!({ "type": reader }),
                "glob" | "schema" | "pattern" => json!({ "type": "string" }),
                "limit" => json!({ "type": "integer", "minimum": 1 }),
                "level" => json!({ "allOf": [reference("Level")] }),
                "patterns" => json!({ "type": "array", "items": reference("Pattern") }),
                "globs" | "words" | "file_globs" | "each_glob" | "headings" | "lists" => {
                    json!({ "type": "array", "items": { "type": "string" } })
                }
                "targets" => {
                    json!({ "type": "array", "items": { "enum": client_ids().collect::<Value>() } })
                }
                "rules" => {
                    json!({ "type": "object", "additionalProperties": reference("Level"), "properties": named })
                }
                "lowest_level" => json!({ "enum": &Level::ALL.map(Level::name)[1..] }),
                "overrides" => json!({ "type": "array", "items": reference("Override") }),
                _ => panic!("no shape for {reader}"),
            };
            shape["description"] = doc.into();
            (key.to_string(), shape)
        };
        json!({ "type": "object", "additionalProperties": false, "properties": keys.iter().map(property).collect::<Value>() })
    };
    let mut schema = object(Config::keys());
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "skill-lsp.toml".into();
    schema["definitions"] = json!({ "Level": level, "Override": object(Override::keys()), "Pattern": object(TextPattern::keys()) });
    assert_current("editors/vscode/schemas/skill-lsp.schema.json", &format!("{schema:#}\n"));
}

#[test]
fn the_extension_offers_every_target() {
    let manifest: Value = serde_json::from_str(&read("editors/vscode/package.json")).unwrap();
    let offered = &manifest["contributes"]["configuration"]["properties"]["skillLsp.targets"]["items"]
        ["enum"];
    assert_eq!(*offered, client_ids().collect::<Value>());
}

#[test]
fn the_tool_mapping_names_every_alias_with_its_rules() {
    let page = read("docs/other-tools.md");
    for (rule, alias) in
        rules::ALL.iter().flat_map(|rule| rule.aliases.iter().map(move |alias| (rule.name, alias)))
    {
        let has_both = |line: &str| {
            line.contains(&format!("`{alias}`")) && line.contains(&format!("`{rule}`"))
        };
        assert!(page.lines().any(has_both), "{alias} and {rule}");
    }
}

fn outcome(outcome: Outcome) -> String {
    match outcome {
        Outcome::Loads => "loads".into(),
        Outcome::Loses(loss) => format!("degraded: {loss}"),
        Outcome::Skips => "**rejected**".into(),
        Outcome::Unknown => "unknown".into(),
    }
}

fn repair(repair: Repair) -> String {
    match repair {
        Repair::None => "none".into(),
        Repair::QuoteSpecial(_) => {
            "quotes every top-level value with a special character, `>` included".into()
        }
        Repair::QuoteAmbiguous => "quotes values with a colon or a stray bracket".into(),
        Repair::ColonsToBlocks => "values with a colon, under keys without a hyphen".into(),
        Repair::QuoteProse(fields) => {
            format!("quotes a one-line `description`, `{}`", fields.join("`, `"))
        }
        Repair::ScanLines => "scans lines for `name` and `description`".into(),
        Repair::SplitLines => "splits each line at its first colon".into(),
        Repair::Forgiving => "keeps what it understood".into(),
    }
}

fn limit(limit: Option<Limit>) -> String {
    limit.map_or("none".into(), |limit| {
        format!("{}, then {}", limit.describe(), outcome(limit.if_exceeded))
    })
}

fn client_table(head: &[&str], cells: fn(&Client) -> Vec<String>) -> String {
    table(
        &[&["Client"], head].concat(),
        CLIENTS.iter().map(|client| [vec![format!("`{}`", client.id)], cells(client)].concat()),
    )
}

fn framing_cells(client: &Client) -> Vec<String> {
    let own = &client.framing;
    let lead = match own.lead {
        _ if own.is_lead_unknown => "unknown",
        LeadingText::Nothing => "nothing",
        LeadingText::Indentation => "indentation",
        LeadingText::BlankLines => "blank lines",
    };
    let open = match own.open {
        _ if own.is_padding_unknown => "unknown",
        OpeningFence::Line(Padding::Nothing) => "nothing",
        OpeningFence::Line(Padding::SpacesAndTabs) => "spaces and tabs",
        OpeningFence::Line(Padding::WhiteSpace) => "white space",
        OpeningFence::Language => "white space or `yaml`",
        OpeningFence::Prefix(_) => "anything",
    };
    let close = match own.close {
        ClosingFence::Line(_) => "a `---` line",
        ClosingFence::TrimmedLine => "a `---` line, even indented",
        ClosingFence::EndedLine => "a `---` line with a line end",
        ClosingFence::Prefix => "a line that starts with `---`",
        ClosingFence::Anywhere => "any `---`, even in a value",
    };
    let close = format!("{close}{}", if own.reads_unclosed { ", or the file's end" } else { "" });
    let [mark, lone, absent] = [own.byte_order_mark, own.lone_cr, own.absent].map(outcome);
    vec![mark, lone, lead.into(), open.into(), close, absent]
}

fn dialect_cells(client: &Client) -> Vec<String> {
    let own = client.yaml.dialect;
    let refused = own.rejects.iter().map(|quirk| match quirk {
        YamlQuirk::ControlInText => "a control character in a value",
        YamlQuirk::ControlOutsideText => "a control character outside a value",
        YamlQuirk::TabAsSpace => "a tab outside quotes",
        YamlQuirk::TabBeforeToken => "a leading tab",
        YamlQuirk::TabInIndentation => "a tab before a key",
        YamlQuirk::Unindented => "an unindented line in quotes or brackets",
        YamlQuirk::TightComment => "`\"a\"#b`",
        YamlQuirk::SurrogateEscape => "`\\ud83d\\ude00`",
        YamlQuirk::DuplicateKey => "a repeated key",
        YamlQuirk::DuplicateField => "a repeated `name`, `description` or `metadata`",
        YamlQuirk::UnknownTag => "`!tag`",
        YamlQuirk::MismatchedTag => "`!!int a`",
        YamlQuirk::UnusualAnchorName => "`&a.b`",
        YamlQuirk::ReusedAnchor => "a reused anchor",
        YamlQuirk::ReservedValue => "`=`",
        YamlQuirk::BadDate => "`2026-02-30`",
        YamlQuirk::BadMerge => "`<<: a`",
        YamlQuirk::CollectionAsKey => "`{{a}}`",
        YamlQuirk::QuestionMarkInFlow => "`[a?]`",
        YamlQuirk::ColonInFlow => "`[a:]`",
    });
    let typed = match own.schema {
        Schema::Text => "",
        Schema::Verbatim => "`null`",
        Schema::Core => "`null`, `true`, `1e3`",
        Schema::JsYaml4 => "`null`, `true`, `1e3`, dates",
        Schema::JsYaml3 => "`null`, `true`, `1e3`, dates, `12:30`",
        Schema::Python => "`null`, `true`, `yes`, `1.5`, dates, `12:30`",
    };
    let merges = if own.merges { "yes" } else { "no" };
    vec![refused.collect::<Vec<_>>().join(", "), typed.into(), merges.into()]
}

/// What makes the client skip a skill, beyond the other columns.
fn demands(client: &Client) -> String {
    let own = &client.fields;
    let mut all = Vec::new();
    for (key, wanted) in own.typed {
        let wanted = match wanted {
            FieldType::Text => "a string",
            FieldType::Bool => "a boolean",
            FieldType::TextOrList => "a string or a list",
        };
        all.push(format!("`{key}` is {wanted}"));
    }
    all.extend(own.scalar_metadata.iter().map(|key| format!("`metadata.{key}` is no list or map")));
    all.extend(own.systems.map(|key| format!("`{key}` names an operating system")));
    all.join("; ")
}

#[test]
fn the_client_page_is_current() {
    let sources = client_table(
        &["Product", "Holds for", "Source", "Is a target for skills under"],
        |client| {
            let places =
                client.discovery.own_folders.iter().map(|folder| format!("`{folder}/skills`"));
            let places: Vec<String> = places
                .chain(client.discovery.plugin_manifest.map(|manifest| format!("`{manifest}`")))
                .collect();
            vec![
                client.title.into(),
                client.version.into(),
                client.source.into(),
                places.join(", "),
            ]
        },
    );
    let framing = client_table(
        &[
            "Byte order mark",
            "CR alone",
            "Before `---`",
            "After `---`",
            "Block ends at",
            "No block",
        ],
        framing_cells,
    );
    let yaml = client_table(&["Parser", "Repair", "If that fails"], |client| {
        let own = &client.yaml;
        vec![own.dialect.name.into(), repair(own.repair), outcome(own.failure)]
    });
    let dialects =
        client_table(&["Also refuses", "Not text when unquoted", "Merges `<<`"], dialect_cells);
    let names = client_table(
        &[
            "Missing",
            "Other characters than the specification allows",
            "Not the folder's",
            "Limit",
            "The skill is called by its",
        ],
        |client| {
            let own = &client.name;
            let identity = match own.identity {
                Identity::Name => "name",
                Identity::Folder => "folder",
                Identity::Both => "name or folder",
            };
            vec![
                outcome(own.missing),
                own.punctuation.map_or(outcome(own.irregular), |marks| {
 format!("**rejected** unless ASCII letters and digits, with any of `{marks}` after the first") }),
                outcome(own.differs_from_folder),
                limit(own.limit),
                identity.into(),
            ]
        },
    );
    let descriptions = client_table(&["Missing", "A list", "With a `<tag>`", "Limit"], |client| {
        let own = &client.description;
        vec![outcome(own.missing), outcome(own.collection), outcome(own.tag), limit(own.limit)]
    });
    let others = client_table(
        &[
            "Unknown key",
            "`metadata` is no map",
            "Nested `metadata`",
            "File size",
            "Rejected unless",
        ],
        |client| {
            let own = &client.fields;
            vec![
                outcome(own.others),
                outcome(own.metadata_not_map),
                outcome(own.metadata_nested),
                limit(client.discovery.file_limit),
                demands(client),
            ]
        },
    );
    let places = client_table(&["Known to skip a skill", "Replaces in the body"], |client| {
        let own = &client.discovery;
        let places = [
            (own.scan.depth == Some(1), "in a grouping folder"),
            (own.scan.symlinked_files == SymlinkPolicy::Ignored, "whose SKILL.md is a symlink"),
            (own.scan.root_file == RootFile::ShadowsSubfolders, "beside `skills/SKILL.md`"),
        ];
        let mut skipped: Vec<String> =
            places.into_iter().filter(|(is_so, _)| *is_so).map(|(_, place)| place.into()).collect();
        skipped.extend(
            own.reserved_folder
                .iter()
                .chain(own.reserved_in_project)
                .map(|name| format!("in `{name}`")),
        );
        let show = |form: &&str| {
            if *form == INJECTION { "injected commands".into() } else { format!("`{form}`") }
        };
        vec![skipped.join(", "), client.expands.iter().map(show).collect::<Vec<_>>().join(", ")]
    });
    let roots = table(
        &["Client", "Skill folders, the strongest first", "Depth", "Settings that `doctor` reads"],
        CLIENTS.iter().filter(|client| !client.discovery.roots.is_empty()).map(|client| {
            let own = client.discovery;
            let show = |base, path| match base {
                RootBase::Cwd => format!("`{path}`"),
                RootBase::CwdAndAncestors => format!("`{path}` ↑"),
                RootBase::Home => format!("`~/{path}`"),
            };
            let roots: Vec<_> = own.roots.iter().map(|root| show(root.base, root.path)).collect();
            let files: Vec<_> =
                own.settings.files.iter().map(|(base, path)| show(*base, path)).collect();
            let depth = own.scan.depth.map_or("any".into(), |depth| depth.to_string());
            vec![format!("`{}`", client.id), roots.join(", "), depth, files.join(", ")]
        }),
    );
    let fields = CLIENT_FIELDS.iter().map(|field| {
        vec![format!("`{}`", field.name), field.doc.clone(), readers(&field.name).join(", ")]
    });
    let fields = table(&["Field", "Meaning", "Read by"], fields);
    let page = format!(
        "# Client compatibility\n\n<!-- Generated from server/src/spec/clients.rs by `UPDATE_DOCS=1 cargo test docs::`. -->\n\n\
        A client is an agent, or another tool that loads skills. `skill-lsp compat`, the code lens and the rules `client-rejects` and `client-degrades` work from the traits below; no client is run.\n\
        Each client finds the frontmatter, parses its YAML and judges the fields in its own way. Some repair YAML that fails, which can damage sound lines too.\n\
        Loaders change often, so each row holds for the version in the first table.\n\n\
        | Verdict | Meaning |\n|---|---|\n| `loads` | The skill loads whole |\n\
        | `degraded` | It loads with text or fields lost or changed, or is hidden from the model |\n\
        | `rejected` | The client skips or refuses it |\n| `unknown` | What the client does has not been verified |\n\n\
        ## Versions\n\n{sources}\n## Finding the frontmatter\n\n{framing}\n## YAML\n\n{yaml}\nEvery parser but VS Code's fails on broken syntax. They differ on the rest:\n\n{dialects}\n\
        Claude Code's repair loses every field if the frontmatter has both a broken line, such as `argument-hint: [a] [b]`, and a `description: >`.\n\
        The parsers of Claude Code and Copilot CLI, and Claude Code's repair, are inferred from what those clients load.\n\
        VS Code's parser is known for a few faults only; any other gives `unknown`.\n\n## `name`\n\n{names}\n## `description`\n\n{descriptions}\n\
        ## Other fields\n\n{others}\n## Where clients look\n\nPaths start where the client is started. With ↑, it also looks in each folder above, up to the root of the repository.\n\n{roots}\n\
        ## Place and body\n\n{places}\n\
        Claude Code skips `claude-api` and `workflow-authoring` only in a project. `check` takes any git repository but the home folder for one.\n\n\
        ## Fields outside the specification\n\n{fields}"
    );
    assert_current("docs/clients.md", &page);
}

#[test]
fn the_documented_config_shows_every_key() {
    let tables = documented_configs().map(|text| text.parse::<toml::Table>().unwrap());
    for ConfigKey { name, .. } in Config::keys() {
        assert!(tables.iter().any(|table| table.contains_key(name)), "{name}");
    }
}
