/** A model hub on loopback. It serves the real default model, once a test lets it. */

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";

import { CHECKOUT, type Scratch } from "./scratch";

const LIST_FILES = `
import json, sys
from tests.embedding.hub import default_model
print(json.dumps({name: str(file) for name, file in default_model(sys.argv[1]).items()}))
`;

export async function startHub(scratch: Scratch) {
  const python = path.join(CHECKOUT, ".venv", "bin", "python");
  const options = { cwd: CHECKOUT, encoding: "utf8" } as const;
  const listing = execFileSync(python, ["-c", LIST_FILES, scratch.path("hub-home")], options);
  const files = JSON.parse(listing) as Record<string, string>;
  const gate = new EventTarget();
  const opened = once(gate, "open");
  const server = createServer(({ url = "", method }, response) => {
    const [, commit = "", name = ""] = /\/resolve\/([^/]+)\/(.+)/.exec(url) ?? [];
    const file = files[name];
    if (!file) {
      response.writeHead(404).end();
      return;
    }
    const body = readFileSync(file);
    const etag = `"${createHash("sha1").update(body).digest("hex")}"`;
    response.writeHead(200, { "Content-Length": body.length, ETag: etag, "X-Repo-Commit": commit });
    void (method === "GET" ? opened : Promise.resolve()).then(() => response.end(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    /** What makes a server use this hub, and start without the model. */
    env: {
      HF_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      HF_HUB_CACHE: scratch.path("hub-cache"),
      HF_HUB_DISABLE_IMPLICIT_TOKEN: "1",
      HF_HUB_DOWNLOAD_TIMEOUT: "600",
    },
    open: () => gate.dispatchEvent(new Event("open")),
    close: () => server.close().closeAllConnections(),
  };
}
