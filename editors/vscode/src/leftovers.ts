import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import { asRange, isSame } from "./locations";
import { plainText } from "./plainText";

/** A place that may mean what is renamed. It is where the edits that need no confirming leave it. */
export interface Leftover {
  uri: string | null;
  path: string;
  range: Range;
  text: string;
  line: string;
  /** The doubtful edit there, if there is one. */
  replacement: string | null;
}

const NAMED_IN_MESSAGE = 3;

/** The doubtful edits that the user ticks, or `undefined` if they call the refactoring off. */
export async function confirmDoubtful(doubtful: Leftover[]): Promise<Leftover[] | undefined> {
  if (doubtful.length === 0) {
    return [];
  }
  const ticked = await vscode.window.showQuickPick(doubtful.map(asEntry), {
    title: "These may mean something else",
    placeHolder: "Tick those to rename too, then choose OK",
    canPickMany: true,
    ignoreFocusOut: true,
    matchOnDescription: true,
  });
  return ticked?.map(({ leftover }) => leftover);
}

/** Names the places that were not edited. Call it once the edit has been made. */
export async function nameLeftovers(leftovers: Leftover[], log: vscode.LogOutputChannel): Promise<void> {
  const left = await stillThere(leftovers);
  if (left.length === 0) {
    return;
  }
  log.warn(["Not edited:", ...left.map((leftover) => `${nameOf(leftover)}: ${leftover.line}`)].join("\n"));
  const names = [...new Set(left.map(nameOf))];
  const more = names.length > NAMED_IN_MESSAGE ? ` and ${names.length - NAMED_IN_MESSAGE} more` : "";
  const message = `Not edited, and may still have the old name: ${names.slice(0, NAMED_IN_MESSAGE).join(", ")}${more}.`;
  if ((await vscode.window.showWarningMessage(plainText(message), "Show All")) !== undefined) {
    await showAll(left);
  }
}

/** VS Code does not say which edits the user confirmed in its preview, so the files must tell. */
async function stillThere(leftovers: Leftover[]): Promise<Leftover[]> {
  const left: Leftover[] = [];
  const linesByFile = new Map<string, string[]>();
  const shiftByLine = new Map<string, number>();
  for (const leftover of leftovers) {
    const { uri, text, replacement } = leftover;
    const { line, character } = leftover.range.start;
    const shift = shiftByLine.get(nameOf(leftover)) ?? 0;
    const start = character + shift;
    if (uri !== null && replacement !== null) {
      const lines = linesByFile.get(uri) ?? (await linesOf(vscode.Uri.parse(uri)));
      linesByFile.set(uri, lines);
      const found = lines[line]?.slice(start) ?? "";
      // One name may start with the other.
      const isOld = found.startsWith(text) && text.length > replacement.length;
      if (found.startsWith(replacement) && !isOld) {
        shiftByLine.set(nameOf(leftover), shift + replacement.length - text.length);
        continue;
      }
    }
    const range = { start: { line, character: start }, end: { line, character: start + text.length } };
    left.push({ ...leftover, range });
  }
  return left;
}

async function linesOf(uri: vscode.Uri): Promise<string[]> {
  const open = vscode.workspace.textDocuments.find((document) => isSame(document.uri, uri));
  try {
    return (open?.getText() ?? new TextDecoder().decode(await vscode.workspace.fs.readFile(uri))).split(
      /\r\n?|\n/,
    );
  } catch {
    return [];
  }
}

/** In a peek view, which stays open while the user goes through them. */
async function showAll(leftovers: Leftover[]): Promise<void> {
  const locations = leftovers.flatMap(({ uri, range }) =>
    uri === null ? [] : [new vscode.Location(vscode.Uri.parse(uri), asRange(range))],
  );
  const [first] = locations;
  if (first === undefined) {
    return;
  }
  const editor = vscode.window.activeTextEditor ?? (await vscode.window.showTextDocument(first.uri));
  await vscode.commands.executeCommand(
    "editor.action.peekLocations",
    editor.document.uri,
    editor.selection.active,
    locations,
    "peek",
  );
}

function asEntry(leftover: Leftover): vscode.QuickPickItem & { leftover: Leftover } {
  return { label: plainText(leftover.line), description: plainText(nameOf(leftover)), leftover };
}

function nameOf({ path, range }: Leftover): string {
  return `${path}:${range.start.line + 1}`;
}
