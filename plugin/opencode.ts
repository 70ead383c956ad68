// stile's plugin for OpenCode. Version 1 calls server, and version 2 calls setup.
import { forward, type Project } from "./drafts.ts";
import { setUp } from "./opencode.v2.ts";

const scope = globalThis as { stileOpencode1?: Set<string> };
scope.stileOpencode1 ??= new Set();
const served = scope.stileOpencode1;

// Its loop goes on while the newest user message is unanswered.
const server = async (project: Project): Promise<object> =>
  forward("opencode", project, served, (id, body) => project.client.session.prompt({ path: { id }, body: { ...body, noReply: true } }));

export default { id: "stile", server, setup: setUp };
