import { errorKinds, GspcError } from "./error.ts";

/** What wasm/*.cpp export. Each takes the call's input, and may emit outputs. */
interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  input(size: number): number;

  headerPrefix(): number;
  /** From the first headerPrefix() bytes of a file. */
  headerSize(): number;
  /** Keeps the header for later calls, and emits it as JSON. */
  readHeader(): void;
  loadModel(packed: boolean): void;
  /** Emits the components as JSON, the source rows, and then each column. */
  decodeTile(index: number): void;
  checkAttachment(index: number): void;

  // In the full module only.
  packModel(): void;
  addColumn(): void;
  addAttachment(): void;
  /** Emits the file in pieces, from the columns and attachments that were added. */
  writePly(): void;
}

const NOT_SUPPORTED = 52; // WASI's ENOSYS.
export const LARGEST_INPUT = 2 ** 31 - 1;

/** One instance of a module. After a call throws it must not be used again. */
export class Instance {
  exports!: Exports;
  #emitted: ArrayBuffer[] = [];

  static async create(module: WebAssembly.Module): Promise<Instance> {
    const self = new Instance();
    const { exports } = await WebAssembly.instantiate(module, {
      host: {
        emit(address: number, size: number) {
          self.#emitted.push(self.#view(address, size).slice().buffer);
        },
        fail(kind: number, address: number, size: number) {
          const message = new TextDecoder().decode(self.#view(address, size));
          throw new GspcError(errorKinds[kind], message);
        },
      },
      env: { emscripten_notify_memory_growth() {} },
      // The C library refers to a terminal and an environment, and has neither.
      wasi_snapshot_preview1: new Proxy({}, { get: () => () => NOT_SUPPORTED }),
    });
    self.exports = exports as unknown as Exports;
    self.exports._initialize();
    return self;
  }

  /** Sets the input of the call that follows. */
  given(input: Uint8Array): Exports {
    if (input.length > LARGEST_INPUT) throw new GspcError("limit", "a part is over 2 GiB");
    this.#view(this.exports.input(input.length), input.length).set(input);
    return this.exports;
  }

  /** What has been emitted since the last time. */
  take(): ArrayBuffer[] {
    return this.#emitted.splice(0);
  }

  // Addresses past 2 GiB arrive as negative numbers.
  #view(address: number, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, size >>> 0);
  }
}

export function parseJson<T>(emitted: ArrayBuffer): T {
  return JSON.parse(new TextDecoder().decode(emitted));
}
