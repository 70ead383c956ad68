// One long-lived `stile serve` process, asked one JSON line at a time. Every failure here is an empty reply,
// which lets the host's action pass.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const binary = "stile";

/** An upgrade may move the binary, and settings may be synced to another home. */
const program = (): string => (existsSync(binary) ? binary : "stile");

/** Whose event it is: the chief's session, and the subagent if it is one. */
export interface From {
  session: string;
  cwd: string;
  agent?: string;
  type?: string;
}

export interface Reply {
  block?: string;
  context?: string;
  aside?: string;
  input?: unknown;
  text?: string;
  status?: string;
  systemMessage?: string;
}

const answerMs = 8_000; // longer than the binary's own limits
const queueMs = 20_000; // shorter than the 30 s after which a host may block the tool
const restMs = 60_000; // how long a binary that hung twice running is left alone

/** Asks a process of its own, and holds the host up until that answers. */
export function askNow(host: string, from: From, event: object): Reply {
  const input = JSON.stringify({ version: 1, from, event });
  try {
    return {
      ...JSON.parse(spawnSync(program(), ["hook", host], { input, encoding: "utf8", timeout: answerMs, windowsHide: true }).stdout),
    };
  } catch {
    return {}; // the child fails too, and says why
  }
}

export class Child {
  private readonly host: string;
  private process: ChildProcess | undefined;
  private settle: ((outcome: string | Error) => void) | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly gaps = new Set<string>(); // sessions that have lost an event
  private hangs = 0;
  private restUntil = 0;
  private told = false;

  constructor(host: string) {
    this.host = host;
  }

  /** Sends an event after all those sent before it. Never rejects. */
  ask(from: From, event: object): Promise<Reply> {
    const reply = this.queue.then(() => this.exchange(from, event));
    this.queue = reply;
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, queueMs, {});
      reply.then(resolve).finally(() => clearTimeout(timer));
    });
  }

  close(): void {
    this.process?.stdin?.end();
    this.process = undefined;
  }

  private async exchange(from: From, event: object): Promise<Reply> {
    let timer: NodeJS.Timeout | undefined;
    try {
      if (Date.now() < this.restUntil) throw new Error("resting");
      const request = JSON.stringify({ version: 1, from, event, gap: this.gaps.delete(from.session) });
      const line = await new Promise<string>((resolve, reject) => {
        this.settle = (outcome) => (typeof outcome === "string" ? resolve(outcome) : reject(outcome));
        timer = setTimeout(() => {
          if (++this.hangs > 1) this.restUntil = Date.now() + restMs;
          reject(new Error(`no answer in ${answerMs / 1000} s`));
        }, answerMs);
        this.process ??= this.start();
        this.process.stdin?.write(`${request}\n`);
      });
      this.hangs = 0;
      return { ...JSON.parse(line) };
    } catch (error) {
      this.gaps.add(from.session);
      this.process?.kill("SIGKILL");
      this.process = undefined;
      return this.explain(error as NodeJS.ErrnoException);
    } finally {
      clearTimeout(timer);
      this.settle = undefined;
    }
  }

  private start(): ChildProcess {
    const child = spawn(program(), ["serve", this.host], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const fail = (error: Error): void => {
      if (this.process !== child) return;
      this.process = undefined;
      this.settle?.(error);
    };
    let received = "";
    child.on("error", fail);
    child.on("exit", (code, signal) => fail(new Error(`it ended with ${signal ?? `exit code ${code}`}`)));
    child.stdin?.on("error", () => {}); // its exit says more
    child.stdout?.setEncoding("utf8").on("data", (chunk: string) => {
      received += chunk;
      if (!chunk.endsWith("\n")) return;
      if (this.process === child) this.settle?.(received);
      received = "";
    });
    // An idle child must not keep the host alive. It ends when its input closes.
    for (const handle of [child, child.stdin, child.stdout]) (handle as { unref?(): void } | null)?.unref?.();
    return child;
  }

  private explain(error: NodeJS.ErrnoException): Reply {
    if (this.told || /^(1|t|T|true|True|TRUE)$/.test(process.env.STILE_DISABLE ?? "")) return {};
    this.told = true;
    return {
      systemMessage:
        error.code === "ENOENT"
          ? `stile: cannot find the program ${binary}, so the gates are off. Run \`go install ./cmd/stile\` in a clone of stile and put it on your PATH; if it has moved, run \`stile install ${this.host}\` again.`
          : `stile: ${binary} failed (${error.message}), so an action passed unchecked. It is started again when next needed.`,
    };
  }
}
