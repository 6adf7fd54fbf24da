import { cores, startWorker } from "#platform";
import { loadModule, loadPredictor } from "./assets.ts";
import { ByteReader, concatenate } from "./byte-reader.ts";
import { GspcError } from "./error.ts";
import { Instance, LARGEST_INPUT, parseJson } from "./instance.ts";
import { localServer, type TileServer } from "./tile-server.ts";
import { arrayOfType, type Header, type Options, type Source, type Tile } from "./types.ts";

const MOST_WORKERS = 8;
const PADDING_STEP = 1 << 20;

/** A file whose header has been read. */
export interface GspcFile {
  readonly header: Header;
  /**
   * Decodes the tiles as their bytes arrive, and yields them in the file's order. Call it once.
   * Leaving the loop early stops the workers and the download.
   */
  tiles(): AsyncGenerator<Tile, void>;
}

export class OpenFile implements GspcFile {
  header!: Header;
  headerBytes!: Uint8Array;
  /** Checked, once the last tile has been taken. */
  readonly attachments: Uint8Array[] = [];
  #bytes: ByteReader;
  #options: Options;
  #instance!: Instance;
  #servers: TileServer[] = [];
  #started = false;
  #closed = false;

  private constructor(source: Source, options: Options) {
    const { workers = 0, model, signal } = options;
    if (!Number.isInteger(workers) || workers < 0) {
      throw new GspcError("bad-argument", "workers must be a whole number, 0 or more");
    }
    if (model && !ArrayBuffer.isView(model)) {
      throw new GspcError("bad-argument", "model must be a Uint8Array");
    }
    this.#bytes = new ByteReader(source);
    this.#options = options;
    signal?.addEventListener("abort", this.close);
  }

  static async open(source: Source, options: Options): Promise<OpenFile> {
    const file = new OpenFile(source, options);
    try {
      await file.unlessAborted(file.#readHeader());
    } catch (error) {
      file.close();
      throw error;
    }
    return file;
  }

  /** Stops the workers and the download. */
  readonly close = (): void => {
    this.#closed = true;
    this.#options.signal?.removeEventListener("abort", this.close);
    for (const server of this.#servers.splice(0)) server.close();
    this.#bytes.close();
  };

  async *tiles(): AsyncGenerator<Tile, void> {
    if (this.#started) throw new GspcError("bad-argument", "the tiles can be read only once");
    this.#started = true;
    const { workers = Math.min(cores(), MOST_WORKERS), model } = this.#options;
    const count = this.header.tiles.length;
    const width = Math.min(Math.max(workers, 1), count);
    const servers = this.#servers;

    const predictor = loadPredictor(this.header.model, model);
    let reading: Promise<unknown> = predictor;
    // Server i takes every tile that is i modulo the width, so memory holds one tile for each.
    const start = async (index: number): Promise<Tile> => {
      const arriving = reading.then(() => this.#read(this.header.tiles[index].bytes));
      reading = arriving;
      const bytes = await arriving;
      const setup = index < width ? { ...(await predictor), header: this.headerBytes } : undefined;
      if (this.#closed) throw new GspcError("io", "closed");
      servers[index % width] ??= workers === 0 ? localServer() : startWorker();
      const reply = await servers[index % width].ask({ setup, index, bytes });
      if ("message" in reply) throw new GspcError(reply.kind, reply.message);
      return this.#tileOf(index, reply.outputs);
    };
    const jobs: Promise<Tile>[] = [];
    const queue = (index: number) => {
      if (index >= count) return;
      jobs[index % width] = start(index);
      jobs[index % width].catch(() => {}); // It is awaited in its turn, unless an earlier one fails.
    };

    try {
      await this.unlessAborted(predictor);
      for (let index = 0; index < width; ++index) queue(index);
      for (let index = 0; index < count; ++index) {
        const tile = await this.unlessAborted(jobs[index % width]);
        queue(index + width);
        yield tile;
      }
      await this.unlessAborted(this.#readRest());
    } finally {
      this.close();
    }
  }

  async #readHeader(): Promise<void> {
    const instance = await Instance.create(await loadModule(false));
    const prefix = await this.#bytes.read(instance.exports.headerPrefix());
    const size = instance.given(prefix).headerSize();
    this.headerBytes = concatenate([prefix, await this.#bytes.read(size - prefix.length)]);
    instance.given(this.headerBytes).readHeader();
    this.header = parseJson(instance.take()[0]);
    this.#instance = instance;
    this.#checkHeader();
  }

  #checkHeader(): void {
    const { attachments, columns, rows } = this.header;
    const { memoryLimit = Number.POSITIVE_INFINITY } = this.#options;
    const size = columns.reduce(
      (sum, { type }) => sum + rows * arrayOfType[type].BYTES_PER_ELEMENT,
      0,
    );
    if (!(size <= memoryLimit)) {
      throw new GspcError("limit", `decodes to ${size} bytes, over the limit of ${memoryLimit}`);
    }
    for (const { bytes } of attachments) {
      if (bytes <= LARGEST_INPUT) continue;
      throw new GspcError("limit", `an attachment takes ${bytes} bytes; it must be under 2 GiB`);
    }
    if (new Set(columns.map(({ name }) => name)).size < columns.length) {
      throw new GspcError(
        "unsupported",
        "two column names differ only in bytes that are not UTF-8",
      );
    }
  }

  async #read(size: number): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = await this.#bytes.read(size);
    if (bytes.length === size) return bytes;
    const message = `truncated: has ${this.#bytes.position} of its ${this.header.bytes} bytes`;
    throw new GspcError("bad-data", message);
  }

  async #readRest(): Promise<void> {
    for (const [index, { bytes }] of this.header.attachments.entries()) {
      this.attachments.push(await this.#read(bytes));
      this.#instance.given(this.attachments[index]).checkAttachment(index);
    }
    while (this.#bytes.position < this.header.bytes) {
      const padding = await this.#read(
        Math.min(this.header.bytes - this.#bytes.position, PADDING_STEP),
      );
      if (padding.some((byte) => byte !== 0)) {
        throw new GspcError("bad-data", "damaged: the padding is not zeros");
      }
    }
    if ((await this.#bytes.read(1)).length > 0) {
      throw new GspcError("bad-data", "damaged: bytes follow the last tile");
    }
  }

  #tileOf(index: number, [components, sourceRows, ...values]: ArrayBuffer[]): Tile {
    const { columns, tiles } = this.header;
    return {
      index,
      rows: tiles[index].rows,
      columns: new Map(
        columns.map(({ name, type }, i) => [name, new arrayOfType[type](values[i])]),
      ),
      sourceRows: new Uint32Array(sourceRows),
      components: new Map(parseJson<[string, number][]>(components)),
    };
  }

  unlessAborted<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.#options;
    if (!signal) return work;
    return new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener("abort", abort);
      work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    });
  }
}
