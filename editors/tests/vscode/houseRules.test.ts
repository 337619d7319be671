import assert from "node:assert/strict";
import { eventually } from "../support/eventually";
import { windowTest } from "./windowTest";

const SKILL = "skills/s0/SKILL.md";
const files = Object.fromEntries(
  [0, 1, 2, 3, 4, 5].map((number) => [
    `skills/s${number}/SKILL.md`,
    `---\nname: s${number}\ndescription: Use for sea ${number}.\nstage: ${number < 3 ? "draft" : "stable"}\n---\n\n# Sea\n`,
  ]),
);

windowTest(
  "a quick fix declares the shared fields, and the schema then checks and completes them",
  { files, open: SKILL, settings: { "skillLsp.workspaceDiagnostics": false } },
  async (code) => {
    await code.expectFindings(["unknown-field"]);
    await code.waitForMarkdownServer();
    await code.pointAt(SKILL, "stage");
    await code.openLightBulb();
    await code.chooseAction(/Declare `stage`/);
    await code.expectFindings([]);
    await eventually(() => {
      assert.match(code.workspace.read("skill.schema.json"), /"enum"/);
    });

    await code.goTo(4, 8);
    await code.press("Shift+End");
    await code.press("Delete");
    await code.expectFindings(["schema-violation"]);
    await code.type("st");
    await code.press("Control+Space");
    await code.acceptSuggestion("stable");
    await code.expectFindings([]);
  },
);
