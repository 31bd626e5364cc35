// An input as the fragment of a URL, which a browser sends to no server.
//
// Links are kept in reviews for years. A new form gets a new version, and every old version stays readable.

import { COMMANDS, type Input, MAX_INPUT } from "./protocol.ts";

/** A character takes at most six bytes of JSON, and the flags need some room. */
const MAX_JSON_BYTES = 7 * MAX_INPUT;

/** Version 1 is `v1.` and then the input's JSON, compressed in the zlib format, in base64url without padding. */
export async function toFragment({ command, source, target, flags }: Input): Promise<string> {
  const json = new Blob([JSON.stringify({ command, source, target, flags })]).stream();
  const packed = await new Response(json.pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `v1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws an error whose message is for the user. */
export async function fromFragment(fragment: string): Promise<Input> {
  const [, version, payload = ""] = /^v(\d+)\.(.*)$/.exec(fragment) ?? [];
  if (version === undefined) throw new Error("this link was not made by the playground");
  if (version !== "1") throw new Error(`this link is of version ${version}, which a later release of llrefine made`);
  const input = await unpack(payload).catch(() => undefined);
  if (!isInput(input)) throw new Error("this link is damaged, cut short or too large");
  return { command: input.command, source: input.source, target: input.target, flags: input.flags };
}

async function unpack(payload: string): Promise<unknown> {
  const packed = Uint8Array.from(atob(payload.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      length += chunk.length;
      if (length > MAX_JSON_BYTES) throw new RangeError("too large");
      stream.enqueue(chunk);
    },
  });
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json();
}

export function isInput(value: unknown): value is Input {
  const { command, source, target = "", flags } = Object(value) as Record<string, unknown>;
  return COMMANDS.some((it) => it === command) && [source, target, flags].every((it) => typeof it === "string");
}
