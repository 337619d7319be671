// The Windows build under Wine, where names ignore case and `Z:` is the root. scripts/test-windows sets it up.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import { eventually } from "../support/eventually";
import { serverProgram } from "../support/programs";
import * as tides from "../support/tides";
import { Workspace } from "../support/workspace";

const ENVIRONMENT = { ...process.env, LC_ALL: "C.UTF-8" };

function run(workspace: Workspace, ...words: string[]): string {
  const { stdout, stderr, status } = spawnSync("wine", [serverProgram(), ...words], {
    cwd: workspace.root,
    env: ENVIRONMENT,
    encoding: "utf8",
  });
  assert.ok(status === 0 || status === 1, stderr);
  return stdout;
}

function findings(workspace: Workspace, ...words: string[]): string[] {
  const { diagnostics } = JSON.parse(run(workspace, "check", "--json", ...words)) as {
    diagnostics: { path: string; rule: string }[];
  };
  return diagnostics.map(({ path, rule }) => `${path} ${rule}`);
}

// Wine 8 ignores a rename that changes only the case, so the fix cannot be tested here.
test("only a real skill.md is taken for a skill", (t) => {
  const workspace = Workspace.forTest(t, {
    ...tides.PROJECT,
    [tides.SKILL]: `${tides.SKILL_TEXT}See [more](references/skill.md).\n`,
    "docs/skill.md": "# About skills\n",
    "skills/tides/references/skill.md": "# More\n",
    "skills/waves/skill.md": "---\nname: waves\ndescription: Use for swells.\n---\n",
  });
  assert.deepEqual(findings(workspace), ["skills/waves/skill.md file-name-case"]);
  assert.deepEqual(findings(workspace, "docs\\skill.md", "skills\\tides\\references\\skill.md"), []);
});

test("a link with a backslash, a drive or another case is reported as on Linux", (t) => {
  const links = ["references%5Ctables.md", "../C%3A/a.md", "references/Tables.md"];
  const workspace = Workspace.forTest(t, {
    ...tides.PROJECT,
    [tides.SKILL]: tides.SKILL_TEXT + links.map((link) => `[a](${link})\n`).join(""),
  });
  assert.deepEqual(
    findings(workspace),
    ["broken-reference", "broken-reference", "reference-case"].map((rule) => `${tides.SKILL} ${rule}`),
  );
});

const UNKNOWN_FIELD = "---\r\nname: tides\r\ndescription: Use at sea.\r\nport: Dover\r\n---\r\n";

// Wine 8 cannot give the real path of so long a name, which a fix needs.
test("a file is checked beyond 260 characters", (t) => {
  const file = `${"a long folder/".repeat(20)}tides/SKILL.md`;
  assert.deepEqual(findings(Workspace.forTest(t, { [file]: UNKNOWN_FIELD })), [`${file} unknown-field`]);
});

test("a file is fixed, and keeps its line ends", (t) => {
  const file = "my skills/größe/tides/SKILL.md";
  const workspace = Workspace.forTest(t, { [file]: UNKNOWN_FIELD });
  assert.deepEqual(findings(workspace, "--fix", "--unsafe-fixes"), []);
  assert.match(workspace.read(file), /metadata:\r\n {2}port: /);
});

test("a skill is renamed, packed and looked for", (t) => {
  const workspace = Workspace.forTest(t, tides.PROJECT);
  run(workspace, "rename", "skills\\tides", "currents");
  tides.assertSkillRenamedToCurrents(workspace);
  assert.match(run(workspace, "pack", "currents"), /references\/tables\.md/);
  assert.ok(workspace.has("currents.zip"));
  assert.match(run(workspace, "doctor", "--home", "..\\home", "--target", "openclaw"), /2 offered/);
});

test("the server reports, follows a link, renames, and notices a new file", async (t) => {
  const workspace = Workspace.forTest(t, tides.WITH_MISSING_FILE);
  const server = spawn("wine", [serverProgram()], {
    cwd: workspace.home,
    env: ENVIRONMENT,
    stdio: ["pipe", "pipe", "inherit"],
  });
  t.after(() => server.kill());
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  let rules: string[] | undefined;
  connection.onNotification(
    "textDocument/publishDiagnostics",
    ({ diagnostics }: { diagnostics: { code: string }[] }) => {
      rules = diagnostics.map(({ code }) => code);
    },
  );
  connection.listen();
  const rootUri = `file:///z%3A${workspace.root}`;
  const textDocument = { uri: `${rootUri}/${tides.SKILL}` };
  const capabilities = {
    workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ["rename"] } },
  };
  await connection.sendRequest("initialize", { rootUri, capabilities });
  await connection.sendNotification("initialized", {});
  await connection.sendNotification("textDocument/didOpen", {
    textDocument: { ...textDocument, languageId: "markdown", version: 1, text: workspace.read(tides.SKILL) },
  });
  await eventually(() => {
    assert.deepEqual(rules, ["broken-reference"]);
  });

  const definition = await connection.sendRequest("textDocument/definition", {
    textDocument,
    position: { line: 7, character: 20 },
  });
  assert.match(JSON.stringify(definition), /file:\/\/\/z(:|%3A)\/.*\/tides\/references\/tables\.md/i);
  const rename = await connection.sendRequest("textDocument/rename", {
    textDocument,
    position: { line: 1, character: 8 },
    newName: "currents",
  });
  assert.match(JSON.stringify(rename), /AGENTS\.md.*skills\/currents"/);

  workspace.write("skills/tides/references/ports.md", "# Ports\n");
  await eventually(() => {
    assert.deepEqual(rules, []);
  });
  await connection.sendRequest("shutdown");
  await connection.sendNotification("exit");
  assert.deepEqual(await once(server, "exit"), [0, null]);
});
