// Prints the median time, in microseconds, of a tool event through the shims' own code to the `stile` on PATH.
import { Child } from "../plugin/child.ts";

const child = new Child("omp");
const from = { session: "shim", cwd: process.argv[2] ?? "." };
const first = await child.ask(from, { type: "message_end", message: { role: "user", attribution: "user", content: "go" } });
if (first.systemMessage) throw new Error(first.systemMessage); // a missing binary is reported only once

const times: number[] = [];
for (let i = 0; i < 20_000; i++) {
  const path = `f${i >> 1}.go`;
  const type = i % 2 ? "tool_result" : "tool_call";
  const input = { path, command: "go test ./... | tail -5", content: "text ".repeat(100) };
  const start = performance.now();
  const reply = await child.ask(from, { type, toolName: ["bash", "read", "write"][(i >> 1) % 3], input, details: { resolvedPath: path } });
  times.push(performance.now() - start);
  if (reply.systemMessage) throw new Error(reply.systemMessage);
}
console.log(times.sort((a, b) => a - b)[times.length / 2] * 1000);
