/** One editor window, driven as a person would. VS Code's selectors are kept to this file. */

import path from "node:path";

import type { FrameLocator, Locator, Page } from "playwright-core";
import { expect } from "vitest";

import { ARTIFACTS } from "./scratch";
import { START_TIMEOUT_MS, STEP_TIMEOUT_MS } from "./timeouts.mts";

const FIRST_ATTEMPT_MS = 5_000;

/** Repeat a step that a late event can spoil. Each try is longer, for a busy machine's sake. */
async function insist(attempt: (options: { timeout: number }) => Promise<void>): Promise<void> {
  for (let timeout = FIRST_ATTEMPT_MS; ; timeout *= 2) {
    try {
      await attempt({ timeout });
      return;
    } catch (error) {
      if (2 * timeout > STEP_TIMEOUT_MS) {
        throw error;
      }
    }
  }
}

export class Workbench {
  constructor(readonly page: Page) {}

  get status(): Locator {
    return this.page.locator('[id="cardinal.cardinal.status"]');
  }

  get picker(): Locator {
    return this.page.locator(".quick-input-widget");
  }

  get input(): Locator {
    return this.picker.locator(".quick-input-box input");
  }

  get editor(): Locator {
    return this.page.locator(".editor-group-container.active .monaco-editor").first();
  }

  get toasts(): Locator {
    return this.page.locator(".notification-toast");
  }

  get sideBar(): Locator {
    return this.page.locator(".part.sidebar");
  }

  get problems(): Locator {
    return this.page.locator(".markers-panel .monaco-list-row");
  }

  get terminal(): Locator {
    return this.page.locator(".part.panel .xterm-rows");
  }

