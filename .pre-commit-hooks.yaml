# A file's name does not tell whether it belongs to a skill, so the hooks pass on every staged file.
- id: skill-lsp
  name: skill-lsp
  description: Checks Agent Skills. On first use, downloads the released skill-lsp, or builds it if there is none.
  entry: scripts/fetch-and-run check
  language: script
  require_serial: true

- id: skill-lsp-system
  name: skill-lsp
  description: Checks Agent Skills with the skill-lsp that is on PATH.
  entry: skill-lsp check
  language: system
  require_serial: true
