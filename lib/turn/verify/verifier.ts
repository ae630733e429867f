import { figuresIn } from "@/lib/language/numbers";
import type { Entail } from "@/lib/models/entailment";
import { claimsOf } from "./claims";
import { isTelling, type KnownFigures, traceFigures } from "./figures";
import { inContext, judge } from "./judge";
import type { ChatJudge } from "./judge-by-chat";
import { judgeMultilingual } from "./judge-multilingual";
import type { MeaningIndex, Neighbours } from "./meaning-index";
import { coveringExcerpts, rankExcerpts, type Wanted } from "./premise";
import { type IndexedExcerpt, type SourceIndex, termsOf } from "./source-index";
import { isStray, isStrayAcrossLanguages } from "./strays";
import type { Place } from "./tables";
import type { Check, Ground, SentenceVerdict } from "./verdicts";
import { overlapOf } from "./words";

export interface Sentence {
  text: string;
  language: string;
  /** The question, line or sentence that it leans on. */
  context: string;
  /** Indexes into the sources. */
  cited: number[];
}

/** What an answer had besides its sources. */
export interface Surroundings {
  /** The person's own words, less any name that their documents lack. */
  asked: string;
  figures: KnownFigures;
}

type Confirmed = Omit<KnownFigures, "given">;

export const NO_FIGURES: Confirmed = { results: [], stated: [] };

export const withFigures = <Known extends Confirmed>(known: Known, ...more: Confirmed[]): Known => ({
  ...known,
  results: [known, ...more].flatMap(({ results }) => results),
  stated: [known, ...more].flatMap(({ stated }) => stated),
});

export interface SentenceCheck extends Check {
  /** The figures that it has confirmed, which later sentences may work with. */
  figures: Confirmed;
  /** The sources that it should cite. */
  cites: number[];
}

/** The excerpts that a claim may rest on. */
interface Candidates {
  wanted: Wanted;
  ranked: IndexedExcerpt[];
  covering: IndexedExcerpt[];
  /** Whether the claim and those excerpts are English. If not, `neighbours` has them by meaning, once there is a model. */
  isEnglish: boolean;
  neighbours?: Neighbours;
}

const WORST_FIRST: SentenceVerdict[] = ["contradicted", "unsupported", "unchecked", "supported"];
const NEAREST = 6;
/** The least share of a claim's words that a source must have: to stay cited beside a better one, and to be cited by words alone. */
const SHARE = { kept: 0.4, attributed: 0.6 };
/** Where a claim says that something is, which no source says of itself. */
const PAGE =
  /[(,]? ?\b(?:(?:on|see|from|in) )?(?:(?:pages?|pp?\.) ?\d+(?:(?:[-–]| and )\d+)?|the (?:first|last) page)\)?/gi;
const OTHER_PAGE =
  /(?:(?<!\p{L})(?:auf |en la |na |à la |на |في )?(?:seiten?|s\.|p[áa]g(?:inas?|\.)|страниц\p{L}*|стр\.|sayfa|(?:ال)?صفحة|पृष्ठ|पेज) ?\p{Nd}+(?:[-–]\p{Nd}+)?|第? ?\p{Nd}+ ?(?:页(?<=第.*)|ページ(?=[目にで）)]))|\d+\. sayfa\p{L}*)/giu;
/** A reference of the text's own, or of a source that it quotes. */
const REFERENCE = / ?\[\d{1,3}\]/g;

function groundsOf(excerpts: IndexedExcerpt[], places: Place[]): Ground[] {
  return [...new Set(excerpts)].map((excerpt) => {
    const cells = places.flatMap((place) => (place.excerpt === excerpt && place.cell) || []);
    return {
      source: excerpt.source,
      span: [excerpt.start, excerpt.end],
      cells: cells.length ? [...new Set(cells)].map(({ start, end }) => [start, end]) : undefined,
    };
  });
}

/** Says whether sources bear a sentence out: by its figures exactly, and by an entailment model and its words together. */
export class Verifier {
  constructor(
    private readonly entail: Entail,
    private readonly meanings: MeaningIndex,
    private readonly chatJudge?: ChatJudge,
  ) {}

  /** A sentence is as well borne out as the worst of its claims. */
  async check(sentence: Sentence, sources: SourceIndex, surroundings: Surroundings): Promise<SentenceCheck> {
    const checks: SentenceCheck[] = [];
    let { context } = sentence;
    const { language } = sentence;
    const whole = language === "en" ? sentence.text : sentence.text.replace(OTHER_PAGE, "");
    for (const text of claimsOf(whole.replace(PAGE, "").replace(REFERENCE, ""), language)) {
      const figures = withFigures(surroundings.figures, ...checks.map((check) => check.figures));
      checks.push(await this.checkClaim({ ...sentence, text, context }, sources, { ...surroundings, figures }));
      context = text;
    }
    const verdict = WORST_FIRST.find((each) => checks.some(({ verdict }) => verdict === each)) ?? "unchecked";
    const deciding = checks.filter((check) => check.verdict === verdict);
    const grounds = deciding.flatMap(({ grounds = [] }) => grounds);
    return {
      verdict,
      reason: deciding[0]?.reason,
      grounds: grounds.length ? [...new Map(grounds.map((each) => [JSON.stringify(each), each])).values()] : undefined,
      figures: verdict === "supported" ? withFigures(NO_FIGURES, ...checks.map(({ figures }) => figures)) : NO_FIGURES,
      cites: [...new Set(deciding.flatMap(({ cites }) => cites))],
    };
  }

