import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

export const SHOW_HOVER_COMMAND = "skillLsp.showHoverAt";

/**
 * Makes a click on the code lens open the hover of the `---` below it, which lists the clients.
 * The server's own command sends that list as a message, of which VS Code shows the first few words.
 */
export const lensOpensHover: Middleware["provideCodeLenses"] = async (document, token, next) => {
  const lenses = await next(document, token);
  for (const lens of lenses ?? []) {
    if (lens.command !== undefined && document.getText(lens.range).startsWith("---")) {
      lens.command = {
        title: lens.command.title,
        command: SHOW_HOVER_COMMAND,
        arguments: [document.uri, lens.range.start],
      };
    }
  }
  return lenses;
};

export async function showHoverAt(file: vscode.Uri, position: vscode.Position): Promise<void> {
  await vscode.window.showTextDocument(file, { selection: new vscode.Range(position, position) });
  await vscode.commands.executeCommand("editor.action.showHover");
}
