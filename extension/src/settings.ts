/** Typed access to the settings. Their defaults are declared in package.json. */

import * as vscode from "vscode";

interface Settings {
  "cards.enabled": boolean;
  "explorerBadges.enabled": boolean;
  "impactView.enabled": boolean;
  "statusBar.enabled": boolean;
  "mcp.enabled": boolean;
  "search.limit": number;
  "search.threshold": number;
  "search.preview": boolean;
  model: string;
  "server.path": string;
  "server.environment": Record<string, string>;
}

const SERVER_FEATURES = [
  "hover",
  "codeLens",
  "cards",
  "removalWarnings",
  "references",
  "callHierarchy",
  "workspaceSymbols",
] as const;

/** A setting's value. VS Code passes on values of the wrong type; those give the default. */
export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  const configuration = vscode.workspace.getConfiguration("cardinal");
  const value = configuration.get(name);
  const fallback = configuration.inspect(name)?.defaultValue;
  return (value !== null && typeof value === typeof fallback ? value : fallback) as Settings[Name];
}

export function onSettingChange(
  names: (keyof Settings)[],
  listener: () => void,
): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (names.some((name) => event.affectsConfiguration(`cardinal.${name}`))) {
      listener();
    }
  });
}

/** The feature switches that the server applies, in the settings' own nested shape. */
export function serverFeatures(): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("cardinal");
  return Object.fromEntries(SERVER_FEATURES.map((name) => [name, configuration.get(name)]));
}
