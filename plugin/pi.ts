// stile's extension for pi. It forwards events and holds no policy.
import { Child } from "./child.ts";
import { type Api, chief, forwardCommon, lastMessage, loadedBy, type Send, show } from "./extension.ts";

// pi runs the factory again for each session and each reload; the child outlives them.
const scope = globalThis as { stilePi1?: { child: Child; owner?: Api } };
scope.stilePi1 ??= { child: new Child("pi") };
const shared = scope.stilePi1;

export default function stile(api: Api): void {
  if (loadedBy("omp", "senpi")) return;
  shared.owner = api; // of two installed copies, the later one works
  const last = lastMessage(api);
  const send: Send = async (event, ctx) => (shared.owner === api ? show(await shared.child.ask(chief(ctx), event), ctx) : {});

  api.on("session_start", async ({ type }, ctx) => void (await send({ type }, ctx)));
  api.on("session_shutdown", async ({ type }, ctx) => void (await send({ type }, ctx)));
  api.on("input", async ({ type, text, source, streamingBehavior }, ctx) => {
    await send({ type, text, source, streamingBehavior }, ctx);
  });
  api.on<{ systemPrompt: string }>("before_agent_start", async ({ type, systemPrompt }, ctx) => {
    const { context } = await send({ type }, ctx);
    last.text = "";
    return context && typeof systemPrompt === "string" ? { systemPrompt: `${systemPrompt}\n\n${context}` } : undefined;
  });
  api.on<{ entries: object[] }>("agent_before_settle", async (event, ctx) => {
    const { block } = await send({ type: event.type, outcome: event.outcome, continue: event.continue, lastMessage: last.text }, ctx);
    const reminder = { type: "custom_message", customType: "stile", content: block, display: false };
    return block ? { entries: [...event.entries, reminder], continue: true } : undefined;
  });
  forwardCommon(api, send, last);
}
