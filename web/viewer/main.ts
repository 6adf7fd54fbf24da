import { open, toPly } from "gauspcc";
import { element, setText } from "./elements.ts";
import type { Triple } from "./extent.ts";
import { Panel } from "./panel.ts";
import { isView, Stage, type View } from "./stage.ts";

type Chunk = Uint8Array<ArrayBuffer>;

const MEMORY_LIMIT = 2 ** 31;
const MOST_TILES = 4096; // Each is a draw of its own.

const progress = element<HTMLProgressElement>("progress");
const saveButton = element<HTMLButtonElement>("save");
const upChoice = element<HTMLSelectElement>("up");
const query = new URLSearchParams(location.search);

let stage: Stage | undefined;
let showing = new AbortController();
/** The file on show, kept compressed for saving. */
let shown: { name: string; file: Blob } | undefined;
let linkTimer = 0;

function setState(state: "empty" | "loading" | "ready"): void {
  document.body.dataset.state = state;
  saveButton.disabled = state !== "ready";
}

function report(name: string, error: unknown): void {
  setText("error", `${name}: ${error instanceof Error ? error.message : error}`);
}

/** Keeps the page's address a link to what is on show. */
function setLink(fields: Record<string, string>): void {
  clearTimeout(linkTimer);
  const search = `${new URLSearchParams(fields)}`;
  history.replaceState(null, "", search ? `?${search}` : location.pathname);
}

function linkView(view: View): void {
  const url = new URLSearchParams(location.search).get("url");
  clearTimeout(linkTimer);
  if (!url) return;
  linkTimer = window.setTimeout(setLink, 300, {
    url,
    view: view.map((number) => Number(number.toPrecision(10))).join(),
  });
}

/** The view in the page's address, which is for the first file alone. */
function takeLinkedView(): View | undefined {
  const view = query.get("view")?.split(",").map(Number);
  query.delete("view");
  return view && isView(view) ? view : undefined;
}

function chosenUp(): Triple {
  return upChoice.value.split(",").map(Number) as Triple;
}

function close(): void {
  showing.abort();
  stage?.clear();
  shown = undefined;
  setText("error", "");
  setState("empty");
}

async function show(name: string, start: (signal: AbortSignal) => Promise<ReadableStream<Chunk>>) {
  close();
  showing = new AbortController();
  const { signal } = showing;
  const view = takeLinkedView();
  const began = performance.now();
  Panel.clear(name);
  setState("loading");
  progress.value = 0;
  try {
    const chunks: Chunk[] = [];
    let size = Number.POSITIVE_INFINITY;
    let [arrived, decoded] = [0, 0];
    const advance = () => {
      progress.value = (arrived + decoded) / (2 * size);
    };
    const keeper = new TransformStream<Chunk, Chunk>({
      transform(chunk, controller) {
        chunks.push(chunk);
        arrived += chunk.length;
        advance();
        controller.enqueue(chunk);
      },
    });
    const file = await open((await start(signal)).pipeThrough(keeper), {
      signal,
      memoryLimit: MEMORY_LIMIT,
    });
    if (file.header.tiles.length > MOST_TILES) throw new Error(`has over ${MOST_TILES} tiles`);
    size = file.header.bytes;
    const panel = new Panel(file.header);
    stage ??= new Stage(element("canvas"), linkView);
    stage.setUp(chosenUp());
    stage.begin(file.header, view);
    for await (const tile of file.tiles()) {
      signal.throwIfAborted();
      stage.add(tile);
      panel.add(tile);
      decoded += file.header.tiles[tile.index].bytes;
      advance();
    }
    panel.finish((performance.now() - began) / 1000);
    shown = { name, file: new Blob(chunks) };
    setState("ready");
  } catch (error) {
    if (signal.aborted) return;
    close();
    report(name, error);
  }
}

function showFile(file: File | undefined): void {
  if (!file) return;
  setLink({});
  show(file.name, async () => file.stream());
}

function showUrl(url: string): void {
  show(url.split(/[?#]/)[0].split("/").at(-1) || url, async (signal) => {
    const response = await fetch(url, { signal, credentials: "same-origin" }).catch(() => {
      throw new Error("could not be fetched. Is the URL right, and does its server allow CORS?");
    });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    return response.body;
  });
}

async function save(): Promise<void> {
  if (!shown) return;
  const { name, file } = shown;
  saveButton.disabled = true;
  try {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await toPly(file));
    link.download = `${name.replace(/\.gspc$/i, "")}.ply`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    report(name, error);
  }
  saveButton.disabled = !shown;
}

const fileInput = element<HTMLInputElement>("file");
element("choose").onclick = () => fileInput.click();
fileInput.onchange = () => {
  showFile(fileInput.files?.[0]);
  fileInput.value = "";
};
element("fetch").onsubmit = (event) => {
  event.preventDefault();
  const url = element<HTMLInputElement>("url").value.trim();
  setLink({ url });
  showUrl(url);
};
for (const type of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") showFile(event.dataTransfer?.files[0]);
  });
}
element("close").onclick = () => {
  close();
  setLink({});
};
saveButton.onclick = save;
upChoice.onchange = () => stage?.setUp(chosenUp());

element<HTMLDetailsElement>("panel").open = innerWidth >= 720;
const linkedUrl = query.get("url");
if (linkedUrl) showUrl(linkedUrl);
