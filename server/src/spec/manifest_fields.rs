//! The fields of each kind of manifest, for checks, completion and hover. Which client refuses
//! what was seen in runs; `scripts/compare-clients` repeats them.

use super::clients::{CLAUDE_CODE, CODEX, COPILOT_CLI, GEMINI};
use super::manifest_schema::Constraint::{
    Characters, Closed, Email, MarkdownFile, MaxLength, NoSpace, NotEmpty, OneOf, PortableName,
    Relative, RelativeOrDot, Reserved, Url,
};
use super::manifest_schema::Type::{Any, Bool, Either, Folder, List, Object, Path, Text};
use super::manifest_schema::{ClientIds, Field, Type, field};

const CLAUDE: ClientIds = &[CLAUDE_CODE];
const OPENAI: ClientIds = &[CODEX];
const COPILOT: ClientIds = &[COPILOT_CLI];
const CLAUDE_OPENAI: ClientIds = &[CLAUDE_CODE, CODEX];
const CLAUDE_COPILOT: ClientIds = &[CLAUDE_CODE, COPILOT_CLI];
const OPENAI_COPILOT: ClientIds = &[CODEX, COPILOT_CLI];
const ALL_THREE: ClientIds = &[CLAUDE_CODE, CODEX, COPILOT_CLI];

const PATHS: Type = Either(&[Path, List(&Path)]);
const PATHS_OR_OBJECT: Type = Either(&[Path, List(&Either(&[Path, Object(&[])])), Object(&[])]);

// Fields that several manifests have. Each manifest adds the clients that enforce them there.

const SCHEMA: Field = field("$schema", Text, "The address of a JSON Schema for this file.");
const NAME: Field = field("name", Text, "The plugin's name, in lowercase words joined by hyphens.");
const VERSION: Field = field(
    "version",
    Text,
    "The plugin's version, such as `1.0.0`. Users get an update only when it changes.",
);
const DESCRIPTION: Field = field("description", Text, "What the plugin is for.");
const HOMEPAGE: Field = field("homepage", Text, "The address of the plugin's web page.");
const REPOSITORY: Field = field("repository", Text, "The address of the plugin's source.");
const LICENSE: Field = field("license", Text, "The licence, such as `MIT`.");
const KEYWORDS: Field = field("keywords", List(&Text), "Words to find the plugin by.");
const PERSON_NAME: Field = field("name", Text, "The name of the person or team.");
const EMAIL: Field = field("email", Text, "An email address.");
const PERSON_URL: Field = field("url", Text, "The address of a web page.");
const SKILLS: Field = field(
    "skills",
    Either(&[Folder, List(&Folder)]),
    "Skills, or folders of skills, each as `./path`. Claude Code adds them to `skills/`. Codex and \
     Copilot CLI take them in its place. Without this key, all clients read `skills/`.",
)
.with(&[(RelativeOrDot, CLAUDE)]);
const COMMANDS: Field = field(
    "commands",
    Either(&[Path, List(&Path), Object(&[])]),
    "Slash commands, in place of `commands/`.",
)
.with(&[(Relative, CLAUDE)])
.only_in(CLAUDE_COPILOT);
const AGENTS: Field = field("agents", PATHS, "The files of subagents, in place of `agents/`.")
    .with(&[(Relative, CLAUDE), (MarkdownFile, CLAUDE)])
    .only_in(CLAUDE_COPILOT);
const HOOKS: Field = field("hooks", PATHS_OR_OBJECT, "Hooks, or a JSON file that has them.")
    .with(&[(Relative, CLAUDE)]);
const MCP_SERVERS: Field =
    field("mcpServers", PATHS_OR_OBJECT, "MCP servers, or a file that has them.").typed(CLAUDE);
const LSP_SERVERS: Field =
    field("lspServers", PATHS_OR_OBJECT, "Language servers, or a JSON file that has them.")
        .typed(CLAUDE)
        .only_in(CLAUDE_COPILOT);
const OUTPUT_STYLES: Field =
    field("outputStyles", PATHS, "Output styles, in place of `output-styles/`.")
        .typed(CLAUDE)
        .with(&[(Relative, CLAUDE)])
        .only_in(CLAUDE);
const DISPLAY_NAME: Field = field("displayName", Text, "The name that people see.");

const fn author(fields: &'static [Field]) -> Field {
    field("author", Object(fields), "Who wrote the plugin.")
}

const fn interface(fields: &'static [Field]) -> Field {
    field("interface", Object(fields), "How Codex presents it.").typed(OPENAI).only_in(OPENAI)
}

