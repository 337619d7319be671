/**
 * The files that are sent to the server, which decides by path which of them to check.
 * Markdown is also matched by pattern, since VS Code gives some agent files language ids of their own.
 */
export const SERVED_DOCUMENTS = [
  { scheme: "file", language: "skill" },
  { scheme: "file", language: "markdown" },
  { scheme: "file", pattern: "**/*.[mM][dD]" },
  { scheme: "file", pattern: "**/evals/cases.yaml" },
  { scheme: "file", pattern: "**/evals/evals.json" },
  { scheme: "file", pattern: "**/agents/openai.yaml" },
  { scheme: "file", pattern: "**/{plugin,marketplace,api_marketplace,gemini-extension}.json" },
  { scheme: "file", pattern: "**/skill-lsp.toml" },
  { scheme: "file", pattern: "**/*.schema.json" },
];
