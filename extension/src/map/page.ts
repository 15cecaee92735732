import * as vscode from "vscode";

import { CORE_MARK } from "../text";

/** The map's page. It holds no project text: scenes arrive as messages and are set as text. */
export function pageOf(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${asset("map.css")}">
    <title>Cardinal Map</title>
  </head>
  <body>
    <header>
      <nav id="trail" aria-label="Folders"></nav>
      <button id="fit" title="Fit the map to the window (Escape)">Fit</button>
      <span id="note"></span>
    </header>
    <main id="map" tabindex="0" role="application" aria-label="Map of dependencies"
      aria-describedby="help">
      <div id="drawing" aria-hidden="true">
        <svg>
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7"
            markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
          <g id="lines"></g>
        </svg>
        <div id="boxes"></div>
      </div>
    </main>
    <footer>
      <span id="caption" aria-live="polite"></span>
      <span id="help">Arrows lead to imports; dashed ones to other uses.
        ${CORE_MARK} core. Click or Enter opens;
        with Shift, maps a file. Arrow keys move, Backspace goes up.</span>
    </footer>
    <script src="${asset("map.js")}"></script>
  </body>
</html>`;
}
