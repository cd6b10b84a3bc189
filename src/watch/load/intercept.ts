import Module, { type LoadFnOutput, type LoadHookContext } from "node:module";
import { fileURLToPath } from "node:url";
import { MessageChannel } from "node:worker_threads";

/** A file's text, and what Node takes it for. Without `module` or `commonjs` in the format, the text decides. */
export interface Source {
  readonly source: string;
  readonly format: string | undefined;
}

export interface Loading extends Source {
  readonly file: string;
  /** On older Nodes, `require` takes an ES module's imports past the hooks. */
  readonly hidesImports: boolean;
}

type Compile = (this: unknown, source: string, file: string, format?: string) => unknown;
type Load = (url: string, context: LoadHookContext) => LoadFnOutput;
type RegisterHooks = (hooks: { load(url: string, context: LoadHookContext, next: Load): LoadFnOutput }) => void;

/**
 * The hooks' own thread can hang from Node 24.12 on, so `registerHooks` takes over in each line of releases as soon as
 * it is sound. Before these, any such hook gives the CommonJS files that a module imports a lesser `require`.
 */
const ordinal = (release: string): string => release.replace(/\d+/g, (part) => part.padStart(3, "0"));
const isAtLeast = (release: string): boolean => ordinal(process.versions.node) >= ordinal(release);
const HOOKS_ARE_SOUND =
  isAtLeast("25.1") || (isAtLeast("24.11.1") && !isAtLeast("25")) || (isAtLeast("22.22.3") && !isAtLeast("23"));

/** Passes each file that Node loads from now on through `rewrite`, which gives nothing for one that is to stay as it is. */
export function interceptModules(rewrite: (loading: Loading) => Source | undefined): void {
  const commonJs = Module.prototype as unknown as { _compile: Compile };
  const compile = commonJs._compile;
  commonJs._compile = function (source, file, format) {
    const result = rewrite({ source, format, file, hidesImports: !HOOKS_ARE_SOUND }) ?? { source, format };
    return compile.call(this, result.source, file, result.format);
  };

  const imported = (url: string, loaded: LoadFnOutput): LoadFnOutput => {
    if (!loaded.format?.startsWith("module") || !url.startsWith("file:")) return loaded;
    const source = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source as never);
    const result = rewrite({ source, format: loaded.format, file: fileURLToPath(url), hidesImports: false });
    return { ...loaded, ...(result as object) };
  };
  if (HOOKS_ARE_SOUND) {
    (Module as unknown as { registerHooks: RegisterHooks }).registerHooks({
      // What `require` loads goes on to `_compile`.
      load: (url, context, next) =>
        [...(context.conditions ?? [])].includes("require") ? next(url, context) : imported(url, next(url, context)),
    });
    return;
  }
  const { port1, port2 } = new MessageChannel();
  port1.on("message", ({ url, loaded, reply }) => reply.postMessage(imported(url, loaded))).unref();
  Module.register("./hooks.js", { parentURL: import.meta.url, data: port2, transferList: [port2] });
}
