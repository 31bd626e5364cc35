// Runs the verifier off the page's thread. Each request gets a new instance, and so fresh memory.

import type { FromWorker, ToWorker } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  run: () => void;
}

async function serve({ module, request }: ToWorker): Promise<void> {
  const encoded = new TextEncoder().encode(JSON.stringify(request));
  // An address arrives as a signed number.
  const bytes = (address: number, length: number) => new Uint8Array(exports.memory.buffer, address >>> 0, length);
  const host = {
    milliseconds: () => performance.now(),
    request_length: () => encoded.length,
    copy_request: (to: number) => bytes(to, encoded.length).set(encoded),
    receive_event: (json: number, length: number) => postMessage(JSON.parse(new TextDecoder().decode(bytes(json, length)))),
  };
  const exports = (await WebAssembly.instantiate(module, { host })).exports as unknown as Exports;
  exports.run();
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  serve(data).catch((error: unknown) => postMessage({ kind: "panic", message: String(error) } satisfies FromWorker));
};
