// stile's plugin for OpenCode. It forwards events and holds no policy.
import { forward, type Project } from "./drafts.ts";

const scope = globalThis as { stileOpencode1?: Set<string> };
scope.stileOpencode1 ??= new Set();
const served = scope.stileOpencode1;

// Its loop goes on while the newest user message is unanswered.
export const Stile = async (project: Project): Promise<object> =>
  forward("opencode", project, served, (id, body) => project.client.session.prompt({ path: { id }, body: { ...body, noReply: true } }));
