// Sources, streaming, limits and bad files.

import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DEFAULT_DOWNLOAD, gzippedSize } from "../scripts/download.ts";
import { gauspcc } from "../scripts/native.ts";
import { root } from "../scripts/paths.ts";
import { decode, open, toPly } from "./package.ts";
import { encoded, knot, sheet } from "./samples.ts";

const tiledPath = encoded("tiled", sheet(750), "tiled");
const tiled = new Uint8Array(readFileSync(tiledPath));
const small = new Uint8Array(readFileSync(encoded("small", sheet(4), 'a "quote", a \\ and é')));

/** A stream that holds back all but the first `size` bytes until told. */
function stalled(bytes: Uint8Array, size: number) {
  let controller: ReadableStreamDefaultController<Uint8Array>;
  const { promise: cancelled, resolve } = Promise.withResolvers<void>();
  const stream = new ReadableStream<Uint8Array>({
    start(given) {
      controller = given;
      controller.enqueue(bytes.subarray(0, size));
    },
    cancel: () => resolve(),
  });
  const finish = () => {
    controller.enqueue(bytes.subarray(size));
    controller.close();
  };
  return { stream, finish, cancelled };
}

async function endOfFirstTile(): Promise<number> {
  const { tiles, bytes } = (await open(tiled)).header;
  assert.ok(tiles.length > 2);
  return tiles.slice(1).reduce((end, tile) => end - tile.bytes, bytes);
}

test("every kind of source gives the same cloud, and bytes are left alone", async () => {
  const expected = await decode(small);
  assert.deepEqual(expected.header.comments, ['a "quote", a \\ and é']);
  const trickle = new ReadableStream({
    start(controller) {
      for (const byte of small) controller.enqueue(Uint8Array.of(byte));
      controller.close();
    },
  });
  for (const source of [small, small.buffer, new Blob([small]), new Response(small), trickle]) {
    assert.deepEqual(await decode(source), expected);
  }
});

test("no value depends on the number of workers", async () => {
  assert.deepEqual(await decode(tiled, { workers: 2 }), await decode(tiled, { workers: 0 }));
});

test("a tile is handed over before the next arrives", async () => {
  const { stream, finish } = stalled(tiled, await endOfFirstTile());
  const file = await open(stream, { workers: 2 });
  const rows = [];
  for await (const tile of file.tiles()) {
    if (tile.index === 0) finish();
    rows.push(tile.columns.get("x")?.length);
  }
  assert.deepEqual(
    rows,
    file.header.tiles.map((tile) => tile.rows),
  );
});

test("leaving the loop stops the download", async () => {
  const { stream, cancelled } = stalled(tiled, await endOfFirstTile());
  for await (const _ of (await open(stream)).tiles()) break;
  await cancelled;
});

test("a signal stops a download that hangs", async () => {
  for (const size of [3, await endOfFirstTile()]) {
    const { stream, cancelled } = stalled(tiled, size);
    const controller = new AbortController();
    setTimeout(() => controller.abort(), 50);
    await assert.rejects(decode(stream, { signal: controller.signal }), { name: "AbortError" });
    await cancelled;
  }
});

test("a signal stops the download of a file that nobody is reading", async () => {
  for (const takesTile of [false, true]) {
    const { stream, cancelled } = stalled(tiled, await endOfFirstTile());
    const controller = new AbortController();
    const tiles = (await open(stream, { signal: controller.signal })).tiles();
    if (takesTile) await tiles.next();
    controller.abort();
    await cancelled;
    await assert.rejects(tiles.next(), { name: "AbortError" });
  }
});

test("a signal that outlives a file does not hold it", async () => {
  const { signal } = new AbortController();
  await toPly(small, { signal, workers: 0 });
  await assert.rejects(decode(small.subarray(0, 20), { signal }));
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

test("the components are those of gauspcc info", async () => {
  const path = encoded("scene", knot(300), "scene");
  const sizes: Record<string, number> = {};
  for await (const tile of (await open(readFileSync(path))).tiles()) {
    for (const [name, bytes] of tile.components) sizes[name] = (sizes[name] ?? 0) + bytes;
  }
  const { header: _, ...expected } = gauspcc("info", path).components;
  assert.deepEqual(sizes, expected);
});

test("every cut and every changed byte is refused", async () => {
  const refused = { name: "GspcError", kind: /bad-data|unsupported|limit/ };
  for (let i = 0; i < small.length; ++i) {
    await assert.rejects(decode(small.subarray(0, i), { workers: 0 }), refused);
    await assert.rejects(decode(small.with(i, small[i] ^ 0x10), { workers: 0 }), refused);
  }
});

test("an error names its cause", async () => {
  const custom = readFileSync(join(root, "tests/frozen/files/custom-few.gspc"));
  const otherModel = readFileSync(join(root, "models/fast.gspm"));
  const used = new Response(small);
  await used.arrayBuffer();
  const text = new Blob([small]).stream().pipeThrough(new TextDecoderStream());
  const broken = new ReadableStream({
    start: (controller) => controller.enqueue(small.subarray(0, -1)),
    pull: (controller) => controller.error(new TypeError("terminated")),
  });
  const cases: [() => Promise<unknown>, string, RegExp][] = [
    [() => decode(Buffer.from("ply\nformat ascii 1.0\n")), "bad-data", /^not a .gspc file$/],
    [() => decode(tiled.subarray(0, -1)), "bad-data", /^truncated: has \d+ of its \d+ bytes$/],
    [() => decode(Buffer.concat([small, small])), "bad-data", /bytes follow/],
    [() => decode(tiled.with(-9, ~tiled[tiled.length - 9])), "bad-data", /tile \d does not match/],
    [() => decode(small.with(4, 9)), "unsupported", /version 9/],
    [() => decode(custom), "unsupported", /^needs model \w{8}, which is not built in$/],
    [() => decode(custom, { model: otherModel }), "unsupported", /^needs model/],
    [() => decode(small, { memoryLimit: 191 }), "limit", /192 bytes/],
    [() => decode(small, { workers: -1 }), "bad-argument", /workers/],
    [() => decode("scene.gspc" as never), "bad-argument", /source/],
    [() => decode(new Response("", { status: 404 })), "io", /404/],
    [() => decode(broken), "io", /^reading stopped after \d+ bytes: terminated$/],
    [() => decode(used), "bad-argument", /already being read/],
    [() => decode(text as never), "bad-argument", /Uint8Array/],
    [() => decode(custom, { model: otherModel.buffer as never }), "bad-argument", /model/],
  ];
  for (const [call, kind, message] of cases) await assert.rejects(call, { kind, message });
});

test("an attachment of 2 GiB is refused before it is downloaded", async () => {
  const header = "R1NQQwErHZHocAEAAAAAAAAA8D8AAAMBeAgBeQgBeggAAQNwbHkAgICAgAgAAAAAAL8igtw=";
  await assert.rejects(decode(Buffer.from(header, "base64")), {
    kind: "limit",
    message: /attachment takes 2147483648 bytes/,
  });
});

test("the decoder and the default model are under 400 kB gzipped", () => {
  const size = gzippedSize(DEFAULT_DOWNLOAD);
  assert.ok(size < 400_000, `${size} bytes`);
});
