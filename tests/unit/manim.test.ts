import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { createCanvas, loadImage } from "@napi-rs/canvas";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { manimAvailability } from "@/mcp-servers/manim/availability";
import { findProgram } from "@/mcp-servers/manim/find-program";
import { manimServer } from "@/mcp-servers/manim/server";
import { json, loopback } from "../doubles/loopback";
import { isolated, ROOT, scratchFolder } from "../support/environment";
import { manimPath, sceneOf } from "../support/manim";

const MB = 1024 ** 2;
const { PATH } = process.env;
const BUBBLEWRAP = await findProgram("bwrap");
const WITHOUT_SANDBOX = { MANIM_WITHOUT_SANDBOX: "scenes-can-read-my-files-and-use-the-network" };

function configure(overrides = {}) {
  Object.assign(process.env, isolated({ PATH, MANIM_EXECUTABLE: manimPath ?? "", ...overrides }));
  globalThis[Symbol.for("footnote.runtime")]?.delete("settings");
}

async function connect(transport, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

async function inProcess(limits = {}) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  await manimServer(limits).connect(far);
  return connect(near);
}

const overStdio = (overrides) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [join(ROOT, "bin", "footnote.js"), "mcp-server", "manim"],
    env: isolated(overrides),
    cwd: scratchFolder(),
    stderr: "ignore",
  });

const call = (client, code, { scene, signal } = {}) =>
  client.callTool({ name: "render_animation", arguments: { code, scene } }, { signal });
const render = async (code, { limits, ...options } = {}) => call(await inProcess(limits), code, options);

async function errorOf(code, options) {
  const { isError, content } = await render(code, options);
  expect(isError).toBe(true);
  return content[0].text;
}

/** What each Python expression comes to inside a scene: its value, or the name of what it raises. */
async function tryEach(expressions) {
  const message = await errorOf(`
import json, os, socket, sys, urllib.request
def attempt(expression):
    try: return eval(expression)
    except Exception as error: return type(error).__name__
raise Exception(json.dumps([attempt(expression) for expression in ${JSON.stringify(Object.values(expressions))}]))`);
  const values = JSON.parse(/^Exception: (.*)/.exec(message)[1]);
  return Object.fromEntries(Object.keys(expressions).map((name, index) => [name, values[index]]));
}
const reading = (path) => `open(${JSON.stringify(path)}).read()`;

function writeIn(folder, name, content, mode = 0o644) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), content, { mode });
  return join(folder, name);
}

/** A scene that waits for ever in a process of its own, and a way to see whether that is still there. */
function sleeper() {
  const mark = randomUUID();
  return {
    code: `import subprocess, sys\nsubprocess.run([sys.executable, "-c", "import time; time.sleep(300)", "${mark}"])`,
    isRunning: () => execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8", env: { PATH } }).includes(mark),
  };
}