  /** An English claim is judged in English first. What that leaves unsupported may come from a source in another language. */
  private async checkClaim(claim: Sentence, index: SourceIndex, surroundings: Surroundings): Promise<SentenceCheck> {
    const { text, language, context, cited } = claim;
    const [terms, contextTerms] = [termsOf(text), termsOf(context)];
    const wanted = { terms, contextTerms, figures: figuresIn(text, language), cited };
    const ranked = rankExcerpts(wanted, index);
    const found = { wanted, ranked, covering: coveringExcerpts(wanted, ranked, index) };
    const isEnglish = (each: { language: string }): boolean => each.language === "en";
    const isAllEnglish = index.excerpts.every(isEnglish);
    const english =
      isEnglish(claim) && found.covering.every(isEnglish) && (isAllEnglish || index.excerpts.some(isEnglish))
        ? await this.decide(claim, index, surroundings, { ...found, isEnglish: true })
        : undefined;
    if (english && (isAllEnglish || english.verdict !== "unsupported")) return english;

    const neighbours = await this.meanings.neighboursOf(
      { ...claim, text: inContext(text, terms, context) },
      ranked,
      index,
    );
    if (english && neighbours?.closest[0]?.excerpt.language === "en") return english;
    const covering = neighbours?.closest.slice(0, NEAREST).map(({ excerpt }) => excerpt) ?? found.covering;
    return this.decide(claim, index, surroundings, { ...found, covering, neighbours, isEnglish: false });
  }

  private async decide(
    claim: Sentence,
    index: SourceIndex,
    { asked, figures }: Surroundings,
    { wanted: { terms, contextTerms }, ranked, covering, neighbours, isEnglish }: Candidates,
  ): Promise<SentenceCheck> {
    const { text, language, cited } = claim;
    const nearest = [...new Set([...covering, ...ranked.slice(0, NEAREST)])];
    const origins = traceFigures(text, language, { terms, contextTerms, nearest, index, known: figures });
    const places = origins.flatMap((origin) => origin.places);
    const nothing = { figures: NO_FIGURES, cites: [] };

    const misread = origins.find(({ type }) => type === "other cell");
    if (misread) {
      const grounds = groundsOf(
        misread.places.map(({ excerpt }) => excerpt),
        misread.places,
      );
      const reason = `The table has “${misread.written}” in another row or column.`;
      return { ...nothing, verdict: "contradicted", reason, grounds };
    }

    const stray = origins.find((origin) =>
      isEnglish ? isStray(origin) : isStrayAcrossLanguages(origin, text, covering[0], index),
    );
    const whole = { ...claim, terms, asked, origins, covering, ranked };
    const judgement = isEnglish
      ? await judge(whole, index, this.entail)
      : ((neighbours && (await judgeMultilingual(whole, neighbours, index, this.entail))) ??
        (stray ? undefined : await this.chatJudge?.(whole, index)));
    // A stray figure is contradicted only by words that have another in its place.
    const hasRival = judgement?.excerpts[0]?.figures.some(({ kind }) => kind === stray?.figure.kind || kind === "word");
    if (stray && !(judgement?.verdict === "contradicted" && hasRival))
      return { ...nothing, verdict: "unsupported", reason: `“${stray.written}” is not in the sources.` };

    if (!judgement || judgement.verdict === "unchecked") {
      // It still gets the citation that its figures or its words point to.
      const holder = origins.find(isTelling)?.places[0]?.excerpt;
      const best = holder ?? covering[0];
      const shareOf = (some: Set<string>): number => overlapOf(some, best ? [best.source] : [], index);
      const isTaken =
        holder ||
        judgement?.excerpts.length ||
        Math.max(shareOf(terms), shareOf(terms.difference(termsOf(asked)))) >= SHARE.attributed;
      const grounds = best && (cited.length ? cited.includes(best.source) : isTaken) ? groundsOf([best], places) : [];
      const reason = judgement?.reason ?? `The checking model${isEnglish ? "" : " for other languages"} is not loaded.`;
      const cites = cited.length ? cited : grounds.map(({ source }) => source);
      return { ...nothing, verdict: "unchecked", reason, grounds, cites };
    }
    // Words cannot tell whether a source in another language bears on the claim.
    const isTranslated = (source: number): boolean =>
      index.excerpts.some((each) => each.source === source && each.language !== language);
    const kept = cited.filter(
      (source) => overlapOf(terms, [source], index) >= SHARE.kept || (!isEnglish && isTranslated(source)),
    );
    const { verdict, reason, excerpts } = judgement;
    const grounds = groundsOf(excerpts, verdict === "supported" ? places : []);
    if (verdict !== "supported") return { ...nothing, verdict, reason, grounds };
    return {
      verdict,
      grounds,
      figures: {
        results: origins.flatMap((origin) => ("statement" in origin ? origin.figure : [])),
        stated: origins.flatMap(({ type, figure }) => (type === "found" && figure.kind !== "year" ? figure : [])),
      },
      cites: grounds.length ? [...grounds.map(({ source }) => source), ...(cited.length > 1 ? kept : [])] : cited,
    };
  }
}
