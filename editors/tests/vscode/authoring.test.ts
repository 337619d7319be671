import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as path from "node:path";
import { REPOSITORY } from "../support/programs";
import * as tides from "../support/tides";
import { windowTest } from "./windowTest";

const REAL_SKILL = "server/builtin/skill-lsp-authoring/SKILL.md";
const TYPED = "skills/skill-lsp-authoring/SKILL.md";
const WITHOUT_EDITORS_OWN_HELP = {
  "[skill]": {
    "editor.autoIndent": "none",
    "editor.autoClosingBrackets": "never",
    "editor.autoClosingQuotes": "never",
  },
};
/** The author's pause at the end of a line, in which a list would open. */
const PAUSE_MS = 250;

windowTest(
  "a whole real skill comes out as it is typed",
  { files: { ...tides.PROJECT, [TYPED]: "" }, open: TYPED, settings: WITHOUT_EDITORS_OWN_HELP },
  async (code) => {
    const text = readFileSync(path.join(REPOSITORY, REAL_SKILL), "utf8");
    await code.expectFindings(["missing-frontmatter"]);
    for (const line of text.trimEnd().split("\n")) {
      await code.page.keyboard.type(line);
      await code.page.waitForTimeout(PAUSE_MS);
      await code.press("Enter");
    }
    const unindented = (lines: string): string => lines.replace(/^ +/gm, "");
    await code.expectSaved((workspace) => {
      assert.equal(unindented(workspace.read(TYPED)), unindented(text));
    });
  },
);

windowTest(
  "selected sections are extracted, and typing says when to read them",
  { files: tides.PROJECT, open: tides.SKILL },
  async (code) => {
    await code.waitForServer();
    await code.pointAt(tides.SKILL, "Spring tides");
    await code.press("Control+Shift+End");
    await code.refactor(/Extract 2 sections to the end of `references\/tables\.md`/);
    await code.waitForLine("concerns");
    await code.waitForStatusBar("(47 selected)");
    await code.type("the moon is new");
    await code.expectSaved((workspace) => {
      assert.match(workspace.read(tides.SKILL), /\(references\/tables\.md\) when the moon is new\.\n$/);
      assert.match(workspace.read(tides.TABLES), /## Spring tides.*## Reporting/s);
    }, 2);
  },
);

const EVALS = "skills/tides/evals/evals.json";

windowTest(
  "an empty eval file starts from a first case",
  // Tab would accept a word that VS Code suggests from the file.
  {
    files: { ...tides.PROJECT, [EVALS]: "" },
    open: EVALS,
    settings: { "editor.wordBasedSuggestions": "off" },
  },
  async (code) => {
    await code.waitForServerStatus("running");
    await code.press("Control+Space");
    await code.acceptSuggestion("A first case");
    await code.type("When is high water");
    await code.press("Tab");
    await code.type("A time");
    await code.expectSaved((workspace) => {
      assert.deepEqual(JSON.parse(workspace.read(EVALS)), {
        skill_name: "tides",
        evals: [{ id: 1, prompt: "When is high water", expected_output: "A time" }],
      });
    });
  },
);
