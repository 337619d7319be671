import * as vscode from "vscode";
import type { Finding, Item, Listing, Skills } from "./skillsRequest";

export const CHOOSE_CLIENT = "skillLsp.chooseClient";
export const REPORT_ALL = "skillLsp.reportAll";

const BAR_WIDTH = 8;
const ICONS = {
  error: new vscode.ThemeIcon("error", new vscode.ThemeColor("problemsErrorIcon.foreground")),
  warning: new vscode.ThemeIcon("warning", new vscode.ThemeColor("problemsWarningIcon.foreground")),
  info: new vscode.ThemeIcon("info", new vscode.ThemeColor("problemsInfoIcon.foreground")),
  ok: new vscode.ThemeIcon("pass", new vscode.ThemeColor("testing.iconPassed")),
  hidden: new vscode.ThemeIcon("eye-closed"),
};

const STATES: Partial<Record<string, string>> = {
  offered: "offered to the model",
  "over budget": "cut from the list",
  manual: "only on request",
  rejected: "does not load",
  shadowed: "hidden by another skill",
  disabled: "turned off",
  unknown: "may or may not load",
  unseen: "not where the client looks",
  "not installed": "not installed",
  "has a copy": "installed with its plugin",
  "outdated copy": "an older copy is installed",
};

/** Labels and tooltips are plain strings, so that a skill's text stays text. */
export interface Row {
  label: string;
  description?: string;
  tooltip?: string;
  iconPath?: vscode.ThemeIcon;
  command?: vscode.Command;
  children?: Row[];
}

export function buildRows(skills: Skills, clientId: string | undefined): Row[] {
  const title = skills.clients.find((client) => client.id === clientId)?.title;
  return [
    summaryRow(skills.items),
    {
      label: title ?? "Choose a client…",
      description: title === undefined ? "to see which skills it offers" : "change…",
      iconPath: new vscode.ThemeIcon("hubot"),
      command: { title: "Choose a Client", command: CHOOSE_CLIENT },
    },
    ...skills.listings.map((listing) => listingRow(listing, skills.listings.length > 1)),
    ...skills.listings.filter(({ plugins }) => plugins.length > 0).map(pluginsRow),
    ...skills.problems.map((problem) => ({ label: problem, iconPath: ICONS.warning })),
    ...skills.items.map(itemRow),
  ];
}

export function totals(items: Item[]): { errors: number; warnings: number } {
  return {
    errors: items.reduce((sum, item) => sum + item.errors, 0),
    warnings: items.reduce((sum, item) => sum + item.warnings, 0),
  };
}

function summaryRow(items: Item[]): Row {
  const all = totals(items);
  const label = describeCounts(all);
  if (label === "") {
    const skills = items.filter((item) => item.tokens !== null);
    return { label: `No problems in ${count(skills.length, "skill")}`, iconPath: ICONS.ok };
  }
  return {
    label,
    description: "show all",
    tooltip: "Opens Problems, with the findings of all skills.",
    iconPath: new vscode.ThemeIcon("list-unordered"),
    command: { title: "Report on All Skills", command: REPORT_ALL },
  };
}

function listingRow(
  { folder, offered, size, budget, undescribed, notes }: Listing,
  showsFolder: boolean,
): Row {
  const prefix = showsFolder ? `${folder}: ` : "";
  const total = `${count(offered, "skill")} offered to the model`;
  if (size === null || budget === null) {
    return {
      label: prefix + total,
      description: "no known limit on their number",
      iconPath: new vscode.ThemeIcon("dashboard"),
    };
  }
  const filled = Math.min(BAR_WIDTH, Math.ceil((size * BAR_WIDTH) / budget));
  const used = `The client's list of skills has ${formatNumber(size)} characters, and may have ${formatNumber(budget)}`;
  const cut = undescribed > 0 ? [`The model sees no description of ${count(undescribed, "skill")}`] : [];
  return {
    label: `${prefix}${"▰".repeat(filled)}${"▱".repeat(BAR_WIDTH - filled)} ${Math.round((100 * size) / budget)}% of the space for descriptions`,
    description: total,
    tooltip: [used, ...cut, ...notes].join(".\n") + ".",
    iconPath: undescribed > 0 ? ICONS.warning : new vscode.ThemeIcon("dashboard"),
  };
}

function pluginsRow({ plugins }: Listing): Row {
  const iconPath = new vscode.ThemeIcon("extensions");
  return {
    label: `${count(plugins.length, "plugin")} installed`,
    iconPath,
    children: plugins.map(({ name, share, path }) => ({
      label: name,
      description: share,
      tooltip: path,
      iconPath,
    })),
  };
}

function itemRow(item: Item): Row {
  const { name, path, uri, tokens, state, reason } = item;
  const children = item.findings.map(findingRow);
  if (reason !== null) {
    children.unshift({ label: reason, iconPath: ICONS.hidden });
  }
  if (item.moreFindings > 0) {
    children.push({
      label: `${formatNumber(item.moreFindings)} more…`,
      command: { title: "Report on All Skills", command: REPORT_ALL },
    });
  }
  const cost = tokens && `~${count(tokens.onActivation, "token")} when used`;
  const costInWords =
    tokens &&
    `About ${count(tokens.atStart, "token")} in every conversation, and ${formatNumber(tokens.onActivation)} more when the skill is used`;
  return {
    label: name,
    description: [state && STATES[state], describeCounts(item), cost].filter(Boolean).join(" · "),
    tooltip: [path, costInWords, reason].filter(Boolean).join("\n"),
    iconPath: iconOf(item),
    children,
    ...openCommand(uri),
  };
}

function iconOf({ errors, warnings, state }: Item): vscode.ThemeIcon {
  if (errors > 0 || state === "rejected") {
    return ICONS.error;
  }
  if (warnings > 0 || state === "over budget" || state === "outdated copy") {
    return ICONS.warning;
  }
  return state === null || state === "offered" || state === "has a copy" ? ICONS.ok : ICONS.hidden;
}

function findingRow({ severity, rule, message, uri, range: { start, end } }: Finding): Row {
  const selection = new vscode.Range(start.line, start.character, end.line, end.character);
  return { label: message, description: rule, iconPath: ICONS[severity], ...openCommand(uri, { selection }) };
}

function openCommand(uri: string | null, options: vscode.TextDocumentShowOptions = {}): Pick<Row, "command"> {
  return uri === null
    ? {}
    : { command: { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), options] } };
}

export function describeCounts({ errors, warnings }: { errors: number; warnings: number }): string {
  return [errors > 0 && count(errors, "error"), warnings > 0 && count(warnings, "warning")]
    .filter(Boolean)
    .join(", ");
}

function count(amount: number, noun: string): string {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

function formatNumber(amount: number): string {
  return amount.toLocaleString("en");
}
