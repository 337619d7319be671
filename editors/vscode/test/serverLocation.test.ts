import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { describe, test, type TestContext } from "node:test";
import { locateServer, type Environment, serverCandidates } from "../src/serverLocation";

describe("serverCandidates", () => {
  const linux: Environment = { platform: "linux", home: "/home/a", extensionFolder: "/ext" };
  const windows: Environment = { platform: "win32", home: "C:\\Users\\a", extensionFolder: "c:\\ext" };

  test("the bundled server comes before PATH", () => {
    assert.deepEqual(serverCandidates("", linux), ["/ext/server/skill-lsp", "skill-lsp"]);
    assert.deepEqual(serverCandidates("", windows), ["c:\\ext\\server\\skill-lsp.exe", "skill-lsp.exe"]);
  });

  test("an extension on a network share keeps its UNC prefix", () => {
    const [bundled] = serverCandidates("", { ...windows, extensionFolder: "\\\\host\\share\\ext" });
    assert.equal(bundled, "\\\\host\\share\\ext\\server\\skill-lsp.exe");
  });

  test("a configured path stands alone", () => {
    assert.deepEqual(serverCandidates("D:\\bin\\skill-lsp.exe", windows), ["D:\\bin\\skill-lsp.exe"]);
  });

  test("a leading tilde is the home folder", () => {
    assert.deepEqual(serverCandidates("~/bin/s", linux), ["/home/a/bin/s"]);
    assert.deepEqual(serverCandidates("~\\bin\\s.exe", windows), ["C:\\Users\\a\\bin\\s.exe"]);
    assert.deepEqual(serverCandidates("~/bin/s.exe", windows), ["C:\\Users\\a\\bin\\s.exe"]);
    assert.deepEqual(serverCandidates("~other/s", linux), ["~other/s"]);
  });
});

describe("locateServer", { skip: process.platform === "win32" && "needs shell scripts" }, () => {
  /** A machine whose PATH is its home folder, with the given shell scripts in that folder. */
  function machineWith(t: TestContext, scripts: Record<string, string>, mode = 0o755): Environment {
    const home = mkdtempSync(path.join(tmpdir(), "skill-lsp-"));
    const realPath = process.env.PATH;
    process.env.PATH = home;
    t.after(() => {
      process.env.PATH = realPath;
      rmSync(home, { recursive: true });
    });
    mkdirSync(path.join(home, "server"));
    for (const [name, body] of Object.entries(scripts)) {
      writeFileSync(path.join(home, name), `#!/bin/sh\n${body}\n`, { mode });
    }
    return { platform: process.platform, home, extensionFolder: home };
  }

  test("prefers the bundled server", async (t) => {
    const machine = machineWith(t, {
      "server/skill-lsp": "echo skill-lsp 1.0.0",
      "skill-lsp": "echo skill-lsp 2.0.0",
    });
    assert.equal((await locateServer("", machine)).version, "1.0.0");
  });

  test("falls back to PATH when the bundled server cannot run", async (t) => {
    const machine = machineWith(t, { "server/skill-lsp": "exit 1", "skill-lsp": "echo skill-lsp 2.0.0" });
    assert.deepEqual(await locateServer("", machine), { command: "skill-lsp", version: "2.0.0" });
  });

  test("names every place that it tried", async (t) => {
    const machine = machineWith(t, { "server/skill-lsp": "echo wrong libc >&2; exit 1" });
    await assert.rejects(
      locateServer("", machine),
      /failed \(wrong libc\), and "skill-lsp" was not found\. Install/,
    );
  });

  test("does not replace a wrong configured program with the bundled one", async (t) => {
    const machine = machineWith(t, {
      "server/skill-lsp": "echo skill-lsp 1.0.0",
      other: "read line; echo other 1",
    });
    await assert.rejects(locateServer("~/other", machine), /is not skill-lsp\. Correct the skillLsp\.path/);
  });

  test("says when the file is not executable", async (t) => {
    await assert.rejects(locateServer("~/plain", machineWith(t, { plain: "" }, 0o644)), /is not executable/);
  });
});
