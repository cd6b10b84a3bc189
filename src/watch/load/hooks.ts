// Older Nodes run these module hooks on a thread of their own. The sites live on the main thread, so that does the rewriting.
import type { InitializeHook, LoadHook } from "node:module";
import { MessageChannel, type MessagePort } from "node:worker_threads";

let main: MessagePort;

export const initialize: InitializeHook<MessagePort> = (port) => {
  main = port;
};

export const load: LoadHook = async (url, context, nextLoad) => {
  const loaded = await nextLoad(url, context);
  if (!loaded.format?.startsWith("module") || !url.startsWith("file:")) return loaded;
  const { port1, port2: reply } = new MessageChannel();
  main.postMessage({ url, loaded, reply }, [reply]);
  return new Promise<typeof loaded>((resolve) => port1.once("message", resolve)).finally(() => port1.close());
};
