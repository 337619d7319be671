import * as path from "node:path";
import { type BrowserContext, chromium, type Page } from "playwright-core";
import { PATIENCE_MS } from "../support/eventually";
import { findProgram } from "../support/programs";
import { type Files, Workspace } from "../support/workspace";
import { CodeServer, installExtension } from "./codeServer";
import { Workbench } from "./workbench";

export interface WindowOptions {
  files: Files;
  open: string;
  /** A `.code-workspace` file to open in place of the folder. */
  workspaceFile?: string;
  settings?: Record<string, unknown>;
  serverPath?: string;
  restrictedMode?: boolean;
  viewport?: { width: number; height: number };
}

const QUIET_WORKBENCH = {
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
  "files.autoSave": "off",
  "git.enabled": false,
  "workbench.editor.useModal": "off",
  "chat.disableAIFeatures": true,
  "remote.autoForwardPorts": false,
  // The tests type whole settings files.
  "[jsonc]": {
    "editor.autoClosingBrackets": "never",
    "editor.autoClosingQuotes": "never",
    "editor.autoSurround": "never",
    "editor.quickSuggestions": { other: "off", strings: "off" },
    "editor.suggestOnTriggerCharacters": false,
  },
};

const OFFLINE_BROWSER = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
];

/** Opens VS Code windows that have the packaged extension, one at a time, each with a new workspace and profile. */
export class Launcher {
  private constructor(
    private readonly installation: Workspace,
    private readonly server: CodeServer,
    private readonly address: string,
    private readonly browser: BrowserContext,
  ) {}

  static async start(): Promise<Launcher> {
    const installation = new Workspace({});
    const server = new CodeServer(installation.home, installExtension(installation.home));
    // A profile on disk, where the browser keeps VS Code's compiled scripts from one window to the next.
    const browser = await chromium.launchPersistentContext(path.join(installation.home, "browser"), {
      executablePath: process.env.CHROMIUM ?? findProgram("chromium", "google-chrome", "chromium-browser"),
      args: OFFLINE_BROWSER,
      serviceWorkers: "block",
    });
    browser.setDefaultTimeout(PATIENCE_MS);
    const address = await server.address();
    await browser.request.post(`http://${address}/login`, {
      form: { password: server.password },
      maxRedirects: 0,
    });
    return new Launcher(installation, server, address, browser);
  }

  async withWindow(options: WindowOptions, use: (code: Workbench) => Promise<void>): Promise<void> {
    const workspace = new Workspace(options.files);
    const page = await this.browser.newPage();
    try {
      await this.resetProfile(page, options);
      await page.setViewportSize(options.viewport ?? { width: 1200, height: 750 });
      const file = `vscode-remote://${this.address}${workspace.path(options.open)}`;
      const query = new URLSearchParams({
        ...(options.workspaceFile === undefined
          ? { folder: workspace.root }
          : { workspace: workspace.path(options.workspaceFile) }),
        payload: JSON.stringify([["openFile", file]]),
      });
      await page.goto(`http://${this.address}/?${query.toString()}`);
      const code = new Workbench(page, workspace, this.server.settingsFiles);
      await code.editor.waitFor();
      await use(code);
    } finally {
      // Leaving the page ends its extension host, which would otherwise wait for the window to come back.
      await page.goto("about:blank");
      await page.close();
      workspace.remove();
    }
  }

  async stop(): Promise<void> {
    await this.browser.close();
    await this.server.stop();
    this.installation.remove();
  }

  /** The settings are files of the server's; the rest of VS Code's state is in the browser. */
  private async resetProfile(page: Page, options: WindowOptions): Promise<void> {
    const trust = { "security.workspace.trust.enabled": options.restrictedMode ?? false };
    this.installation.write(
      this.server.settingsFiles.user,
      JSON.stringify({ ...QUIET_WORKBENCH, ...trust, ...options.settings }),
    );
    this.installation.write(
      this.server.settingsFiles.machine,
      JSON.stringify({ "skillLsp.path": options.serverPath ?? "" }),
    );
    const devTools = await this.browser.newCDPSession(page);
    await devTools.send("Storage.clearDataForOrigin", {
      origin: `http://${this.address}`,
      storageTypes: "indexeddb,local_storage",
    });
    await devTools.detach();
  }
}
