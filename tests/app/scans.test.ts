import { copyFileSync, existsSync, mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterAll, afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { describe as statusLine } from "@/components/documents/document-state";
import { getDocument, getPageText, retryDocument } from "@/lib/documents/documents";
import { fetchData } from "@/lib/documents/ocr/data";
import { LANGUAGES } from "@/lib/documents/ocr/languages";
import { ReaderProcess } from "@/lib/documents/reading/reader-process";
import { uploadDocument } from "@/lib/documents/upload";
import { ocrRegistry } from "../doubles/registry";
import { scratchFolder } from "../support/environment";
import { addScan, drawPdf } from "../support/hard-pdfs";
import { configure, idle, newThread, runFootnote } from "../support/in-process";

/** Debian's packages of Tesseract's data, which `.ci/run` installs with the fonts. In CI their absence is a failure. */
const TESSDATA = "/usr/share/tesseract-ocr/5/tessdata";
const hasData =
  process.env.CI || ["rus", "deu", "ara", "jpn"].every((code) => existsSync(`${TESSDATA}/${code}.traineddata`));
if (!hasData)
  console.warn("The tests of OCR in other languages need tesseract-ocr-{rus,deu,ara,jpn}, and are skipped.");

const ENGLISH = ["The inspector visited the boathouse on Tuesday.", "She found the slipway winch badly corroded."];
const RUSSIAN = [
  "Инспектор осмотрел лодочный сарай во вторник.",
  "Лебедка оказалась сильно повреждена ржавчиной.",
  "Новую нужно установить до начала зимы.",
];
const GERMAN = [
  "Die Prüferin besuchte das Bootshaus am Dienstag.",
  "Sie fand die Winde völlig verrostet und ließ sie sperren.",
  "Eine neue muss noch vor dem Winter eingebaut werden.",
];
const ARABIC = [
  "زار المفتش مرسى القوارب يوم الثلاثاء الماضي",
  "ووجد أن الرافعة القديمة قد أصابها الصدأ",
  "ويجب تركيب رافعة جديدة قبل فصل الشتاء",
];
const JAPANESE = [
  "検査官は火曜日にボート小屋を訪れました。",
  "古い機械はひどくさびていることが分かりました。",
  "冬が来る前に新しいものに交換してください。",
];
const GEORGIAN = [
  "ინსპექტორი სამშაბათს ნავსადგომს ეწვია.",
  "მან ნახა, რომ ჯალამბარი ძალიან დაჟანგულია.",
  "ახალი ზამთრამდე უნდა დამონტაჟდეს.",
];

const scanOf = (...pages) =>
  drawPdf(async (pdf) => {
    for (const { lines, ...options } of pages.map((page) => (Array.isArray(page) ? { lines: page } : page)))
      await addScan(pdf, lines, { font: "DejaVu Sans", ...options });
  });

describe.skipIf(!hasData)("a scan in another language", async () => {
  runFootnote();
  const registry = await ocrRegistry(TESSDATA);
  let tessdata;
  beforeEach(() => {
    const FOOTNOTE_MODELS_DIR = scratchFolder();
    tessdata = join(FOOTNOTE_MODELS_DIR, "tessdata");
    configure({ EMBEDDING_PROVIDER: "none", FOOTNOTE_MODELS_DIR });
    for (const name of ["npm_config_registry", "NPM_CONFIG_REGISTRY"]) vi.stubEnv(name, registry.url);
    Object.assign(registry, { isDown: false, halfway: undefined, downloads: [] }).requests.length = 0;
  });
  afterEach(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  });
  afterAll(() => registry.close());

  async function read(...pages) {
    const { actor, upload } = await newThread();
    const document = await upload(await scanOf(...pages));
    const retry = async () => {
      await retryDocument(actor, document.id);
      await idle();
      return getDocument(actor, document.id);
    };
    return { document, retry, text: (page = 1) => getPageText(actor, document.id, page) };
  }

  it("fetches its data once, shows how far that has got, and starts the next page from its language", async () => {
    const gate = Promise.withResolvers();
    registry.halfway = () => gate.promise;
    const steps = vi.spyOn(ReaderProcess.prototype, "recognise");
    const { actor, id: threadId } = await newThread();
    const content = Readable.from([await scanOf(RUSSIAN, RUSSIAN.toReversed())]);
    const { id } = await uploadDocument(actor, threadId, { name: "a.pdf", content, password: async () => undefined });
    await expect
      .poll(async () => statusLine(await getDocument(actor, id)), { timeout: 80_000 })
      .toMatch(/^2 pages · fetching Russian for OCR, [345]\d% · /)
      .finally(gate.resolve);
    await idle();
    expect(await getDocument(actor, id)).toMatchObject({ status: "ready", unreadPages: [], ocrDownload: null });
    expect(await getPageText(actor, id, 2)).toContain(RUSSIAN[0]);
    expect(registry.downloads).toEqual(["rus"]);
    expect(steps.mock.calls.filter(([{ page }]) => page === 2).map(([{ codes }]) => codes)).toEqual([["rus", "eng"]]);
  });

  it.each([
    ["in order from the right", { lines: ARABIC, font: "Noto Naskh Arabic" }, ARABIC[0]],
    ["with no spaces in Japanese", { lines: JAPANESE, font: "Noto Sans CJK JP" }, JAPANESE[2]],
    ["with its accents, upside down too", { lines: GERMAN, upsideDown: true }, GERMAN[1]],
  ])("is read %s", async (_, page, line) => {
    expect(await (await read(page)).text()).toContain(line);
  });

  it("asks for nothing if it is English, and does with English data for plain German when offline", async () => {
    expect(await (await read(ENGLISH, { lines: ENGLISH, upsideDown: true }, [])).text(2)).toContain(ENGLISH[1]);
    expect(registry.requests).toEqual([]);
    registry.isDown = true;
    expect(await (await read(GERMAN)).text()).toContain(GERMAN[2]);
  });

  it("is kept when offline, with the cause, and read once its data has been put in the folder", async () => {
    registry.isDown = true;
    const { document, retry, text } = await read(RUSSIAN);
    expect(document.error).toMatch(/page 1\. .*Russian.*could not be reached.*The file is kept/);
    mkdirSync(tessdata, { recursive: true });
    copyFileSync(join(TESSDATA, "rus.traineddata"), join(tessdata, "rus.traineddata"));
    expect((await retry()).status).toBe("ready");
    expect(await text()).toContain(RUSSIAN[0]);
  });

  it("gives no nonsense for the part of a page that lacks its data, and that page is read on a retry", async () => {
    registry.isDown = true;
    const { document, retry, text } = await read([...ENGLISH, ...RUSSIAN]);
    expect(statusLine(document)).toMatch(/could not read page 1 · The OCR data for Russian/);
    expect(await text()).toBe(ENGLISH.join("\n"));
    registry.isDown = false;
    expect(await retry()).toMatchObject({ status: "ready", unreadPages: [], ocrProblem: null });
    expect(await text()).toBe([...ENGLISH, ...RUSSIAN].join("\n"));
  });

  it("is named, and not indexed, in a script that has no data", async () => {
    registry.isDown = true;
    const { document, text } = await read(ENGLISH, GEORGIAN);
    expect([document.unreadPages, await text(2)]).toEqual([[2], ""]);
  });

  it("leaves nothing of a download that was cut off or killed, and shares the next between jobs", async () => {
    const fetchGerman = () =>
      fetchData(
        LANGUAGES.find(({ code }) => code === "deu"),
        async () => {},
      );
    mkdirSync(join(tessdata, ".new-killed"), { recursive: true });
    utimesSync(join(tessdata, ".new-killed"), 0, 0);
    registry.halfway = (response) => response.destroy();
    await expect(fetchGerman()).rejects.toThrow("German could not be fetched");
    expect(readdirSync(tessdata)).toEqual([]);
    Object.assign(registry, { halfway: undefined, downloads: [] });
    await Promise.all([fetchGerman(), fetchGerman()]);
    expect([registry.downloads, readdirSync(tessdata)]).toEqual([["deu"], ["deu.traineddata"]]);
  });
});