/// `plugin.json`, in any client's folder.
pub static PLUGIN: &[Field] = &[
    NAME.required(CLAUDE)
        .typed(CLAUDE_OPENAI)
        .with(&[(NotEmpty, CLAUDE), (NoSpace, CLAUDE_OPENAI)]),
    VERSION.typed(CLAUDE_OPENAI).with(&[(Characters(".+-_"), OPENAI)]),
    DESCRIPTION.typed(OPENAI),
    author(&[PERSON_NAME, EMAIL, PERSON_URL]),
    HOMEPAGE,
    REPOSITORY,
    LICENSE,
    KEYWORDS.typed(OPENAI),
    SKILLS.typed(CLAUDE),
    COMMANDS.typed(CLAUDE),
    AGENTS.typed(CLAUDE),
    HOOKS.typed(CLAUDE),
    MCP_SERVERS.with(&[(Relative, CLAUDE)]),
    LSP_SERVERS,
    OUTPUT_STYLES,
    DISPLAY_NAME.only_in(CLAUDE),
    field("dependencies", List(&Any), "Other plugins, without which this one does not load.")
        .typed(CLAUDE)
        .only_in(CLAUDE),
    field("userConfig", Object(&[]), "Settings that the user is asked for.")
        .typed(CLAUDE)
        .only_in(CLAUDE),
    field("channels", List(&Any), "Channels for messages.").typed(CLAUDE).only_in(CLAUDE),
    field("settings", Object(&[]), "Settings that hold while the plugin is on.")
        .typed(CLAUDE)
        .only_in(CLAUDE),
    field("apps", Path, "A JSON file that lists apps.").typed(OPENAI).only_in(OPENAI),
    interface(&[
        DISPLAY_NAME.typed(OPENAI),
        field("shortDescription", Text, "One line about the plugin."),
        field("longDescription", Text, "The text of the plugin's page."),
        field("developerName", Text, "Who publishes the plugin."),
        field("category", Text, "The group that the plugin is listed in."),
        field("capabilities", List(&Text), "What the plugin may do.").typed(OPENAI),
        field("defaultPrompt", Any, "Prompts to start from."),
        field("websiteURL", Text, "The address of the publisher's web page."),
        field("brandColor", Text, "A colour, such as `#0A6EBD`."),
        field("composerIcon", Path, "An icon."),
        field("logo", Path, "A logo."),
    ]),
    SCHEMA,
];

/// The `plugin.json` of the Agent Plugins specification. Claude Code reads its name and version.
pub static PORTABLE_PLUGIN: &[Field] = &[
    SCHEMA.required(OPENAI_COPILOT),
    NAME.required(ALL_THREE)
        .with(&[(PortableName, OPENAI_COPILOT), (MaxLength(64), OPENAI_COPILOT)]),
    VERSION.typed(ALL_THREE),
    DESCRIPTION.typed(OPENAI_COPILOT),
    author(&[
        PERSON_NAME.typed(OPENAI_COPILOT),
        EMAIL.typed(OPENAI_COPILOT),
        PERSON_URL.typed(OPENAI_COPILOT),
    ])
    .typed(OPENAI_COPILOT)
    .with(&[(Closed, OPENAI_COPILOT)]),
    HOMEPAGE.typed(OPENAI_COPILOT),
    REPOSITORY.typed(OPENAI_COPILOT),
    LICENSE.typed(OPENAI_COPILOT),
    KEYWORDS.typed(OPENAI_COPILOT),
    field("extensions", Object(&[]), "Data for single clients, under names such as `com.openai`."),
];

/// `gemini-extension.json`.
pub static EXTENSION: &[Field] = &[
    NAME.required(&[GEMINI]).with(&[(Characters("-"), &[GEMINI])]),
    VERSION.required(&[GEMINI]).typed(&[]),
    DESCRIPTION,
    field("contextFileName", PATHS, "Instructions for the model, in place of `GEMINI.md`."),
    field("mcpServers", Object(&[]), "MCP servers."),
    field("excludeTools", List(&Text), "Tools to take away from the model."),
    field("settings", List(&Any), "Settings that the user is asked for."),
];

/// Names that Claude Code keeps for itself, and for marketplaces in Anthropic's repositories.
const RESERVED_MARKETPLACES: &[&str] = &[
    "agent-skills",
    "anthropic-agent-skills",
    "anthropic-marketplace",
    "anthropic-official",
    "anthropic-plugins",
    "builtin",
    "claude-code-marketplace",
    "claude-code-plugins",
    "claude-marketplace",
    "claude-plugins",
    "claude-plugins-official",
    "inline",
    "knowledge-work-plugins",
    "life-sciences",
    "skills-dir",
];

/// The owner of a marketplace, or the author in one of its entries.
const PERSON: &[Field] = &[
    PERSON_NAME.required(CLAUDE_COPILOT).with(&[(NotEmpty, CLAUDE)]),
    EMAIL.typed(CLAUDE_COPILOT).with(&[(Email, COPILOT)]),
    PERSON_URL.typed(CLAUDE_COPILOT).with(&[(Url, COPILOT)]),
];

