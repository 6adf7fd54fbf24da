import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import type { Page, Route } from "playwright-core";
import type { PNG } from "pngjs";
import { DEFAULT_DOWNLOAD } from "../scripts/download.ts";
import { gauspcc } from "../scripts/native.ts";
import { awaitPicture, HEIGHT, LEAST_PSNR, nativePicture, output, psnr, visit } from "./browser.ts";
import { encoded, knot, nativePly, sheet } from "./samples.ts";

const VIEWER = "build/site/index.html";
const MARKUP = "<img/src=x/onerror=alert(1)>";
const VIEW = "view=2,0,-3.5,0,0,0,0,-1,0,50";

async function drop(page: Page, name: string, bytes: Uint8Array): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ({ name, bytes }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    { name, bytes: [...bytes] },
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

async function ready(page: Page): Promise<void> {
  await page.waitForSelector("body[data-state=ready], #error:not(:empty)");
  assert.equal(await page.textContent("#error"), "");
}

function litShare({ data }: PNG): number {
  return data.filter((value, i) => i % 4 === 1 && value > 40).length / (data.length / 4);
}

test("a dropped scene", async (t) => {
  const rows = knot(1500).map((row) => ({ ...row, [MARKUP]: 1 }));
  const file = encoded("knot", rows, MARKUP);
  const { page, requests } = await visit(t, `${VIEWER}?${VIEW}`);
  await drop(page, `${MARKUP}.gspc`, readFileSync(file));
  await ready(page);

  await t.test("needs only the small download", () => {
    const fetched = requests.filter((url) => url.includes("/gauspcc/")).map((url) => basename(url));
    assert.deepEqual(new Set(fetched), new Set(DEFAULT_DOWNLOAD));
  });

  await t.test("has its names and comments shown as text", async () => {
    assert.equal(await page.textContent("#name"), `${MARKUP}.gspc`);
    assert.equal(await page.textContent("#comments"), MARKUP);
    assert.ok((await page.textContent("#columns"))?.includes(MARKUP));
    assert.equal(await page.locator("img").count(), 0);
  });

  await t.test("has the sizes of gauspcc info", async () => {
    const shown = await page.$$eval("#components tr", (rows) =>
      rows.map((row) => [
        row.firstChild?.textContent,
        Number((row as HTMLElement).title.replaceAll(/\D/g, "")),
      ]),
    );
    assert.deepEqual(Object.fromEntries(shown), gauspcc("info", file).components);
  });

  await t.test("is saved as gauspcc decode writes it", async () => {
    await page.click("#name");
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    assert.ok(nativePly(file).equals(readFileSync(await download.path())));
  });

  await t.test("looks as gauspcc render draws it", async (t) => {
    const expected = nativePicture(file, [2, -3.5]);
    assert.ok(litShare(expected) > 0.1);
    await awaitPicture(t, page, (picture) => psnr(picture, expected), LEAST_PSNR);
  });

  await t.test("and again after a quarter orbit", async (t) => {
    await page.mouse.move(10, HEIGHT / 2);
    await page.mouse.down();
    await page.mouse.move(310, HEIGHT / 2);
    await page.mouse.up();
    const expected = nativePicture(file, [-3.5, -2]);
    await awaitPicture(t, page, (picture) => psnr(picture, expected), LEAST_PSNR);
  });

  await t.test("makes way for the next file", async (t) => {
    await drop(page, "dots.gspc", readFileSync(encoded("dots", sheet(2), "dots")));
    await ready(page);
    await awaitPicture(t, page, (picture) => 1 - litShare(picture), 0.999);
  });
});

test("a flat, filtered scene with damaged rows, from a URL", async (t) => {
  const rows = knot(500).map(({ scale_2: _, ...row }) => ({ ...row, filter_3D: 0.04 }));
  Object.assign(rows[7], { x: Number.NaN });
  const damage = { f_dc_0: Number.NaN, f_rest_3: Number.POSITIVE_INFINITY, rot_1: Number.NaN };
  for (const [i, [name, value]] of Object.entries(damage).entries()) {
    Object.assign(rows[100 * i], { scale_0: -1, scale_1: -1, opacity: 3, [name]: value });
  }
  const file = encoded("flat", rows, "flat");
  copyFileSync(file, join(output, "flat.gspc"));
  const { page } = await visit(t, `${VIEWER}?url=../test/flat.gspc&${VIEW}`);
  await ready(page);
  const expected = nativePicture(file, [2, -3.5]);
  await awaitPicture(t, page, (picture) => psnr(picture, expected), LEAST_PSNR);
});

test("links", async (t) => {
  const points = readFileSync(encoded("linked", sheet(100), "linked"));
  writeFileSync(join(output, "linked.gspc"), points);
  const { page } = await visit(t, `${VIEWER}?url=missing.gspc&view=0,0,-9e3,0,0,-1e4,0,-1,0,50`);
  const follow = async (query: string) => {
    await page.goto(`${page.url().split("?")[0]}?url=../test/linked.gspc&${query}`);
    await ready(page);
  };

  await t.test("a dead link's view is not given to the next file", async (t) => {
    await page.waitForSelector("#error:not(:empty)");
    await drop(page, "linked.gspc", points);
    await awaitPicture(t, page, litShare, 0.1);
  });

  await t.test("a view that no camera has is passed over", async (t) => {
    for (const view of ["0,0,0,0,0,0,0,-1,0,50", "0,0,-99,0,0,0,0,-1,0,0"]) {
      await follow(`view=${view}`);
      await awaitPicture(t, page, litShare, 0.1);
    }
  });

  await t.test("the address follows the choice of up", async () => {
    await follow(VIEW);
    await page.click("#name");
    await page.selectOption("#up", "0,1,0");
    await page.waitForURL((url) => Number(url.searchParams.get("view")?.split(",")[7]) > 0.7);
  });
});

test("a file dropped while another loads takes its place", async (t) => {
  const { page } = await visit(t, VIEWER);
  copyFileSync(encoded("first", knot(50), "first"), join(output, "first.gspc"));
  // The first file has shown its header, and waits for the model.
  const weights = Promise.withResolvers<Route>();
  await page.route("**/fast.weights", weights.resolve);
  await page.fill("#url", "../test/first.gspc");
  await page.press("#url", "Enter");
  const held = await weights.promise;
  await drop(page, "second.gspc", readFileSync(encoded("second", sheet(3), "second")));
  await held.continue();
  await ready(page);
  assert.match(`${await page.textContent("#summary")}`, /^9 points/);
  assert.equal(new URL(page.url()).search, "");
});

test("a page served in place of the weights is not blamed on the file", async (t) => {
  const { page } = await visit(t, VIEWER);
  await page.route("**/fast.weights", (route) => route.fulfill({ body: "<!doctype html>" }));
  await drop(page, "dots.gspc", readFileSync(encoded("dots", sheet(2), "dots")));
  await page.locator("#error", { hasText: /could not load the package's .weights/ }).waitFor();
});

test("bad input gets a plain message, and points show after it", async (t) => {
  const points = readFileSync(encoded("sheet", sheet(100), "sheet"));
  const { page } = await visit(t, VIEWER);
  const expectError = async (message: RegExp) => {
    await page.locator("#error", { hasText: message }).waitFor();
    assert.ok(await page.isVisible("#welcome"));
  };
  await page.route("**/small.wasm", (route) => route.abort(), { times: 1 });
  await drop(page, "sheet.gspc", points);
  await expectError(/^sheet.gspc: could not load .*small.wasm: /);
  await drop(page, MARKUP, Buffer.from("Not a scene at all."));
  await expectError(/^<img.*>: not a .gspc file$/);
  await drop(page, "cut.gspc", points.subarray(0, -5));
  await expectError(/^cut.gspc: truncated: has \d+ of its \d+ bytes$/);
  await page.fill("#url", "missing.gspc");
  await page.press("#url", "Enter");
  await expectError(/^missing.gspc: the server answered 404$/);

  await drop(page, "sheet.gspc", points);
  await ready(page);
  assert.match(`${await page.textContent("#summary")}`, /^10,000 points/);
  assert.ok(litShare(await awaitPicture(t, page, litShare, 0.1)) < 0.7);
});
