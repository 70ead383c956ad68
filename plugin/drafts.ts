// What the plugins for one family of hosts have in common.
//
// They have no stop hook. So a reminder is queued as the agent's text completes, and taken out again if tool calls
// follow that text.
import { Child, type From, type Reply } from "./child.ts";

interface Part {
  id?: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  agent?: string;
  sessionID?: string;
  messageID?: string;
  tool?: string;
  state?: { status: string; input?: object; error?: string };
  metadata?: { stile?: string }; // on a reminder: the id of the message that earned it
}

interface Info {
  id: string;
  sessionID: string;
  agent?: string;
  model?: { providerID: string; modelID: string; variant?: string };
  variant?: string;
  system?: string;
  tools?: object;
}

interface Client {
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
    prompt(request: { path: { id: string }; body: object }): Promise<unknown>;
    promptAsync(request: { path: { id: string }; body: object }): Promise<unknown>;
  };
  tui: { showToast(request: { body: { message: string; variant: "info"; duration: number } }): Promise<unknown> };
}

interface Session {
  from: From;
  asked?: Info; // its latest user message
  command?: object; // whose expansion is the next message
  busy?: boolean;
  compacting?: boolean;
  calling?: string; // the latest message known to call a tool
  approved?: number; // when the user last answered a request for permission, since the latest call began
  queued?: string; // the message whose reminder the model has yet to see
  unanswered?: boolean; // no model call has followed that reminder
}

type Input = { sessionID: string; messageID?: string; tool?: string; callID?: string; args?: object };
export type BusEvent = { type: string; properties: { sessionID?: string; part?: Part } };

export type Project = { client: Client; directory: string };
type Hooks = { event?(input: { event: BusEvent }): Promise<void>; [name: string]: unknown };
type Queue = (session: string, prompt: object) => Promise<unknown>;

const toastMs = 30_000;

