import * as tides from "../support/tides";
import { windowTest } from "./windowTest";
import type { Workbench } from "./workbench";

const clean = { files: tides.PROJECT, open: tides.SKILL };

windowTest("a skill is renamed with its folder in the explorer", clean, async (code) => {
  await code.waitForServer();
  await renameInExplorer(code, "tides", "currents");
  await code.waitForFolder("currents");
  await code.waitForLine("name: currents");
  await code.expectSaved(tides.assertSkillRenamedToCurrents);
});

windowTest("a file is renamed in the explorer", clean, async (code) => {
  await code.waitForServer();
  await code.page.getByRole("treeitem", { name: "references", exact: true }).click();
  await renameInExplorer(code, "tables.md", "almanac.md");
  await code.expectSaved(tides.assertTablesRenamedToAlmanac);
});

windowTest("a section is extracted", clean, async (code) => {
  await code.waitForServer();
  await code.pointAt(tides.SKILL, "Spring tides");
  await code.runCommand("Refactor...");
  await code.chooseAction(/Extract “Spring tides”/);
  await code.waitForLine("references/spring-tides.md");
  await code.expectSaved(tides.assertSpringTidesExtracted);
});

async function renameInExplorer(code: Workbench, name: string, newName: string): Promise<void> {
  const explorer = code.page.locator(".explorer-folders-view");
  await explorer.getByRole("treeitem", { name, exact: true }).click();
  await code.press("F2");
  await explorer.locator("input").fill(newName);
  await code.press("Enter");
  // VS Code asks before it lets an extension edit files along with a rename.
  await code.page.getByRole("dialog").getByRole("button", { name: "OK" }).click();
  await explorer.getByRole("treeitem", { name: newName, exact: true }).waitFor();
}
