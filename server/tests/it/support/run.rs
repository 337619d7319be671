//! Runs the built program in a [`Project`].

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{Editor, Project};

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skill-lsp"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.root)
            .env_remove("CLICOLOR_FORCE");
        // The folder above the repository stands for the home folder.
        command.env("HOME", self.path("..")).env("USERPROFILE", self.path(".."));
        for name in [
            "XDG_CONFIG_HOME",
            "GIT_CONFIG_GLOBAL",
            "CODEX_HOME",
            "CLAUDE_CONFIG_DIR",
            "CLAUDE_CODE_PLUGIN_CACHE_DIR",
            "COPILOT_HOME",
            "COPILOT_SKILLS_DIRS",
            "GEMINI_CLI_HOME",
            "PI_CODING_AGENT_DIR",
            "HERMES_HOME",
            "SKILL_CHAR_BUDGET",
            "SLASH_COMMAND_TOOL_CHAR_BUDGET",
        ] {
            command.env_remove(name);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(arguments), b"")
    }

    pub fn run_in(&self, folder: &str, arguments: &str) -> Run {
        let mut command = self.command(arguments);
        command.current_dir(self.path(folder));
        Run::of(command, b"")
    }

    /// The SKILL.md of each skill that the commands find.
    pub fn skill_paths(&self) -> Vec<String> {
        let skills = self.run("compat --json").json()["skills"].take();
        let skills = skills.as_array().unwrap().iter();
        skills.map(|skill| skill["sourcePath"].as_str().unwrap().into()).collect()
    }
}

impl Editor {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(Project::new(files), |_| {})
    }

    /// `adjust` may change the parameters of `initialize`.
    pub fn with(project: Project, adjust: impl FnOnce(&mut Value)) -> Self {
        Self::running(project.command(""), project, adjust)
    }

    /// One that is also told of the findings in closed files.
    pub fn reporting(project: Project) -> Self {
        Self::with(project, |params| {
            params["initializationOptions"] = json!({ "workspaceDiagnostics": true })
        })
    }

    pub fn running(
        mut command: Command,
        project: Project,
        adjust: impl FnOnce(&mut Value),
    ) -> Self {
        let mut server = command.stderr(Stdio::inherit()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
        let mut editor = Self::connect(project, input, output, adjust);
        editor.server = Some(server);
        editor
    }
}

impl Run {
    pub fn of(mut command: Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// "path rule severity" for each diagnostic in the JSON.
    pub fn findings(&self) -> Vec<String> {
        let describe = |found: &Value| {
            ["path", "rule", "severity"]
                .map(|key| found[key].as_str().unwrap().to_string())
                .join(" ")
        };
        self.json()["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }
}
