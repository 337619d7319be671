import * as vscode from "vscode";
import {
  CodeActionResolveRequest,
  type LanguageClient,
  type Middleware,
  RenameRequest,
  WillRenameFilesRequest,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { Aftermath } from "./aftermath";
import { confirmDoubtful, type Leftover } from "./leftovers";
import { plainText, reasonOf } from "./plainText";
import { addUndoStep, undoableEdit } from "./undoableEdit";

type Proposal = WorkspaceEdit & { leftovers?: Leftover[] };

const SERVER_OPENS_FILE = "skill-lsp.openFile";
// Our commands take no arguments: VS Code forgets those as soon as it asks for new actions, even with the menu open.
const APPLY = "skillLsp.applyRefactoring";
const OPEN_CREATED = "skillLsp.openCreatedFile";
const FIXES_KEPT = 50;

/** Stands between the server's renames and code actions and VS Code, for undo, confirmation and leftovers. */
export class Refactorings implements vscode.Disposable {
  readonly middleware: Middleware = {
    provideRenameEdits: (document, position, newName, token) =>
      this.rename(document, position, newName, token),
    provideCodeActions: async (document, range, context, token, next) => {
      const actions = await next(document, range, context, token);
      for (const action of actions ?? []) {
        if (action instanceof vscode.CodeAction) {
          makeCreateUndoable(action, document);
          if (action.edit === undefined && action.kind?.value === vscode.CodeActionKind.QuickFix.value) {
            this.giveCommand(action, document);
          }
        }
      }
      return actions;
    },
    resolveCodeAction: (action, token, next) => (action.command === undefined ? next(action, token) : action),
    workspace: { willRenameFiles: (event) => this.willRenameFiles(event) },
  };
  /** A command for each of the last fixes whose edit the server has yet to work out. */
  private readonly fixCommands: vscode.Disposable[] = [];
  private fixCount = 0;
  private readonly aftermath: Aftermath;
  private lastCreated: vscode.Uri | undefined;
  private readonly subscriptions = [
    vscode.workspace.onDidCreateFiles(({ files }) => (this.lastCreated = files[0])),
    vscode.commands.registerCommand(OPEN_CREATED, this.openCreated.bind(this)),
  ];

  constructor(
    private readonly client: () => Promise<LanguageClient>,
    log: vscode.LogOutputChannel,
  ) {
    this.aftermath = new Aftermath(log);
  }

  dispose(): void {
    vscode.Disposable.from(this.aftermath, ...this.subscriptions, ...this.fixCommands).dispose();
  }

  /** Never throws, and always has an edit: VS Code would go on to its Markdown rename, and add "No result." */
  private async rename(
    document: vscode.TextDocument,
    position: vscode.Position,
    newName: string,
    token: vscode.CancellationToken,
  ): Promise<vscode.WorkspaceEdit> {
    try {
      const client = await this.client();
      const params = {
        ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, position),
        newName,
      };
      const proposal = await client.sendRequest(RenameRequest.type, params, token);
      return await this.prepare(proposal ?? {}, document, token);
    } catch (error) {
      if (!token.isCancellationRequested) {
        showRefusal(reasonOf(error));
      }
      return new vscode.WorkspaceEdit();
    }
  }

  private giveCommand(action: vscode.CodeAction, standing: vscode.TextDocument): void {
    const command = `${APPLY}.${++this.fixCount}`;
    action.command = { title: action.title, command };
    this.fixCommands.push(vscode.commands.registerCommand(command, () => this.apply(action, standing)));
    if (this.fixCommands.length > FIXES_KEPT) {
      this.fixCommands.shift()?.dispose();
    }
  }

  private async apply(action: vscode.CodeAction, standing: vscode.TextDocument): Promise<void> {
    try {
      const client = await this.client();
      const unresolved = client.code2ProtocolConverter.asCodeActionSync(action);
      const { edit, command } = await client.sendRequest(CodeActionResolveRequest.type, unresolved);
      const proposal = { ...edit, leftovers: command?.arguments?.[0] as Leftover[] | undefined };
      const prepared = await this.prepare(proposal, standing);
      const isApplied = await vscode.workspace.applyEdit(prepared, { isRefactoring: true });
      // VS Code only logs a failure. It answers the same for the empty edit of a fix that was called off.
      if (!isApplied && prepared.size > 0) {
        showRefusal("VS Code could not apply this fix. Its Window log says why.");
      }
    } catch (error) {
      showRefusal(reasonOf(error));
    }
  }

  /** Asks about doubtful edits itself: VS Code's preview cannot show a file in a folder that has yet to move. */
  private async prepare(
    proposal: Proposal,
    standing: vscode.TextDocument,
    token?: vscode.CancellationToken,
  ): Promise<vscode.WorkspaceEdit> {
    const client = await this.client();
    const { leftovers = [] } = proposal;
    const doubtful = leftovers.filter(({ replacement }) => replacement !== null);
    const confirmed = await confirmDoubtful(doubtful);
    if (confirmed === undefined) {
      return new vscode.WorkspaceEdit();
    }
    if (token?.isCancellationRequested === true || !client.validateWorkspaceEdit(proposal)) {
      throw new Error("A file changed meanwhile. Please try again.");
    }
    const { edit, moves, edited } = undoableEdit(proposal, standing, doubtful, confirmed);
    // VS Code saves nothing for an edit in one file, so its undo is not saved either.
    const before = edited.length > 1 ? { uri: standing.uri, text: standing.getText() } : undefined;
    this.aftermath.expect({ moves, edited, leftovers, before });
    return edit;
  }

  private async willRenameFiles(
    event: vscode.FileWillRenameEvent,
  ): Promise<vscode.WorkspaceEdit | undefined> {
    this.aftermath.expectExplorerRename([]);
    if (this.aftermath.isExpected(event.files)) {
      return undefined;
    }
    const client = await this.client();
    const params = client.code2ProtocolConverter.asWillRenameFilesParams(event);
    const proposal: Proposal | null = await client.sendRequest(
      WillRenameFilesRequest.type,
      params,
      event.token,
    );
    this.aftermath.expectExplorerRename(proposal?.leftovers ?? []);
    return proposal?.documentChanges?.length === 0
      ? undefined
      : client.protocol2CodeConverter.asWorkspaceEdit(proposal);
  }

  private async openCreated(): Promise<void> {
    const [created, standing] = [this.lastCreated, vscode.window.activeTextEditor?.document.uri];
    if (created === undefined || standing === undefined) {
      return;
    }
    this.aftermath.finish({ moves: [], created, edited: [standing], leftovers: [] });
    // Not `showTextDocument`, which would keep the file loaded after an undo has deleted it.
    await vscode.commands.executeCommand("vscode.open", created, { preview: false });
    await vscode.commands.executeCommand("cursorBottom");
  }
}

function makeCreateUndoable(action: vscode.CodeAction, standing: vscode.TextDocument): void {
  if (action.command?.command === SERVER_OPENS_FILE && action.edit !== undefined) {
    addUndoStep(action.edit, standing, standing.uri);
    action.command = { title: action.title, command: OPEN_CREATED };
  }
}

function showRefusal(reason: string): void {
  void vscode.window.showWarningMessage(plainText(reason));
}
