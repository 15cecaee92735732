import { messageOf } from "../text";
import { CommandError } from "./process";
import { PYTHON_VERSIONS } from "./pythons";

export const NO_INSTALLER =
  `It needs uv, or a 64-bit Python ${PYTHON_VERSIONS} for this processor with its venv module, ` +
  "and found neither. " +
  "Install one of them, or use the build of Cardinal for this platform, which carries uv.";

// The first match wins. The order matters: pip also reports "no matching distribution" when it
// is offline, and a certificate fault also reads as a failed connection.
const OF_THE_MACHINE: [RegExp, string][] = [
  [/no space left|ENOSPC|not enough space/i, "The disk is full. Free about 1 GB, then retry."],
  [
    /certificate.verify|invalid peer certificate|UnknownIssuer/i,
    "The download's certificate is not trusted, which usually means that a proxy inspects the " +
      "traffic. Add its certificate to the system, or set SSL_CERT_FILE, then retry.",
  ],
  [
    /ProxyError|tunnel (error|connection failed)|proxy auth/i,
    "The proxy refused the download. Check the http.proxy setting or HTTPS_PROXY, then retry.",
  ],
  [
    /failed to (fetch|download)|error sending request|connection broken|network.* disabled/i,
    "Its packages could not be downloaded. Check the network, or the http.proxy setting, " +
      "then retry.",
  ],
  [
    /hash mismatch|do not match the hashes/i,
    "A downloaded package differs from the locked one. Check the package index, then retry.",
  ],
];
const OF_ONE_PYTHON: [RegExp, string][] = [
  [
    /no (usable )?wheels|no matching distribution|have a source distribution or wheel/i,
    "One of its packages has no build for this platform, or the package index lacks it.",
  ],
  [
    /no interpreter found/i,
    `It found no 64-bit Python ${PYTHON_VERSIONS} for this processor, and uv may not download ` +
      "one. Install one, then retry.",
  ],
];

/** Whether the network or the disk is at fault, so that another Python would fare no better. */
export function isOfTheMachine(error: unknown): boolean {
  return OF_THE_MACHINE.some(([pattern]) => pattern.test(outputOf(error)));
}

/** Turn an installer's failure into its cause and remedy. */
export function explainFailure(error: unknown): string {
  const output = outputOf(error);
  const known = [...OF_THE_MACHINE, ...OF_ONE_PYTHON].find(([pattern]) => pattern.test(output));
  if (known) {
    return known[1];
  }
  const lines = output.split("\n").filter((line) => line.trim());
  const telling = lines.find((line) => /^\s*error\b/i.test(line)) ?? lines.at(-1);
  return telling?.trim() ?? messageOf(error);
}

function outputOf(error: unknown): string {
  return error instanceof CommandError ? error.output : messageOf(error);
}
