/** VS Code makes a link of `[a](command:...)` in a message, and an icon of `$(a)` in a list. */
export function plainText(text: string): string {
  return text.replace(/([\]$])\(/g, "$1\u200b(");
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
