/** In the order of ErrorKind in core/error.h. */
export const errorKinds = ["bad-argument", "bad-data", "unsupported", "limit", "io"] as const;

export type ErrorKind = (typeof errorKinds)[number];

/** The message is one line naming the cause. It may quote the file, so show it as text. */
export class GspcError extends Error {
  override name = "GspcError";
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** Says what was under way when the network or a disk failed. */
export function ioError(what: string, cause: unknown): GspcError {
  const reason = cause instanceof Error ? cause.message : cause;
  return new GspcError("io", `${what}: ${reason}`, { cause });
}
