// Opens a broken skill in the server that the arguments start, and fails unless its finding arrives and the server
// then exits cleanly. With STOP_WITH set, that signal stops the server instead, and must leave no process behind.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers";
import { pathToFileURL } from "node:url";

const [command, ...options] = process.argv.slice(2);
const signal = process.env.STOP_WITH;
// Node closes the child's input when it exits, which would also end a server that a launcher left behind.
const input = spawn("cat", { stdio: ["pipe", "pipe", "inherit"] });
const server = spawn(command, options, { stdio: [input.stdout, "pipe", "inherit"] });
const ended = once(server, "exit");
setTimeout(() => {
  server.kill("SIGKILL");
  assert.fail("the server did not answer, or did not end, within 60 s");
}, 60_000).unref();

function send(message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  input.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

async function* readMessages() {
  let unread = Buffer.alloc(0);
  for await (const chunk of server.stdout) {
    unread = Buffer.concat([unread, chunk]);
    for (;;) {
      const header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString("latin1"));
      if (!header) break;
      const end = header[0].length + Number(header[1]);
      if (unread.length < end) break;
      yield JSON.parse(unread.subarray(header[0].length, end).toString());
      unread = unread.subarray(end);
    }
  }
}
const messages = readMessages();

async function receive(isWanted) {
  for (;;) {
    const { value, done } = await messages.next();
    assert.ok(!done, "the server closed its output early");
    if (isWanted(value)) return value;
  }
}

send({ id: 1, method: "initialize", params: { capabilities: {} } });
const { result } = await receive((message) => message.id === 1);
assert.equal(result.serverInfo.name, "skill-lsp");
send({ method: "initialized", params: {} });

const uri = pathToFileURL("knots/SKILL.md").href;
const text = "---\nname: knots\ndescription: Ties knots. Use when a rope must hold.\nlicense: [MIT]\n---\n";
const textDocument = { uri, languageId: "markdown", version: 1, text };
send({ method: "textDocument/didOpen", params: { textDocument } });
const { params } = await receive((message) => message.method === "textDocument/publishDiagnostics");
assert.ok(
  params.diagnostics.some((finding) => finding.code === "field-type"),
  JSON.stringify(params),
);

if (signal) {
  server.kill(signal);
} else {
  send({ id: 2, method: "shutdown" });
  await receive((message) => message.id === 2);
  send({ method: "exit" });
}
// The output ends only when every process that holds it has ended.
while (!(await messages.next()).done);
assert.deepEqual(await ended, signal ? [null, signal] : [0, null]);
input.stdin.end();
input.stdout.destroy();
