import { GspcError } from "../error.ts";
import type { TileServer } from "../tile-server.ts";

export const cores = (): number => navigator.hardwareConcurrency;

export async function load(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export function startWorker(): TileServer {
  const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
  return {
    ask: (request) =>
      new Promise((resolve, reject) => {
        worker.onmessage = (event) => resolve(event.data);
        worker.onerror = () => reject(new GspcError("io", "the decoder's worker could not run"));
        worker.postMessage(request, [request.bytes.buffer]);
      }),
    close: () => worker.terminate(),
  };
}
