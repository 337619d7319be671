//! Every client, as data. To add one, add an entry here and its rows to the compatibility tests.

use super::client::{
    Client, DescriptionRules, FieldRules, FieldType, INJECTION, Identity, NameRules, Normalization,
    YamlRules,
};
use super::client_discovery;
use super::client_plugins;
use super::dialect::{self, Dialect, Repair};
use super::framing::{
    BY_PATTERN, ClosingFence, FRAMING, Framing, GRAY_MATTER, LeadingText, OpeningFence, Padding,
};
use super::outcome::Outcome;
use super::outcome::Outcome::{Loads, Loses, Skips, Unknown};
use super::outcome::limit;
use super::plugins::PluginRules;
use crate::text::ColumnUnit::{Bytes, CodePoints, Utf16};
use crate::text::words::join_truncated;

pub const CLAUDE_CODE: &str = "claude-code";
pub const CLAUDE_AI: &str = "claude-ai";
pub const CODEX: &str = "codex";
pub const COPILOT_CLI: &str = "copilot-cli";
pub const GEMINI: &str = "gemini";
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
    CLIENTS.iter().filter_map(|client| client.discovery.plugin_manifest)
}

pub fn plugin_clients() -> impl Iterator<Item = (&'static Client, &'static PluginRules)> {
    CLIENTS.iter().filter_map(|client| Some((client, client.plugins?)))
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

pub const NO_FIELDS: Outcome = Loses("the skill loads with no description or other fields");
pub(crate) const UNLISTED: Outcome = Loses("the model is not told of the skill");
const CUT: Outcome = Loses("the rest is cut off");
const BY_FOLDER: Outcome = Loses("the folder's name is used instead");
pub(crate) const FROM_BODY: Outcome = Loses("the start of the body serves as the description");
const UNDESCRIBED: Outcome = Loses("the model sees only the skill's name");

// What most clients do. An entry states only where it differs.

const fn yaml(dialect: &'static Dialect, repair: Repair) -> YamlRules {
    YamlRules { dialect, repair, failure: Skips }
}
const NAME: NameRules = NameRules {
    missing: Skips,
    empty: Loads,
    not_text: Loads,
    collection: Skips,
    punctuation: None,
    replaced: "",
    irregular: Loads,
    differs_from_folder: Loads,
    identity: Identity::Name,
    limit: None,
    forbidden: &[],
};
const DESCRIPTION: DescriptionRules = DescriptionRules {
    missing: Skips,
    null: None,
    empty: Skips,
    blank: None,
    normalization: Normalization::Trim,
    not_text: Skips,
    collection: Skips,
    optional_with: &[],
    joined_with: None,
    limit: None,
    tag: Loads,
    angle_bracket: Loads,
};
const FIELDS: FieldRules = FieldRules {
    reads: &[],
    reads_metadata: &[],
    others: Loads,
    typed: &[],
    systems: None,
    metadata_not_map: Loads,
    metadata_may_be_falsy: false,
    scalar_metadata: &[],
    metadata_nested: Loads,
    compatibility_limit: None,
    hidden_by_metadata: None,
    quoted_booleans: false,
    worded_booleans: false,
};

pub static CLIENTS: &[Client] = &[
    Client {
        id: CLAUDE_CODE,
        label: "Claude Code",
        title: "Claude Code",
        version: "2.1.358",
        source: "npm `@anthropic-ai/claude-code`; code.claude.com/docs/en/skills",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::CLAUDE_CODE,
        plugins: Some(&client_plugins::CLAUDE_CODE),
        framing: Framing {
            lone_cr: NO_FIELDS,
            open: OpeningFence::Line(Padding::WhiteSpace),
            close: ClosingFence::Anywhere,
            absent: NO_FIELDS,
            ..FRAMING
        },
        yaml: YamlRules {
            failure: NO_FIELDS,
            ..yaml(&dialect::CLAUDE_CODE, Repair::QuoteSpecial("{}[]*&#!|>%@`"))
        },
        name: NameRules { missing: Loads, collection: Unknown, identity: Identity::Both, ..NAME },
        description: DescriptionRules {
            missing: FROM_BODY,
            empty: FROM_BODY,
            normalization: Normalization::OneLine,
            not_text: Loads,
            collection: Loses("the value is dropped"),
            joined_with: Some("when_to_use"),
            limit: limit(1536, Utf16, CUT),
            ..DESCRIPTION
        },
        fields: FieldRules {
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
        id: CLAUDE_AI,
        label: "claude.ai",
        title: "claude.ai and Claude API upload",
        version: "`quick_validate.py` at 9d2f1ae, and the documented upload rules",
        source: "`anthropics/skills`; platform.claude.com/docs",
        only_validates: true,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::CLAUDE_AI,
        plugins: None,
        framing: Framing { byte_order_mark: Skips, lone_cr: Loads, ..BY_PATTERN },
        yaml: yaml(&dialect::PYYAML, Repair::None),
        name: NameRules {
            empty: Skips,
            not_text: Skips,
            irregular: Skips,
            limit: limit(64, CodePoints, Skips),
            forbidden: &["anthropic", "claude"],
            ..NAME
        },
        description: DescriptionRules {
            limit: limit(1024, CodePoints, Skips),
            tag: Skips,
            angle_bracket: Skips,
            ..DESCRIPTION
        },
        fields: FieldRules {
            others: Skips,
            compatibility_limit: limit(500, CodePoints, Skips),
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: CODEX,
        label: "Codex",
        title: "OpenAI Codex",
        version: "0.177.3",
        source: "npm `@openai/codex`; `openai/codex`, `codex-rs/skills`",
        only_validates: false,
        is_intermediary: false,
        openai_product: Some("codex"),
        discovery: &client_discovery::CODEX,
        plugins: Some(&client_plugins::CODEX),
        framing: Framing {
            byte_order_mark: Skips,
            lead: LeadingText::Indentation,
            open: OpeningFence::Line(Padding::WhiteSpace),
            close: ClosingFence::TrimmedLine,
            ..FRAMING
        },
        yaml: yaml(&dialect::SERDE_YAML, Repair::QuoteAmbiguous),
        name: NameRules { missing: Loads, limit: limit(64, CodePoints, Skips), ..NAME },
        description: DescriptionRules {
            normalization: Normalization::OneLine,
            not_text: Loads,
            ..DESCRIPTION
        },
        fields: FieldRules {
            metadata_not_map: Skips,
            scalar_metadata: &["short-description"],
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: "vscode",
        label: "VS Code",
        title: "VS Code Copilot",
        version: "1.139.1, local agent",
        source: "`microsoft/vscode`, `chat/common/promptSyntax`",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::VSCODE,
        plugins: None,
        framing: Framing {
            byte_order_mark: Unknown,
            lone_cr: Unknown,
            reads_unclosed: true,
            absent: UNLISTED,
            ..FRAMING
        },
        yaml: YamlRules { failure: UNLISTED, ..yaml(&dialect::LENIENT, Repair::Forgiving) },
        name: NameRules { missing: Loads, collection: Unknown, identity: Identity::Folder, ..NAME },
        description: DescriptionRules {
            missing: UNLISTED,
            empty: UNLISTED,
            not_text: Loads,
            collection: UNLISTED,
            limit: limit(1024, Utf16, CUT),
            tag: Loses("that part is deleted from the text"),
            ..DESCRIPTION
        },
        fields: FieldRules {
            reads: &["argument-hint", "user-invocable", "disable-model-invocation", "context"],
            quoted_booleans: true,
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: GEMINI,
        label: "Gemini CLI",
        title: "Gemini CLI",
        version: "0.72.0",
        source: "npm `@google/gemini-cli`",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::GEMINI,
        plugins: Some(&client_plugins::GEMINI),
        framing: FRAMING,
        yaml: yaml(&dialect::JS_YAML_4, Repair::ScanLines),
        name: NameRules { replaced: ":\\/<>*?\"|", ..NAME },
        description: DescriptionRules { empty: UNDESCRIBED, ..DESCRIPTION },
        fields: FIELDS,
        expands: &[],
    },
    Client {
        id: "cursor",
        label: "Cursor",
        title: "Cursor",
        version: "SDK 1.5.3",
        source: "npm `@cursor/sdk`; cursor.com/docs/skills",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::CURSOR,
        plugins: None,
        framing: GRAY_MATTER,
        yaml: yaml(&dialect::JS_YAML_3, Repair::None),
        name: NameRules { missing: Loads, collection: Loads, identity: Identity::Folder, ..NAME },
        description: DescriptionRules {
            blank: Some(UNDESCRIBED),
            optional_with: &["disable-model-invocation", "alwaysApply"],
            limit: limit(1536, Utf16, CUT),
            ..DESCRIPTION
        },
        fields: FieldRules {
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
        label: "OpenCode",
        title: "OpenCode",
        version: "1.19.5",
        source: "npm `opencode-ai`",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::OPENCODE,
        plugins: None,
        framing: GRAY_MATTER,
        yaml: yaml(&dialect::JS_YAML_3, Repair::ColonsToBlocks),
        name: NameRules { not_text: Skips, ..NAME },
        description: DescriptionRules {
            missing: UNLISTED,
            null: Some(Skips),
            empty: UNDESCRIBED,
            ..DESCRIPTION
        },
        fields: FIELDS,
        expands: &[],
    },
    Client {
        id: SKILLS_CLI,
        label: "skills CLI",
        title: "`skills` CLI",
        version: "1.7.4",
        source: "npm `skills`",
        only_validates: false,
        is_intermediary: true,
        openai_product: None,
        discovery: &client_discovery::SKILLS_CLI,
        plugins: None,
        framing: BY_PATTERN,
        yaml: yaml(&dialect::NPM_YAML, Repair::None),
        name: NameRules { empty: Skips, not_text: Skips, ..NAME },
        description: DescriptionRules {
            blank: Some(UNDESCRIBED),
            normalization: Normalization::OneLine,
            ..DESCRIPTION
        },
        fields: FieldRules {
            reads_metadata: &["internal"],
            hidden_by_metadata: Some("internal"),
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: "pi",
        label: "pi",
        title: "pi",
        version: "1.10.0",
        source: "npm `@earendil-works/pi-coding-agent`",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::PI,
        plugins: None,
        framing: Framing {
            lone_cr: Loads,
            open: OpeningFence::Prefix(1),
            close: ClosingFence::Prefix,
            ..FRAMING
        },
        yaml: yaml(&dialect::NPM_YAML, Repair::None),
        name: NameRules { missing: Loads, not_text: BY_FOLDER, collection: BY_FOLDER, ..NAME },
        description: DESCRIPTION,
        fields: FieldRules { reads: &["disable-model-invocation"], ..FIELDS },
        expands: &[],
    },
    Client {
        id: "openclaw",
        label: "OpenClaw",
        title: "OpenClaw",
        version: "2026.9.6",
        source: "npm `openclaw`",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::OPENCLAW,
        plugins: None,
        framing: Framing {
            lone_cr: Loads,
            open: OpeningFence::Line(Padding::WhiteSpace),
            close: ClosingFence::Line(Padding::WhiteSpace),
            ..FRAMING
        },
        yaml: yaml(&dialect::NPM_YAML, Repair::QuoteProse(&["summary", "read_when"])),
        name: NameRules { missing: Loads, collection: Loads, ..NAME },
        description: DescriptionRules { not_text: Loads, collection: Loads, ..DESCRIPTION },
        fields: FieldRules {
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
        label: "Hermes",
        title: "Hermes Agent",
        version: "0.19.0",
        source: "PyPI `hermes-agent`",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::HERMES,
        plugins: None,
        framing: Framing {
            lone_cr: Loads,
            open: OpeningFence::Prefix(0),
            close: ClosingFence::EndedLine,
            absent: NO_FIELDS,
            ..FRAMING
        },
        yaml: YamlRules {
            failure: NO_FIELDS,
            ..yaml(&dialect::PYYAML_ON_LIBYAML, Repair::SplitLines)
        },
        name: NameRules {
            missing: Loads,
            collection: Unknown,
            limit: limit(64, CodePoints, CUT),
            ..NAME
        },
        description: DescriptionRules {
            missing: UNDESCRIBED,
            empty: UNDESCRIBED,
            normalization: Normalization::Unquote,
            not_text: Loads,
            collection: Loads,
            limit: limit(60, CodePoints, Loses("the model sees only the start")),
            ..DESCRIPTION
        },
        fields: FieldRules {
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
            systems: Some("platforms"),
            worded_booleans: true,
            ..FIELDS
        },
        expands: &["${HERMES_SKILL_DIR}", "${HERMES_SESSION_ID}"],
    },
    Client {
        id: "goose",
        label: "Goose",
        title: "Goose",
        version: "revision 02dcf06; later ones are unverified",
        source: "`aaif-goose/goose`, `crates/goose/src/skills`",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::GOOSE,
        plugins: None,
        framing: Framing {
            byte_order_mark: Unknown,
            lone_cr: Unknown,
            lead: LeadingText::BlankLines,
            close: ClosingFence::Anywhere,
            is_lead_unknown: true,
            is_padding_unknown: true,
            ..FRAMING
        },
        yaml: yaml(&dialect::SERDE_YAML, Repair::None),
        name: NameRules { empty: Unknown, forbidden: &["/"], ..NAME },
        description: DescriptionRules {
            missing: Loads,
            empty: Loads,
            not_text: Loads,
            ..DESCRIPTION
        },
        fields: FieldRules { metadata_not_map: Skips, ..FIELDS },
        expands: &[],
    },
    Client {
        id: "zed",
        label: "Zed",
        title: "Zed",
        version: "revision 007ed5c; a later change lifted its limit on descriptions",
        source: "`zed-industries/zed`, `crates/agent_skills`",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::ZED,
        plugins: None,
        framing: Framing {
            byte_order_mark: Unknown,
            lone_cr: Unknown,
            lead: LeadingText::BlankLines,
            is_padding_unknown: true,
            ..FRAMING
        },
        yaml: yaml(&dialect::SERDE_YAML, Repair::None),
        name: NameRules { empty: Skips, irregular: Skips, limit: limit(64, Bytes, Skips), ..NAME },
        description: DescriptionRules { not_text: Loads, ..DESCRIPTION },
        fields: FieldRules { reads: &["disable-model-invocation"], ..FIELDS },
        expands: &[],
    },
    Client {
        id: ADK,
        label: "Google ADK",
        title: "ADK `parseSkillMd`",
        version: "revision 993f5d3",
        source: "`NHTIO/ADK`, `src/batteries/skills/manifest.ts`",
        only_validates: false,
        is_intermediary: true,
        openai_product: None,
        discovery: &client_discovery::ADK,
        plugins: None,
        framing: Framing { lone_cr: Unknown, absent: NO_FIELDS, ..FRAMING },
        yaml: yaml(&dialect::JS_YAML_4, Repair::None),
        name: NameRules { not_text: Skips, ..NAME },
        description: DescriptionRules { empty: Loads, ..DESCRIPTION },
        fields: FIELDS,
        expands: &[],
    },
    Client {
        id: SKILL_GATE,
        label: "Skill Gate",
        title: "Skill Gate",
        version: "0.7.9",
        source: "PyPI `skillgate-ai`, `ingest.py`",
        only_validates: false,
        is_intermediary: true,
        openai_product: None,
        discovery: &client_discovery::SKILL_GATE,
        plugins: None,
        framing: Framing { byte_order_mark: Skips, lone_cr: Loads, ..FRAMING },
        yaml: yaml(&dialect::PYYAML, Repair::None),
        name: NameRules {
            empty: Skips,
            not_text: Skips,
            irregular: Skips,
            differs_from_folder: Skips,
            limit: limit(64, CodePoints, Skips),
            ..NAME
        },
        description: DescriptionRules { limit: limit(1024, CodePoints, Skips), ..DESCRIPTION },
        fields: FieldRules {
            metadata_not_map: Skips,
            metadata_may_be_falsy: true,
            metadata_nested: Skips,
            compatibility_limit: limit(500, CodePoints, Skips),
            ..FIELDS
        },
        expands: &[],
    },
    Client {
        id: COPILOT_CLI,
        label: "Copilot CLI",
        title: "GitHub Copilot CLI",
        version: "1.0.102",
        source: "npm `@github/copilot`",
        only_validates: false,
        is_intermediary: false,
        openai_product: None,
        discovery: &client_discovery::COPILOT_CLI,
        plugins: Some(&client_plugins::COPILOT_CLI),
        framing: FRAMING,
        yaml: yaml(&dialect::COPILOT_CLI, Repair::None),
        name: NameRules {
            missing: Loads,
            empty: Skips,
            not_text: Skips,
            punctuation: Some("-_.: "),
            limit: limit(64, Utf16, Skips),
            ..NAME
        },
        description: DescriptionRules {
            missing: FROM_BODY,
            null: Some(Skips),
            empty: UNDESCRIBED,
            limit: limit(1024, Utf16, Skips),
            ..DESCRIPTION
        },
        fields: FieldRules {
            reads: &["argument-hint", "user-invocable", "disable-model-invocation"],
            typed: &[
                ("argument-hint", FieldType::Text),
                ("user-invocable", FieldType::Bool),
                ("disable-model-invocation", FieldType::Bool),
                ("allowed-tools", FieldType::TextOrList),
            ],
            ..FIELDS
        },
        expands: &[],
    },
];

/// The names of the clients with these ids, as in "Codex and Cursor".
pub fn labels(ids: &[&str]) -> String {
    join_truncated(&Vec::from_iter(ids.iter().filter_map(|id| Some(client(id)?.label))))
}
