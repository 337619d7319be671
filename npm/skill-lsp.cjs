#!/usr/bin/env node
// Runs the binary in this platform's package. scripts/package-npm adds the version and those packages to package.json.
"use strict";
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { optionalDependencies = {} } = require("./package.json");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
const isWindows = process.platform === "win32";

function fail(message) {
  console.error(`error: ${message}`);
  // As the binary does when it cannot do its job; 1 would mean findings.
  process.exit(2);
}

function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `skill-lsp-${platform}`;
  if (!(name in optionalDependencies)) {
    fail(`skill-lsp has no binary for ${platform}. Build it from source with cargo.`);
  }
  try {
    return require.resolve(`${name}/skill-lsp${isWindows ? ".exe" : ""}`);
  } catch {
    fail(
      `the package ${name}, which holds the binary, is not installed.\n` +
        "It is an optional dependency of skill-lsp. Install again on this machine without --omit=optional, " +
        `or add ${name}@${optionalDependencies[name]} yourself.`,
    );
  }
}

const binary = findBinary();
for (const signal of SIGNALS) {
  process.on(signal, () => {
    // A Windows console signals the child itself, and kill() there would give it no time to clean up.
    if (!isWindows) child.kill(signal);
  });
}
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on("exit", (status, signal) => {
  // The status counts only for a signal that Node ignores, such as SIGPIPE.
  process.exitCode = status ?? 128 + constants.signals[signal];
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
