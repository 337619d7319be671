import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  CloseAction,
  type ErrorHandler,
  LanguageClient,
  RevealOutputChannelOn,
  type StaticFeature,
} from "vscode-languageclient/node";
import { lensOpensHover } from "./compatibilityLens";
import { SERVED_DOCUMENTS } from "./documents";
import { outlineWithoutRepeats } from "./outline";
import type { Refactorings } from "./refactorings";
import { serverSettings } from "./settings";

/** Has the server hand over what a refactoring did not edit, in place of a message about it. */
const LISTS_LEFTOVERS: StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { listsLeftovers: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The language client, without the library's pop-ups: it shows up to four for one failure. */
export class SkillClient extends LanguageClient {
  constructor(
    command: string,
    log: vscode.LogOutputChannel,
    refactorings: Refactorings,
    private readonly onGivenUp: () => void,
  ) {
    super(
      "skillLsp",
      "Skill LSP",
      // Not the workspace, which may be untrusted: Windows looks for a program there before PATH.
      { command, args: ["--stdio"], options: { cwd: homedir() } },
      {
        documentSelector: SERVED_DOCUMENTS,
        initializationOptions: serverSettings,
        initializationFailedHandler: () => false,
        middleware: {
          provideCodeLenses: lensOpensHover,
          provideDocumentSymbols: outlineWithoutRepeats,
          ...refactorings.middleware,
        },
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    this.registerFeature(LISTS_LEFTOVERS);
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
          this.onGivenUp();
        }
        return result;
      },
    };
  }
}
