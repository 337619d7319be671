import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/** Far more than one open menu and the requests behind it have. */
const MAX_COMMANDS = 200;

/**
 * Gives each code action a command without arguments. VS Code forgets the arguments whenever a
 * diagnostic changes, even under an open menu, and the chosen action then fails.
 */
export class ActionCommands implements vscode.Disposable {
  private readonly registered: vscode.Disposable[] = [];
  private count = 0;

  readonly provideCodeActions: Middleware["provideCodeActions"] = async (
    document,
    range,
    context,
    token,
    next,
  ) => {
    const actions = await next(document, range, context, token);
    for (const action of actions ?? []) {
      if (action instanceof vscode.CodeAction && action.command !== undefined) {
        action.command = this.bind(action.command);
      }
    }
    return actions;
  };

  dispose(): void {
    vscode.Disposable.from(...this.registered.splice(0)).dispose();
  }

  private bind({ title, command, arguments: values = [] }: vscode.Command): vscode.Command {
    const id = `_skillLsp.action.${String(++this.count)}`;
    const run = (): Thenable<unknown> => vscode.commands.executeCommand(command, ...(values as unknown[]));
    if (this.registered.push(vscode.commands.registerCommand(id, run)) > MAX_COMMANDS) {
      this.registered.shift()?.dispose();
    }
    return { title, command: id };
  }
}