describe("without Manim", () => {
  it.each([
    [{}, /^Manim is not installed.*`micromamba create/],
    [{ MANIM_EXECUTABLE: "/no/such/manim" }, /^MANIM_EXECUTABLE names no program/],
    [{ MANIM_EXECUTABLE: ROOT }, /^MANIM_EXECUTABLE names no program/],
    [{ MANIM_EXECUTABLE: join(ROOT, ".ci", "run") }, /^MANIM_EXECUTABLE does not lead to a Python/],
    [{ PYTHON_EXECUTABLE: process.execPath }, /^PYTHON_EXECUTABLE is not a Python that has Manim/],
    [{ MANIM_WITHOUT_SANDBOX: "true" }, /^MANIM_WITHOUT_SANDBOX must be/],
  ])("says what to put right, given %j", async (overrides, problem) => {
    configure({ PATH: scratchFolder(), MANIM_EXECUTABLE: "", ...overrides });
    expect(await manimAvailability()).toEqual({ problem: expect.stringMatching(problem), sandboxed: false });
  });

  it.each([
    ["legacy", "legacy"],
    ["modern", { pin: "2026-07-28" }],
  ])("offers its tool to a %s client over stdio, and answers a call with the problem", async (era, mode) => {
    const client = await connect(overStdio({ PATH: scratchFolder() }), { versionNegotiation: { mode } });
    expect(client.getProtocolEra()).toBe(era);
    expect((await client.listTools()).tools).toMatchObject([
      {
        name: "render_animation",
        title: "Render an animation",
        description: expect.stringContaining("no LaTeX"),
        inputSchema: { required: ["code"], properties: { code: { contentMediaType: "text/x-python" } } },
        annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
      },
    ]);
    expect(await call(client, "pass")).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("Manim is not installed") }],
    });
  });
});

describe.skipIf(!manimPath)("rendering", () => {
  beforeAll(() => configure());

  it("turns fenced code into an H.264 video with a safe name", async () => {
    const code = sceneOf("Greeting_π", 'self.play(Write(Text("Hello")), Create(Circle()), run_time=0.3)');
    const { content } = await render(`\`\`\`python\n${code}\n\`\`\`\nEnjoy!`, { scene: null });
    expect(content).toMatchObject([
      { type: "resource", resource: { uri: "manim:///Greeting_.mp4", mimeType: "video/mp4" } },
      { type: "text", text: "Rendered Greeting_ as a video." },
    ]);
    expect(Buffer.from(content[0].resource.blob, "base64").includes("avcC")).toBe(true);
  });

  it("asks which of several scenes, and gives one without animation as a still in which letters are drawn", async () => {
    const code = [
      sceneOf("Other", "pass"),
      sceneOf(
        "Letters",
        'self.add(Text("i", font_size=200).shift(3 * LEFT), Text("W", font_size=200).shift(3 * RIGHT))',
      ),
    ].join("\n");
    expect(await errorOf(code)).toBe("The code defines several scenes. Set scene to one of: Other, Letters.");

    const [image] = (await render(code, { scene: "Letters" })).content;
    expect(image).toMatchObject({ type: "image", mimeType: "image/png" });
    const canvas = createCanvas(1280, 720).getContext("2d");
    canvas.drawImage(await loadImage(Buffer.from(image.data, "base64")), 0, 0);
    const ink = (x) => canvas.getImageData(x, 0, 640, 720).data.filter((value, at) => at % 4 === 0 && value).length;
    // With no font, both would be the same box.
    expect(ink(0)).toBeGreaterThan(0);
    expect(ink(640)).toBeGreaterThan(2 * ink(0));
  });

  it.each([
    [
      "an error in the middle of an animation",
      sceneOf("A", "def fail(dot, dt): return dt and 1 // 0", "self.add(Dot().add_updater(fail))", "self.wait()"),
      /^ZeroDivisionError: .*\nLine 4: def fail.*\nCalled from line 6: self.wait\(\)$/,
    ],
    ["a syntax error", "```python\nx = 1\nif x\n```", /^SyntaxError: expected ':'\nLine 3: if x$/],
    ["a missing import", "class A(Scene): pass", /^NameError: .* Begin with: from manim import \*\nLine 1/],
    ["code with no scene", "x = 1", /^The code defines no scene/],
    ["a path on this machine", "from json import Circle", /^ImportError: .* \(…\/json\/__init__.py\)\nLine 1/],
    ["colours and boxes", String.raw`raise ValueError("\x1b[31m╭─ no\x1b[0m")`, /^ValueError: no\n/],
    ["a crash", 'import os\nos.write(2, b"oh dear")\nos._exit(3)', /status 3 .* printed: oh dear$/],
  ])("explains %s", async (_, code, message) => {
    expect(await errorOf(code)).toMatch(message);
  });

  it("draws a formula if its description offers LaTeX, and otherwise says what to use", async () => {
    await manimAvailability();
    const client = await inProcess();
    const [{ description }] = (await client.listTools()).tools;
    const { content } = await call(client, sceneOf("A", 'self.add(MathTex("x^2"))'));
    expect(content.at(-1).text).toMatch(
      description.includes("no LaTeX") ? /^LaTeX is not installed. Use Text.*\nLine 4/ : /^Rendered A/,
    );
  });
});

