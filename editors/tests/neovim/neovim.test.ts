import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { test, type TestContext } from "node:test";
import { documentedSetup } from "../support/documentedSetup";
import { PATIENCE_MS } from "../support/eventually";
import { editorEnvironment, findProgram } from "../support/programs";
import * as tides from "../support/tides";
import { type Files, Workspace } from "../support/workspace";

test("a typed fault is marked, after text that is not ASCII", (t) => {
  const { result } = runNeovim(
    t,
    tides.PROJECT,
    tides.SKILL,
    `
    user.press('Go🌊 Voilà [ports](references/ports.md).<Esc>')
    return user.wait_for_findings(1)`,
  );
  assert.deepEqual(result, [{ source: "skill-lsp", rule: "broken-reference", text: "references/ports.md" }]);
});

test("an unknown field moves under metadata", (t) => {
  const { workspace } = runNeovim(
    t,
    tides.WITH_UNKNOWN_FIELD,
    tides.SKILL,
    `
    user.wait_for_findings(1)
    user.point_at('category')
    user.apply_action_and_save('Move \`category\` under \`metadata\`')
    user.wait_for_findings(0)`,
  );
  tides.assertFieldMoved(workspace);
});

test("a field is completed", (t) => {
  const { result } = runNeovim(
    t,
    tides.PROJECT,
    tides.SKILL,
    `
    user.complete_after('3Gocompat')
    return vim.fn.getline(4)`,
  );
  assert.match(String(result), /^compatibility:/);
});

test("a link leads to the heading in its file", (t) => {
  const { workspace, result } = runNeovim(
    t,
    tides.PROJECT,
    tides.SKILL,
    `
    user.point_at('tables.md#heights')
    vim.lsp.buf.definition()
    user.wait_for('a jump', function() return vim.fn.expand('%:t') ~= 'SKILL.md' end)
    return { vim.fn.expand('%:p'), vim.fn.getline('.') }`,
  );
  assert.deepEqual(result, [workspace.path(tides.TABLES), "## Heights"]);
});

test("the quick fix creates and opens a missing file, and the warning goes", (t) => {
  const { workspace } = runNeovim(
    t,
    tides.WITH_MISSING_FILE,
    tides.SKILL,
    `
    user.wait_for_findings(1)
    user.point_at('references/ports.md')
    local skill = vim.api.nvim_get_current_buf()
    user.choose_action('Create \`references/ports.md\`')
    user.wait_for('the new file', function() return vim.fn.expand('%:t') == 'ports.md' end)
    vim.cmd('silent write')
    vim.cmd.buffer(skill)
    user.wait_for_findings(0)`,
  );
  assert.equal(workspace.read("skills/tides/references/ports.md").trim(), "# Ports");
});

test("a rename keeps what a shell wrote to a created file", (t) => {
  const { workspace } = runNeovim(
    t,
    tides.WITH_MISSING_FILE,
    tides.SKILL,
    `
    user.wait_for_findings(1)
    user.point_at('references/ports.md')
    local skill = vim.api.nvim_get_current_buf()
    user.choose_action('Create \`references/ports.md\`')
    user.wait_for('the new file', function() return vim.fn.expand('%:t') == 'ports.md' end)
    vim.cmd.buffer(skill)
    user.wait_for_findings(0)
    vim.fn.system('echo Dover and Calais > skills/tides/references/ports.md')
    user.point_at('references/ports.md')
    user.rename_and_save('references/harbours.md')`,
  );
  assert.equal(workspace.read("skills/tides/references/harbours.md"), "Dover and Calais\n");
});

test("a rename is refused while a changed buffer is older than its file", (t) => {
  const { workspace } = runNeovim(
    t,
    tides.PROJECT,
    tides.TABLES,
    `
    user.press('GoUnsaved.<Esc>')
    user.open('${tides.SKILL}')
    vim.api.nvim_create_autocmd('FileChangedShell', { command = 'let v:fcs_choice = ""' })
    vim.fn.system('echo Dover > ${tides.TABLES}')
    local shown = ''
    vim.lsp.handlers['textDocument/rename'] = function(failure) shown = failure.message end
    user.point_at('references/tables.md')
    vim.lsp.buf.rename('references/almanac.md')
    user.wait_for('the refusal', function() return shown:find('has changed on disk') end)`,
  );
  assert.equal(workspace.read(tides.TABLES), "Dover\n");
});

