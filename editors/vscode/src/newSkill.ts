import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { DESCRIPTION_PLACEHOLDER, nameProblem, skillTemplate } from "./skillTemplate";

const USUAL_SKILL_FOLDERS = ["skills", ".agents/skills", ".claude/skills", ".github/skills"];

/** Creates a skill in the folder chosen in the explorer, or else beside the workspace's other skills. */
export async function newSkill(chosenFolder?: unknown): Promise<void> {
  const parent =
    (chosenFolder instanceof vscode.Uri ? chosenFolder.fsPath : undefined) ?? (await chooseParentFolder());
  if (parent === undefined) {
    return;
  }
  const name = await vscode.window.showInputBox({
    title: `New skill in ${vscode.workspace.asRelativePath(parent)}`,
    prompt: "The name of the skill and of its folder",
    placeHolder: "release-notes",
    validateInput: (value) =>
      nameProblem(value) ??
      (existsSync(path.join(parent, value)) ? `"${value}" already exists here.` : undefined),
  });
  if (name === undefined) {
    return;
  }
  const file = path.join(parent, name, "SKILL.md");
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, skillTemplate(name), { flag: "wx" });
  await openAtDescription(file);
}

async function chooseParentFolder(): Promise<string | undefined> {
  const roots = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  if (roots.length === 0) {
    const picked = await vscode.window.showOpenDialog({
      title: "Folder for the new skill",
      canSelectFiles: false,
      canSelectFolders: true,
    });
    return picked?.[0]?.fsPath;
  }
  const inUse = await foldersWithSkills();
  if (inUse.length === 1) {
    return inUse[0];
  }
  const usual = roots.flatMap((root) => USUAL_SKILL_FOLDERS.map((folder) => path.join(root, folder)));
  const choices = [...new Set([...inUse, ...usual])].map((folder) => ({
    label: vscode.workspace.asRelativePath(folder),
    folder,
  }));
  return (await vscode.window.showQuickPick(choices, { title: "Folder for the new skill" }))?.folder;
}

async function foldersWithSkills(): Promise<string[]> {
  const skillFiles = await vscode.workspace.findFiles("**/SKILL.md", "**/node_modules/**");
  const parents = skillFiles
    .map((file) => vscode.Uri.joinPath(file, "..", ".."))
    // A workspace that is itself a skill has its parent outside.
    .filter((parent) => vscode.workspace.getWorkspaceFolder(parent) !== undefined);
  return [...new Set(parents.map((parent) => parent.fsPath))].sort();
}

async function openAtDescription(file: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(file);
  const start = document.getText().indexOf(DESCRIPTION_PLACEHOLDER);
  const selection = new vscode.Range(
    document.positionAt(start),
    document.positionAt(start + DESCRIPTION_PLACEHOLDER.length),
  );
  await vscode.window.showTextDocument(document, { selection, preview: false });
}
