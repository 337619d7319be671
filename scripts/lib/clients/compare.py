"""Holds `compat` and `doctor` against the real clients. `scripts/compare-clients` starts it."""

import argparse
import json
import re
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from clients import CLIENTS, Session
from mock import Mock

ROOT = Path(__file__).resolve().parents[3]
FIXTURE = ROOT / "fixtures/marketplaces.jsonl"
# The clients spend most of their time waiting.
PARALLEL_RUNS = 6

Case = dict[str, Any]


def own_plugin() -> Case:
    files = [ROOT / ".claude-plugin/marketplace.json", *(ROOT / "plugin").rglob("*")]
    texts = {str(file.relative_to(ROOT)): file.read_text() for file in files if file.is_file()}
    clients = ["claude-code", "codex", "copilot-cli"]
    return {"case": "our own plugin", "id": "skill-lsp@skill-lsp", "files": texts, "has": dict.fromkeys(clients)}


def write_repository(folder: Path, case: Case) -> None:
    for number, (name, content) in enumerate(case["files"].items()):
        file = folder / name
        if content is None:
            content = f"---\nname: {file.parent.name}\ndescription: Reads table {number} of tides.\n---\n\nBody.\n"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
    for name, target in case.get("links", {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(target)
    identity = ["-c", "user.name=Harbour", "-c", "user.email=harbour@example.org"]
    for command in ["init", "-q"], ["add", "-Af"], ["commit", "-qm", "Add the plugin"]:
        subprocess.run(["git", *identity, *command], cwd=folder, check=True)


def marker(skill: Path) -> str:
    """The first words of its description, by which a skill is recognised in a prompt."""
    found = re.search(r"^description:\W*([\w ]{1,40})", skill.read_text(), re.MULTILINE)
    return found[1] if found else str(skill)


def run_case(server: str, cache: Path, case: Case, client: str) -> dict[str, list[str]]:
    """The folders of the skills that the client has, and those that each of our commands expects."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary, Mock(Path(temporary)) as mock:
        source = Path(temporary) / "source"
        write_repository(source, case)
        skills = {marker(source / name): str(Path(name).parent) for name in case["files"] if name.endswith("SKILL.md")}
        session = Session(CLIENTS[client], Path(temporary), mock, cache)
        plugin = {"git": mock.git_url("source"), "folder": str(source / "plugin"), "id": case.get("id", "sea@harbour")}
        prompt = session.prompt() if session.install(**plugin) else ""

        def ask(*arguments: str) -> Any:
            return json.loads(session.run(server, *arguments, "--json", "--target", client).stdout)

        assessed = ask("compat", "--workspace", str(source))["skills"]
        loading = [each for each in assessed if each["clients"][client]["verdict"] in ("loads", "degraded")]
        offered = [each for each in ask("doctor")["clients"][client]["skills"] if each["state"] == "offered"]
        return {
            "client": sorted(folder for words, folder in skills.items() if words in prompt),
            "compat": sorted(str(Path(each["sourcePath"]).parent) for each in loading),
            "doctor": sorted(filter(None, (skills.get(marker(Path(each["path"]))) for each in offered))),
        }


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("server")
    parser.add_argument("cache", type=Path)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_intermixed_args()
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        parser.error("the clients must run in a network with loopback alone")

    cases: list[Case] = [json.loads(line) for line in FIXTURE.read_text().splitlines()]
    runs = [(case, client) for case in [*cases, own_plugin()] if arguments.word in case["case"] for client in case["has"]]
    agreeing = unexpected = 0
    with ThreadPoolExecutor(PARALLEL_RUNS) as pool:
        results = pool.map(lambda run: run_case(arguments.server, arguments.cache, *run), runs)
        for (case, client), result in zip(runs, results):
            has = case["has"][client] = result.pop("client")
            differences = [f"{command} says {ours}" for command, ours in result.items() if ours != has]
            known = case.get("known", {}).get(client)
            agreeing += not differences
            unexpected += bool(differences and not known)
            if differences:
                note = f" (known: {known})" if known else ""
                print(f"{case['case']}: {client} has {has}, but {' and '.join(differences)}{note}", flush=True)
    print(f"{agreeing} of {len(runs)} runs agree")
    if arguments.record:
        FIXTURE.write_text("".join(json.dumps(case) + "\n" for case in cases))
    return int(unexpected > 0)


if __name__ == "__main__":
    sys.exit(main())
