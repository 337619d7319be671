import assert from "node:assert/strict";
import { eventually } from "../support/eventually";
import * as tides from "../support/tides";
import type { Files } from "../support/workspace";
import { windowTest } from "./windowTest";
import type { Workbench } from "./workbench";

const TYPED = " Twice.";
const LAST_LINE = "Give the next two high waters.";

windowTest(
  "Ctrl+Z takes back the rename of a skill, a file and a heading",
  { files: tides.PROJECT, open: tides.SKILL },
  async (code) => {
    const typed = await typeFirst(code, tides.PROJECT);

    await code.pointAt(tides.SKILL, "tides");
    await code.rename("harbour");
    await code.notifications
      .filter({ hasText: /is taken by the skill in `..\/harbour`\.$/ })
      .first()
      .waitFor();
    assert.equal(await code.notifications.filter({ hasText: "No result" }).count(), 0);

    await code.rename("currents");
    await expectDisk(code, renamed(typed, /(?<!Spring )\btides\b/g, "currents"), "skills/tides");
    await code.waitForFolder("currents");
    await undo(code);
    await expectDisk(code, typed, "skills/currents");
    await code.waitForFolder("tides");

    await code.pointAt(tides.SKILL, "references/tables.md");
    await code.rename("references/almanac.md");
    const almanac = "skills/tides/references/almanac.md";
    await expectDisk(
      code,
      { [tides.SKILL]: skillText(typed).replaceAll("tables.md", "almanac.md"), [almanac]: tides.TABLES_TEXT },
      tides.TABLES,
    );
    await undo(code);
    await expectDisk(code, typed, almanac);

    await code.pointAt(tides.SKILL, "heights).");
    await code.rename("Levels");
    await expectDisk(code, {
      [tides.SKILL]: skillText(typed).replace("#heights", "#levels"),
      [tides.TABLES]: tides.TABLES_TEXT.replace("## Heights", "## Levels"),
    });
    await undo(code);
    await expectDisk(code, typed);

    await expectTypingUndone(code, tides.PROJECT);
  },
);

const MISNAMED = {
  ...tides.PROJECT,
  [tides.SKILL]: `${tides.SKILL_TEXT.replace("name: tides", "name: currents")}\nSee [ports](references/ports.md#deep-water).\n`,
};

windowTest(
  "Ctrl+Z takes back Rename the folder, and Create",
  { files: MISNAMED, open: tides.SKILL },
  async (code) => {
    const typed = await typeFirst(code, MISNAMED);

    await fix(code, "currents", /Rename the folder/);
    await expectDisk(
      code,
      {
        "skills/currents/SKILL.md": skillText(typed),
        "skills/currents/evals/cases.yaml": tides.CASES_TEXT.replace("tides", "currents"),
      },
      "skills/tides",
    );
    await code.waitForFolder("currents");
    await undo(code);
    await expectDisk(code, typed, "skills/currents");
    await code.waitForFolder("tides");

    const ports = "skills/tides/references/ports.md";
    for (const undoIn of ["ports.md", "SKILL.md"]) {
      await fix(code, "references/ports.md", /Create `references\/ports\.md`/);
      await code.activeTab.filter({ hasText: "ports.md" }).waitFor();
      await expectDisk(code, { [ports]: "# Ports\n\n## Deep water\n" });
      if (undoIn === "SKILL.md") {
        await code.page.locator(".tab", { hasText: undoIn }).first().click();
        await code.waitForLine(LAST_LINE);
      }
      await undo(code);
      await expectDisk(code, typed, ports);
      await code.page.locator(".tab", { hasText: "ports.md" }).waitFor({ state: "detached" });
    }

    await expectTypingUndone(code, MISNAMED);
  },
);

/** Types in the open skill without saving, and returns the files with that. */
async function typeFirst(code: Workbench, files: Files): Promise<Files> {
  await code.page.locator(".codelens-decoration").first().waitFor();
  await code.pointAt(tides.SKILL, LAST_LINE);
  await code.press("End");
  await code.type(TYPED);
  return { ...files, [tides.SKILL]: skillText(files).replace(LAST_LINE, LAST_LINE + TYPED) };
}

/** The typing is still the next step of the history. */
async function expectTypingUndone(code: Workbench, files: Files): Promise<void> {
  await undo(code);
  await code.expectSaved((workspace) => {
    assert.equal(workspace.read(tides.SKILL), skillText(files));
  });
}

async function fix(code: Workbench, text: string, title: RegExp): Promise<void> {
  // VS Code asks for actions when the cursor moves, and after an undo it may be there already.
  await code.goTo(1, 1);
  await code.pointAt(tides.SKILL, text);
  await code.openLightBulb();
  await code.chooseAction(title);
}

async function undo(code: Workbench): Promise<void> {
  // A file is on the disk a moment before VS Code knows it to be saved, and a closed file gives no sign of that.
  await code.page.waitForTimeout(1000);
  await code.expectFocusInEditor();
  await code.press("Control+Z");
}

/** Nothing is saved by hand: the refactoring and its undo must leave the disk whole. */
async function expectDisk(code: Workbench, files: Files, gone?: string): Promise<void> {
  await eventually(() => {
    for (const [name, text] of Object.entries(files)) {
      assert.equal(code.workspace.read(name), text, name);
    }
    assert.ok(gone === undefined || !code.workspace.has(gone), `${gone ?? ""} is gone`);
  });
}

function renamed(files: Files, name: RegExp, newName: string): Files {
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path.replace(name, newName), text.replace(name, newName)]),
  );
}

function skillText(files: Files): string {
  return files[tides.SKILL] ?? "";
}
