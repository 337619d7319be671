import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { eventually } from "../support/eventually";
import * as tides from "../support/tides";
import { type Files, Workspace } from "../support/workspace";
import { Helix } from "./helix";

/** The status line's count of warnings or errors. */
const ONE_FINDING = /● 1/;

test("a finding is listed with its source and rule, and its fix applies", async (t) => {
  const { helix, workspace } = openHelix(t, tides.WITH_UNKNOWN_FIELD, tides.SKILL);
  await helix.waitForScreen(ONE_FINDING);
  helix.press("Space", "d");
  await helix.waitForScreen(/skill-lsp +unknown-field/);

  helix.press("Enter", "Space", "a");
  await helix.waitForScreen(/Move `category` under `metadata`/);
  helix.press("Enter");
  await helix.waitForScreen(/\d +metadata:/);
  helix.type(":w\r");
  await eventually(() => {
    tides.assertFieldMoved(workspace);
  });
});

test("an eval file is checked", async (t) => {
  const { helix } = openHelix(t, tides.WITH_WRONG_EVAL_NAME, tides.CASES);
  await helix.waitForScreen(ONE_FINDING);
  helix.press("Space", "d");
  await helix.waitForScreen(/skill-lsp +eval-skill-name/);
});

test("a renamed skill is saved in its new folder", async (t) => {
  // The one finding shows that the server is ready; the last line is then deleted.
  const { helix, workspace } = openHelix(t, tides.WITH_MISSING_FILE, tides.SKILL);
  await helix.waitForScreen(ONE_FINDING);
  helix.type("gexd2Gglh r");
  await helix.waitForScreen(/rename-to:tides/);
  helix.press("C-u");
  helix.type("currents\r");
  await helix.waitForScreen(/name: currents/);

  helix.type(":w\r");
  await eventually(() => {
    assert.match(workspace.read("skills/currents/SKILL.md"), /^name: currents$/m);
  });
  helix.type(":wa\r");
  await eventually(() => {
    tides.assertSkillRenamedToCurrents(workspace);
  });
});

function openHelix(t: TestContext, files: Files, file: string): { helix: Helix; workspace: Workspace } {
  const workspace = new Workspace(files);
  const helix = new Helix(workspace, file);
  t.after(() => {
    helix.close();
    workspace.remove();
  });
  return { helix, workspace };
}
