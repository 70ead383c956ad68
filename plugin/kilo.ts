// stile's plugin for Kilo. It forwards events and holds no policy.
import { type BusEvent, forward, type Project } from "./drafts.ts";

const scope = globalThis as { stileKilo1?: Set<string> };
scope.stileKilo1 ??= new Set();
const served = scope.stileKilo1;

const enqueueMs = 5_000;

export const Stile = async (project: Project): Promise<object> => {
  const awaited = new Map<string, () => void>();

  // Kilo answers only the prompts in a session's queue, and a run ends if that is empty when the agent stops.
  async function queue(id: string, body: object): Promise<void> {
    const queued = new Promise<void>((resolve) => {
      awaited.set(id, resolve);
      setTimeout(resolve, enqueueMs).unref();
    });
    await project.client.session.promptAsync({ path: { id }, body });
    await queued;
    awaited.delete(id);
  }

  const hooks = forward("kilo", project, served, queue);
  return {
    ...hooks,
    async event(input: { event: BusEvent }): Promise<void> {
      // Plugins are not told of the queue, which a prompt joins as soon as it is stored.
      const { part } = input.event.properties;
      if (part?.metadata?.stile) awaited.get(part.sessionID ?? "")?.();
      await hooks.event?.(input);
    },
  };
};
