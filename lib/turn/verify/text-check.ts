import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { logError } from "@/lib/errors";
import { languageOf } from "@/lib/language/detect";
import { type Block, parseBlocksPausing } from "@/lib/language/markdown";
import { type Figure, figuresIn } from "@/lib/language/numbers";
import { LIMITS } from "@/lib/limits";
import { type Entail, entailmentModel } from "@/lib/models/entailment";
import { meaningModel, type Vectorise } from "@/lib/models/meaning";
import { pacer } from "@/lib/pacing";
import { type Citation, citationsInPausing } from "@/lib/turn/evidence/citations";
import type { ChatJudge } from "./judge-by-chat";
import { MeaningIndex } from "./meaning-index";
import { kindOf } from "./sentence-kinds";
import { SourceIndex, type SourceText, termsOf } from "./source-index";
import { type Statement, statementsIn } from "./statements";
import { languageOfText } from "./text-language";
import { NO_FIGURES, type Sentence, type SentenceCheck, type Surroundings, Verifier, withFigures } from "./verifier";
import { overlapOf } from "./words";

/** What a text is checked against. */
export interface Material {
  sources: SourceText[];
  /** How many of the sources, from the first, the text may cite by number. The others are tools' results. */
  numbered: number;
  /** The message that the text answers. */
  question?: string;
  /** Names in that message which the documents lack. */
  absent?: string[];
  /** Texts whose figures were worked out before, and texts that were confirmed before. */
  results?: string[];
  stated?: string[];
  /** The text may add what no source says, so a sentence that cites none is not marked for that. */
  mayAdd?: boolean;
}

export interface CheckingModels {
  entail: Entail;
  /** Asked only outside English. */
  vectorise: Vectorise;
  /** Asked outside English, where those two give no answer. */
  chatJudge?: ChatJudge;
}

export const checkingModels = (signal?: AbortSignal): CheckingModels => ({
  entail: entailmentModel(signal),
  vectorise: meaningModel(signal),
});

export type CheckedStatement = Statement & { check: SentenceCheck };

export interface CheckedText {
  statements: CheckedStatement[];
  citations: Citation[];
  /** A sentence says that the sources do not hold something. */
  declines?: boolean;
}

