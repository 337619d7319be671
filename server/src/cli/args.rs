//! The commands and their flags.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{ColorChoice, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::config::Selection;
use crate::config::globs::{Globs, glob};
use crate::fs::FileSystem;
use crate::host::Disk;
use crate::lint::rules;
use crate::spec::clients::client_ids;
use crate::text::paths;

/// Checks Agent Skills. With no command, it serves the Language Server Protocol on standard input and output.
#[derive(Parser)]
#[command(name = "skill-lsp", version, propagate_version = true)]
#[command(after_help = "Exit status: 0 with no error, 1 with errors, 2 if the command could not \
                        do its job.")]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Serve an editor, as with no command
    #[arg(long)]
    pub stdio: bool,
    #[command(flatten)]
    pub global: GlobalArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalArgs {
    /// The folder to work in, which paths in the output start from [default: the current one]
    #[arg(long, global = true, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// Use this file instead of the nearest skill-lsp.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report what is wrong with skills, and fix it
    Check(Box<CheckArgs>),
    /// Show which client loads which skill
    Compat(CompatArgs),
    /// Tell which skills each client offers here, and why not the rest
    Doctor(DoctorArgs),
    /// Write a skill-lsp.toml and a schema, from what the skills do today
    Init,
    /// Create a skill
    New(NewArgs),
    /// Rename a skill, with all that refers to it
    Rename(RenameArgs),
    /// Move a skill, or a file or folder of one, with all that refers to it
    Mv(MoveArgs),
    /// Move a section of a skill to a file under references/
    Extract(ExtractArgs),
    /// List the skills of the workspace
    List(ListArgs),
    /// Print one skill as an agent should read it
    Get(GetArgs),
    /// List the rules, or explain one
    Rule(RuleArgs),
    /// Write the zip of a skill that claude.ai and the Claude API take
    Pack(PackArgs),
    /// Check the skill that an agent has just written to, given its event on standard input
    #[command(after_help = "Exit status: 0 with nothing to tell, 2 with errors or warnings for \
                            the agent, 1 if the command could not do its job.")]
    Hook,
    /// Print the script that completes commands and flags in a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Repositories, skill folders or files of skills [default: the workspace]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, default_value = "human")]
    pub format: CheckFormat,
    /// Apply the safe fixes
    #[arg(long)]
    pub fix: bool,
    /// With --fix or --diff, also apply the fixes that guess, or that change what a program reads
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// Print what --fix would change, and change nothing
    #[arg(long, conflicts_with_all = ["format", "json", "write_baseline"])]
    pub diff: bool,
    /// Make an error of everything that publishing checks refuse
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub targets: Targets,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Check standard input as if it were this file; with --fix, print the fixed text
    #[arg(long, value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,
    /// Leave out the findings that this file records
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Record all findings in this file, and pass
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "stdin_filename", "select", "ignore"])]
    pub write_baseline: Option<PathBuf>,
    /// Print only the number of findings of each rule
    #[arg(long, conflicts_with = "diff")]
    pub statistics: bool,
    /// Pass whatever is found
    #[arg(long, conflicts_with = "deny_warnings")]
    pub exit_zero: bool,
    /// Fail if no skill was checked
    #[arg(long)]
    pub deny_empty: bool,
    /// Print the settings that apply to the first PATH, and check nothing
    #[arg(long, conflicts_with_all = ["fix", "diff", "write_baseline"])]
    pub show_settings: bool,
    #[command(flatten)]
    pub filters: Filters,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What to check")]
pub struct Filters {
    /// Report and fix only these rules; repeat it, or separate by commas
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_name)]
    pub select: Vec<String>,
    /// Neither report nor fix these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_name)]
    pub ignore: Vec<String>,
    /// List and fix only this level and more severe ones [default: warning]
    #[arg(long, value_name = "LEVEL")]
    #[arg(value_parser = PossibleValuesParser::new(["hint", "info", "warning", "error"]))]
    pub level: Option<String>,
    /// Leave out the paths that match, relative to the workspace; repeat it for more
    #[arg(long, value_name = "GLOB", value_parser = valid_glob)]
    pub exclude: Vec<String>,
    /// Use no skill-lsp.toml, and no .gitignore inside a skill
    #[arg(long)]
    pub isolated: bool,
    /// Disregard `skill-lsp: ignore` comments
    #[arg(long)]
    pub ignore_suppressions: bool,
}

impl Filters {
    pub fn selection(&self, workspace: &Path) -> Selection {
        let relative = |glob: &String| {
            paths::strip_folder(Path::new(glob), workspace)
                .map_or(glob.clone(), |rest| format!("/{rest}"))
        };
        Selection {
            select: self.select.clone(),
            ignore: self.ignore.clone(),
            exclude: Globs::new(&self.exclude.iter().map(relative).collect::<Vec<_>>()),
            is_isolated: self.isolated,
            ignores_suppressions: self.ignore_suppressions,
            ..Selection::default()
        }
    }
}

fn rule_name(argument: &str) -> Result<String, String> {
    let argument = argument.trim();
    match (rules::named(argument).next(), rules::nearest_name(argument)) {
        (Some(_), _) => Ok(argument.into()),
        (None, Some(nearest)) => Err(format!("there is no such rule; did you mean `{nearest}`?")),
        (None, None) => Err("there is no such rule; `skill-lsp rule` lists them".into()),
    }
}

fn valid_glob(pattern: &str) -> Result<String, String> {
    glob(pattern).map(|_| pattern.into()).map_err(|error| error.kind().to_string())
}

#[derive(clap::Args)]
pub struct Targets {
    /// A client that the skills must work in; repeat it, or separate by commas
    #[arg(long = "target", value_name = "CLIENT", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(client_ids()))]
    pub ids: Vec<String>,
}