  get webview(): FrameLocator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  /** Wait until the status item's full description matches. */
  async statusSays(pattern: RegExp): Promise<void> {
    const label = () => this.status.getAttribute("aria-label", { timeout: START_TIMEOUT_MS });
    await expect.poll(label, { timeout: START_TIMEOUT_MS }).toMatch(pattern);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text);
  }

  /** Run a command from the palette, by its full title. */
  async run(title: string): Promise<void> {
    await this.usePalette(`>${title}`, title);
  }

  /** The palette closes if an earlier step moves the focus late, and is then opened again. */
  private async usePalette(text: string, label: string): Promise<void> {
    await insist(async (options) => {
      // An open palette keeps the commands that it had when it opened.
      await this.press(...((await this.picker.isVisible()) ? ["Escape"] : []), "F1");
      await this.input.fill(text, options);
      await this.labelled(label).click(options);
    });
    await this.parkMouse();
  }

  private labelled(label: string): Locator {
    const exact = new RegExp(`^\\s*${label.replaceAll(/[.*+?^${}()|[\]\\]/g, "\\$&")}$`);
    return this.picker.locator(".label-name").filter({ hasText: exact }).first();
  }

  /** Click the picker's row that has exactly this label. */
  async choose(label: string): Promise<void> {
    await this.labelled(label).click();
    await this.parkMouse();
  }

  /** A resting pointer raises tooltips, which cover what the next step wants. */
  async parkMouse(): Promise<void> {
    await this.page.mouse.move(24, 500);
  }

  async open(file: string, line = 1, column = 1): Promise<void> {
    const name = path.basename(file);
    await this.usePalette(`${file}:${line}:${column}`, name);
    await expect.poll(() => this.cursor()).toBe(`${name}:${line}:${column}`);
  }

  async openSearch(): Promise<void> {
    // In a list, the key is the list's own.
    if ((await this.page.locator(".monaco-list:focus").count()) > 0) {
      await this.run("Cardinal: Search Code");
    } else {
      await this.press("Control+Alt+F");
    }
    await this.picker.getByPlaceholder("Describe the code").waitFor();
  }

  async search(query: string): Promise<void> {
    await this.openSearch();
    await this.input.fill(query);
  }

  /** A line of the active editor. Its spaces are non-breaking, which a string match ignores. */
  line(text: string): Locator {
    return this.editor.locator(".view-line", { hasText: text });
  }

  outputLine(text: string | RegExp): Locator {
    return this.page.locator(".part.panel .view-line", { hasText: text }).first();
  }

  pickerRow(text: string | RegExp): Locator {
    return this.picker.locator(".monaco-list-row").filter({ hasText: text });
  }

  /** The text of the picker's visible rows, from the top. */
  pickerRows(): Promise<string[]> {
    return textsInOrder(this.picker.locator(".monaco-list-row"));
  }

  treeRow(text: string | RegExp): Locator {
    return this.sideBar.locator(".monaco-list-row").filter({ hasText: text });
  }

  /** The text of a view's visible rows, from the top. */
  treeRows(view: string): Promise<string[]> {
    const tree = this.sideBar.locator(`.monaco-list[aria-label*="${view}"]`);
    return textsInOrder(tree.locator(".monaco-list-row"));
  }

  /** Click one of the buttons that a tree's row shows under the pointer. */
  async pressOnRow(text: string | RegExp, button: string): Promise<void> {
    const row = this.treeRow(text).first();
    await row.hover();
    await row.getByRole("button", { name: button }).click();
  }

  /** Rename what the cursor is on, once its language is ready to. */
  async rename(name: string): Promise<void> {
    const box = this.editor.locator(".rename-box input");
    await insist(async (options) => {
      await this.press("Escape", "F2");
      await box.waitFor(options);
    });
    await box.fill(name);
    await this.press("Enter");
  }

  /** The palette's commands that match, which are those that apply to the active editor. */
  async commandsLike(text: string): Promise<string[]> {
    await this.press("F1");
    await this.input.fill(`>${text}`);
    await this.picker.locator(".monaco-list-row").first().waitFor();
    const rows = await this.pickerRows();
    await this.press("Escape");
    return rows.filter((row) => row.startsWith(text));
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Open the hover at the cursor, again and again until it holds the text. */
  async hover(text: string | RegExp): Promise<Locator> {
    const hover = this.page.locator(".monaco-hover:visible").filter({ hasText: text });
    await insist(async (options) => {
      await this.press("Escape", "Control+K", "Control+I");
      await hover.waitFor(options);
    });
    return hover;
  }

  /** The file names on the tabs of each editor group. */
  tabs(): Promise<string[][]> {
    return this.page
      .locator(".editor-group-container")
      .evaluateAll((groups) =>
        groups.map((group) =>
          [...group.querySelectorAll(".tab .label-name")].map((tab) => tab.textContent),
        ),
      );
  }

  /** Where the cursor is, as `name:line:column`. */
  async cursor(): Promise<string> {
    const tab = this.page.locator(".editor-group-container.active .tab.active");
    const name = await tab.getAttribute("data-resource-name");
    const position = await this.page.locator('[id="status.editor.selection"]').innerText();
    return [name, ...(/Ln (\d+), Col (\d+)/.exec(position)?.slice(1) ?? [])].join(":");
  }

  /** Save what the window shows to .artifacts/, in a light and a dark theme. */
  async screenshots(name: string): Promise<void> {
    await this.parkMouse();
    for (const [colorScheme, themeClass] of [
      ["light", "vs"],
      ["dark", "vs-dark"],
    ] as const) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${themeClass}`).waitFor();
      for (const frame of await this.page.locator("iframe.webview.ready:visible").all()) {
        const content = frame.contentFrame().frameLocator("#active-frame");
        await content.locator(`body.vscode-${colorScheme}`).waitFor();
      }
      const file = path.join(ARTIFACTS, `${name}-${colorScheme}.png`);
      await this.page.screenshot({ path: file, animations: "disabled" });
    }
  }

  /** Drop unsaved edits and close everything, ready for the next test. */
  async reset(): Promise<void> {
    await this.parkMouse();
    await this.press("Escape", "Escape");
    const dirty = this.page.locator(".tab.dirty");
    for (let left = await dirty.count(); left > 0; left--) {
      await dirty.first().click();
      await this.run("View: Revert and Close Editor");
      await expect.poll(() => dirty.count()).toBe(left - 1);
    }
    if ((await this.tabs()).flat().length > 0) {
      await this.run("View: Close All Editor Groups");
      await expect.poll(() => this.tabs()).toEqual([[]]);
    }
    if (await this.page.locator(".part.panel").isVisible()) {
      await this.press("Control+J");
    }
    if ((await this.toasts.count()) > 0) {
      await this.run("Notifications: Clear All Notifications");
    }
    if (!(await this.sideBar.locator(".explorer-folders-view").isVisible())) {
      await this.press("Control+Shift+E");
    }
  }
}

/** Lists recycle their elements, so the order in the page is not the order on the screen. */
function textsInOrder(rows: Locator): Promise<string[]> {
  return rows.evaluateAll((elements: HTMLElement[]) =>
    elements
      .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
      .map((row) =>
        [...row.querySelectorAll(".label-name, .label-description")]
          .filter((part) => part.checkVisibility())
          .map((part) => part.textContent.trim())
          .filter(Boolean)
          .join(" | "),
      ),
  );
}
