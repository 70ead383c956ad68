// stile's extension for Oh My Pi. It forwards events and holds no policy.
import { askNow, Child, type From } from "./child.ts";
import { type Api, type Context, chief, forwardCommon, hidden, lastMessage, loadedBy, type Message, type Send, show } from "./extension.ts";

interface Chief {
  from: From;
  ctx: Context;
}

interface Shared {
  child: Child;
  current?: Chief;
  chiefs: Map<string, Chief>; // by a subagent's session file
  owners: WeakMap<object, Api>; // by session manager, so that a second copy of this extension stays idle
}

// Subagents share the process, but an isolated one imports this module afresh.
const scope = globalThis as { stileOmp1?: Shared };
scope.stileOmp1 ??= { child: new Child("omp"), chiefs: new Map(), owners: new WeakMap() };
const shared = scope.stileOmp1;

export default function stile(api: Api): void {
  if (loadedBy("pi", "senpi")) return;
  let mine: Chief | undefined;
  let type: string | undefined; // set in a subagent: hasUI is false in a print-mode chief too
  let briefed = false;

  const owns = ({ sessionManager }: Context): boolean => {
    if (!shared.owners.has(sessionManager)) shared.owners.set(sessionManager, api);
    return shared.owners.get(sessionManager) === api;
  };
  const send: Send = async (event, ctx) => {
    if (!owns(ctx)) return {};
    const own = chief(ctx);
    const from = type === undefined ? own : { session: mine?.from.session ?? own.session, cwd: own.cwd, agent: own.session, type };
    return show(await shared.child.ask(from, event), mine?.ctx ?? ctx, type !== undefined);
  };

  // A new, resumed, forked or branched session takes over with no shutdown event.
  const open = async (_: unknown, ctx: Context): Promise<void> => {
    if (type !== undefined) return;
    const previous = mine?.from;
    mine = shared.current = { from: chief(ctx), ctx };
    if (previous) void shared.child.ask(previous, { type: "session_shutdown" });
    await send({ type: "session_start" }, ctx);
  };
  api.on("session_switch", open);
  api.on("session_branch", open);
  api.on("session_start", async (event, ctx) => {
    const init = ctx.sessionManager.getEntries().find((entry) => entry.type === "session_init");
    if (!init) return open(event, ctx);
    type = init.agent ?? "";
    mine = shared.chiefs.get(ctx.sessionManager.getSessionFile() ?? "") ?? shared.current;
    api.on("agent_start", async (start, ctx) => void (await send({ type: start.type }, ctx)));
    // A subagent revived after a resume gets no before_agent_start.
    api.on<{ messages: Message[] }>("context", async ({ messages }, ctx) => {
      const { context } = briefed ? {} : await send({ type: "before_agent_start" }, ctx);
      return context ? { messages: [{ role: "user", content: context, timestamp: 0 }, ...messages] } : undefined;
    });
  });
  api.events.on("task:subagent:lifecycle", ({ sessionFile }) => {
    if (sessionFile && mine && !shared.chiefs.has(sessionFile)) shared.chiefs.set(sessionFile, mine);
  });
  api.on("session_shutdown", async ({ type }, ctx) => void (await send({ type }, ctx)));

  api.on<{ systemPrompt: string[] }>("before_agent_start", async ({ type, prompt, systemPrompt }, ctx) => {
    const { context, aside } = await send({ type, prompt, aside: true }, ctx);
    briefed = true;
    return {
      systemPrompt: context && Array.isArray(systemPrompt) ? [...systemPrompt, context] : undefined,
      message: aside ? hidden(aside) : undefined,
    };
  });
  api.on("message_end", async ({ type, message }, ctx) => {
    if (message?.role !== "user" && message?.role !== "custom") return;
    const content = Array.isArray(message.content) ? message.content.filter((part) => part.type === "text") : message.content;
    await send({ type, message: { ...message, content } }, ctx);
  });
  api.on("session_stop", async ({ type, last_assistant_message, stop_hook_active }, ctx) => {
    const { block } = await send({ type, last_assistant_message, stop_hook_active }, ctx);
    return block ? { continue: true, additionalContext: block } : undefined;
  });
  // While a background job runs there is no session_stop, and print mode would end without waiting for an answer.
  api.on("message_end", ({ message }, ctx) => {
    const jobs = ctx.getAsyncJobSnapshot?.()?.running.map((job) => job.type) ?? [];
    if (type !== undefined || message?.stopReason !== "stop" || jobs.length === 0 || !owns(ctx)) return;
    const { block } = show(askNow("omp", chief(ctx), { type: "last_message", last_assistant_message: message, jobs }), ctx);
    if (block) api.sendMessage(hidden(block), { triggerTurn: true, deliverAs: "followUp" });
  });
  forwardCommon(api, send, lastMessage(api));
}
