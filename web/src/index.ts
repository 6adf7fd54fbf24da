import { assemble, bytesOf } from "./assemble.ts";
import { loadModule } from "./assets.ts";
import { type GspcFile, OpenFile } from "./file.ts";
import { Instance } from "./instance.ts";
import type { Cloud, Options, Source } from "./types.ts";

export { type ErrorKind, GspcError } from "./error.ts";
export type { Columns, ColumnType, Header, Tile, Values } from "./types.ts";
export type { Cloud, GspcFile, Options, Source };

function openWhole(source: Source, options: Options): Promise<OpenFile> {
  return OpenFile.open(source, { ...options, memoryLimit: options.memoryLimit ?? 2 ** 31 });
}

// All of these accept untrusted bytes, and reject with a GspcError that names what is wrong.

/** Reads the header, and leaves the tiles to be taken as they arrive. */
export function open(source: Source, options: Options = {}): Promise<GspcFile> {
  return OpenFile.open(source, options);
}

/** The rows, order and values that `gauspcc decode` gives. */
export async function decode(source: Source, options: Options = {}): Promise<Cloud> {
  const file = await openWhole(source, options);
  return { header: file.header, columns: await assemble(file) };
}

/** The PLY file that `gauspcc decode` writes. */
export async function toPly(source: Source, options: Options = {}): Promise<Blob> {
  const file = await openWhole(source, options);
  const preparing = Promise.all([assemble(file), loadModule(true).then(Instance.create)]);
  const [columns, writer] = await file.unlessAborted(preparing).finally(file.close);
  writer.given(file.headerBytes).readHeader();
  writer.take();
  for (const [name, values] of columns) {
    writer.given(bytesOf(values)).addColumn();
    columns.delete(name);
  }
  for (const attachment of file.attachments) writer.given(attachment).addAttachment();
  writer.exports.writePly();
  return new Blob(writer.take());
}
