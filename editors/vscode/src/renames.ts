// VS Code applies, saves and undoes the server's edits. This file covers the gaps in its undo of a move.
import * as vscode from "vscode";
import {
  type ApplyWorkspaceEditResult,
  type Middleware,
  Range,
  RenameFile,
  RenameRequest,
  TextDocumentEdit,
  WillRenameFilesRequest,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { errorMessage, plainText } from "./plainText";

interface Move {
  from: vscode.Uri;
  to: vscode.Uri;
}

export class Renames implements vscode.Disposable {
  readonly middleware: Middleware = {
    sendRequest: async (type, params, token, next) => {
      const result = await next(type, params, token);
      const isExplorerMove = type === WillRenameFilesRequest.type;
      if (result !== null && (isExplorerMove || type === RenameRequest.type)) {
        this.prepare(result as WorkspaceEdit, isExplorerMove);
      }
      return result;
    },
    workspace: {
      handleApplyEdit: async (params, next) => {
        this.prepare(params.edit, false);
        return (await next(params, new vscode.CancellationTokenSource().token)) as ApplyWorkspaceEditResult;
      },
    },
    // After an error, VS Code would try its Markdown rename, and add "No result."
    provideRenameEdits: async (document, position, newName, token, next) => {
      try {
        return await next(document, position, newName, token);
      } catch (error) {
        if (!token.isCancellationRequested) {
          void vscode.window.showWarningMessage(plainText(errorMessage(error)));
        }
        return new vscode.WorkspaceEdit();
      }
    },
  };
  /** The move in the server's last edit that takes the active editor's file along. */
  private activeFileMove: Move | undefined;
  private readonly subscription = vscode.workspace.onDidRenameFiles(async ({ files }) => {
    const move = this.activeFileMove;
    if (move !== undefined && files.some(({ newUri }) => newUri.fsPath === move.to.fsPath)) {
      this.activeFileMove = undefined;
      await offerReverseRename(move);
    }
  });

  constructor(private readonly extension: vscode.Uri) {}

  dispose(): void {
    this.subscription.dispose();
  }

  private prepare({ documentChanges: steps = [] }: WorkspaceEdit, isExplorerMove: boolean): void {
    const moves = steps
      .filter((step) => RenameFile.is(step))
      .map(({ oldUri, newUri }) => ({ from: vscode.Uri.parse(oldUri), to: vscode.Uri.parse(newUri) }));
    const active = vscode.window.activeTextEditor?.document.uri.path ?? "";
    this.activeFileMove = moves.find(({ from }) => `${active}/`.startsWith(`${from.path}/`));

    // VS Code reloads closed files to undo an edit of several files, but drops the undo of a single closed file.
    // The move would then be undone without its references, so an empty edit makes a second file.
    const editedFiles = steps.filter((step) => TextDocumentEdit.is(step));
    if (editedFiles.length === 1 && (isExplorerMove || moves.length > 0)) {
      const uri = vscode.Uri.joinPath(this.extension, "undo-anchor.txt").toString();
      steps.unshift({
        textDocument: { uri, version: null },
        edits: [{ range: Range.create(0, 0, 0, 0), newText: "" }],
      });
    }
  }
}

/** VS Code keeps a file's undo history under its old path, and does not save the edits of a file that moves. */
async function offerReverseRename({ from, to }: Move): Promise<void> {
  // The editor loses the focus when its file moves.
  await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
  const [oldPath, newPath] = [from, to].map((uri) => vscode.workspace.asRelativePath(uri));
  const choice = await vscode.window.showInformationMessage(
    plainText(`Renamed ${oldPath} to ${newPath}. Save all files to finish. Undo does not reach this rename.`),
    "Save All",
    "Rename Back",
  );
  if (choice === "Save All") {
    await vscode.workspace.saveAll();
  } else if (choice === "Rename Back") {
    // The server updates the references, as for a move in the explorer.
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(to, from);
    if (!(await vscode.workspace.applyEdit(edit))) {
      void vscode.window.showErrorMessage(plainText(`VS Code could not rename ${newPath} to ${oldPath}.`));
    }
  }
}