/// `marketplace.json`, in any client's folder.
pub static MARKETPLACE: &[Field] = &[
    field("name", Text, "The marketplace's name. Users install a plugin as `plugin@marketplace`.")
        .required(ALL_THREE)
        .with(&[
            (Characters("-_."), CLAUDE),
            (Characters("-_"), OPENAI),
            (Characters("-."), COPILOT),
            (Reserved(RESERVED_MARKETPLACES), CLAUDE),
        ]),
    field("owner", Object(PERSON), "Who keeps the marketplace.")
        .required(CLAUDE_COPILOT)
        .only_in(CLAUDE_COPILOT),
    field("plugins", List(&Object(ENTRY)), "One entry for each plugin.").required(ALL_THREE),
    field("description", Text, "What the marketplace offers.").typed(CLAUDE),
    field("version", Text, "The version of this file.").typed(CLAUDE),
    field(
        "metadata",
        Object(&[
            field("description", Text, "What the marketplace offers.").typed(CLAUDE_COPILOT),
            field("version", Text, "The version of this file.").typed(CLAUDE_COPILOT),
            field(
                "pluginRoot",
                Folder,
                "A folder to put before each `source`. Claude Code does so only for a bare name, \
                 Copilot CLI always, and Codex never.",
            )
            .typed(CLAUDE_COPILOT),
        ]),
        "More about the marketplace.",
    )
    .typed(CLAUDE_COPILOT)
    .only_in(CLAUDE_COPILOT),
    field("renames", Object(&[]), "The new name of each renamed plugin, or `null` if it is gone.")
        .only_in(CLAUDE),
    interface(&[DISPLAY_NAME.typed(OPENAI)]),
    SCHEMA,
];

const ENTRY: &[Field] = &[
    NAME.required(ALL_THREE).with(&[
        (Characters("-_."), CLAUDE_OPENAI),
        (Characters("-."), COPILOT),
        (MaxLength(64), COPILOT),
    ]),
    field(
        "source",
        Either(&[Folder, Object(SOURCE)]),
        "The plugin's folder, as `./path` from the folder above this file's, or where to fetch it.",
    )
    .required(ALL_THREE)
    .typed(CLAUDE_COPILOT),
    DESCRIPTION.typed(CLAUDE_COPILOT),
    field("version", Text, "The plugin's version. The one in its `plugin.json` wins.")
        .typed(CLAUDE_COPILOT),
    author(PERSON).typed(CLAUDE_COPILOT),
    HOMEPAGE.typed(CLAUDE_COPILOT).with(&[(Url, CLAUDE_COPILOT)]),
    REPOSITORY.typed(CLAUDE_COPILOT).with(&[(Url, COPILOT)]),
    LICENSE.typed(CLAUDE_COPILOT),
    KEYWORDS.typed(CLAUDE_COPILOT),
    field("category", Text, "The group that the plugin is listed in.").typed(ALL_THREE),
    field("tags", List(&Text), "Words to filter the list by.").typed(CLAUDE_COPILOT),
    field(
        "strict",
        Bool,
        "`false` says that this entry describes the whole plugin. If it then lists parts, such as \
         `skills`, the plugin must have no `plugin.json`.",
    )
    .typed(CLAUDE_COPILOT)
    .only_in(CLAUDE_COPILOT),
    Field {
        doc: "Skills, or folders of skills, each as `./path` from the plugin's folder. Claude Code \
              adds them to `skills/`, but takes only these if `source` is `./`. Codex takes only \
              these, unless there is a `plugin.json`. Copilot CLI ignores the key.",
        ..SKILLS.typed(CLAUDE_COPILOT)
    },
    COMMANDS.typed(CLAUDE_COPILOT),
    AGENTS.typed(CLAUDE_COPILOT),
    HOOKS.typed(CLAUDE_COPILOT),
    MCP_SERVERS,
    LSP_SERVERS,
    OUTPUT_STYLES,
    field(
        "policy",
        Object(&[
            field("installation", Text, "Whether users can install the plugin.")
                .typed(OPENAI)
                .with(&[(OneOf(&["AVAILABLE", "INSTALLED_BY_DEFAULT", "NOT_AVAILABLE"]), OPENAI)]),
            field("authentication", Text, "When the user is asked to sign in.")
                .typed(OPENAI)
                .with(&[(OneOf(&["ON_INSTALL", "ON_USE"]), OPENAI)]),
        ]),
        "How Codex installs the plugin.",
    )
    .typed(OPENAI)
    .only_in(OPENAI),
];

const SOURCE: &[Field] = &[
    field("source", Text, "The kind of source. Only Codex knows `local`.")
        .required(CLAUDE_COPILOT)
        .with(&[
            (OneOf(&["github", "url", "git-subdir", "npm", "archive", "command"]), CLAUDE),
            (OneOf(&["github", "url", "git-subdir"]), COPILOT),
        ]),
    field("repo", Text, "The repository on GitHub, as `owner/name`.")
        .required(CLAUDE_COPILOT)
        .required_for(&["github"]),
    field("url", Text, "The address of the repository or the archive.")
        .required(CLAUDE_COPILOT)
        .required_for(&["url", "git-subdir"]),
    field("path", Folder, "The plugin's folder."),
    field("ref", Text, "A branch or a tag."),
    field("sha", Text, "A commit."),
    field("package", Text, "The name of the npm package."),
];
