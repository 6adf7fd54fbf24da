import { GspcError, ioError } from "./error.ts";
import type { Source } from "./types.ts";

// Response is tested last: Node.js loads its whole HTTP client at the first mention of it.
function streamOf(source: Source): ReadableStream<Uint8Array> {
  if (source instanceof ArrayBuffer) return streamOf(new Uint8Array(source));
  if (source instanceof Uint8Array) {
    return new ReadableStream({
      start(controller) {
        controller.enqueue(source);
        controller.close();
      },
    });
  }
  if (source instanceof ReadableStream) return source;
  if (source instanceof Blob) return source.stream();
  if (source instanceof Response) {
    if (!source.ok) throw new GspcError("io", `the server answered ${source.status}`);
    return source.body ?? new Blob().stream();
  }
  throw new GspcError("bad-argument", "the source must be bytes, a Blob, a Response or a stream");
}

export function concatenate(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Reads a source from front to back. It holds only what has arrived, whatever size is asked. */
export class ByteReader {
  position = 0;
  #reader: ReadableStreamDefaultReader<Uint8Array>;
  #chunk: Uint8Array = new Uint8Array();

  constructor(source: Source) {
    const stream = streamOf(source);
    if (stream.locked) throw new GspcError("bad-argument", "the source is already being read");
    this.#reader = stream.getReader();
  }

  /** A copy of the next `size` bytes, or of fewer if the source ends. Calls must not overlap. */
  async read(size: number): Promise<Uint8Array<ArrayBuffer>> {
    const parts = [];
    for (let left = size; left > 0; ) {
      if (this.#chunk.length === 0) {
        const { done, value } = await this.#reader.read().catch((error) => {
          // The caller aborted its own fetch, and expects to hear so.
          if (error?.name === "AbortError") throw error;
          throw ioError(`reading stopped after ${this.position} bytes`, error);
        });
        if (done) break;
        if (!ArrayBuffer.isView(value) || value.BYTES_PER_ELEMENT !== 1) {
          throw new GspcError("bad-argument", "a stream's chunks must be Uint8Arrays");
        }
        this.#chunk = value;
      }
      const part = this.#chunk.subarray(0, left);
      this.#chunk = this.#chunk.subarray(part.length);
      parts.push(part);
      left -= part.length;
      this.position += part.length;
    }
    return concatenate(parts);
  }

  /** Stops a download, and ends any read that waits for it. */
  close(): void {
    // This rejects only if the stream has failed, which read() reports.
    this.#reader.cancel().catch(() => {});
  }
}
