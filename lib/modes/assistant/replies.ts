import { fold, foldedWords } from "@/lib/language/words";

/** A bare yes, no or undo. A yes deletes, so a message counts only if it has no other word than these. */

const WORDS = {
  yes: `y yes yeah yep yup ok okay sure confirm do go ja jawohl genau klar mach sí vale claro dale adelante confirmo oui ouais vas sim pode isso
    да ага давай конечно подтверждаю evet tamam olur نعم أجل أيوه ايوا موافق تمام हाँ हां जी ठीक haan 是 好 对 對 确认 確認 确定 確定 可以 はい ええ うん`,
  no: "n no nope cancel dont keep nein nee non não нет отмена hayır vazgeç لا كلا नहीं nahi 不 否 取消 いいえ やめて キャンセル",
  undo: "undo rückgängig deshacer deshaz annuler annule desfazer desfaz верни отмени geri تراجع वापस 撤销 撤銷 撤回 戻して 取り消",
};
/** They may stand beside any of those. */
const COURTESIES = `please thanks ahead it them that all everything bitte danke das es alles machen por favor gracias sil te vous plaît merci obrigado obrigada
  пожалуйста спасибо это всё lütfen al من فضلك شكرا कृपया है लो 的 请 請 吧 了 要 用 谢谢 お願いします ください 元に して し`;
/** Beside a yes only. */
const FORGET =
  "forget delete vergiss lösch lösche olvídalo bórralo oublie supprime esquece apaga забудь удали unut انس احذف भूल जाओ 忘掉 删除 刪除 忘れて 消して";

export type Says = keyof typeof WORDS;

const listOf = (words: string): string[] => fold(words).split(/\s+/);

/** Chinese and Japanese have no spaces, so the known words are taken off the front, the longest first. */
function wordsOf(text: string, known: string[]): string[] {
  const unspaced = known.filter((word) => /^[\u3040-\u9fff]/.test(word)).sort((a, b) => b.length - a.length);
  const spaced = fold(text)
    .replace(/['’]/g, "")
    .replace(new RegExp(unspaced.join("|"), "g"), " $& ");
  return spaced.split(/\s+/).flatMap((part) => (unspaced.includes(part) ? part : foldedWords(part)));
}

const OTHERS: Record<Says, string[]> = {
  undo: listOf(`${COURTESIES} ${WORDS.no} oops wait mach`),
  yes: listOf(`${COURTESIES} ${FORGET}`),
  no: listOf(`${COURTESIES} wait 是`),
};

export function replyIn(text: string): Says | undefined {
  if (text.length >= 60 || /[?？؟]/.test(text)) return undefined;
  return (["undo", "no", "yes"] as const).find((says) => {
    const own = listOf(WORDS[says]);
    const known = [...own, ...OTHERS[says]];
    const words = wordsOf(text, known);
    return words.some((word) => own.includes(word)) && words.every((word) => known.includes(word));
  });
}
