// VS Code applies, saves and undoes the server's edits. This file covers the gaps in its undo of a move.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import {
  type Middleware,
  Range,
  RenameFile,
  RenameRequest,
  TextDocumentEdit,
  WillRenameFilesRequest,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { errorMessage, plainText } from "./plainText";

/** No event tells of a move or a save that failed. */
const MAX_UNDO_SUSPENSION_MS = 30_000;
const TYPING_PAUSE_MS = 500;

interface Move {
  from: vscode.Uri;
  to: vscode.Uri;
}

export class Renames implements vscode.Disposable {
  readonly middleware: Middleware = {
    sendRequest: async (type, params, token, next) => {
      const result = await next(type, params, token);
      if (result !== null && type === RenameRequest.type) {
        this.track(result as WorkspaceEdit);
      } else if (result !== null && type === WillRenameFilesRequest.type) {
        this.addUndoAnchor(result as WorkspaceEdit);
      }
      return result;
    },
    workspace: {
      willRenameFiles: async (event, next) => {
        if (this.isProposed(event.files)) {
          await this.suspendUndoUntil(vscode.workspace.onDidRenameFiles);
          await this.saveEditedFiles();
          await this.pauseInTyping();
        }
        return next(event);
      },
      handleApplyEdit: async (params, next) => {
        if (params.edit.documentChanges?.some((step) => RenameFile.is(step)) === true) {
          this.track(params.edit);
        }
        return await next(params, new vscode.CancellationTokenSource().token);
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
  /** The moves in the server's last edit. */
  private moves: Move[] = [];
  /** The files that the last rename edits, until each is first saved. */
  private filesToSave = new Set<string>();
  private activeFileMove: Move | undefined;
  private undoSuspensions = 0;
  private readonly subscriptions = [
    vscode.workspace.onWillSaveTextDocument((event) => {
      if (this.filesToSave.delete(event.document.uri.fsPath)) {
        event.waitUntil(
          this.suspendUndoUntil(vscode.workspace.onDidSaveTextDocument, (saved) => saved === event.document),
        );
      }
    }),
    vscode.workspace.onDidRenameFiles(async ({ files }) => {
      const move = this.isProposed(files) ? this.activeFileMove : undefined;
      this.moves = [];
      if (move !== undefined) {
        await offerReverseRename(move);
      }
    }),
  ];

  constructor(private readonly extension: vscode.Uri) {}

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private track(edit: WorkspaceEdit): void {
    const steps = edit.documentChanges ?? [];
    this.moves = steps
      .filter((step) => RenameFile.is(step))
      .map(({ oldUri, newUri }) => ({ from: vscode.Uri.parse(oldUri), to: vscode.Uri.parse(newUri) }));
    const edits = steps.filter((step) => TextDocumentEdit.is(step));
    this.filesToSave = new Set(edits.map((step) => vscode.Uri.parse(step.textDocument.uri).fsPath));
    const active = vscode.window.activeTextEditor?.document.uri.path ?? "";
    this.activeFileMove = this.moves.find(({ from }) => `${active}/`.startsWith(`${from.path}/`));
    if (this.moves.length > 0 && this.activeFileMove === undefined) {
      this.addUndoAnchor(edit);
    }
  }

  /**
   * VS Code reloads closed files to undo an edit of several files, but drops the undo of a single closed file.
   * The move would then be undone without its references, so an empty edit makes a second file.
   */
  private addUndoAnchor({ documentChanges: steps = [] }: WorkspaceEdit): void {
    if (steps.filter((step) => TextDocumentEdit.is(step)).length === 1) {
      const uri = vscode.Uri.joinPath(this.extension, "undo-anchor.txt").toString();
      steps.unshift({
        textDocument: { uri, version: null },
        edits: [{ range: Range.create(0, 0, 0, 0), newText: "" }],
      });
    }
  }

  private isProposed(files: vscode.FileRenameEvent["files"]): boolean {
    return files.some(({ newUri }) => this.moves.some(({ to }) => to.fsPath === newUri.fsPath));
  }

  /** VS Code saves a refactoring's files after its moves, and so misses the files that moved. */
  private async saveEditedFiles(): Promise<void> {
    if (vscode.workspace.getConfiguration("files").get("refactoring.autoSave") !== true) {
      return;
    }
    const edited = vscode.workspace.textDocuments.filter(({ uri }) => this.filesToSave.has(uri.fsPath));
    await Promise.all(edited.map((document) => document.save()));
  }

  /** VS Code drops the keys that arrive while it moves the active file. */
  private async pauseInTyping(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    let version: number | undefined;
    while (this.activeFileMove !== undefined && document?.isDirty === true && document.version !== version) {
      version = document.version;
      await sleep(TYPING_PAUSE_MS);
    }
  }

  /** An undo in the middle of a move or a save takes back only part of the rename, and marks nothing unsaved. */
  private async suspendUndoUntil<T>(
    event: vscode.Event<T>,
    isLast: (value: T) => boolean = () => true,
  ): Promise<void> {
    const publish = (count: number): Thenable<unknown> =>
      vscode.commands.executeCommand("setContext", "skillLsp.isUndoSuspended", count > 0);
    const status = vscode.window.setStatusBarMessage("Finishing the rename…");
    const resume = (): void => {
      listener.dispose();
      clearTimeout(timer);
      void publish(--this.undoSuspensions).then(() => {
        status.dispose();
      });
    };
    const listener = event((value) => {
      if (isLast(value)) {
        resume();
      }
    });
    const timer = setTimeout(resume, MAX_UNDO_SUSPENSION_MS);
    await publish(++this.undoSuspensions);
  }
}

/** VS Code keeps a file's undo history under its old path, so Ctrl+Z does nothing after the file has moved. */
async function offerReverseRename({ from, to }: Move): Promise<void> {
  // The editor loses the focus when its file moves.
  await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
  const [oldPath, newPath] = [from, to].map((uri) => vscode.workspace.asRelativePath(uri));
  const choice = await vscode.window.showInformationMessage(
    plainText(`Renamed ${oldPath} to ${newPath}. Undo does not reach this rename.`),
    "Rename Back",
  );
  if (choice !== undefined) {
    // The server updates the references, as for a move in the explorer.
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(to, from);
    if (!(await vscode.workspace.applyEdit(edit))) {
      void vscode.window.showErrorMessage(plainText(`VS Code could not rename ${newPath} to ${oldPath}.`));
    }
  }
}
