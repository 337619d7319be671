//! Every client, as data. To add one, add an entry here and its rows to the compatibility tests.

use super::client::LengthUnit::{Bytes, CodePoints, Utf16};
use super::client::Outcome::{Loads, Loses, Skips, Unknown};
use super::client::{
    Client, Description, Fields, Framing, INJECTION, Identity, LengthUnit, Limit, Name, Outcome,
    Parser, Repair, Yaml,
};
use super::places;

pub const CLAUDE_CODE: &str = "claude-code";
pub const ADK: &str = "adk";
pub const SKILLS_CLI: &str = "skills-cli";
pub const SKILL_GATE: &str = "skillgate";

pub fn client(id: &str) -> Option<&'static Client> {
    CLIENTS.iter().find(|client| client.id == id)
}

pub fn client_ids() -> impl Iterator<Item = &'static str> + Clone {
    CLIENTS.iter().map(|client| client.id)
}

/// The files that mark a folder as a plugin, for whichever client.
pub fn plugin_manifests() -> impl Iterator<Item = &'static str> {
    CLIENTS.iter().filter_map(|client| client.place.plugin_manifest)
}

/// The clients that act on a top-level key.
pub fn readers(field: &str) -> Vec<&'static str> {
    CLIENTS.iter().filter(|client| client.reads(field)).map(|client| client.id).collect()
}

/// The clients that act on a key under `metadata`.
pub fn metadata_readers(key: &str) -> Vec<&'static str> {
    let reads = |client: &&Client| client.fields.reads_metadata.contains(&key);
    CLIENTS.iter().filter(reads).map(|client| client.id).collect()
}

pub const BARE: Outcome = Loses("every field is lost");
const HIDDEN: Outcome = Loses("it is left out of the model's list");
const CUT: Outcome = Loses("the rest is cut off");
const LAST_WINS: Outcome = Loses("only the last value is kept");

pub(super) const fn limit(most: usize, unit: LengthUnit, beyond: Outcome) -> Option<Limit> {
    Some(Limit { most, unit, beyond })
}

// What most clients do. An entry states only where it differs.

const FRAMING: Framing = Framing {
    byte_order_mark: Loads,
    blank_line_first: Skips,
    space_after_fence: Loads,
    unclosed: Skips,
    absent: Skips,
    ends_inside_value: false,
};
const fn yaml(parser: Parser) -> Yaml {
    Yaml { parser, repair: Repair::None, tab_indent: Skips, duplicate_key: Skips }
}
const NAME: Name = Name {
    missing: Skips,
    empty: Unknown,
    not_text: Loads,
    irregular: Loads,
    differs_from_folder: Loads,
    identity: Identity::Name,
    limit: None,
    forbidden: &[],
};
const DESCRIPTION: Description = Description {
    missing: Skips,
    empty: Skips,
    not_text: Unknown,
    collection: Skips,
    optional_with: &[],
    joined_with: None,
    limit: None,
    tag: Loads,
    angle_bracket: Loads,
};
const FIELDS: Fields = Fields {
    reads: &[],
    reads_metadata: &[],
    others: Loads,
    metadata_not_map: Loads,
    metadata_nested: Loads,
    compatibility_limit: None,
    hidden_by_metadata: None,
    quoted_booleans: false,
    worded_booleans: false,
};

