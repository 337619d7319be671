import * as vscode from "vscode";
import type { LanguageClient, Middleware } from "vscode-languageclient/node";
import { hasCompletions } from "./markdownCompletion";

const { Property, Value, File, Folder, Reference, Text, Snippet } = vscode.CompletionItemKind;
/** What VS Code's own support for SKILL.md and Markdown may offer too. */
const SHARED_KINDS = [Property, Value, File, Folder, Reference];
/** After any other trigger character, VS Code asks only us. */
const SHARED_TRIGGERS = ["/", "#"];
/** The server cuts a list of skills off at this length. */
const LONGEST_LIST = 2000;

/** The places for which we are asking what the others offer. Each such request comes back to us once. */
const probes = new Set<string>();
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
  const place = [document.uri.toString(), document.version, position.line, position.character].join(":");
  if (probes.delete(place)) {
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
    const listed = await listedByOthers(document, position, place);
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
  place: string,
): Promise<Set<string>> {
  probes.add(place);
  try {
    const { items } = await vscode.commands.executeCommand<vscode.CompletionList>(
      "vscode.executeCompletionItemProvider",
      document.uri,
      position,
    );
    // If the text has changed meanwhile, we did not know our own request, and our items are among these.
    if (probes.has(place)) {
      return new Set();
    }
    // The file's own words are offered only when there is nothing else.
    return new Set(items.filter(({ kind }) => kind !== Text && kind !== Snippet).map(nameOf));
  } finally {
    probes.delete(place);
  }
}

function nameOf({ label }: vscode.CompletionItem): string {
  return (typeof label === "string" ? label : label.label).replace(/^#/, "");
}
