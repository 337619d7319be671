//! The command line: a shell over the evaluator that reads files and prints results.

mod advice;
mod args;
mod baseline;
mod catalog;
mod check;
mod compat;
mod diagnostic;
mod diff;
mod doctor;
mod explain;
mod fix;
mod get;
mod hook;
mod init;
mod list;
mod named_skill;
mod output;
mod pack;
mod parallel;
mod progress;
mod project;
mod refactor;
mod report;
mod scope;
mod settings;
mod status;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use self::args::{Args, Command};
use self::status::{Result, Status};
use clap::CommandFactory;

pub enum Outcome {
    /// No command was given, so the caller is an editor.
    Serve {
        config_file: Option<PathBuf>,
    },
    Exit(ExitCode),
}

pub fn run() -> Outcome {
    let mut arguments = args::expand_target_lists(std::env::args_os());
    args::escape_dash_paths(&mut arguments);
    let Args { command, global, stdio } = match Args::try_parse_from(&arguments) {
        Ok(args) => args,
        Err(error) if error.use_stderr() && args::has_command(&arguments, "hook") => {
            let _ = error.print();
            return Outcome::Exit(ExitCode::from(hook::COULD_NOT_CHECK));
        }
        Err(error) => error.exit(),
    };
    output::choose_color(global.color);
    let result = match command {
        Some(Command::Check(args)) => check::run(&global, &args),
        Some(Command::Compat(args)) => compat::run(&global, &args),
        Some(Command::Doctor(args)) => doctor::run(&global, &args),
        Some(Command::Init) => init::run(&global),
        Some(Command::Completions { shell }) => print_completions(shell),
        Some(Command::New(args)) => refactor::new(&global, &args),
        Some(Command::Rename(args)) => refactor::rename(&global, &args),
        Some(Command::Mv(args)) => refactor::move_path(&global, &args),
        Some(Command::Extract(args)) => refactor::extract(&global, &args),
        Some(Command::List(args)) => list::run(&global, &args),
        Some(Command::Get(args)) => get::run(&global, &args),
        Some(Command::Rule(args)) => explain::run(&global, &args),
        Some(Command::Pack(args)) => pack::run(&global, &args),
        Some(Command::Hook) => return Outcome::Exit(ExitCode::from(hook::run(global))),
        None => match project::config_file(&global) {
            Ok(config_file) => {
                if !stdio && std::io::stdin().is_terminal() {
                    output::note(
                        "This is a language server, waiting for an editor on standard input. For \
                         the commands, see `skill-lsp --help`.",
                    );
                }
                return Outcome::Serve { config_file };
            }
            Err(message) => Err(message),
        },
    };
    Outcome::Exit(ExitCode::from(result.map_or_else(
        |message| {
            output::error(&message);
            2
        },
        |status| status as u8,
    )))
}

fn print_completions(shell: clap_complete::Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), env!("CARGO_PKG_NAME"), &mut script);
    output::print_content(&String::from_utf8_lossy(&script)).map(|()| Status::Passed)
}
