/** The `manim` command. TEST_MANIM is taken at its word, so that CI fails, and does not skip, if it does not work. */
export const manimPath = process.env.TEST_MANIM || undefined;
if (!manimPath)
  console.warn("TEST_MANIM is not set, so the tests that render are skipped. Set it to the path of `manim`.");

/** The code of a scene whose `construct` has these lines, the first of which is line 4. */
export const sceneOf = (name, ...lines) =>
  [
    "from manim import *",
    `class ${name}(Scene):`,
    "    def construct(self):",
    ...lines.map((line) => `        ${line}`),
  ].join("\n");
