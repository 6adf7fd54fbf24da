import { models } from "#models";
import { load } from "#platform";
import { GspcError, ioError } from "./error.ts";

// The package's own files, each fetched once, when first needed. Bundlers know this form of URL.

const SMALL_MODULE = new URL("./small.wasm", import.meta.url);
const FULL_MODULE = new URL("./full.wasm", import.meta.url);

const cache = new Map<URL, Promise<unknown>>();

function cached<T>(url: URL, make: (bytes: Uint8Array<ArrayBuffer>) => T | Promise<T>): Promise<T> {
  if (!cache.has(url)) {
    const forget = (error: unknown) => {
      cache.delete(url);
      throw ioError(`could not load ${url}`, error);
    };
    cache.set(url, load(url).then(make).catch(forget));
  }
  return cache.get(url) as Promise<T>;
}

export function loadModule(full: boolean): Promise<WebAssembly.Module> {
  return cached(full ? FULL_MODULE : SMALL_MODULE, (bytes) => WebAssembly.compile(bytes));
}

/** A model, and a module that runs it. */
export interface Predictor {
  module: WebAssembly.Module;
  model: Uint8Array;
  packed: boolean;
}

export async function loadPredictor(identity: string, given?: Uint8Array): Promise<Predictor> {
  const builtIn = models[identity];
  if (builtIn) {
    const [module, model] = await Promise.all([
      loadModule(builtIn.full),
      cached(builtIn.url, (bytes) => bytes),
    ]);
    return { module, model, packed: true };
  }
  if (given) return { module: await loadModule(true), model: given, packed: false };
  throw new GspcError("unsupported", `needs model ${identity}, which is not built in`);
}
