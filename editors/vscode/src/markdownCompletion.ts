import { setImmediate as nextTurn } from "node:timers/promises";
import * as vscode from "vscode";
import { CompletionRequest, CompletionTriggerKind, type LanguageClient } from "vscode-languageclient/node";
import { SKILL_FILE_PATTERN } from "./documents";

const SKILL_FILE_AS_MARKDOWN = { scheme: "file", language: "markdown", pattern: SKILL_FILE_PATTERN };

/**
 * Opens the suggestion list in a SKILL.md that is treated as Markdown, where VS Code never does while one types.
 * The setting for that would change all Markdown files, and VS Code ignores letters as trigger characters.
 */
export function suggestWhileTyping(client: LanguageClient): vscode.Disposable {
  return vscode.workspace.onDidChangeTextDocument(async (change) => {
    const { document } = change;
    const wordStart = startOfNewWord(change);
    if (wordStart === undefined || vscode.languages.match(SKILL_FILE_AS_MARKDOWN, document) === 0) {
      return;
    }
    // Asked first, because with nothing from the server VS Code would offer the file's own words in prose.
    if (
      (await hasCompletions(client, document, wordStart.translate(0, 1))) &&
      isInWord(document, wordStart)
    ) {
      await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
    }
  });
}

/** Where the change typed the first letter of a word, if it did. Later letters leave a dismissed list closed. */
function startOfNewWord({
  document,
  contentChanges,
  reason,
}: vscode.TextDocumentChangeEvent): vscode.Position | undefined {
  const [typed] = contentChanges;
  const isUndoOrRedo = reason !== undefined;
  if (typed === undefined || isUndoOrRedo || !/^[a-z]$/i.test(typed.text)) {
    return undefined;
  }
  const { start } = typed.range;
  return /[\w-]/.test(document.lineAt(start).text.charAt(start.character - 1)) ? undefined : start;
}

export async function hasCompletions(
  client: LanguageClient,
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<boolean> {
  // Lets the client send the change first.
  await nextTurn();
  if (!client.isRunning()) {
    return false;
  }
  const result = await client.sendRequest(CompletionRequest.type, {
    ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, position),
    context: { triggerKind: CompletionTriggerKind.Invoked },
  });
  return (Array.isArray(result) ? result : (result?.items ?? [])).length > 0;
}

/** Whether the cursor is still in the word, since the user types on while the server answers. */
function isInWord(document: vscode.TextDocument, wordStart: vscode.Position): boolean {
  const editor = vscode.window.activeTextEditor;
  return (
    editor?.document === document &&
    /^[\w-]*$/.test(document.getText(new vscode.Range(wordStart, editor.selection.active)))
  );
}
