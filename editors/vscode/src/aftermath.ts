import * as vscode from "vscode";
import { type Leftover, nameLeftovers } from "./leftovers";
import { isSame } from "./locations";
import { afterMoves, type Move } from "./undoableEdit";

/** A refactoring that VS Code has been handed. */
export interface Handed {
  moves: Move[];
  created?: vscode.Uri;
  /** By their old paths. */
  edited: vscode.Uri[];
  leftovers: Leftover[];
  /** The file where the author stood. If nothing moves, an undo is known by the return of its text. */
  before?: { uri: vscode.Uri; text: string };
}

const UNDOS_FOLLOWED = 20;
/** Far longer than VS Code needs to go from the moves of an edit to its text. */
const EDITS_TIMEOUT_MS = 15_000;

/** Finishes a refactoring and its undo. VS Code tells of neither, so this follows the files' events. */
export class Aftermath implements vscode.Disposable {
  /** The user may yet discard it in the preview. */
  private expected: Handed | undefined;
  /** What a rename in the explorer leaves. */
  private explorerLeftovers: Leftover[] = [];
  private made: Handed[] = [];
  private readonly subscriptions = [
    vscode.workspace.onDidChangeTextDocument((change) => this.textChanged(change)),
    vscode.workspace.onDidRenameFiles(({ files }) => this.moved(files)),
    vscode.workspace.onDidDeleteFiles(({ files }) =>
      this.finishUndo(({ created }) => created !== undefined && files.some((file) => isSame(file, created))),
    ),
  ];

  constructor(private readonly log: vscode.LogOutputChannel) {}

  expect(handed: Handed): void {
    this.expected = handed;
    if (handed.edited.length === 0) {
      this.finish(handed);
    }
  }

  expectExplorerRename(leftovers: Leftover[]): void {
    this.explorerLeftovers = leftovers;
  }

  /** Whether these moves are part of an edit that has their text edits already. */
  isExpected(moves: readonly Move[]): boolean {
    return this.expected?.moves.some((own) => includes(moves, own)) ?? false;
  }

  finish(handed: Handed): void {
    this.expected = undefined;
    this.made = [...this.made, handed].slice(-UNDOS_FOLLOWED);
    void nameLeftovers(handed.leftovers, this.log);
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async textChanged({
    document,
    contentChanges,
    reason,
  }: vscode.TextDocumentChangeEvent): Promise<void> {
    if (contentChanges.length === 0) {
      return;
    }
    if (reason === vscode.TextDocumentChangeReason.Undo) {
      await this.finishUndo(
        (made) =>
          made.moves.length === 0 &&
          made.before !== undefined &&
          isSame(made.before.uri, document.uri) &&
          made.before.text === document.getText(),
      );
      return;
    }
    const handed = this.expected;
    if (handed === undefined) {
      return;
    }
    if (handed.edited.some((file) => isSame(afterMoves(file, handed.moves), document.uri))) {
      this.expected = undefined;
      // The answer comes after the events of the other edited files.
      await focusEditor();
      this.finish(handed);
    }
  }

  private async moved(moves: readonly Move[]): Promise<void> {
    void nameLeftovers(this.explorerLeftovers.splice(0), this.log);
    if (this.isExpected(moves)) {
      this.warnIfEditsStayAway(this.expected);
      return;
    }
    await this.finishUndo((made) =>
      made.moves.some(({ oldUri, newUri }) => includes(moves, { oldUri: newUri, newUri: oldUri })),
    );
  }

  /** The user may have discarded the edit in the preview, and then made the same move in the explorer. */
  private warnIfEditsStayAway(handed: Handed | undefined): void {
    setTimeout(() => {
      if (this.expected === handed) {
        this.expected = undefined;
        void vscode.window.showWarningMessage(
          "References were not updated for the last rename. Undo it, and rename again.",
        );
      }
    }, EDITS_TIMEOUT_MS);
  }

  /** VS Code saves the files of a refactoring but not of its undo, which would leave the new name on the disk. */
  private async finishUndo(isUndone: (made: Handed) => boolean): Promise<void> {
    const undone = this.made.findLast(isUndone);
    if (undone === undefined) {
      return;
    }
    this.made = this.made.filter((made) => made !== undone);
    await focusEditor();
    if (!vscode.workspace.getConfiguration("files").get<boolean>("refactoring.autoSave")) {
      return;
    }
    const documents = vscode.workspace.textDocuments.filter(({ uri }) =>
      undone.edited.some((file) => isSame(file, uri)),
    );
    await Promise.all(documents.filter(({ isDirty }) => isDirty).map((document) => document.save()));
  }
}

function includes(moves: readonly Move[], move: Move): boolean {
  return moves.some(({ oldUri, newUri }) => isSame(oldUri, move.oldUri) && isSame(newUri, move.newUri));
}

/** An editor loses the focus when its file moves. */
async function focusEditor(): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
}
