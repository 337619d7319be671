import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  type ErrorHandler,
  type InitializeParams,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { SERVED_DOCUMENTS } from "./documents";

/** The language client, without the pop-ups of its library, which shows up to four for one failure. */
export class SkillClient extends LanguageClient {
  constructor(
    command: string,
    log: vscode.LogOutputChannel,
    middleware: Middleware,
    private readonly onRestartsExhausted: () => void,
  ) {
    super(
      "skillLsp",
      "Skill LSP",
      // Not the workspace, which may be untrusted: Windows looks for a program there before PATH.
      { command, args: ["--stdio"], options: { cwd: homedir() } },
      {
        documentSelector: SERVED_DOCUMENTS,
        initializationOptions: () => vscode.workspace.getConfiguration().get("skillLsp"),
        initializationFailedHandler: () => false,
        middleware,
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
  }

  /** Each fork of VS Code sends a name of its own, and the server must recognise them all. */
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.clientInfo = { name: "skill-lsp-vscode", version: vscode.version };
  }

  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const restarting = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (error, message, count) => restarting.error(error, message, count),
      closed: async () => {
        const result = await restarting.closed();
        if (result.action === CloseAction.DoNotRestart) {
          this.onRestartsExhausted();
        }
        return result;
      },
    };
  }
}
