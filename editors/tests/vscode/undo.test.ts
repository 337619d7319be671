// After any undo or redo, no text is lost, and Save All gives a consistent repository.
import assert from "node:assert/strict";
import { eventually } from "../support/eventually";
import * as tides from "../support/tides";
import type { Files } from "../support/workspace";
import { windowTest } from "./windowTest";
import type { Workbench } from "./workbench";

const clean = { files: tides.PROJECT, open: tides.SKILL };

/** Enough files that their saving takes a while. */
const CALLERS: Files = Object.fromEntries(
  Array.from({ length: 12 }, (_, index) => [
    `skills/caller-${index}/SKILL.md`,
    `---\nname: caller-${index}\ndescription: Use when boat ${index} lands.\n---\n\nRun /tides first.\n`,
  ]),
);

windowTest(
  "Ctrl+Z during and after the rename of a skill changes nothing, and Rename Back reverses it",
  { files: { ...tides.PROJECT, ...CALLERS }, open: tides.SKILL },
  async (code) => {
    const before = code.workspace.files();
    await code.waitForServer();
    await code.pointAt(tides.SKILL, "tides");
    await code.rename("currents");
    await eventually(() => {
      assert.notDeepEqual(code.workspace.files(), before, "the first file is saved");
    });
    const renameBack = code.notifications.getByRole("button", { name: "Rename Back" });
    do {
      await code.press("Control+Z");
    } while (!(await renameBack.isVisible()));
    await code.press("Control+Z");
    await code.expectDisk(withSkillRenamed(before));

    await renameBack.click();
    await code.answerDialog("OK");
    await code.waitForFolder("tides");
    await code.expectSavedFiles(before, 4 + Object.keys(CALLERS).length);
  },
);

windowTest("the rename of a skill is undone and redone from a file that names it", clean, async (code) => {
  await code.waitForServer();
  await code.pointAt(tides.SKILL, "tides");
  await code.rename("currents");
  await code.waitForFolder("currents");
  await code.expectDisk(withSkillRenamed(tides.PROJECT));

  await code.openFile("AGENTS.md");
  await code.press("Control+Z");
  await code.expectSavedFiles(tides.PROJECT, 4);
  await code.press("Control+Y");
  await code.explorerItem("currents").waitFor();
  await code.expectSavedFiles(withSkillRenamed(tides.PROJECT), 4);
});

windowTest("the renames of a file and of a heading are undone and redone", clean, async (code) => {
  await code.waitForServer();
  await code.pointAt(tides.SKILL, "references/tables.md");
  await code.rename("references/almanac.md");
  await expectUndoAndRedo(code, withFilesMoved(tides.PROJECT, { "tables.md": "references/almanac.md" }), 1);

  await code.pointAt(tides.SKILL, "heights).");
  await code.rename("Levels");
  const withLevels = {
    ...tides.PROJECT,
    [tides.SKILL]: tides.SKILL_TEXT.replace("#heights", "#levels"),
    [tides.TABLES]: tides.TABLES_TEXT.replace("## Heights", "## Levels"),
  };
  await expectUndoAndRedo(code, withLevels, 2);
});

const TWO_REFERENCES = {
  ...tides.PROJECT,
  [tides.SKILL]: `${tides.SKILL_TEXT}See [the ports](references/ports.md).\n`,
  "skills/tides/references/ports.md": "# Ports\n",
  "skills/tides/notes/moon.md": "# Moon\n",
};

