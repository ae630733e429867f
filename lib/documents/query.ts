const DOCUMENT =
  "(?:(?:this|these|the|my|our) (?:attached |uploaded )?(?:pdf|document|doc|file|paper|report|manual|article|text)s?)";
const FRAMING = new RegExp(
  `\\b(?:(?:according to|based on|in|from) ${DOCUMENT}|what (?:does|do) ${DOCUMENT} say(?: about| on)?)\\b[,:]?`,
  "gi",
);

/** A question without the words that only say where to look, which no passage contains. */
export function withoutFraming(question: string): string {
  const rest = question.replace(FRAMING, " ").trim();
  return /[\p{L}\p{N}]/u.test(rest) ? rest : question;
}
