import { fold } from "./words";

/** The words that say that a figure is rounded. */

const ENGLISH = /(~|≈|\b(about|around|roughly|approximately|nearly|almost|some|over|under|than|close to)) ?\p{Sc}?$/iu;

const UNSPACED = "约 約 近 逾 超 余 多 左右 以上 以下 不到 およそ ほど 程度 前後 くらい ぐらい".split(" ");
/** Arabic joins them to other words. */
const JOINED = "حوالي نحو قرابة تقريب يقارب أكثر أقل".split(" ").map(fold);
const SPACED = new Set(
  fold(`rund etwa ca circa ungefähr knapp gut fast über unter als
  unos unas casi cerca alrededor aproximadamente más menos quase torno mais
  environ près presque quelque plus moins
  около примерно почти порядка более больше свыше менее
  yaklaşık neredeyse civarı civarında civarındadır fazla aşkın üzerinde
  लगभग क़रीब तक़रीबन अधिक ज़्यादा`).split(/\s+/),
);
const REACH = { english: 40, others: 20 };

/** Whether the figure at some place is given as approximate. Outside English the word may stand on either side, and a little way off. */
export function isHedgedAt(text: string, { start, end }: { start: number; end: number }, language: string): boolean {
  if (language === "en") return ENGLISH.test(text.slice(Math.max(0, start - REACH.english), start));
  const around = fold(text.slice(Math.max(0, start - REACH.others), end + REACH.others));
  return (
    ["~", "≈", ...UNSPACED, ...JOINED].some((word) => around.includes(word)) ||
    around.split(/[^\p{L}\p{M}]+/u).some((word) => SPACED.has(word))
  );
}
