/** The environment variables of the server and of its installation. */

import os from "node:os";
import path from "node:path";

export interface Preferences {
  model: string;
  proxy: string;
  noProxy: string[];
  systemCertificates: boolean;
  extra: Record<string, string>;
}

/** What an activated project environment sets, and what would redirect an installation. */
const FOREIGN =
  /^(VIRTUAL_ENV|CONDA_PREFIX|PYTHON(HOME|PATH)|UV_(SYSTEM_)?PYTHON|PIP_(TARGET|PREFIX|ROOT))$/i;

/** The variables that follow from the user's settings. */
export function variablesFor(preferences: Preferences): Record<string, string> {
  const { model, proxy, noProxy, systemCertificates, extra } = preferences;
  const variables: Record<string, string> = {};
  if (model) {
    variables.CARDINAL_MODEL = expandHome(model);
  }
  // Tools disagree on which letter case wins, so both are set.
  const setInBothCases = (name: string, value: string) => {
    variables[name] = variables[name.toLowerCase()] = value;
  };
  if (proxy) {
    setInBothCases("HTTP_PROXY", proxy);
    setInBothCases("HTTPS_PROXY", proxy);
  }
  if (noProxy.length > 0) {
    setInBothCases("NO_PROXY", noProxy.join(","));
  }
  if (systemCertificates) {
    variables.UV_SYSTEM_CERTS = "true";
  }
  return { ...variables, ...extra };
}

export function withoutProjectEnvironment(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(inherited).filter(([name]) => !FOREIGN.test(name)));
}

export function expandHome(file: string): string {
  return /^~([/\\]|$)/.test(file) ? path.join(os.homedir(), file.slice(1)) : file;
}
