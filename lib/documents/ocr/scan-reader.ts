import { EMPTY_PAGE, type PageLayout } from "@/lib/documents/layout/layout";
import type { ReaderProcess } from "@/lib/documents/reading/reader-process";
import { DataUnavailable, dataFolder, hasData } from "./data";
import { codesFor, ENGLISH, KOREAN, LANGUAGES, languagesFor, type OcrLanguage } from "./languages";
import {
  CONFIDENCE,
  confidenceOf,
  confidenceOfText,
  FEWEST_LETTERS,
  isFragmented,
  isReadable,
  languageRead,
  layoutOf,
  lettersIn,
  linesAbove,
  type Reading,
} from "./reading";

/** So many letters that read badly may be a line in another script. */
const DOUBTFUL_LETTERS = 15;
/** With fewer, a page that reads badly is a picture, and is not tried every way up. */
const LETTERS_TO_TURN = 30;
const NEAR_TIE = 3;
const TURNS = [0, 90, 270, 180];

export interface Scan {
  /** Empty if nothing could be read. */
  layout: PageLayout;
  /** Why some or all of the page is unread, if its data could not be had. */
  problem?: string;
}

const surest = (readings: Reading[]): Reading | undefined =>
  readings.filter(isReadable).sort((a, b) => confidenceOf(b) - confidenceOf(a))[0];

/**
 * Reads one document's scanned pages, and finds their script, language and way up. It runs in the worker and asks the
 * reader's process for one step at a time, so a download falls between two steps, outside the reader's limits.
 */
export class ScanReader {
  /** That of the last page that was read, and the first to try on the next. */
  language: OcrLanguage;
  /** A download that has failed is not tried again for every page. */
  private readonly problems = new Map<OcrLanguage, string>();

  constructor(
    private readonly reader: ReaderProcess,
    earlierCode: string | null,
    private readonly fetchData: (language: OcrLanguage) => Promise<void>,
  ) {
    this.language = LANGUAGES.find((each) => each.code === earlierCode && hasData(each)) ?? ENGLISH;
  }

  async read(page: number): Promise<Scan> {
    const first = await this.recognise(page, this.language, 0);
    const { reading, problem } = await this.findScript(page, first);
    if (!reading) return { layout: EMPTY_PAGE, problem };
    // Beside a script that is missing, a line that is less than sure may be that script, read as nonsense.
    if (problem) return { layout: layoutOf(reading, CONFIDENCE.good), problem };
    return this.inItsLanguage(page, reading);
  }

  /** The best reading in any script and any way up, if there is one that is text. */
  private async findScript(page: number, first: Reading): Promise<{ reading?: Reading; problem?: string }> {
    if (lettersIn(first.lines) < FEWEST_LETTERS) return {};
    const sure = linesAbove(first, CONFIDENCE.sure);
    const doubtful = lettersIn(first.lines) - lettersIn(sure);
    if (isReadable(first) && doubtful < DOUBTFUL_LETTERS) return { reading: first };

    const isUpright = isReadable(first) || lettersIn(linesAbove(first, CONFIDENCE.good)) >= LETTERS_TO_TURN;
    const found = await this.reader.detectScript(page, isUpright ? sure.map(({ box }) => box) : []);
    const readings = [first];
    const likeliest = isUpright ? 0 : (found?.turn ?? 0);
    const mayBeTurned = !isUpright && !found?.isTurnSure && lettersIn(first.lines) >= LETTERS_TO_TURN;
    // On an upright page, a script that seems to be another way up is a picture or a blur.
    const named = found && !(isUpright && found.turn) ? languagesFor(found.script) : [];
    let problem: string | undefined;

    for (const turn of new Set([likeliest, ...(mayBeTurned ? [0] : [])])) {
      for (const language of named) {
        const failure = await this.obtain(language);
        if (failure) {
          if (language === named[0]) problem = failure;
          break;
        }
        if (turn || language !== first.language) readings.push(await this.recognise(page, language, turn, isUpright));
        const best = surest(readings);
        if (best && confidenceOf(best) >= CONFIDENCE.excellent) break;
      }
      if (surest(readings)) return { reading: surest(readings), problem };
    }
    if (problem && isUpright) return { reading: first, problem };
    for (const turn of new Set([likeliest, ...(mayBeTurned ? TURNS : [])])) {
      if (readings.some((each) => each.turn === turn && each.language === first.language)) continue;
      const reading = await this.recognise(page, first.language, turn);
      if (isReadable(reading) && confidenceOfText(reading) >= CONFIDENCE.sure) return { reading };
    }
    // Korean often passes for another script lying on its side, or for none.
    const mayBeKorean = lettersIn(first.lines) >= LETTERS_TO_TURN && !named.includes(KOREAN);
    if (mayBeKorean && !(await this.obtain(KOREAN))) {
      const reading = await this.recognise(page, KOREAN, 0);
      if (isReadable(reading) && confidenceOfText(reading) >= CONFIDENCE.good) return { reading };
    }
    return { problem };
  }

  /** Reads the page again if its words are of another language than the data that read them. */
  private async inItsLanguage(page: number, reading: Reading): Promise<Scan> {
    const language = languageRead(reading);
    let best = reading;
    // Latin data drops an accent that it lacks and stays sure. In other scripts a missing letter shows.
    const isSettled = language.script !== "Latin" && confidenceOf(reading) >= CONFIDENCE.excellent;
    if (language !== reading.language && !isSettled) {
      const problem = await this.obtain(language);
      if (problem && confidenceOfText(reading) < CONFIDENCE.good) return { layout: EMPTY_PAGE, problem };
      const again = problem ? undefined : await this.recognise(page, language, reading.turn);
      // The wrong data is often as sure of a word without its accents, so a near tie goes to the page's language, unless that loses accents.
      const allowance = language === ENGLISH && reading.language.script === "Latin" ? 0 : NEAR_TIE;
      if (again && isReadable(again) && confidenceOf(again) >= confidenceOf(reading) - allowance) best = again;
    }
    this.language = best.language;
    return {
      layout: layoutOf(best, best.language.script === "Latin" ? CONFIDENCE.least : CONFIDENCE.leastOutsideLatin),
    };
  }

  /** Resolves to the problem, if there is one. */
  private async obtain(language: OcrLanguage): Promise<string | undefined> {
    if (hasData(language)) return undefined;
    if (!this.problems.has(language)) {
      await this.fetchData(language).catch((error: unknown) => {
        if (!(error instanceof DataUnavailable)) throw error;
        this.problems.set(language, error.message);
      });
    }
    return this.problems.get(language);
  }

  private async recognise(
    page: number,
    language: OcrLanguage,
    turn: number,
    hasEnglishLines = false,
  ): Promise<Reading> {
    const read = async (asOneBlock: boolean): Promise<Reading> => {
      const recognition = { page, turn, codes: codesFor(language, hasEnglishLines), folder: dataFolder(), asOneBlock };
      return { ...(await this.reader.recognise(recognition)), language, turn };
    };
    const inColumns = await read(false);
    if (language !== KOREAN || !isFragmented(inColumns)) return inColumns;
    const inOneBlock = await read(true);
    const yieldOf = (reading: Reading): number => lettersIn(linesAbove(reading, CONFIDENCE.good));
    return yieldOf(inOneBlock) > 1.1 * yieldOf(inColumns) ? inOneBlock : inColumns;
  }
}
