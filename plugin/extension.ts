// What the extensions for one family of hosts have in common.
import type { Child, From, Reply } from "./child.ts";

export interface Message {
  role: string;
  stopReason?: string;
  content: string | { type: string; text?: string }[];
}

/** The fields of the hosts' events that the shims themselves touch. */
export interface HostEvent {
  type: string;
  message?: Message;
  [field: string]: unknown;
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  ui: {
    notify(text: string, level: "info" | "warning"): void;
    setStatus(key: string, text: string): void;
    setWidget(key: string, lines: string[] | undefined): void;
  };
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): { type: string; agent?: string }[];
  };
  isIdle(): boolean;
  getAsyncJobSnapshot?(): { running: { type: string }[] } | null;
}

export interface Api {
  on<E>(name: string, handler: (event: HostEvent & E, ctx: Context) => unknown): void;
  registerCommand(name: string, command: { description: string; handler(args: string, ctx: Context): Promise<void> }): void;
  sendMessage(message: object, options: { triggerTurn: boolean; deliverAs: "followUp" }): void;
  sendUserMessage(text: string, options?: { deliverAs: "followUp" }): void;
  events: { on(channel: string, handler: (data: { sessionFile?: string }) => void): void };
}

export type Send = (event: object, ctx: Context) => Promise<Reply>;

/** These hosts can share a directory of extensions. Each names its process after itself. */
export function loadedBy(...hosts: string[]): boolean {
  return hosts.includes(process.title.replace(/-rpc$/, ""));
}

export function chief(ctx: Context): From {
  return { session: ctx.sessionManager.getSessionId(), cwd: ctx.cwd };
}

/** A message for the model alone. */
export function hidden(content: string): object {
  return { customType: "stile", content, display: false };
}

/** Shows what a reply has for the user. Plain notices replace one another, so those that may come in a row are warnings. */
export function show(reply: Reply, ctx: Context, subagent = false): Reply {
  try {
    if (reply.status && ctx.hasUI) ctx.ui.setStatus("stile", reply.status);
    if (reply.systemMessage && ctx.hasUI) ctx.ui.notify(reply.systemMessage, reply.block || subagent ? "warning" : "info");
    else if (reply.systemMessage) process.stderr.write(`${reply.systemMessage}\n`);
  } catch {
    // The session has been replaced, and a throw would block the tool.
  }
  return reply;
}

/** Follows the assistant's latest text, which the session does not hold yet while its tool calls are hooked. */
export function lastMessage(api: Api): { text: string } {
  const last = { text: "" };
  const note = ({ message }: HostEvent): void => {
    if (message?.role !== "assistant" || !Array.isArray(message.content)) return;
    last.text =
      message.content
        .map((part) => part.text ?? "")
        .join("\n")
        .trim() || last.text;
  };
  api.on("message_update", note);
  api.on("message_end", note);
  return last;
}

/** Forwards tool calls and results, and registers the ponytail command. */
export function forwardCommon(api: Api, send: Send, last: { text: string }): void {
  api.on("tool_call", async ({ type, toolName, input }, ctx) => {
    const reply = await send({ type, toolName, input, lastMessage: toolName === "yield" ? last.text : undefined }, ctx);
    return reply.block ? { block: true, reason: reply.block } : reply.input && { input: reply.input };
  });
  api.on<{ content: object[] }>("tool_result", async ({ type, toolName, input, details, isError, content }, ctx) => {
    if (toolName === "yield" && !isError) last.text = "";
    const { context } = await send({ type, toolName, input, details, isError }, ctx);
    return context ? { content: [...content, { type: "text", text: context }] } : undefined;
  });
  api.registerCommand("ponytail", {
    description: "Show or set this session's ponytail level: lite, full, ultra or off",
    async handler(args, ctx) {
      const busy = !ctx.isIdle();
      await send({ type: "command", text: `/ponytail ${args}`, busy }, ctx);
      if (!/\S\s+\S/.test(args)) return; // no task follows the level
      api.sendUserMessage(`ponytail ${args}`, busy ? { deliverAs: "followUp" } : undefined);
      // Print mode exits when this returns, and the task cannot be awaited: wait for two seconds of quiet.
      for (let quiet = 0; !ctx.hasUI && quiet < 20; quiet = ctx.isIdle() ? quiet + 1 : 0) {
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    },
  });
}

/** A host may run the factory again for each session and each reload; the child outlives them. */
export interface Owned {
  child: Child;
  owner?: Api;
}

/** Forwards all but the exit, for a host whose events are all the chief's. */
export function forwardSession(api: Api, shared: Owned): { send: Send; last: { text: string } } {
  shared.owner = api; // of two installed copies, the later one works
  const last = lastMessage(api);
  const send: Send = async (event, ctx) => (shared.owner === api ? show(await shared.child.ask(chief(ctx), event), ctx) : {});

  api.on("session_start", async ({ type }, ctx) => void (await send({ type }, ctx)));
  api.on("session_shutdown", async ({ type }, ctx) => void (await send({ type }, ctx)));
  api.on("input", async ({ type, text, source, streamingBehavior }, ctx) => {
    await send({ type, text, source, streamingBehavior }, ctx);
  });
  api.on<{ systemPrompt: string }>("before_agent_start", async ({ type, systemPrompt }, ctx) => {
    const { context, aside } = await send({ type, aside: true }, ctx);
    last.text = "";
    const briefed = context && typeof systemPrompt === "string";
    return { systemPrompt: briefed ? `${systemPrompt}\n\n${context}` : undefined, message: aside ? hidden(aside) : undefined };
  });
  forwardCommon(api, send, last);
  return { send, last };
}
