import type { Header, Tile } from "gauspcc";
import { type GraphicsDevice, GSplatData, GSplatResource } from "playcanvas";

const FLAT_LOG_SCALE = -30;

/** A tile of a scene for PlayCanvas, drawn as `gauspcc render` draws it. Changes the tile. */
export function splatResource(
  device: GraphicsDevice,
  header: Header,
  tile: Tile,
  positions: Float32Array[],
): GSplatResource {
  const columns = new Map<string, Float32Array>();
  for (const [name, values] of tile.columns) {
    if (/^(opacity|(scale|rot|f_dc|f_rest)_\d+)$/.test(name))
      columns.set(name, values as Float32Array);
  }
  const column = (name: string) => columns.get(name) as Float32Array;
  const opacity = column("opacity");
  const scales = ["scale_0", "scale_1", "scale_2"].map(column).filter(Boolean);
  if (scales.length === 2) columns.set("scale_2", new Float32Array(tile.rows).fill(FLAT_LOG_SCALE));

  const filter = tile.columns.get("filter_3D") as Float32Array | undefined;
  for (let row = 0; filter && row < tile.rows; ++row) {
    let alpha = 1 / (1 + Math.exp(-opacity[row]));
    for (const scale of scales) {
      const widened = Math.log(Math.hypot(Math.exp(scale[row]), filter[row]));
      alpha *= Math.exp(scale[row] - widened);
      scale[row] = widened;
    }
    opacity[row] = Math.log(alpha / (1 - alpha));
  }

  // A row whose shape or colour is not a number is left out. A scale of -Infinity is a size of 0.
  for (const [name, values] of columns) {
    if (name === "opacity") continue;
    const least = name.startsWith("scale") ? Number.NEGATIVE_INFINITY : -Number.MAX_VALUE;
    for (let row = 0; row < values.length; ++row) {
      if (!(values[row] >= least && values[row] <= Number.MAX_VALUE)) opacity[row] = Number.NaN;
    }
  }

  // One row that is not a number would spoil the sorting of all.
  const [x, y, z] = positions;
  for (let row = 0; row < tile.rows; ++row) {
    if (Number.isFinite(x[row] + y[row] + z[row]) && !Number.isNaN(opacity[row])) continue;
    x[row] = y[row] = z[row] = 0;
    opacity[row] = Number.NEGATIVE_INFINITY;
  }
  columns.set("x", x).set("y", y).set("z", z);

  const properties = [...columns].map(([name, storage]) => ({
    name,
    storage,
    type: "float",
    byteSize: 4,
  }));
  const resource = new GSplatResource(
    device,
    new GSplatData([{ name: "vertex", count: tile.rows, properties }]),
  );
  resource.antiAlias = header.antialiased;
  return resource;
}