#[derive(clap::Args)]
pub struct CompatArgs {
    /// Repositories, skill folders or files of skills [default: the workspace]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// How to print the verdicts
    #[arg(long, default_value = "human")]
    pub format: OutputFormat,
    #[command(flatten)]
    pub targets: Targets,
}

#[derive(clap::Args)]
pub struct DoctorArgs {
    /// Explain only this skill: its name, its folder's name, or its path
    pub name: Option<String>,
    /// A client to report on; repeat it, or separate by commas [default: those with a folder here]
    #[arg(long = "target", value_name = "CLIENT", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(client_ids()))]
    pub targets: Vec<String>,
    /// Take this for the home folder
    #[arg(long, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// How to print the report
    #[arg(long, default_value = "human")]
    pub format: OutputFormat,
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// The name of the skill and of its folder
    pub name: String,
    /// The folder to create it in [default: where the other skills are, or skills]
    #[arg(long = "in", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// What it does, and when to use it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub description: Option<String>,
}

#[derive(clap::Args)]
pub struct RenameArgs {
    /// The skill's name, or its path
    pub skill: String,
    /// The name that it and its folder get
    pub new_name: String,
    #[command(flatten)]
    pub doubtful: Doubtful,
    #[command(flatten)]
    pub preview: Preview,
}

#[derive(clap::Args)]
pub struct MoveArgs {
    /// A skill's folder, or a file or folder in one
    pub from: PathBuf,
    /// The new path, or a folder to move it into
    pub to: PathBuf,
    #[command(flatten)]
    pub doubtful: Doubtful,
    #[command(flatten)]
    pub preview: Preview,
}

#[derive(clap::Args)]
pub struct ExtractArgs {
    /// The skill's name or path, or the path of one of its Markdown files
    pub skill: String,
    /// The title or the anchor of each section
    #[arg(required = true, value_name = "HEADING")]
    pub headings: Vec<String>,
    /// The file for the sections, from the current folder; an existing file is added to
    #[arg(long, value_name = "FILE")]
    pub to: Option<PathBuf>,
    /// When an agent should read the file; ends the sentence "Read FILE when TEXT."
    #[arg(long, value_name = "TEXT")]
    pub when: Option<String>,
    #[command(flatten)]
    pub preview: Preview,
}

#[derive(clap::Args)]
pub struct Doubtful {
    /// Also edit the places in Markdown that may mean something else, which are otherwise only listed
    #[arg(long)]
    pub include_doubtful: bool,
}

#[derive(clap::Args)]
pub struct Preview {
    /// Print what would change, and change nothing
    #[arg(long)]
    pub diff: bool,
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// How to print the catalogue
    #[arg(long, default_value = "human")]
    pub format: OutputFormat,
}

#[derive(clap::Args)]
pub struct GetArgs {
    /// An id from `list`, or the skill's `sourcePath`
    pub id: String,
    /// How to print the skill
    #[arg(long, default_value = "markdown")]
    pub format: GetFormat,
}

#[derive(clap::Args)]
pub struct RuleArgs {
    /// A rule's name, or another tool's id for it
    pub name: Option<String>,
    /// How to print the rules
    #[arg(long, default_value = "human")]
    pub format: OutputFormat,
}

#[derive(clap::Args)]
pub struct PackArgs {
    /// The skill's name, or its path
    pub skill: String,
    /// The client that must take the zip
    #[arg(long, value_name = "CLIENT", default_value = "claude-ai")]
    #[arg(value_parser = PossibleValuesParser::new(client_ids()))]
    pub target: String,
    /// Consent to lose a field that limits the skill, and that the client does not read; repeat it, or separate by commas
    #[arg(long, value_name = "FIELD", value_delimiter = ',')]
    pub drop: Vec<String>,
    /// The zip to write, or a folder that ends in a slash [default: NAME.zip]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    Human,
    Concise,
    Json,
    Github,
    Sarif,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    Human,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum GetFormat {
    Markdown,
    Json,
}

/// Whether `name` is the subcommand of a command line that has not been parsed yet.
pub fn has_command(arguments: &[OsString], name: &str) -> bool {
    let command = Args::command();
    let first =
        arguments.iter().skip(1).find(|argument| command.find_subcommand(argument).is_some());
    first.is_some_and(|argument| argument == name)
}

/// Turns `--target a b` into `--target a --target b`, while `--target a PATH` keeps its meaning.
/// `pack` has one target, so the next argument is its skill.
pub fn expand_target_lists(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut expanded: Vec<OsString> = Vec::new();
    for argument in arguments {
        let follows_target = expanded.len() > 1 && expanded[expanded.len() - 2] == "--target";
        if follows_target
            && client_ids().any(|id| argument == id)
            && !has_command(&expanded, "pack")
        {
            expanded.push("--target".into());
        }
        expanded.push(argument);
    }
    expanded
}

/// Prefixes `./` to existing paths that start with a dash, since pre-commit passes file names
/// unescaped.
pub fn escape_dash_paths(arguments: &mut [OsString]) {
    let Some(start) = arguments.iter().position(|argument| argument == "check") else { return };
    let is_flag = |name: &str| {
        let command = Args::command();
        let check_flags =
            command.find_subcommand("check").into_iter().flat_map(|check| check.get_arguments());
        let mut longs =
            check_flags.chain(command.get_arguments()).filter_map(|flag| flag.get_long());
        matches!(name, "-" | "--") || longs.any(|long| name.strip_prefix("--") == Some(long))
    };
    for argument in &mut arguments[start..] {
        let Some(name) = argument.to_str().filter(|name| name.starts_with('-')) else { continue };
        if Disk.metadata(Path::new(name)).is_ok() && !is_flag(name) {
            *argument = format!("./{name}").into();
        }
    }
}
