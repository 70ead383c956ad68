// stile's extension for senpi. It forwards events and holds no policy.
//
// Subagents come from oh-my-openagent's task tool and fire no events, so their start and end are told from the parent's.
import { Child, type From, type Reply } from "./child.ts";
import { type Api, type Context, chief, forwardSession, hidden, loadedBy, type Message, type Owned, show } from "./extension.ts";

interface Item {
  prompt?: string;
  subagent_type?: string;
}

interface Task {
  task_id: string;
  status: string;
  agent_type?: string;
  final_response?: string;
}

interface Subagent {
  from: From;
  prompt?: string;
  ran?: boolean;
}

interface Tools {
  executeTool(name: string, input: object): Promise<{ details?: { kind?: string; snapshot?: Task } }>;
}

type Call = { toolName: string; toolCallId: string; input: Item & { tasks?: Item[]; to?: string; message?: string } };
type Result = Call & { content: object[]; details?: Task & { items?: Task[] } };

const scope = globalThis as { stileSenpi1?: Owned };
scope.stileSenpi1 ??= { child: new Child("senpi") };
const shared = scope.stileSenpi1;

const untilDone = { block: true, timeout_ms: 600_000 };
const working = (task?: Task): boolean => task?.status === "running" || task?.status === "pending";

export default function stile(api: Api & Tools): void {
  if (loadedBy("omp", "pi")) return;
  const { send, last } = forwardSession(api, shared);
  const children = new Map<string, Subagent>(); // by tool call and place in its batch
  const reminded = new Set<string>();

  const tell = async (from: From, event: object, ctx: Context): Promise<Reply> => show(await shared.child.ask(from, event), ctx, true);

  async function look(input: object): Promise<Task | undefined> {
    try {
      const { details } = await api.executeTool("task_output", input);
      return details?.kind === "timed_out" ? await look(input) : details?.snapshot;
    } catch {
      return undefined; // the turn was aborted, or the user has turned the tool off
    }
  }

  function start(key: string, type: string | undefined, prompt: string | undefined, ctx: Context): Promise<Reply> {
    const from = { ...chief(ctx), agent: key, type };
    children.set(key, { from, prompt });
    return tell(from, { type: "task_start", prompt }, ctx);
  }

  /** Reports the end of a child that the parent waits for, and returns what the parent should also read. */
  async function finish({ from, prompt }: Subagent, task: Task | undefined, ctx: Context): Promise<string | undefined> {
    const { block, context } = await tell(from, { type: "task_end", prompt, task }, ctx);
    if (!block || !task) return context;
    reminded.add(task.task_id);
    await api.executeTool("task_send", { to: task.task_id, message: block }).catch(() => {
      // Its first report stands.
    });
    reminded.delete(task.task_id);
    const again = await look({ task_id: task.task_id, ...untilDone });
    await tell(from, { type: "task_end", prompt, task: again, final: true }, ctx);
    return again?.final_response && `${task.task_id} then reviewed its work, and now reports:\n${again.final_response}`;
  }

  /** Follows a child in the background, which reports to its parent by itself. */
  async function follow(key: string, id: string, ctx: Context): Promise<void> {
    const task = await look({ task_id: id, ...untilDone });
    const child = children.get(key);
    if (child && children.delete(key)) await tell(child.from, { type: "task_end", prompt: child.prompt, task, final: true }, ctx);
  }

  api.on<Call>("tool_call", async ({ toolName, toolCallId, input }, ctx) => {
    if (shared.owner !== api) return;
    for (const [i, item] of (toolName === "task" ? (input.tasks ?? [input]) : []).entries()) {
      const { context } = await start(`${toolCallId}/${i}`, item.subagent_type ?? input.subagent_type, item.prompt, ctx);
      if (context && item.prompt) item.prompt += `\n\n${context}`;
    }
    if (toolName !== "task_send" || !input.to || reminded.has(input.to)) return;
    const task = await look({ task_id: input.to, block: false });
    if (!task || working(task)) return;
    const { block } = await send({ type: "task_wake", task }, ctx);
    if (!block) await start(`${toolCallId}/0`, task.agent_type, input.message, ctx);
    return block ? { block: true, reason: block } : undefined;
  });

  api.on<Result>("tool_result", async ({ toolCallId, input, content, details }, ctx) => {
    if (!children.has(`${toolCallId}/0`)) return;
    const endings = (details?.items ?? [details]).map(async (task, i) => {
      const key = `${toolCallId}/${i}`;
      const child = children.get(key);
      const id = input.to ?? task?.task_id;
      if (!child || !id) return;
      child.ran = true;
      if (input.to || working(task)) return void follow(key, id, ctx);
      children.delete(key);
      return finish(child, await look({ task_id: id, block: false }), ctx);
    });
    const more = (await Promise.all(endings)).flatMap((text) => (text ? [{ type: "text", text }] : []));
    return more.length > 0 ? { content: [...content, ...more] } : undefined;
  });

  api.on("input", (_, ctx) => void (ctx.hasUI && ctx.ui.setWidget("stile", undefined)));
  api.on<{ messages: Message[] }>("agent_end", async ({ type, messages, aborted, willRetry }, ctx) => {
    for (const [key, { from, ran }] of children) {
      if (!ran && children.delete(key)) await tell(from, { type: "task_end" }, ctx); // another extension refused it
    }
    const stopReason = messages.at(-1)?.stopReason;
    const event = { type, aborted, willRetry, stopReason, waiting: children.size > 0, lastMessage: last.text };
    const reply = shared.owner === api ? await shared.child.ask(chief(ctx), event) : {};
    const { block, systemMessage } = reply;
    // The host's line of statistics would take the place of a plain notice, so the receipt stands above the editor.
    if (ctx.hasUI && systemMessage && !block) ctx.ui.setWidget("stile", systemMessage.split("\n"));
    else show(reply, ctx);
    if (block) api.sendMessage(hidden(block), { triggerTurn: true, deliverAs: "followUp" });
  });
}