windowTest(
  "a move in the explorer is undone and redone while SKILL.md is closed",
  { files: TWO_REFERENCES, open: tides.TABLES },
  async (code) => {
    const moved = withFilesMoved(TWO_REFERENCES, {
      "tables.md": "notes/tables.md",
      "ports.md": "notes/ports.md",
    });
    await code.waitForServerStatus("running");
    await code.explorerItem("tables.md").click();
    await code.explorerItem("ports.md").click({ modifiers: ["Control"] });
    await code.explorerItem("ports.md").dragTo(code.explorerItem("notes"));
    await code.answerDialog("Move");
    await code.answerDialog("OK");
    await code.explorerItem("moon.md").waitFor();
    await code.expectSavedFiles(moved);
    await code.closeAllEditors();

    await code.focusExplorer();
    await code.press("Control+Z");
    await code.expectSavedFiles(TWO_REFERENCES);
    await code.closeAllEditors();

    await code.focusExplorer();
    await code.press("Control+Y");
    await code.expectSavedFiles(moved);
  },
);

windowTest("undoing an extraction keeps the new file, so the section is never lost", clean, async (code) => {
  await code.waitForServer();
  await code.pointAt(tides.SKILL, "Spring tides");
  await code.refactor(/Extract “Spring tides” to `/);
  await code.waitForStatusBar("selected)");
  await code.expectSaved(tides.assertSpringTidesExtracted);
  const extracted = code.workspace.files();

  await code.press("Control+Z");
  await code.waitForLine("new moon");
  assert.deepEqual(code.workspace.files(), extracted, "the disk is whole if the undo is not saved");
  await code.expectSavedFiles({ ...extracted, [tides.SKILL]: tides.SKILL_TEXT });
  await code.press("Control+Y");
  await code.expectSavedFiles(extracted);
});

windowTest(
  "Create opens the new file, and no undo deletes it",
  { files: tides.WITH_MISSING_FILE, open: tides.SKILL },
  async (code) => {
    const ports = "skills/tides/references/ports.md";
    await code.expectFindings(["broken-reference"]);
    await code.quickFix(tides.SKILL, "references/ports.md", /Create `references\/ports\.md`/);
    await code.waitForLine("# Ports");
    await code.expectFindings([]);
    await code.press("Control+Z");
    await code.press("Control+End");
    await code.type("Dover");
    await code.openFile(tides.SKILL);
    await code.press("Control+Z");
    await code.expectSavedFiles({ ...tides.WITH_MISSING_FILE, [ports]: "# Ports\nDover" });
  },
);

const MISNAMED = {
  ...tides.PROJECT,
  [tides.SKILL]: tides.SKILL_TEXT.replace("name: tides", "name: currents"),
};

windowTest(
  "the quick fix that renames the folder offers the reverse rename",
  { files: MISNAMED, open: tides.SKILL },
  async (code) => {
    await code.expectFindings(["name-mismatch"]);
    await code.quickFix(tides.SKILL, "currents", /Rename the folder/);
    await code.notifications.getByRole("button", { name: "Rename Back" }).waitFor();
    await code.press("Control+Z");
    await code.expectDisk(withSkillRenamed(MISNAMED));
  },
);

/** Undoes, redoes and undoes a rename that has led to `renamed`, and saves after each step. */
async function expectUndoAndRedo(code: Workbench, renamed: Files, editedCount: number): Promise<void> {
  await code.expectDisk(renamed);
  await code.page
    .locator(".statusbar-item", { hasText: "Finishing the rename" })
    .waitFor({ state: "hidden" });
  for (const [key, files] of [
    ["Control+Z", tides.PROJECT],
    ["Control+Y", renamed],
    ["Control+Z", tides.PROJECT],
  ] as const) {
    await code.press(key);
    await code.expectSavedFiles(files, editedCount);
  }
}

function withSkillRenamed(files: Files): Files {
  const rename = (text: string): string => text.replace(/(?<!Spring )\btides\b/g, "currents");
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [rename(path), rename(text)]));
}

/** `moves` has the new path, from the skill's folder, of each file that leaves `references/`. */
function withFilesMoved(files: Files, moves: Record<string, string>): Files {
  const move = (text: string): string =>
    text.replace(/references\/(\w+\.md)/g, (old, name: string) => moves[name] ?? old);
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) =>
      path.startsWith("skills/tides/") ? [move(path), move(text)] : [path, text],
    ),
  );
}