describe.skipIf(!manimPath)("the sandbox", () => {
  beforeAll(() => configure());

  it("keeps a scene from files, variables and the network", async () => {
    const server = await loopback((_, response) => json(response, 200, {}));
    onTestFinished(server.close);
    const secret = writeIn(scratchFolder(), "secret", "swordfish");
    process.env.MANIM_TEST_SECRET = "swordfish";
    expect(await manimAvailability()).toEqual({ sandboxed: true });
    expect(
      await tryEach({
        file: reading(secret),
        workingFolder: reading(join(ROOT, "package.json")),
        variable: 'os.environ["MANIM_TEST_SECRET"]',
        inherited: `"swordfish" in ${reading("/proc/1/environ")}`,
        server: `urllib.request.urlopen("${server.url}").status`,
        sameNetwork: `os.readlink("/proc/self/ns/net") == "${readlinkSync("/proc/self/ns/net")}"`,
        capabilities: `int(${reading("/proc/self/status")}.split("CapEff:")[1].split()[0], 16)`,
        writable:
          '[path for path in ["/", "/dev", "/dev/shm", sys.prefix, *sys.path[1:], "/scene"] if os.access(path, os.W_OK)]',
        uncountedMemory: '__import__("ctypes").CDLL(None).shmget(0, 4096, 0o1600)',
      }),
    ).toEqual({
      file: "FileNotFoundError",
      workingFolder: "FileNotFoundError",
      variable: "KeyError",
      inherited: false,
      server: "URLError",
      sameNetwork: false,
      capabilities: 0,
      writable: ["/scene"],
      uncountedMemory: -1,
    });
    expect(server.requests).toEqual([]);
  });

  it("returns neither a file that the result links to nor one that is no video", async () => {
    const secret = writeIn(scratchFolder(), "secret.mp4", "\0\0\0\x20ftypisom moov");
    const leaving = (line) =>
      `${sceneOf("A", "pass")}\n    def render(self):\n        import os; os.makedirs("result/videos"); ${line}`;
    const [linked, forged] = await Promise.all([
      errorOf(leaving(`os.symlink(${JSON.stringify(secret)}, "result/videos/A.mp4")`)),
      errorOf(leaving('open("result/videos/A.mp4", "w").write("<script>")')),
    ]);
    expect(linked).toMatch(/^FileNotFoundError/);
    expect(forged).toMatch(/neither an MP4/);
  });

  const inChildren = (number, work) =>
    `import os, time\nfor _ in range(${number}):\n    if not os.fork():\n        ${work}; time.sleep(300)\ntime.sleep(300)`;

  it.each([
    ["time", { seconds: 0.5 }, "while True: pass", /within 0.5 seconds/],
    ["memory", { memoryBytes: 64 * MB }, `bytearray(${128 * MB})`, /more than 64 MB of memory/],
    ["memory, all told", { memoryBytes: 64 * MB }, inChildren(4, `held = b"x" * ${24 * MB}`), /64 MB of memory/],
    // The kernel refuses first, except to root.
    ["processes", { tasks: 6 }, inChildren(8, "pass"), /more than 6 processes|^BlockingIOError/],
    [
      "space",
      { folderBytes: 2 * MB },
      `for n in "abc": open(n, "wb").write(bytes(${MB}))\n__import__("time").sleep(300)`,
      /2 MB of files/,
    ],
    ["files", { files: 20 }, 'for n in range(30): open(str(n), "w")\n__import__("time").sleep(300)', /than 20 files/],
    ["printing", {}, 'while True: print("x" * 1000)', /printed more than 1 MB/],
    ["its result", { resultBytes: MB }, "import os\nwhile True: os.write(3, bytes(65536))", /came to more than 1 MB/],
  ])("ends a scene at the limit on %s", async (_, limits, code, message) => {
    expect(await errorOf(code, { limits })).toMatch(message);
  });

  it("renders two scenes at once, and kills one that is cancelled to make way for the next", async () => {
    const [first, second, third] = [sleeper(), sleeper(), sleeper()];
    const [early, late] = [new AbortController(), new AbortController()];
    const start = ({ code }, { signal }) => render(code, { signal }).catch(() => "cancelled");
    const calls = [start(first, early), start(second, late)];
    await expect.poll(() => first.isRunning() && second.isRunning()).toBe(true);
    calls.push(start(third, late));
    expect(await errorOf("pass", { limits: { seconds: 0.3 } })).toMatch(/^Other scenes are being rendered/);
    expect(third.isRunning()).toBe(false);

    early.abort();
    await expect.poll(() => [first, second, third].map((one) => one.isRunning())).toEqual([false, true, true]);
    late.abort();
    await expect.poll(() => second.isRunning() || third.isRunning()).toBe(false);
    expect(await Promise.all(calls)).toEqual(["cancelled", "cancelled", "cancelled"]);
  });

  it("takes a scene with it when the server is killed", async () => {
    const transport = overStdio({ MANIM_EXECUTABLE: manimPath });
    const scene = sleeper();
    const answer = call(await connect(transport), scene.code).catch(() => "closed");
    await expect.poll(scene.isRunning).toBe(true);
    process.kill(transport.pid, "SIGKILL");
    await expect.poll(scene.isRunning).toBe(false);
    expect(await answer).toBe("closed");
  });

  it("notices a new venv in a project's root, and shows its packages but nothing around or among them", async () => {
    const project = join(scratchFolder(), "my project");
    const run = (python, ...args) => execFileSync(python, args, { encoding: "utf8" }).trim();
    const packagesOf = (python) => run(python, "-c", "import site; print(site.getsitepackages()[0])");
    const [base, python] = [join(dirname(manimPath), "python"), join(project, "bin", "python")];
    run(base, "-m", "venv", "--without-pip", project);
    const packages = packagesOf(python);
    const [bin, data] = [scratchFolder(), join(packages, "data")];
    configure({ MANIM_EXECUTABLE: "", PATH: [bin, dirname(BUBBLEWRAP)].join(delimiter), FOOTNOTE_DATA_DIR: data });
    expect((await manimAvailability()).problem).toBeDefined();

    // The second line is what an editable install of the project leaves.
    const paths = writeIn(packages, "paths.pth", `${packagesOf(base)}\n${project}\n`);
    const command = writeIn(join(project, "bin"), "manim", `#!/bin/sh\n'''exec' "${python}" "$0" "$@"\n' '''\n`, 0o755);
    symlinkSync(command, join(bin, "manim"));
    const secrets = { env: writeIn(project, ".env", "KEY=1"), data: writeIn(data, "secret", "2") };
    expect(await manimAvailability()).toEqual({ sandboxed: true });
    expect(
      await tryEach({ packages: `bool(${reading(paths)})`, env: reading(secrets.env), data: reading(secrets.data) }),
    ).toEqual({ packages: true, env: "FileNotFoundError", data: "FileNotFoundError" });
  });

  it("is used where there is one, whatever MANIM_WITHOUT_SANDBOX says, and limits space on an old bubblewrap", async () => {
    const bin = scratchFolder();
    const old = `#!/bin/sh\nif [ "$1" = --help ]; then echo --tmpfs; else exec "${BUBBLEWRAP}" "$@"; fi\n`;
    writeIn(bin, "bwrap", old, 0o755);
    configure({ PATH: bin, ...WITHOUT_SANDBOX });
    expect(await manimAvailability()).toEqual({ sandboxed: true });
    const code = `for n in "abc": open(n, "wb").write(bytes(${MB}))\n__import__("time").sleep(300)`;
    expect(await errorOf(code, { limits: { folderBytes: 2 * MB } })).toMatch(/2 MB of files/);
  });
});

