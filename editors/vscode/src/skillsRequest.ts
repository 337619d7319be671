import { NotificationType0, type Range, RequestType } from "vscode-languageclient/node";

export interface Skills {
  clients: { id: string; title: string; hasFolder: boolean }[];
  items: Item[];
  listings: Listing[];
  problems: string[];
}

/** A skill, or another file or folder that has findings. */
export interface Item {
  name: string;
  path: string;
  uri: string | null;
  tokens: { atStart: number; onActivation: number } | null;
  errors: number;
  warnings: number;
  findings: Finding[];
  moreFindings: number;
  state: string | null;
  reason: string | null;
}

export interface Finding {
  severity: "error" | "warning" | "info";
  rule: string;
  message: string;
  uri: string | null;
  range: Range;
}

/** The chosen client's list of skills, for one workspace folder. */
export interface Listing {
  folder: string;
  offered: number;
  size: number | null;
  budget: number | null;
  undescribed: number;
  notes: string[];
  plugins: { name: string; share: string; path: string }[];
}

export const SKILLS_REQUEST = new RequestType<{ client: string | undefined }, Skills, void>(
  "skill-lsp/skills",
);

export const SKILLS_CHANGED = new NotificationType0("skill-lsp/skillsChanged");