/** directories are those that this process serves already, so that a second installed copy stays idle. */
export function forward(host: string, { client, directory }: Project, directories: Set<string>, queue: Queue): Hooks {
  if (directories.has(directory)) return {};
  directories.add(directory);
  const child = new Child(host);
  const sessions = new Map<string, Session>();
  let notices: { text: string; until: number }[] = [];

  // There is one toast at a time, so each repeats those of this turn that it would cut short.
  function toast(text: string): void {
    notices = [...notices.filter(({ until }) => until > Date.now()).slice(-3), { text, until: Date.now() + toastMs }];
    const message = notices.map((notice) => notice.text).join("\n");
    client.tui.showToast({ body: { message, variant: "info", duration: toastMs } }).catch(() => {});
  }

  async function send({ from }: Session, event: object): Promise<Reply> {
    const reply = await child.ask(from, event);
    const message = reply.systemMessage;
    if (message && process.argv.includes("run")) process.stderr.write(`${message}\n`);
    else if (message) toast(message);
    return reply;
  }

  function after(session: Session, call: object): Promise<Reply> {
    return send(session, { type: "after", ...call, sinceApproval: session.approved && Date.now() - session.approved + 1 });
  }

  async function find(id: string): Promise<Session> {
    if (!sessions.has(id)) {
      const parent = (await client.session.get({ path: { id } }).catch(() => undefined))?.data?.parentID;
      const from: From = parent
        ? { session: (await find(parent)).from.session, cwd: directory, agent: id }
        : { session: id, cwd: directory };
      if (!sessions.has(id)) {
        sessions.set(id, { from });
        if (!parent) void send({ from }, { type: "open" });
      }
    }
    return sessions.get(id) as Session;
  }

  async function remind(session: Session, id: string, after: string, text: string): Promise<void> {
    // Without these the session falls back to the default agent, which may write where this one may not.
    const { agent, model, variant = model?.variant, system, tools } = session.asked ?? ({} as Info);
    const parts = [{ type: "text", text, synthetic: true, metadata: { stile: after } }];
    Object.assign(session, { queued: after, unanswered: true });
    await queue(id, { agent, model, variant, system, tools, parts }).catch(() => {
      session.unanswered = false;
    });
  }

  return {
    async "command.execute.before"(input: Input): Promise<void> {
      (await find(input.sessionID)).command = input;
    },
    async "chat.message"({ sessionID }: Input, { message, parts }: { message: Info; parts: Part[] }): Promise<void> {
      if (parts.some((part) => part.metadata?.stile)) return;
      const session = await find(sessionID);
      const { command, busy } = session;
      if (!busy && !session.from.agent) notices = [];
      Object.assign(session, { asked: message, command: undefined, busy: true, from: { ...session.from, type: message.agent } });
      session.unanswered = false;
      const brief = parts.map(({ type, text, synthetic, agent }) => ({ text, synthetic, agent: type === "subtask" ? agent : undefined }));
      const { block, context, aside } = await send(session, { type: "message", parts: brief, command, busy, aside: true });
      for (const part of parts) {
        if (block && part.type === "subtask") Object.assign(part, { type: "text", text: block });
      }
      const first = parts.find((part) => part.type === "text");
      if (context && first) first.text += `\n\n${context}`;
      const last = parts.at(-1);
      if (aside && last)
        parts.push({ id: `${last.id}s`, sessionID, messageID: last.messageID, type: "text", text: aside, synthetic: true });
    },
    async "experimental.chat.system.transform"({ sessionID }: Partial<Input>, { system }: { system: string[] }): Promise<void> {
      if (!sessionID || !system[0]?.includes("<env>")) return; // a title or a summary
      const session = await find(sessionID);
      session.compacting = false;
      const { context } = await send(session, { type: "system" });
      if (context) system[0] += `\n\n${context}`;
    },
    async "experimental.session.compacting"({ sessionID }: Input): Promise<void> {
      (await find(sessionID)).compacting = true;
    },
    async "tool.execute.before"({ sessionID, tool, callID }: Input, { args }: { args: object }): Promise<void> {
      const session = await find(sessionID);
      session.approved = undefined;
      const { block } = await send(session, { type: "before", tool, callID, args });
      if (block) throw new Error(block);
    },
    async "tool.execute.after"({ sessionID, tool, args }: Input, result?: { output?: string }): Promise<void> {
      const { context } = await after(await find(sessionID), { tool, args });
      if (context && result?.output !== undefined) result.output += `\n\n${context}`;
    },
    async "experimental.text.complete"({ sessionID, messageID = "" }: Input, output: { text: string }): Promise<void> {
      const session = await find(sessionID);
      if (session.compacting || session.calling === messageID || session.queued === messageID) return;
      const waiting = [...sessions.values()].some(({ from, busy }) => busy && from.agent && from.session === sessionID);
      const { block, text } = await send(session, { type: "text", text: output.text, waiting });
      if (text) output.text = text;
      if (block) await remind(session, sessionID, messageID, block);
    },
    async "experimental.chat.messages.transform"(_: object, { messages }: { messages: { info: Info; parts: Part[] }[] }): Promise<void> {
      const calling = new Set(messages.filter(({ parts }) => parts.some((part) => part.type === "tool")).map(({ info }) => info.id));
      for (const [i, { info, parts }] of [...messages.entries()].reverse()) {
        const after = parts[0]?.metadata?.stile;
        const session = sessions.get(info.sessionID);
        if (session?.unanswered && session.queued === after) Object.assign(session, { unanswered: false, busy: true });
        if (!after || !calling.has(after)) continue;
        messages.splice(i, 1);
        if (session?.queued !== after) continue;
        session.queued = undefined;
        await send(session, { type: "retract" });
      }
    },
    async event({ event: { type, properties } }: { event: BusEvent }): Promise<void> {
      const { part } = properties;
      const session = sessions.get(part?.sessionID ?? properties.sessionID ?? "");
      if (!session) return;
      if (type === "permission.replied") session.approved = Date.now();
      if (part?.type === "tool") session.calling = part.messageID;
      // A tool that throws skips the hook after it.
      if (part?.state?.status === "error") await after(session, { tool: part.tool, args: part.state.input, error: part.state.error ?? "" });
      if (!session.busy || type !== "session.idle") return;
      session.busy = false;
      if (!session.unanswered) await send(session, { type: "idle" }); // or else it is a pause before the reminder's turn
    },
    async dispose(): Promise<void> {
      directories.delete(directory);
      for (const session of sessions.values()) if (!session.from.agent) await send(session, { type: "close" });
      child.close();
    },
  };
}
