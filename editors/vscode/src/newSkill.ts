import { mkdir, writeFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { type Range, RequestType } from "vscode-languageclient/node";
import { plainText, errorMessage } from "./plainText";
import type { Server } from "./server";

interface Template {
  uri: string;
  text: string;
  selection: Range;
}

const NEW_SKILL_REQUEST = new RequestType<{ parent: string; name: string }, Template, void>(
  "skill-lsp/newSkill",
);

const USUAL_SKILL_FOLDERS = ["skills", ".agents/skills", ".claude/skills", ".github/skills"];

/** Creates a skill in the folder chosen in the explorer, or else beside the workspace's other skills. */
export async function newSkill(server: Server, chosenFolder?: unknown): Promise<void> {
  const client = await server.running();
  const parent =
    (chosenFolder instanceof vscode.Uri ? chosenFolder.fsPath : undefined) ?? (await chooseParentFolder());
  if (parent === undefined) {
    return;
  }
  const askFor = (name: string): Promise<Template> =>
    client.sendRequest(NEW_SKILL_REQUEST, { parent: vscode.Uri.file(parent).toString(), name });
  const name = await vscode.window.showInputBox({
    title: `New skill in ${vscode.workspace.asRelativePath(parent)}`,
    prompt: "The name of the skill and of its folder",
    placeHolder: "release-notes",
    validateInput: (value) =>
      askFor(value).then(
        () => undefined,
        (error: unknown) => plainText(errorMessage(error)),
      ),
  });
  if (name === undefined) {
    return;
  }
  const template = await askFor(name);
  const uri = vscode.Uri.parse(template.uri);
  const file = uri.fsPath;
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, template.text, { flag: "wx" });
  const selection = client.protocol2CodeConverter.asRange(template.selection);
  await vscode.window.showTextDocument(uri, { selection, preview: false });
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
