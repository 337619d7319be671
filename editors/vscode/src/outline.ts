import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/** Leaves the headings of the outline to VS Code's Markdown support, where that lists them too. */
export const outlineWithoutRepeats: Middleware["provideDocumentSymbols"] = async (document, token, next) => {
  const symbols = await next(document, token);
  const markdown = vscode.extensions.getExtension("vscode.markdown-language-features");
  const manifest = markdown?.packageJSON as { activationEvents?: string[] } | undefined;
  if (manifest?.activationEvents?.includes(`onLanguage:${document.languageId}`) !== true) {
    return symbols;
  }
  return (symbols as vscode.DocumentSymbol[] | null)?.filter(({ kind }) => kind !== vscode.SymbolKind.String);
};
