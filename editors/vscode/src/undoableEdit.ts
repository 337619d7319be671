// Puts a refactoring in the form that one Ctrl+Z takes back. VS Code keeps an undo history for each path, and undoes
// all steps of an edit from any path that has one of them. A file that moves leaves its history at the old path. So the
// moves come first and the text edits follow at the new paths, and the file where the author stands always gets one.
import * as vscode from "vscode";
import {
  AnnotatedTextEdit,
  CreateFile,
  RenameFile,
  TextDocumentEdit,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import type { Leftover } from "./leftovers";
import { asRange, isSame } from "./locations";

export interface Move {
  oldUri: vscode.Uri;
  newUri: vscode.Uri;
}

export interface UndoableEdit {
  edit: vscode.WorkspaceEdit;
  moves: Move[];
  /** The files whose text it edits, by their old paths. */
  edited: vscode.Uri[];
}

/** `doubtful` are the server's doubtful edits as leftovers, of which only `confirmed` are made. */
export function undoableEdit(
  proposed: WorkspaceEdit,
  standing: vscode.TextDocument,
  doubtful: Leftover[],
  confirmed: Leftover[],
): UndoableEdit {
  const result: UndoableEdit = { edit: new vscode.WorkspaceEdit(), moves: [], edited: [] };
  const { edit, moves, edited } = result;
  const steps = proposed.documentChanges ?? [];
  for (const step of steps) {
    if (CreateFile.is(step)) {
      edit.createFile(vscode.Uri.parse(step.uri));
    } else if (RenameFile.is(step)) {
      const move = { oldUri: vscode.Uri.parse(step.oldUri), newUri: vscode.Uri.parse(step.newUri) };
      edit.renameFile(move.oldUri, move.newUri);
      moves.push(move);
    }
  }
  for (const step of steps.filter((step) => TextDocumentEdit.is(step))) {
    const file = vscode.Uri.parse(step.textDocument.uri);
    const target = afterMoves(file, moves);
    // A file's doubtful edits and its leftovers are in the same order.
    const asked = doubtful.filter(({ uri }) => uri !== null && isSame(vscode.Uri.parse(uri), target));
    for (const change of step.edits as TextEdit[]) {
      const leftover = AnnotatedTextEdit.is(change) ? asked.shift() : undefined;
      if (!AnnotatedTextEdit.is(change) || (leftover !== undefined && confirmed.includes(leftover))) {
        edit.replace(target, asRange(change.range), change.newText);
      }
    }
    if (edit.has(target)) {
      edited.push(file);
    }
  }
  const standingAfter = afterMoves(standing.uri, moves);
  if ((moves.length > 0 || edited.length > 0) && !edit.has(standingAfter)) {
    addUndoStep(edit, standing, standingAfter);
    edited.push(standing.uri);
  }
  return result;
}

/** Replaces the first character with itself. Without a label, VS Code would drop that as no change. */
export function addUndoStep(
  edit: vscode.WorkspaceEdit,
  document: vscode.TextDocument,
  target: vscode.Uri,
): void {
  const first = /./u.exec(document.getText());
  if (first !== null) {
    const range = new vscode.Range(
      document.positionAt(first.index),
      document.positionAt(first.index + first[0].length),
    );
    edit.replace(target, range, first[0], { label: "Lets this file undo it", needsConfirmation: false });
  }
}

export function afterMoves(file: vscode.Uri, moves: Move[]): vscode.Uri {
  for (const { oldUri, newUri } of moves) {
    if (`${file.toString()}/`.startsWith(`${oldUri.toString()}/`)) {
      return newUri.with({ path: newUri.path + file.path.slice(oldUri.path.length) });
    }
  }
  return file;
}