test("findings follow the disk without a keystroke", (t) => {
  const { result } = runNeovim(
    t,
    tides.WITH_MISSING_FILE,
    tides.SKILL,
    `
    user.wait_for_findings(1)
    vim.fn.writefile({ '# Ports' }, 'skills/tides/references/ports.md')
    user.wait_for_findings(0)
    vim.fn.delete('skills/tides/references/ports.md')
    return user.wait_for_findings(1)[1].rule`,
  );
  assert.equal(result, "broken-reference");
});

test("an eval file is checked", (t) => {
  const { result } = runNeovim(
    t,
    tides.WITH_WRONG_EVAL_NAME,
    tides.CASES,
    "return user.wait_for_findings(1)[1].text",
  );
  assert.equal(result, "waves");
});

test("a skill is renamed", (t) => {
  const { workspace } = runNeovim(
    t,
    tides.PROJECT,
    tides.SKILL,
    `
    user.point_at('tides')
    user.rename_and_save('currents')`,
  );
  tides.assertSkillRenamedToCurrents(workspace);
});

test("declining a doubtful edit keeps the others in its file", (t) => {
  const line = "Run /tides, or call the `/tides` endpoint.\n";
  const { workspace } = runNeovim(
    t,
    { ...tides.PROJECT, [tides.SKILL]: tides.SKILL_TEXT + line },
    tides.SKILL,
    `
    vim.fn.confirm = function() return 2 end
    user.point_at('tides')
    user.rename_and_save('currents')`,
  );
  assert.ok(workspace.read("skills/currents/SKILL.md").endsWith(line.replace("tides", "currents")));
});

test("a referenced file is renamed", (t) => {
  const { workspace } = runNeovim(
    t,
    tides.PROJECT,
    tides.SKILL,
    `
    user.point_at('references/tables.md')
    user.rename_and_save('references/almanac.md')`,
  );
  tides.assertTablesRenamedToAlmanac(workspace);
});

test("a section is extracted, and the cursor lands where the pointer says when to read it", (t) => {
  const { workspace } = runNeovim(
    t,
    tides.PROJECT,
    tides.SKILL,
    `
    user.point_at('Spring tides')
    user.apply_action_and_save('Extract “Spring tides” to \`references/spring-tides.md\`')
    user.wait_for('the cursor', function()
      return vim.startswith(vim.api.nvim_get_current_line():sub(vim.fn.col('.')), 'the task')
    end)
    user.press('ct.the moon is new<Esc>')
    vim.cmd('silent wall')`,
  );
  tides.assertSpringTidesExtracted(workspace);
  assert.match(workspace.read(tides.SKILL), /spring-tides\.md\) when the moon is new\./);
});

/** Opens `file` in a headless Neovim that has the documented set-up, and returns what the Lua `steps` return. */
function runNeovim(
  t: TestContext,
  files: Files,
  file: string,
  steps: string,
): { workspace: Workspace; result: unknown } {
  const workspace = Workspace.forTest(t, files);
  const init = path.join(workspace.home, "init.lua");
  const script = path.join(workspace.home, "steps.lua");
  workspace.write(init, documentedSetup("Neovim"));
  workspace.write(
    script,
    `local user = dofile(arg[1])
     user.open(arg[2])
     local result = (function() ${steps} end)()
     io.write(vim.json.encode(result or vim.NIL))`,
  );
  const output = execFileSync(
    findProgram("nvim"),
    ["--headless", "-u", init, "-l", script, path.join(import.meta.dirname, "user.lua"), file],
    {
      cwd: workspace.root,
      env: { ...editorEnvironment(workspace.home), PATIENCE_MS: String(PATIENCE_MS) },
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
      timeout: 3 * PATIENCE_MS,
    },
  );
  return { workspace, result: JSON.parse(output) };
}
