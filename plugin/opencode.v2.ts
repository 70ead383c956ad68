// The plugin for version 2 of OpenCode, which has a stop hook. It forwards events and holds no policy.
import { Child, type From, type Reply } from "./child.ts";

interface Text {
  type: string;
  text?: string;
}

interface ToolEvent {
  sessionID: string;
  tool: string;
  input: object;
  status?: string;
  error?: { message: string };
  result?: { content: Text[] | string; metadata?: { sessionID?: string } };
}

interface SessionHooks {
  prompt: { sessionID: string; prompt: { text: string; skills?: object[] } };
  context: { sessionID: string; agent: string; system: Text[]; messages: { role: string; content: Text[] | string }[] };
  "experimental.idle": { sessionID: string; background: object[] };
}

interface HostEvent {
  type: string;
  data?: { sessionID?: string };
}

export interface Host {
  location: { directory: string };
  session?: {
    hook<Name extends keyof SessionHooks>(name: Name, handle: (event: SessionHooks[Name]) => Promise<void>): Promise<unknown>;
    get(request: { sessionID: string }): Promise<{ parentID?: string; agent?: string }>;
    context(request: { sessionID: string }): Promise<{ type: string; content?: Text[] }[]>;
    synthetic(message: { sessionID: string; text: string; description?: string; resume?: boolean }): Promise<unknown>;
  };
  tool: { hook(name: string, handle: (event: ToolEvent) => Promise<void>): Promise<unknown> };
  event: { subscribe(): AsyncIterable<HostEvent> };
}

interface Member {
  from: From;
  busy?: boolean;
  approved?: number; // when the user last answered a request for permission, since the latest call began
  report?: string; // to give its parent in place of its last answer
  notices: string[]; // a chief's, which wait for its run to end: any sooner, each would cost a turn
}

const partsOf = (content: Text[] | string): Text[] => (typeof content === "string" ? [{ type: "text", text: content }] : content);

/** A throw in one of the host's hooks would fail the run, or turn a tool's success into an error. */
function guarded<E>(handle: (event: E) => Promise<void>): (event: E) => Promise<void> {
  return (event) =>
    handle(event).catch(() => {
      // The agent's action passes.
    });
}

export async function setUp({ session, tool, event, location }: Host): Promise<(() => Promise<void>) | undefined> {
  if (!session) return; // version 1 calls this too
  const child = new Child("opencode");
  const members = new Map<string, Member>();

  async function send({ from }: Member, what: object): Promise<Reply> {
    const reply = await child.ask(from, what);
    if (reply.systemMessage) members.get(from.session)?.notices.push(reply.systemMessage);
    return reply;
  }

  const find = async (id: string): Promise<Member> => {
    if (!members.has(id)) {
      const { parentID, agent } = await session.get({ sessionID: id });
      const chief = parentID ? (await find(parentID)).from.session : id;
      const member = { from: { session: chief, cwd: location.directory, agent: parentID && id, type: agent }, notices: [] };
      if (!members.has(id)) {
        members.set(id, member);
        if (!parentID) void send(member, { type: "open" });
      }
    }
    return members.get(id) as Member;
  };

  const onPrompt = async ({ sessionID, prompt }: SessionHooks["prompt"]): Promise<void> => {
    const member = await find(sessionID);
    const { context, aside } = await send(member, { type: "prompt", text: prompt.text, skills: prompt.skills, busy: member.busy });
    member.busy = true;
    if (context) prompt.text += `\n\n${context}`;
    if (aside) await session.synthetic({ sessionID, text: aside, resume: false });
  };

  const onContext = async ({ sessionID, agent, system, messages }: SessionHooks["context"]): Promise<void> => {
    const member = await find(sessionID);
    member.from = { ...member.from, type: agent };
    const { context } = await send(member, { type: "system" });
    if (context) system.push({ type: "text", text: context });
    for (const [i, { role, content }] of [...messages.entries()].reverse()) {
      // A notice leaves an empty message, which some providers reject.
      if (role === "user" && partsOf(content).every(({ type, text }) => type === "text" && !text)) messages.splice(i, 1);
    }
  };

  const onIdle = async ({ sessionID, background }: SessionHooks["experimental.idle"]): Promise<void> => {
    const member = await find(sessionID);
    const answer = (await session.context({ sessionID })).findLast(({ type }) => type === "assistant");
    const text = (answer?.content ?? []).flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
    const reply = await send(member, { type: "stop", text, background });
    member.report = reply.text;
    if (reply.block) await session.synthetic({ sessionID, text: reply.block });
  };

  const onResult = async ({ sessionID, tool, input, error, result }: ToolEvent): Promise<void> => {
    const member = await find(sessionID);
    const sinceApproval = member.approved && Date.now() - member.approved + 1;
    const { context } = await send(member, { type: "execute.after", tool, args: input, error: error?.message, sinceApproval });
    const report = members.get(result?.metadata?.sessionID ?? "")?.report;
    if (result && report) result.content = report;
    if (result && context) result.content = [...partsOf(result.content), { type: "text", text: context }];
    else if (error && context) error.message += `\n\n${context}`;
  };

  const onEvent = async ({ type, data }: HostEvent): Promise<void> => {
    const sessionID = data?.sessionID ?? "";
    const member = members.get(sessionID);
    if (member && type === "permission.replied") member.approved = Date.now();
    if (!member || !/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) return;
    member.busy = false;
    const description = member.notices.splice(0).join("\n");
    if (description) await session.synthetic({ sessionID, text: "", description, resume: false });
  };

  // These are the events of every project that the host's service has.
  const follow = async (events: Host["event"]): Promise<void> => {
    for await (const next of events.subscribe()) await guarded(onEvent)(next);
  };

  await session.hook("prompt", guarded(onPrompt));
  await session.hook("context", guarded(onContext));
  await session.hook("experimental.idle", guarded(onIdle));
  await tool.hook("execute.after", guarded(onResult));
  await tool.hook("execute.before", async ({ sessionID, tool, input }) => {
    const member = await find(sessionID).catch(() => undefined);
    if (!member) return;
    member.approved = undefined;
    const { block } = await send(member, { type: "execute.before", tool, args: input });
    if (block) throw new Error(block);
  });
  void guarded(follow)(event);
  return async () => {
    for (const member of members.values()) if (!member.from.agent) await send(member, { type: "close" });
    members.clear();
    child.close();
  };
}
