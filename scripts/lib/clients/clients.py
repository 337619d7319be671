"""How to install a plugin in each real client, and how to get the list that it gives its model."""

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from mock import Mock

TIMEOUT_SECONDS = 120
GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


@dataclass
class Client:
    """In each text, {git} and {folder} are the plugin's source, {id} its name and {mock} the mock's URL."""

    install: list[str]
    list_skills: str
    variables: dict[str, str] = field(default_factory=dict)
    home_files: dict[str, str] = field(default_factory=dict)


CLIENTS = {
    "claude-code": Client(
        ["claude plugin marketplace add {git}", "claude plugin install {id}"],
        "claude -p hi",
        {
            "ANTHROPIC_BASE_URL": "{mock}",
            "ANTHROPIC_API_KEY": "dummy",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
    ),
    "codex": Client(
        ["codex plugin marketplace add {git}", "codex plugin add {id}"],
        "codex --disable omit_skill_descriptions debug prompt-input hi",
        home_files={".codex/config.toml": "check_for_update_on_startup = false\nanalytics.enabled = false\n"},
    ),
    "copilot-cli": Client(
        ["copilot plugin marketplace add {git}", "copilot plugin install {id}"],
        "copilot -p hi -s",
        {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": "{mock}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "gpt-4.1",
        },
    ),
    "gemini": Client(
        ["gemini extensions install {folder} --consent"],
        "gemini -m gemini-2.5-flash -p hi",
        {"GOOGLE_GEMINI_BASE_URL": "{mock}", "GEMINI_API_KEY": "dummy", "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        {".gemini/settings.json": json.dumps(GEMINI_SETTINGS)},
    ),
}


class Session:
    """One client with a fresh home folder and an empty project, both in `folder`."""

    def __init__(self, client: Client, folder: Path, mock: Mock, cache: Path) -> None:
        self.client, self.mock = client, mock
        self.home, self.project = folder / "home", folder / "project"
        self.output: list[str] = []
        for made in self.home, self.project:
            made.mkdir(parents=True)
        for name, text in client.home_files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text)
        # Copilot CLI unpacks itself into the cache, which takes seconds.
        self.variables = {"PATH": os.environ["PATH"], "HOME": str(self.home), "XDG_CACHE_HOME": str(cache)}
        self.variables |= {name: text.format(mock=mock.url) for name, text in client.variables.items()}

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            command, cwd=self.project, env=self.variables, input="y\n", capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )
        self.output.append(done.stdout + done.stderr)
        return done

    def install(self, **values: str) -> bool:
        commands = ([word.format(**values) for word in command.split()] for command in self.client.install)
        return all(self.run(*command).returncode == 0 for command in commands)

    def prompt(self) -> str:
        """All that the client would send to its model."""
        done = self.run(*self.client.list_skills.split())
        prompt = "".join(self.mock.requests) or (done.stdout if done.returncode == 0 else "")
        if not prompt:
            raise RuntimeError(f"`{self.client.list_skills}` sent nothing to its model: {self.output[-1]}")
        return prompt
