import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { getPageText } from "@/lib/documents/documents";
import { placePassage } from "@/lib/documents/highlights";
import { ReaderProcess } from "@/lib/documents/reading/reader-process";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { browserPath, openBrowser } from "../support/browser";
import { glyphPdf } from "../support/hard-pdfs";
import { configure, newThread, runFootnote } from "../support/in-process";

runFootnote();

let reader;
afterAll(() => reader?.close());

async function read(bytes) {
  reader ??= new ReaderProcess();
  await reader.open([bytes], { name: "file.pdf" });
  const { layout, needsOcr } = await reader.page(1);
  return { text: layout.text, needsOcr };
}

const fromLeft = (text) => [...text].reverse();

describe("glyphs", () => {
  it.each([
    ["a syllable whose vowel is drawn first", [{ actual: "कि", glyphs: ["\0", "क"] }, ..."ताब"], "किताब"],
    ["a Latin ligature with no character", [..."of", { actual: "fi", glyphs: ["\0"] }, ..."ce"], "office"],
    ["a symbol whose own text is private", [..."是 ", { actual: "\uf078", glyphs: ["☒"] }], "是 ☒"],
    ["radicals and compatibility ideographs", [..."⻢⼭⻄\uf90a"], "马山西金"],
    ["Chinese that is spread out", ["押", 250, "金", 250, ..."30", 250, "元"], "押金30元"],
    ["Chinese with spaces of its own", [..."押金 30 元"], "押金 30 元"],
    ["Korean with gaps for spaces", [..."漢 유급", 250, ..."휴가"], "漢 유급 휴가"],
    ["imitation bold, letter by letter", ["谢", -480, "谢", "谢", -480, "谢"], "谢谢"],
    ["imitation bold, word by word", [..."押金", -980, ..."押金"], "押金"],
    ["a glyph that is drawn last, into a gap", ["क", 500, "ग", -1000, "ख"], "कखग"],
    ["Hebrew that is drawn from the right", ["ש", -1000, "ל", -1000, "ו", -1000, "ם"], "שלום"],
    ["an Arabic mark drawn before its letter", ["ا", "\u064b", ..."ركش"], "شكرًا"],
    ["brackets given as characters", fromLeft("מחיר (כולל מס) סופי"), "מחיר (כולל מס) סופי"],
    ["brackets given as they look", fromLeft("מחיר )כולל מס( סופי"), "מחיר (כולל מס) סופי"],
    ["a range of years in Arabic", [..."1995-1990 ", ...fromLeft("في الفترة")], "في الفترة 1990-1995"],
    ["a Hebrew word in English", [..."We say ", ...fromLeft("שלום"), ..." at 9."], "We say שלום at 9."],
    ["a row of a Hebrew table", [..."120", 3000, ..."35", 3000, ...fromLeft("מחיר")], "מחיר\t35\t120"],
  ])("are read as written: %s", async (_, glyphs, written) => {
    expect(await read(glyphPdf(glyphs))).toEqual({ text: written, needsOcr: false });
  });

  it("that stand for the wrong letters send their page to OCR, and are kept meanwhile", async () => {
    const text = "ɟकताब और ɟदन में िलए जै<ी बात";
    expect(await read(glyphPdf([...text]))).toEqual({ text, needsOcr: true });
  });
});

describe.skipIf(!browserPath)("a paragraph that Chromium printed", () => {
  let [browser, page] = [];
  beforeAll(async () => {
    browser = await openBrowser();
    page = await browser.newPage();
  });
  afterAll(() => browser.close());

  async function print(text, style = "") {
    await page.setContent(`<p dir="auto" style="font: 14px sans-serif; ${style}">${text}</p>`);
    return page.pdf({ format: "A3" });
  }

  it.each([
    ["Hindi", "किरायेदार प्रत्येक महीने की 5 तारीख़ तक राशि देगा, और क्षति की पूर्ति स्वयं करेगा।"],
    ["Bengali", "বিশ্ববিদ্যালয়ের শিক্ষার্থীরা গ্রন্থাগার থেকে পাঁচটি বই নিতে পারবেন।"],
    ["Thai", "ผู้เช่าต้องชำระค่าน้ำเดือนละ 250 บาท ภายในวันที่ 5"],
    ["Arabic", "يدفع المستأجر 4,500 درهم شهرياً (شاملاً الضريبة) عبر Apple Pay، ولا يتأخَّر عن ١٥ يوماً."],
    ["Hebrew", "החוזה נחתם ב-15 במרץ (בשעה 9:30), והעמלה היא 2.5% דרך PayPal."],
    ["pointed Hebrew", "שָׁלוֹם עֲלֵיכֶם"],
  ])("in %s is read as written", async (_, text) => {
    expect(await read(await print(text))).toEqual({ text, needsOcr: false });
  });

  it.each([
    [
      "Chinese",
      "押金是三个月房租（含税），共计12000元，马上在西门的ATM支付，见附页。".repeat(4),
      "text-align: justify",
    ],
    [
      "Japanese in columns",
      "敷金は家賃の三か月分（税込）とし、長期の不在はWebで管理会社へ連絡する".repeat(3),
      "writing-mode: vertical-rl",
    ],
    ["Arabic", Array(6).fill("يدفع المستأجر أجرة البيت في أول كل شهر").join(" "), ""],
  ])("in %s is joined across its line ends", async (_, text, style) => {
    expect((await read(await print(text, `inline-size: 400px; ${style}`))).text).toBe(text);
  });

  it("from right to left has its first words highlighted at the right", async () => {
    await configure({ EMBEDDING_PROVIDER: "none" });
    const thread = await newThread();
    const text = "השוכר ישלם את דמי השכירות בתחילת כל חודש";
    const { id } = await thread.upload(await print(text), "a.pdf");
    expect(await getPageText(thread.actor, id, 1)).toBe(text);
    const [passage] = (await searchThread(thread.actor, thread.id, { query: "השוכר" })).passages;
    const boxOf = async (input) => (await placePassage(thread.actor, id, passage.id, input)).boxes[0];
    const [[left, , right], [from, , to]] = [await boxOf({}), await boxOf({ spans: "0-5" })];
    expect(to).toBe(right);
    expect(from).toBeGreaterThan((left + right) / 2);
  });
});
