/**
 * The Python that renders a scene. It is a string so that it survives bundling, and it takes the place of Manim's
 * command, which prompts, draws errors in boxes and leaves its result in a folder that the host would have to read.
 *
 * It reads a job as JSON from standard input. To standard output it writes a line of JSON and then the video or the
 * still. The scene runs in the same process and can forge all of that, so the host trusts none of it.
 */
export const DRIVER = String.raw`
import glob, json, linecache, os, re, sys, textwrap, threading, time, traceback, types

FILE = "scene.py"
DEFAULTS = """[CLI]
pixel_width = 1280
pixel_height = 720
frame_rate = 30
disable_caching = True
progress_bar = none
verbosity = ERROR
"""


class Refusal(Exception):
    pass


def confine(job):
    if os.name != "posix":
        return
    import resource

    for name, value in job["rlimits"].items():
        kind = getattr(resource, name)
        hard = resource.getrlimit(kind)[1]
        value = value if hard == resource.RLIM_INFINITY else min(value, hard)
        try:
            resource.setrlimit(kind, (value, value))
        except (ValueError, OSError):
            if job["sandboxed"]:
                raise
    # The encoder starts threads by the number of cores, and on a large machine would pass the limit on those.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-4:])
    if not job["sandboxed"]:
        threading.Thread(target=die_with, args=(os.getppid(),), daemon=True).start()


def die_with(parent):
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, 9)


def choose(module, name):
    from manim import Scene

    defined = [value for value in vars(module).values() if isinstance(value, type)]
    scenes = {cls.__name__: cls for cls in defined if issubclass(cls, Scene) and cls.__module__ == module.__name__}
    if name in scenes:
        return scenes[name]
    leaves = [cls for cls in scenes.values() if not any(cls in other.__mro__[1:] for other in scenes.values())]
    if not leaves:
        raise Refusal("The code defines no scene. Write a subclass of Scene with a construct(self) method.")
    if len(leaves) > 1:
        raise Refusal("The code defines several scenes. Set scene to one of: " + ", ".join(scenes) + ".")
    return leaves[0]


def render(code, name):
    with open("manim.cfg", "w") as file:
        file.write(DEFAULTS)
    linecache.cache[FILE] = (len(code), None, code.splitlines(True), FILE)
    module = sys.modules["scene"] = types.ModuleType("scene")
    module.__file__ = FILE
    exec(compile(code, FILE, "exec"), vars(module))

    from manim import config

    scene = choose(module, name)
    # Whatever the code has asked for, the result is an MP4 or a PNG, here, and no player opens.
    if config.transparent:
        config.transparent = False
    if config.format in ("gif", "mov", "webm"):
        config.format = "mp4"
    config.preview = False
    config.media_dir = media = os.path.abspath("result")
    scene().render()

    for pattern in ("videos/**/*.mp4", "images/**/*.png"):
        for path in glob.glob(pattern, root_dir=media, recursive=True):
            if "partial_movie_files" not in path and "sections" not in path.split(os.sep):
                with open(os.path.join(media, path), "rb") as file:
                    return {"scene": scene.__name__}, file.read()
    raise Refusal("The scene made no video or picture. Leave Manim's output settings as they are.")


def latex_complaint():
    for path in sorted(glob.glob("**/Tex/*.log", recursive=True), key=os.path.getmtime)[-1:]:
        with open(path, errors="replace") as file:
            found = re.search(r"^! (.*)\n(?:<.*?>|l\.\d+)?(.*)", file.read(), re.MULTILINE)
        if found:
            return "LaTeX: " + " ".join(filter(None, found.groups()))


def explain(error, code):
    if isinstance(error, Refusal):
        return {"error": str(error)}
    numbers = [number for frame, number in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == FILE]
    if isinstance(error, SyntaxError) and error.filename == FILE:
        message, numbers = type(error).__name__ + ": " + error.msg, [error.lineno]
    else:
        # From Python 3.12 this adds "Did you mean", which costs a model one try fewer.
        described = traceback.TracebackException.from_exception(error).format_exception_only()
        message = "".join(described).strip()
    if "error converting to" in message:
        message = latex_complaint() or message
    if isinstance(error, NameError) and "manim" not in sys.modules:
        message += ". Begin with: from manim import *"
    lines = code.split("\n")
    inmost = list(dict.fromkeys(number for number in reversed(numbers) if number and number <= len(lines)))[:3]
    return {"error": message[:600], "lines": [[number, lines[number - 1].strip()[:160]] for number in inmost]}


def main():
    job = json.loads(sys.stdin.buffer.read())
    result = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    confine(job)
    code, pid = textwrap.dedent(job["code"]), os.getpid()
    try:
        report, media = render(code, job["scene"])
    except BaseException as error:
        report, media = explain(error, code), b""
    if os.getpid() == pid:
        result.write(json.dumps(report).encode() + b"\n")
        result.write(media)
        result.flush()
    # After an error, Manim's encoding thread waits for ever and would hold up an ordinary exit.
    os._exit(0)


main()
`;
