// It starts before Cardinal, and VS Code prefers the later of two providers that fit equally well.
const vscode = require("vscode");

exports.activate = () => {
  const { languages } = vscode;
  languages.registerHoverProvider("ruby", {
    provideHover: () => new vscode.Hover("The neighbour's signature"),
  });
  languages.registerRenameProvider("ruby", {
    provideRenameEdits(document, position, name) {
      const edit = new vscode.WorkspaceEdit();
      edit.replace(document.uri, document.getWordRangeAtPosition(position), name);
      return edit;
    },
  });
  languages.registerCallHierarchyProvider("ruby", {
    prepareCallHierarchy(document, position) {
      const range = document.getWordRangeAtPosition(position);
      const kind = vscode.SymbolKind.Function;
      return new vscode.CallHierarchyItem(kind, "neighbourly", "", document.uri, range, range);
    },
    provideCallHierarchyIncomingCalls: () => [],
    provideCallHierarchyOutgoingCalls: () => [],
  });
};
