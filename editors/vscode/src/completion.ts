import * as vscode from "vscode";
import type { LanguageClient, Middleware } from "vscode-languageclient/node";
import { hasCompletions } from "./markdownCompletion";

const { Property, Value, File, Folder, Reference, Text, Snippet } = vscode.CompletionItemKind;
/** What VS Code's own support for SKILL.md and Markdown may offer too. */
const SHARED_KINDS = [Property, Value, File, Folder, Reference];
/** After any other trigger character, VS Code asks only us. */
const SHARED_TRIGGERS = ["/", "#"];
/** The server cuts a list of skills or paths off at this length. */
const LONGEST_LIST = 2000;

/** Marks our question about what the others offer, which comes back to us too. Nobody can type it. */
const PROBE = "\0";
/** The line of the last list, if the server wanted to be asked again as the user types on. */
let watched: { document: vscode.TextDocument; line: number } | undefined;

/**
 * Leaves out what VS Code lists anyway, and has it filter the rest as the user types.
 * It does not filter an incomplete list until the next answer, so a quick Enter would take a stale entry.
 */
export const completionMiddleware: Middleware["provideCompletionItem"] = async (
  document,
  position,
  context,
  token,
  next,
) => {
  if (context.triggerCharacter === PROBE) {
    return undefined;
  }
  const { version } = document;
  const list = await next(document, position, context, token);
  if (!(list instanceof vscode.CompletionList)) {
    return list;
  }
  let { items } = list;
  watched = list.isIncomplete === true ? { document, line: position.line } : undefined;
  const asksOthers =
    context.triggerCharacter === undefined || SHARED_TRIGGERS.includes(context.triggerCharacter);
  const mayRepeat = items.some(({ kind }) => kind !== undefined && SHARED_KINDS.includes(kind));
  if (
    asksOthers &&
    mayRepeat &&
    ["skill", "markdown"].includes(document.languageId) &&
    document.version === version
  ) {
    const listed = await listedByOthers(document, position);
    items = items.filter((item) => !listed.has(nameOf(item)));
  }
  return new vscode.CompletionList(items, list.isIncomplete === true && items.length >= LONGEST_LIST);
};

/** Closes the list once the server has nothing more to offer, so that Enter after a whole value ends the line. */
export function closeFinishedLists(client: LanguageClient): vscode.Disposable {
  return vscode.workspace.onDidChangeTextDocument(async ({ document, contentChanges: [typed] }) => {
    if (watched?.document !== document || typed === undefined) {
      return;
    }
    if (typed.range.start.line !== watched.line || !/^[\w.-]$/.test(typed.text)) {
      return;
    }
    const { version } = document;
    const hasMore = await hasCompletions(client, document, typed.range.start.translate(0, 1));
    if (!hasMore && document.version === version) {
      watched = undefined;
      await vscode.commands.executeCommand("hideSuggestWidget");
    }
  });
}

async function listedByOthers(
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<Set<string>> {
  const { items } = await vscode.commands.executeCommand<vscode.CompletionList>(
    "vscode.executeCompletionItemProvider",
    document.uri,
    position,
    PROBE,
  );
  // The file's own words are offered only when there is nothing else.
  return new Set(items.filter(({ kind }) => kind !== Text && kind !== Snippet).map(nameOf));
}

function nameOf({ label }: vscode.CompletionItem): string {
  return (typeof label === "string" ? label : label.label).replace(/^#/, "");
}
