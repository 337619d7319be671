import { mkdir, writeFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { type LanguageClient, type Range, RequestType, RequestType0 } from "vscode-languageclient/node";
import { errorMessage, plainText } from "./plainText";

interface Template {
  uri: string;
  text: string;
  selection: Range;
}

const NEW_SKILL_REQUEST = new RequestType<{ parent: string; name: string }, Template, void>(
  "skill-lsp/newSkill",
);

const FOLDERS_REQUEST = new RequestType0<string[], void>("skill-lsp/newSkillFolders");

/** Creates a skill in the folder chosen in the explorer, or else in one that the server suggests. */
export async function newSkill(client: LanguageClient, chosenFolder: unknown): Promise<void> {
  const parent = chosenFolder instanceof vscode.Uri ? chosenFolder : await chooseParentFolder(client);
  if (parent === undefined) {
    return;
  }
  const requestTemplate = (name: string): Promise<Template> =>
    client.sendRequest(NEW_SKILL_REQUEST, { parent: parent.toString(), name });
  const name = await vscode.window.showInputBox({
    title: `New skill in ${vscode.workspace.asRelativePath(parent)}`,
    prompt: "The name of the skill and of its folder",
    placeHolder: "release-notes",
    validateInput: (value) =>
      requestTemplate(value).then(
        () => undefined,
        (error: unknown) => plainText(errorMessage(error)),
      ),
  });
  if (name === undefined) {
    return;
  }
  const template = await requestTemplate(name);
  const uri = vscode.Uri.parse(template.uri);
  await mkdir(path.dirname(uri.fsPath), { recursive: true });
  await writeFile(uri.fsPath, template.text, { flag: "wx" });
  const selection = client.protocol2CodeConverter.asRange(template.selection);
  await vscode.window.showTextDocument(uri, { selection, preview: false });
}

async function chooseParentFolder(client: LanguageClient): Promise<vscode.Uri | undefined> {
  const title = "Folder for the new skill";
  const folders = (await client.sendRequest(FOLDERS_REQUEST)).map((uri) => vscode.Uri.parse(uri));
  if (folders.length === 0) {
    return (
      await vscode.window.showOpenDialog({ title, canSelectFiles: false, canSelectFolders: true })
    )?.[0];
  }
  const choices = folders.map((uri) => ({ label: plainText(vscode.workspace.asRelativePath(uri)), uri }));
  return folders.length === 1 ? folders[0] : (await vscode.window.showQuickPick(choices, { title }))?.uri;
}
