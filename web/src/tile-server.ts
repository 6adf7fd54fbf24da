import type { Predictor } from "./assets.ts";
import { type ErrorKind, GspcError, ioError } from "./error.ts";
import { Instance } from "./instance.ts";

// The worker's side of decoding.

export interface TileRequest {
  /** In a server's first request only. */
  setup?: Predictor & { header: Uint8Array };
  index: number;
  bytes: Uint8Array<ArrayBuffer>;
}

export type TileReply = { outputs: ArrayBuffer[] } | { kind: ErrorKind; message: string };

/** Takes one request at a time. */
export interface TileServer {
  ask(request: TileRequest): Promise<TileReply>;
  close(): void;
}

export function transfersOf(reply: TileReply): ArrayBuffer[] {
  return "outputs" in reply ? reply.outputs : [];
}

function loadModel(instance: Instance, { model, packed }: Predictor): void {
  try {
    instance.given(model).loadModel(packed);
  } catch (error) {
    // Many servers answer for a missing file with their front page. The user's file is not at fault.
    const isOurs = packed && error instanceof GspcError && error.kind === "bad-data";
    throw isOurs ? ioError("could not load the package's .weights file", error) : error;
  }
}

/** Decodes on the thread that calls it. */
export function localServer(): TileServer {
  let instance: Instance;
  return {
    async ask({ setup, index, bytes }) {
      try {
        if (setup) {
          instance = await Instance.create(setup.module);
          instance.given(setup.header).readHeader();
          loadModel(instance, setup);
          instance.take();
        }
        instance.given(bytes).decodeTile(index);
        return { outputs: instance.take() };
      } catch (error) {
        if (error instanceof GspcError) return { kind: error.kind, message: error.message };
        return { kind: error instanceof RangeError ? "limit" : "bad-data", message: `${error}` };
      }
    },
    close() {},
  };
}
