import os from "node:os";
import path from "node:path";

import { expect, test } from "vitest";

import { expandHome, variablesFor, withoutProjectEnvironment } from "../../src/server/variables";

const NOTHING = { model: "", proxy: "", noProxy: [], systemCertificates: false, extra: {} };

test("empty settings override nothing", () => {
  expect(variablesFor(NOTHING)).toEqual({});
});

test("the editor's proxy is passed on, and explicit variables win", () => {
  const proxy = "http://proxy.example:3128";
  const extra = { CARDINAL_MODEL: "none" };
  expect(
    variablesFor({ ...NOTHING, model: "a/b", proxy, noProxy: ["x", "y"], extra }),
  ).toMatchObject({
    HTTPS_PROXY: proxy,
    https_proxy: proxy,
    NO_PROXY: "x,y",
    CARDINAL_MODEL: "none",
  });
});

test("an activated project environment is not inherited", () => {
  const inherited = { PATH: "/bin", VIRTUAL_ENV: "/p", PythonPath: "/p", PIP_INDEX_URL: "x" };
  expect(withoutProjectEnvironment(inherited)).toEqual({ PATH: "/bin", PIP_INDEX_URL: "x" });
});

test("only a leading ~ means the home folder", () => {
  expect(expandHome("~/bin/cardinal")).toBe(path.join(os.homedir(), "bin", "cardinal"));
  expect(expandHome("~other/cardinal")).toBe("~other/cardinal");
});
