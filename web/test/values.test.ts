// The package gives the native decoder's values.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { gauspcc, scratch } from "../scripts/native.ts";
import { realData, root } from "../scripts/paths.ts";
import { decode, toPly } from "./package.ts";
import { encoded, nativePly, sheet } from "./samples.ts";

async function assertSamePly(file: string, model?: string): Promise<void> {
  const ply = await toPly(readFileSync(file), { model: model ? readFileSync(model) : undefined });
  const expected = nativePly(file, ...(model ? ["--model", model] : []));
  assert.ok(expected.equals(Buffer.from(await ply.arrayBuffer())), "the PLY files differ");
}

const frozen = join(root, "tests/frozen/files");
const manifest = readFileSync(join(frozen, "manifest.txt"), "utf8").trim().split("\n");

for (const name of new Set(manifest.map((line) => line.split(" ")[0]))) {
  test(`frozen ${name}`, async () => {
    const file = join(frozen, name);
    const model = join(frozen, name.startsWith("bare-") ? "bare.gspm" : "custom.gspm");
    const options = { workers: 0, model: readFileSync(model) };
    const { header, columns } = await decode(readFileSync(file), options);
    const digest = (bytes: NodeJS.ArrayBufferView) => crc32(bytes).toString(16).padStart(8, "0");
    const lines = [
      ...[...columns].map(
        ([column, values], i) =>
          `${header.columns[i].type} ${column} ${values.length} ${digest(values)}`,
      ),
      ...header.comments
        .map((text) => Buffer.from(text))
        .map((bytes, i) => `comment ${i} ${bytes.length} ${digest(bytes)}`),
      ...header.attachments.map((entry) => `attachment ${entry.name} ${entry.bytes}`),
    ];
    const expected = manifest
      .filter((line) => line.startsWith(`${name} `))
      .map((line) => line.slice(name.length + 1).replace(/^(attachment .*) \w+$/, "$1"));
    assert.deepEqual(lines, expected);
    await assertSamePly(file, model);
  });
}

for (const name of readdirSync(join(root, "models")).filter((name) => name.endsWith(".gspm"))) {
  test(`the package holds ${name}`, async () => {
    await assertSamePly(encoded("model", sheet(20), name, "--model", join(root, "models", name)));
  });
}

test("several tiles come back in the source's order", async () => {
  await assertSamePly(encoded("ordered", sheet(750), "ordered", "--keep-order"));
});

test("a mesh keeps its faces", async () => {
  const header =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
  const faces = "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
  writeFileSync(scratch("mesh.ply"), `${header}${faces}1 1 1\n0 0 0\n0 1 0\n3 0 1 2\n`);
  gauspcc("encode", scratch("mesh.ply"), scratch("mesh.gspc"));
  assert.match(nativePly(scratch("mesh.gspc")).toString(), /element face 1/);
  await assertSamePly(scratch("mesh.gspc"));
});

for (const name of ["scenes/fox.ply", "scenes/garden.ply", "anchors/fox-with-attributes.ply"]) {
  const source = join(realData, name);
  test(`real ${name}`, {
    skip: !existsSync(source) && "GAUSPCC_DATA has no such file",
  }, async () => {
    gauspcc("encode", source, scratch("real.gspc"));
    await assertSamePly(scratch("real.gspc"));
  });
}
