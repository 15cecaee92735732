import { expect } from "vitest";

import { test } from "../harness/shared";

const cell = (source: string[], outputs: object[] = []) => ({
  cell_type: "code",
  execution_count: null,
  metadata: {},
  outputs,
  source,
});
const PRINTED = { output_type: "stream", name: "stdout", text: ["high\n", "low\n"] };
const NOTEBOOK = {
  cells: [
    cell(["print('high')\n", "print('low')"], [PRINTED]),
    cell(["window = 3\n", "\n", "def smooth_readings(values):\n", "    return values[:window]"]),
  ],
  metadata: { language_info: { name: "python" } },
  nbformat: 4,
  nbformat_minor: 4,
};

test("a result in a notebook opens the notebook editor at its cell", async ({ code, session }) => {
  session.scratch.write("study.ipynb", JSON.stringify(NOTEBOOK, null, 1));
  await expect.poll(() => session.scratch.searchPaths("smooth_readings")[0]).toBe("study.ipynb");

  await code.open("shop/tax.py", 8, 5);
  await code.search("smooth_readings");
  await code.pickerRow("study.ipynb · cell 2, line 3").waitFor();
  await code.line("def smooth_readings(").waitFor();
  await code.press("Escape");
  await expect.poll(() => code.tabs()).toEqual([["tax.py"]]);

  await code.search("smooth_readings");
  await code.press("Enter");
  await expect.poll(() => code.tabs().then((tabs) => tabs.flat())).toContain("study.ipynb");
  await code.page.locator(".notebookOverlay .monaco-editor.focused").waitFor();
  // Typing shows where the cursor is.
  await code.type("x_");
  await code.page
    .locator(".notebookOverlay .view-line", { hasText: "x_smooth_readings" })
    .waitFor();
});
