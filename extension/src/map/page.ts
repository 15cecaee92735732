import * as vscode from "vscode";

/** The map's page. It holds no project text: scenes arrive as messages and are set as text. */
export function pageOf(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
  // Cytoscape adds an inline style sheet, which the policy forbids, unless this ID is taken.
  const styleId = "__________cytoscape_stylesheet";
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link id="${styleId}" rel="stylesheet" href="${asset("map.css")}">
    <title>Cardinal Map</title>
  </head>
  <body>
    <header><nav id="trail" aria-label="Folders"></nav><span id="note"></span></header>
    <main id="map" tabindex="0" role="application" aria-label="Map of imports"
      aria-describedby="help"></main>
    <footer>
      <span id="caption" aria-live="polite"></span>
      <span id="help">Arrows lead to what is imported. ★ core. Click or Enter opens;
        with Shift, maps a file. Arrow keys move, Backspace goes up.</span>
    </footer>
    <script src="${asset("map.js")}"></script>
  </body>
</html>`;
}
