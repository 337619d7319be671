import { type Browser, chromium } from "playwright-core";
import { PATIENCE_MS } from "../support/eventually";
import { findProgram } from "../support/programs";
import { type Files, Workspace } from "../support/workspace";
import { CodeServer, installExtension, userSettingsFile } from "./codeServer";
import { Workbench } from "./workbench";

export interface WindowOptions {
  files: Files;
  open: string;
  settings?: Record<string, unknown>;
  restrictedMode?: boolean;
  viewport?: { width: number; height: number };
}

const QUIET_WORKBENCH = {
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "security.workspace.trust.startupPrompt": "never",
  "files.autoSave": "off",
  "git.enabled": false,
  "workbench.editor.useModal": "off",
  "chat.disableAIFeatures": true,
};

const OFFLINE_BROWSER = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
];

/** Opens VS Code windows that have the packaged extension, each with a new workspace and a new profile. */
export class Launcher {
  private constructor(
    private readonly browser: Browser,
    private readonly installation: Workspace,
    private readonly extensions: string,
  ) {}

  static async start(): Promise<Launcher> {
    const installation = new Workspace({});
    const extensions = installExtension(installation.home);
    const executablePath =
      process.env.CHROMIUM ?? findProgram("chromium", "google-chrome", "chromium-browser");
    return new Launcher(
      await chromium.launch({ executablePath, args: OFFLINE_BROWSER }),
      installation,
      extensions,
    );
  }

  async withWindow(options: WindowOptions, use: (code: Workbench) => Promise<void>): Promise<void> {
    const workspace = new Workspace(options.files);
    workspace.write(
      userSettingsFile(workspace.home),
      JSON.stringify({ ...QUIET_WORKBENCH, ...options.settings }),
    );
    const context = await this.browser.newContext({
      viewport: options.viewport ?? { width: 1400, height: 900 },
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const server = new CodeServer(workspace.home, this.extensions, options.restrictedMode ?? false);
    try {
      const address = await server.address();
      await context.request.post(`http://${address}/login`, {
        form: { password: server.password },
        maxRedirects: 0,
      });
      const payload = JSON.stringify([
        ["openFile", `vscode-remote://${address}${workspace.path(options.open)}`],
      ]);
      const page = await context.newPage();
      await page.goto(
        `http://${address}/?${new URLSearchParams({ folder: workspace.root, payload }).toString()}`,
      );
      const code = new Workbench(page, workspace);
      await code.editor.waitFor();
      await use(code);
    } finally {
      await context.close();
      await server.stop();
      workspace.remove();
    }
  }

  async stop(): Promise<void> {
    await this.browser.close();
    this.installation.remove();
  }
}