const IS_QUESTION = /[?？؟]["”')]*$/;
/** Between two readings of a growing text, each of which parses its open block again. */
const PAUSE_MS = 30;
const BARE_DENIAL = new Set(["no"]);
/** Where a text may add to its sources: the least share of a sentence's words that they must have for it to be judged. */
const ABOUT_SOURCES = 0.5;

const unchecked = (reason: string): SentenceCheck => ({ verdict: "unchecked", reason, figures: NO_FIGURES, cites: [] });
function failed(error: unknown): SentenceCheck {
  logError("checking a sentence", error);
  return unchecked("The check failed.");
}
const ADDED = unchecked("This is not from your sources.");
const figuresOf = (texts: string[] = []): Figure[] => texts.flatMap((text) => figuresIn(text, languageOf(text, "en")));

/** Checks a text's sentences in order, and can begin while the text is still being written. */
export class TextCheck {
  private readonly verifier: Verifier;
  private readonly meanings: MeaningIndex;
  private readonly index: Promise<SourceIndex>;
  /** By what a check depends on, so that no sentence is checked twice. Undefined for one that states no fact. */
  private readonly done = new Map<string, SentenceCheck | undefined>();
  private readonly declined = new Set<string>();
  private blocks: Block[] = [];
  private working: Promise<unknown> | undefined;
  private waiting: string | undefined;
  private finishing = false;
  private deadline = Number.POSITIVE_INFINITY;

  constructor(
    private readonly material: Material,
    { entail, vectorise, chatJudge }: CheckingModels,
    private readonly signal?: AbortSignal,
  ) {
    this.meanings = new MeaningIndex(vectorise);
    this.verifier = new Verifier(entail, this.meanings, chatJudge);
    this.index = breathe().then(() => SourceIndex.of(material.sources));
  }

  /** Sets to work on the finished sentences of the text so far, and returns at once. */
  follow(text: string): void {
    this.waiting = text;
    if (this.working || this.finishing) return;
    // A failure shows again in `finish`.
    this.working = this.catchUp()
      .catch(() => {})
      .finally(() => {
        this.working = undefined;
      });
  }

  /** What is not done within so many seconds is left unchecked. */
  async finish(text: string, seconds: number): Promise<CheckedText> {
    this.finishing = true;
    this.deadline = Date.now() + seconds * 1_000;
    await this.working;
    return this.read(text, true);
  }

  private async catchUp(): Promise<void> {
    await this.index;
    while (this.waiting !== undefined && !this.finishing) {
      const text = this.waiting;
      this.waiting = undefined;
      await this.read(text, false);
      await sleep(PAUSE_MS);
    }
  }

  private async read(text: string, isWhole: boolean): Promise<CheckedText> {
    const { sources, numbered, question = "", absent = [], results, stated } = this.material;
    const index = await this.index;
    const pause = pacer();
    this.blocks = await parseBlocksPausing(text, pause, this.blocks);
    const citations = await citationsInPausing(text, numbered, this.blocks, pause);
    const all = await statementsIn(text, this.blocks, citations, pause);
    const opening = all.slice(0, 20).map((each) => each.text);
    const around = languageOfText(opening.join(" "), question, index.language);
    const asked = absent.reduce((rest, name) => rest.replaceAll(name, ""), question);
    const titles = [...new Set(sources.map(({ title = "" }) => title))].join(" ").replaceAll("_", " ");
    let figures = {
      given: figuresIn(`${asked} ${titles}`, around),
      results: figuresOf(results),
      stated: figuresOf(stated),
    };

    const statements: CheckedStatement[] = [];
    // The last sentence of a growing text may yet go on, or gain a citation.
    for (const [at, statement] of (isWhole ? all : all.slice(0, -1)).entries()) {
      this.signal?.throwIfAborted();
      const numbers = [...statement.citations.flatMap(({ numbers }) => numbers), ...(statement.rowCites ?? [])];
      const own = {
        text: statement.text,
        context: statement.context || question,
        cited: numbers.map((number) => number - 1),
      };
      const key = JSON.stringify(own);
      const isLate = at >= LIMITS.checkedSentences || Date.now() > this.deadline;
      if (!this.done.has(key)) {
        await (isLate ? pause() : breathe().then(pause));
        const sentence = { ...own, language: languageOf(own.text, around) };
        this.done.set(key, await this.check(sentence, index, { asked, figures }, isLate));
      }
      const check = this.done.get(key);
      if (!check) continue;
      if (check.figures !== NO_FIGURES) figures = withFigures(figures, check.figures);
      statements.push({ ...statement, check });
    }
    const declines = all.some((each) => this.declined.has(each.text));
    return { statements: statements.every(({ check }) => check === ADDED) ? [] : statements, citations, declines };
  }

  private async check(
    sentence: Sentence,
    index: SourceIndex,
    surroundings: Surroundings,
    isLate: boolean,
  ): Promise<SentenceCheck | undefined> {
    const { text, language, cited } = sentence;
    const { numbered, mayAdd } = this.material;
    const terms = termsOf(text);
    if (terms.isSubsetOf(BARE_DENIAL) || IS_QUESTION.test(text)) return undefined;
    const isOwn = mayAdd && !cited.length;
    const unjudged =
      isLate || text.length > LIMITS.checkedSentenceCharacters
        ? unchecked("The text is too long for all of it to be checked.")
        : isOwn && overlapOf(terms, [...index.sources.keys()], index) < ABOUT_SOURCES
          ? ADDED
          : undefined;
    // Outside English a sentence's kind takes a model, which is not asked about one that will not be judged.
    const kind = unjudged && language !== "en" ? "claim" : await kindOf(text, language, this.meanings);
    if (kind === "declines") {
      this.declined.add(text);
      return undefined;
    }
    const check = unjudged ?? (await this.verifier.check(sentence, index, surroundings).catch(failed));
    // Advice that a source gives, or speaks against, is judged like any other sentence.
    const isUngrounded = check.verdict === "unsupported" || (check.verdict === "unchecked" && !check.grounds?.length);
    // The multilingual model finds almost any advice implied by a few sentences together.
    const isImplied = language !== "en" && check.verdict !== "contradicted" && (check.grounds?.length ?? 0) > 1;
    if ((isUngrounded || isImplied) && kind === "advice") return undefined;
    if (check === ADDED || (isOwn && check.verdict !== "contradicted" && !check.grounds)) return ADDED;
    const grounds = check.grounds?.filter(({ source }) => source < numbered);
    return {
      ...check,
      grounds: grounds?.length ? grounds : undefined,
      cites: check.cites.filter((source) => source < numbered),
    };
  }
}
