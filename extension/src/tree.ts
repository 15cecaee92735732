/** Shows plain `TreeNode` data in a tree view. */

import * as vscode from "vscode";

import { cursorAt } from "./editor";
import type { TreeNode } from "./node";

export class Tree implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  readonly view: vscode.TreeView<TreeNode>;
  private roots: TreeNode[] = [];
  private readonly parents = new WeakMap<TreeNode, TreeNode>();
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;

  constructor(private readonly viewId: string) {
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this });
  }

  show(roots: TreeNode[], message = ""): void {
    this.view.message = message;
    // Redrawing an unchanged tree would flicker under the user's pointer.
    if (JSON.stringify(roots) !== JSON.stringify(this.roots)) {
      this.roots = roots;
      this.changes.fire(undefined);
    }
  }

  async focus(): Promise<void> {
    const [first] = this.roots;
    if (first) {
      await this.view.reveal(first, { focus: true, select: false });
    } else {
      await vscode.commands.executeCommand(`${this.viewId}.focus`);
    }
  }

  getChildren(node?: TreeNode): TreeNode[] {
    if (!node) {
      return this.roots;
    }
    const children = node.children ?? [];
    children.forEach((child) => this.parents.set(child, node));
    return children;
  }

  getParent(node: TreeNode): TreeNode | undefined {
    return this.parents.get(node);
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const state = node.children?.length ? (node.expanded ? Expanded : Collapsed) : None;
    const item = new vscode.TreeItem(node.label, state);
    if (state !== None) {
      item.id = this.idOf(node);
    }
    item.description = node.description;
    item.tooltip = node.tooltip;
    item.contextValue = node.commands && "tests";
    item.iconPath = node.icon ? new vscode.ThemeIcon(node.icon) : vscode.ThemeIcon.File;
    if (node.place) {
      const uri = vscode.Uri.parse(node.place.uri);
      // `vscode.open` is known to trees: it gets preview on a click and the side on Ctrl+Enter.
      item.command = node.place.cell
        ? { title: "Open", command: "cardinal.openCell", arguments: [node.place] }
        : { title: "Open", command: "vscode.open", arguments: [uri, cursorAt(node.place)] };
      if (!node.icon) {
        item.resourceUri = uri;
      }
    }
    return item;
  }

  dispose(): void {
    this.view.dispose();
    this.changes.dispose();
  }

  /**
   * VS Code remembers by ID whether a row is open. So the user's choice outlives a refresh, but a
   * group that was empty does not stay closed for the next subject.
   */
  private idOf(node: TreeNode): string {
    const parent = this.getParent(node);
    const own = [node.label, node.place?.uri, node.expanded].join("\n");
    return parent ? `${this.idOf(parent)}\n${own}` : own;
  }
}
