// stile's extension for pi. It forwards events and holds no policy.
import { Child } from "./child.ts";
import { type Api, forwardSession, hidden, loadedBy, type Owned } from "./extension.ts";

const scope = globalThis as { stilePi1?: Owned };
scope.stilePi1 ??= { child: new Child("pi") };
const shared = scope.stilePi1;

export default function stile(api: Api): void {
  if (loadedBy("omp", "senpi")) return;
  const { send, last } = forwardSession(api, shared);
  api.on<{ entries: object[] }>("agent_before_settle", async (event, ctx) => {
    const { block } = await send({ type: event.type, outcome: event.outcome, continue: event.continue, lastMessage: last.text }, ctx);
    const reminder = { type: "custom_message", ...hidden(block ?? "") };
    return block ? { entries: [...event.entries, reminder], continue: true } : undefined;
  });
}
