/** The editor that the feature tests share. It runs the checkout's server on the sample. */

import path from "node:path";

import { test as base } from "vitest";

import { CARDINAL, provided } from "./scratch";
import { Session } from "./session";
import type { Workbench } from "./workbench";

interface Fixtures {
  session: Session;
  sharedWindow: Workbench;
  /** The shared window, with nothing open. */
  code: Workbench;
}

export const test = base.extend<Fixtures>({
  session: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const session = new Session({ "cardinal.server.path": CARDINAL });
      // The sample's tests are run with the checkout's pytest.
      const PATH = [path.dirname(CARDINAL), process.env.PATH].join(path.delimiter);
      await session.editor.start(["--disable-workspace-trust"], { PATH }, provided("VSIX"));
      await use(session);
      await session.close();
    },
    { scope: "worker" },
  ],
  sharedWindow: [
    async ({ session }, use) => {
      await use(await session.openWindow({ folder: session.scratch.workspace }));
    },
    { scope: "worker" },
  ],
  code: async ({ session, sharedWindow, task }, use) => {
    await sharedWindow.statusSays(/Ready/).catch(async (error: unknown) => {
      await session.keepEvidence(task.name);
      throw error;
    });
    await use(sharedWindow);
    if (task.result?.state === "fail") {
      await session.keepEvidence(task.name);
    }
    session.editor.configure({});
    await sharedWindow.reset();
    session.scratch.restore();
  },
});