pub static CLIENTS: &[Client] = &[
    Client {
        id: CLAUDE_CODE,
        abbreviation: "cc",
        title: "Claude Code",
        version: "2.1.358",
        source: "npm `@anthropic-ai/claude-code`; code.claude.com/docs/en/skills",
        only_validates: false,
        openai_product: None,
        place: &places::CLAUDE_CODE,
        framing: Framing {
            blank_line_first: BARE,
            unclosed: BARE,
            absent: BARE,
            ends_inside_value: true,
            ..FRAMING
        },
        yaml: Yaml {
            parser: Parser::Other("its own"),
            repair: Repair::OneLineValuesElseBare,
            tab_indent: Loads,
            duplicate_key: LAST_WINS,
        },
        name: Name { missing: Loads, identity: Identity::Both, ..NAME },
        description: Description {
            missing: Loses("the first text of the body stands in"),
            empty: Loses("the first text of the body stands in"),
            collection: Loses("the value is dropped"),
            joined_with: Some("when_to_use"),
            limit: limit(1536, Utf16, CUT),
            ..DESCRIPTION
        },
        fields: Fields {
            reads: &[
                "when_to_use",
                "argument-hint",
                "arguments",
                "disable-model-invocation",
                "user-invocable",
                "disallowed-tools",
                "model",
                "effort",
                "context",
                "agent",
                "background",
                "hooks",
                "paths",
                "shell",
            ],
            quoted_booleans: true,
            worded_booleans: true,
            ..FIELDS
        },
        expands: &[
            "$ARGUMENTS",
            "${CLAUDE_SKILL_DIR}",
            "${CLAUDE_PROJECT_DIR}",
            "${CLAUDE_SESSION_ID}",
            "${CLAUDE_EFFORT}",
            "${CLAUDE_PLUGIN_ROOT}",
            "${CLAUDE_PLUGIN_DATA}",
            INJECTION,
        ],
    },
    Client {
        id: "claude-ai",
        abbreviation: "ai",
        title: "claude.ai and Claude API upload",
        version: "`quick_validate.py` at 9d2f1ae, and the documented upload rules",
        source: "`anthropics/skills`; platform.claude.com/docs",
        only_validates: true,
        openai_product: None,
        place: &places::CLAUDE_AI,
        framing: Framing { byte_order_mark: Skips, space_after_fence: Skips, ..FRAMING },
        yaml: Yaml { duplicate_key: Loads, ..yaml(Parser::PyYaml) },
        name: Name {
            not_text: Skips,
            irregular: Skips,
            limit: limit(64, CodePoints, Skips),
            forbidden: &["anthropic", "claude"],
            ..NAME
        },
        description: Description {
            not_text: Skips,
            limit: limit(1024, CodePoints, Skips),
            tag: Skips,
            angle_bracket: Skips,
            ..DESCRIPTION
        },
        fields: Fields {
            others: Skips,
            compatibility_limit: limit(500, CodePoints, Skips),
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: "codex",
        abbreviation: "cx",
        title: "OpenAI Codex",
        version: "0.177.3",
        source: "npm `@openai/codex`; `openai/codex`, `codex-rs/skills`",
        only_validates: false,
        openai_product: Some("codex"),
        place: &places::CODEX,
        framing: Framing { byte_order_mark: Skips, ..FRAMING },
        yaml: Yaml { repair: Repair::QuoteAndRetry, ..yaml(Parser::SerdeYaml) },
        name: Name { missing: Loads, limit: limit(64, CodePoints, Skips), ..NAME },
        description: Description { not_text: Loads, ..DESCRIPTION },
        fields: Fields { metadata_not_map: Skips, ..FIELDS },
        expands: &[],
    },
    Client {
        id: "vscode",
        abbreviation: "vs",
        title: "VS Code Copilot",
        version: "1.139.1, local agent",
        source: "`microsoft/vscode`, `chat/common/promptSyntax`",
        only_validates: false,
        openai_product: None,
        place: &places::VSCODE,
        framing: Framing {
            byte_order_mark: Unknown,
            blank_line_first: HIDDEN,
            unclosed: Loses("the body is lost"),
            absent: HIDDEN,
            ..FRAMING
        },
        yaml: Yaml {
            parser: Parser::Other("its own"),
            repair: Repair::Forgiving,
            tab_indent: Loads,
            duplicate_key: Loses("only the first value is kept"),
        },
        name: Name { missing: Loads, empty: Loads, identity: Identity::Folder, ..NAME },
        description: Description {
            missing: HIDDEN,
            empty: HIDDEN,
            not_text: Loads,
            collection: HIDDEN,
            limit: limit(1024, Utf16, CUT),
            tag: Loses("it is deleted from the text"),
            ..DESCRIPTION
        },
        fields: Fields {
            reads: &["argument-hint", "user-invocable", "disable-model-invocation", "context"],
            quoted_booleans: true,
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: "gemini",
        abbreviation: "ge",
        title: "Gemini CLI",
        version: "0.61.0",
        source: "npm `@google/gemini-cli-core`, `skills/skillLoader.js`",
        only_validates: false,
        openai_product: None,
        place: &places::GEMINI,
        framing: Framing { byte_order_mark: Skips, space_after_fence: Skips, ..FRAMING },
        yaml: Yaml {
            parser: Parser::Other("js-yaml"),
            repair: Repair::ScanLines,
            tab_indent: Loads,
            duplicate_key: LAST_WINS,
        },
        name: NAME,
        description: Description {
            empty: Unknown,
            not_text: Loads,
            collection: Loads,
            ..DESCRIPTION
        },
        fields: FIELDS,
        expands: &[],
    },
    Client {
        id: "cursor",
        abbreviation: "cu",
        title: "Cursor",
        version: "SDK 1.5.3",
        source: "npm `@cursor/sdk`; cursor.com/docs/skills",
        only_validates: false,
        openai_product: None,
        place: &places::CURSOR,
        framing: FRAMING,
        yaml: Yaml { tab_indent: Loads, ..yaml(Parser::Other("gray-matter")) },
        name: Name { missing: Loads, empty: Loads, identity: Identity::Folder, ..NAME },
        description: Description {
            optional_with: &["disable-model-invocation", "alwaysApply"],
            limit: limit(1536, Utf16, CUT),
            ..DESCRIPTION
        },
        fields: Fields {
            reads: &[
                "paths",
                "globs",
                "disable-model-invocation",
                "icon",
                "color",
                "user-invocable",
                "argument-hint",
                "alwaysApply",
                "environments",
                "disabled-environments",
            ],
            reads_metadata: &["surfaces", "scopedTo", "environments", "disabledEnvironments"],
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: "opencode",
        abbreviation: "oc",
        title: "OpenCode",
        version: "1.19.5",
        source: "npm `opencode-ai`",
        only_validates: false,
        openai_product: None,
        place: &places::OPENCODE,
        framing: FRAMING,
        yaml: Yaml {
            repair: Repair::ColonsToBlocks,
            tab_indent: Loads,
            ..yaml(Parser::Other("gray-matter"))
        },
        name: Name { not_text: Skips, ..NAME },
        description: Description {
            missing: HIDDEN,
            empty: Unknown,
            not_text: Skips,
            ..DESCRIPTION
        },
        fields: FIELDS,
        expands: &[],
    },
    Client {
        id: SKILLS_CLI,
        abbreviation: "sk",
        title: "`skills` CLI",
        version: "1.7.4",
        source: "npm `skills`",
        only_validates: false,
        openai_product: None,
        place: &places::SKILLS_CLI,
        framing: Framing { space_after_fence: Skips, ..FRAMING },
        yaml: yaml(Parser::Other("yaml")),
        name: Name { empty: Skips, not_text: Skips, ..NAME },
        description: Description { not_text: Skips, ..DESCRIPTION },
        fields: Fields {
            reads_metadata: &["internal"],
            hidden_by_metadata: Some("internal"),
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: "pi",
        abbreviation: "pi",
        title: "pi",
        version: "1.10.0",
        source: "npm `@earendil-works/pi-coding-agent`",
        only_validates: false,
        openai_product: None,
        place: &places::PI,
        framing: FRAMING,
        yaml: yaml(Parser::Other("yaml")),
        name: Name { missing: Loads, ..NAME },
        description: DESCRIPTION,
        fields: Fields { reads: &["disable-model-invocation"], ..FIELDS },
        expands: &[],
    },
    Client {
        id: "openclaw",
        abbreviation: "ow",
        title: "OpenClaw",
        version: "2026.9.6",
        source: "npm `openclaw`",
        only_validates: false,
        openai_product: None,
        place: &places::OPENCLAW,
        framing: FRAMING,
        yaml: Yaml {
            repair: Repair::OneLineFields(&["description", "summary", "read_when"]),
            ..yaml(Parser::Other("yaml"))
        },
        name: Name { missing: Loads, ..NAME },
        description: Description { collection: Loads, ..DESCRIPTION },
        fields: Fields {
            reads: &[
                "homepage",
                "user-invocable",
                "disable-model-invocation",
                "command-dispatch",
                "command-tool",
                "command-arg-mode",
            ],
            reads_metadata: &["openclaw", "clawdbot"],
            quoted_booleans: true,
            ..FIELDS
        },
        expands: &["{baseDir}"],
    },
    Client {
        id: "hermes",
        abbreviation: "he",
        title: "Hermes Agent",
        version: "0.19.0",
        source: "PyPI `hermes-agent`",
        only_validates: false,
        openai_product: None,
        place: &places::HERMES,
        framing: Framing {
            blank_line_first: Unknown,
            space_after_fence: Unknown,
            unclosed: Unknown,
            absent: Unknown,
            ..FRAMING
        },
        yaml: Yaml {
            parser: Parser::PyYaml,
            repair: Repair::SplitLines,
            tab_indent: Loads,
            duplicate_key: LAST_WINS,
        },
        name: Name { missing: Loads, not_text: Unknown, limit: limit(64, CodePoints, CUT), ..NAME },
        description: Description {
            missing: Unknown,
            empty: Unknown,
            collection: Unknown,
            limit: limit(60, CodePoints, Loses("its prompt index keeps only the start")),
            ..DESCRIPTION
        },
        fields: Fields {
            reads: &[
                "platforms",
                "environments",
                "prerequisites",
                "setup",
                "required_environment_variables",
                "required_credential_files",
                "tags",
                "related_skills",
            ],
            reads_metadata: &["hermes"],
            metadata_not_map: Unknown,
            worded_booleans: true,
            ..FIELDS
        },
        expands: &["${HERMES_SKILL_DIR}", "${HERMES_SESSION_ID}"],
    },
    Client {
        id: "goose",
        abbreviation: "go",
        title: "Goose",
        version: "revision 02dcf06; later ones are unverified",
        source: "`aaif-goose/goose`, `crates/goose/src/skills`",
        only_validates: false,
        openai_product: None,
        place: &places::GOOSE,
        framing: Framing {
            byte_order_mark: Unknown,
            blank_line_first: Unknown,
            space_after_fence: Unknown,
            ends_inside_value: true,
            ..FRAMING
        },
        yaml: yaml(Parser::SerdeYaml),
        name: Name { forbidden: &["/"], ..NAME },
        description: Description { missing: Loads, empty: Loads, not_text: Loads, ..DESCRIPTION },
        fields: Fields { metadata_not_map: Skips, ..FIELDS },
        expands: &[],
    },
    Client {
        id: "zed",
        abbreviation: "ze",
        title: "Zed",
        version: "revision 007ed5c; later ones are unverified",
        source: "`zed-industries/zed`, `crates/agent_skills`",
        only_validates: false,
        openai_product: None,
        place: &places::ZED,
        framing: Framing {
            byte_order_mark: Unknown,
            blank_line_first: Loads,
            space_after_fence: Unknown,
            ..FRAMING
        },
        yaml: yaml(Parser::SerdeYaml),
        name: Name { empty: Skips, irregular: Skips, limit: limit(64, Bytes, Skips), ..NAME },
        description: Description {
            not_text: Loads,
            limit: limit(1024, Bytes, Skips),
            ..DESCRIPTION
        },
        fields: Fields { reads: &["disable-model-invocation"], ..FIELDS },
        expands: &[],
    },
    Client {
        id: ADK,
        abbreviation: "ad",
        title: "ADK `parseSkillMd`",
        version: "revision 993f5d3",
        source: "`NHTIO/ADK`, `src/batteries/skills/manifest.ts`",
        only_validates: false,
        openai_product: None,
        place: &places::ADK,
        framing: Framing { blank_line_first: BARE, unclosed: BARE, absent: BARE, ..FRAMING },
        yaml: Yaml { tab_indent: Unknown, ..yaml(Parser::Other("js-yaml")) },
        name: Name { empty: Loads, not_text: Skips, ..NAME },
        description: Description { empty: Loads, not_text: Skips, ..DESCRIPTION },
        fields: FIELDS,
        expands: &[],
    },
    Client {
        id: SKILL_GATE,
        abbreviation: "sg",
        title: "Skill Gate",
        version: "0.7.9",
        source: "PyPI `skillgate-ai`, `ingest.py`",
        only_validates: false,
        openai_product: None,
        place: &places::SKILL_GATE,
        framing: Framing { byte_order_mark: Skips, ..FRAMING },
        yaml: Yaml { duplicate_key: LAST_WINS, ..yaml(Parser::PyYaml) },
        name: Name {
            empty: Skips,
            not_text: Skips,
            irregular: Skips,
            differs_from_folder: Skips,
            limit: limit(64, CodePoints, Skips),
            ..NAME
        },
        description: Description {
            not_text: Skips,
            limit: limit(1024, CodePoints, Skips),
            ..DESCRIPTION
        },
        fields: Fields {
            metadata_not_map: Skips,
            metadata_nested: Skips,
            compatibility_limit: limit(500, CodePoints, Skips),
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: "copilot-cli",
        abbreviation: "co",
        title: "GitHub Copilot CLI",
        version: "1.0.102",
        source: "npm `@github/copilot`",
        only_validates: false,
        openai_product: None,
        place: &places::COPILOT_CLI,
        framing: FRAMING,
        yaml: yaml(Parser::SerdeYaml),
        name: Name {
            missing: Loads,
            empty: Skips,
            not_text: Skips,
            limit: limit(64, Utf16, Skips),
            ..NAME
        },
        description: Description {
            missing: Loses("the first text of the body stands in"),
            empty: Loads,
            not_text: Skips,
            limit: limit(1024, Utf16, Skips),
            ..DESCRIPTION
        },
        fields: Fields {
            reads: &["argument-hint", "user-invocable", "disable-model-invocation"],
            ..FIELDS
        },
        expands: &[],
    },
];
