/** A .gspc file. A response or a stream is decoded as it arrives. */
export type Source = Uint8Array | ArrayBuffer | Blob | Response | ReadableStream<Uint8Array>;

export interface Options {
  /** The most workers to start; by default one a core, up to 8. 0 decodes on the calling thread. */
  workers?: number;
  /** The .gspm file, for a file made with a model that is not built in. */
  model?: Uint8Array;
  /**
   * Refuses a file whose columns take more bytes than this. It is 2 GiB by default, but open(),
   * which holds only a tile for each worker, has none.
   */
  memoryLimit?: number;
  /** Stops the workers and the download, even of a file whose tiles nobody has asked for. */
  signal?: AbortSignal;
}

export const arrayOfType = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

export type ColumnType = keyof typeof arrayOfType;
export type Values = (typeof arrayOfType)[ColumnType]["prototype"];

/** Values by column name, in the file's order, as a PLY holds them: x, opacity, rot_0 and so on. */
export type Columns = Map<string, Values>;

export interface Header {
  kind: "splats" | "anchors" | "points";
  rows: number;
  /** Of the whole file. */
  bytes: number;
  /** The identity of the model that predicts the positions. */
  model: string;
  positions: "exact" | "rounded" | "lossy";
  keepsOrder: boolean;
  shDegree: number;
  /** The scene was trained with the 2D mip filter. */
  antialiased: boolean;
  columns: { name: string; type: ColumnType }[];
  comments: string[];
  tiles: { rows: number; bytes: number }[];
  /** What the source held besides columns, such as faces. toPly() restores the one named "ply". */
  attachments: { name: string; bytes: number }[];
}

/** The rows of one region of space. */
export interface Tile {
  index: number;
  rows: number;
  columns: Columns;
  /** Where each row stood in the source. Empty unless the file keeps order. */
  sourceRows: Uint32Array;
  /** The coded bytes of each part, under the names that `gauspcc info` prints. */
  components: Map<string, number>;
}

export interface Cloud {
  header: Header;
  columns: Columns;
}