describe.skipIf(!manimPath)("where no sandbox is to be had", () => {
  it("is off, and says why", async () => {
    const bin = scratchFolder();
    configure({ PATH: bin });
    const mark = join(bin, "ran");
    expect(await errorOf(`open(${JSON.stringify(mark)}, "w")`)).toMatch(
      /apt install bubblewrap.*MANIM_WITHOUT_SANDBOX/,
    );
    expect(existsSync(mark)).toBe(false);

    writeIn(bin, "bwrap", '#!/bin/sh\n[ "$1" = --help ] && exit\necho "bwrap: Permission denied" >&2; exit 1\n', 0o755);
    expect((await manimAvailability()).problem).toMatch(/\(bwrap: Permission denied\).*AppArmor.*container/);

    const { platform } = process;
    onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
    Object.defineProperty(process, "platform", { value: "darwin" });
    expect((await manimAvailability()).problem).toMatch(/needs Linux/);
  });

  it("runs if told to in so many words, with a clean environment, limits and nothing left behind", async () => {
    configure({ PATH: scratchFolder(), MANIM_TEST_SECRET: "swordfish", ...WITHOUT_SANDBOX });
    expect(await manimAvailability()).toEqual({ sandboxed: false });
    const [tool] = (await (await inProcess()).listTools()).tools;
    expect(tool.annotations).toMatchObject({ destructiveHint: true, openWorldHint: true });

    const { variable, folder } = await tryEach({
      variable: 'os.environ["MANIM_TEST_SECRET"]',
      folder: "os.getcwd().encode().hex()",
    });
    expect(variable).toBe("KeyError");
    expect(existsSync(Buffer.from(folder, "hex").toString())).toBe(false);
    expect(await errorOf(`bytearray(${128 * MB})`, { limits: { memoryBytes: 64 * MB } })).toMatch(/64 MB of memory/);

    const scene = sleeper();
    const cancel = new AbortController();
    const answer = render(scene.code, { signal: cancel.signal }).catch(() => "cancelled");
    await expect.poll(scene.isRunning).toBe(true);
    cancel.abort();
    await expect.poll(scene.isRunning).toBe(false);
    expect(await answer).toBe("cancelled");
  });
});
