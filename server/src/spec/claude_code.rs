//! What Claude Code understands beyond frontmatter keys.

/// Built-in tools. The set is open, so these are only ever suggestions.
pub const TOOLS: &[&str] = &[
    "Agent", "Artifact", "AskUserQuestion", "Bash", "CronCreate", "CronDelete", "CronList", "Edit",
    "EndConversation", "EnterPlanMode", "EnterWorktree", "ExitPlanMode", "ExitWorktree", "Glob",
    "Grep", "ListAgents", "ListMcpResourcesTool", "LSP", "Monitor", "NotebookEdit", "PowerShell",
    "PushNotification", "Read", "ReadMcpResourceTool", "RemoteTrigger", "ReportFindings",
    "ScheduleWakeup", "SendMessage", "SendUserFile", "ShareOnboardingGuide", "Skill", "Task",
    "TaskCreate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "TaskUpdate", "TodoWrite",
    "ToolSearch", "WaitForMcpServers", "WebFetch", "WebSearch", "Workflow", "Write",
];

pub const ARGUMENTS: &str = "ARGUMENTS";
pub const ARGUMENTS_DOC: &str = "Everything typed after the skill's name. `$ARGUMENTS[0]`, or `$0`, \
                                 is the first argument alone.";

/// Names that are replaced in the body when written as `${NAME}`.
pub const VARIABLES: &[(&str, &str)] = &[
    ("CLAUDE_SKILL_DIR", "The folder of this skill."),
    ("CLAUDE_PROJECT_DIR", "The root of the project."),
    ("CLAUDE_SESSION_ID", "The id of the conversation."),
    ("CLAUDE_EFFORT", "The current effort level."),
    ("CLAUDE_PLUGIN_ROOT", "The folder of the plugin. Only in a plugin's skills."),
    ("CLAUDE_PLUGIN_DATA", "The plugin's data folder. Only in a plugin's skills."),
];

/// Slash commands of the agents themselves, which are no misspelled skills.
pub const COMMANDS: &[&str] = &[
    "add-dir", "agents", "clear", "commit", "compact", "config", "context", "debug", "doctor",
    "export", "feedback", "hooks", "login", "logout", "memory", "model", "permissions", "plugin",
    "plugins", "pr-comments", "release-notes", "rename", "resume", "review", "rewind", "sandbox",
    "security-review", "simplify", "skills", "stats", "status", "statusline", "tasks", "todos",
    "usage",
];
