import { accentsOptional, fold, folded, IN_WORD } from "@/lib/language/time/spelling";

/** The words of "what did we talk about?" and "what happened?" outside English. A star is any ending. */
const SPACED = [
  `was worüber wovon worum über haben hab habe hatten hatte hast ist war wir ich du dir dich mir uns es denn so alles noch mal
   nochmal eigentlich miteinander um ging los gesprochen besprochen sprach* geredet redete* unterhalten diskutiert gesagt sagte* erzähl*
   gefragt fragte* erwähnt geschrieben passiert* geschah geschehen gemacht thema themen welche`,
  `de sobre acerca qué que cuál* lo te me nos yo tú nosotros hemos he has ha estuvimos estábamos habl* convers* charl* discut* coment*
   dije dijiste dijimos dicho conté contaste contado pregunt* mencion* pasó pasado ocurri* sucedi* hice hicimos tema* cosas recuérdame`,
  `de quoi qu que qui quel* est ce s on a t ai as avons nous je j tu m te me vous il était sur parlé parlions parlait discut* dit
   raconté demandé mentionné évoqué abordé* passé fait sujet* rappelle moi`,
  `sobre de do o que quê qual quais é foi a gente nós eu te lhe me você falamos falámos falei falou falado convers* discut* disse
   dissemos contei pergunt* mencion* aconteceu houve fiz fizemos assunto*`,
  `о об про чём что мы я ты вы тебе тебя вам мне с тобой вами у нас был* говорил* разговаривал* обсуждал* обсудил* общал* беседовал*
   сказал* рассказ* спрашивал* спросил* писал* упомин* произошло случилось происходило делал* напомни* речь шла какие темы`,
  `ne neler neyi neleri nelerden neden hangi konu* hakkında üzerine biz ben sen seninle sana bana konuş* bahset* söyle* dedi* demiş* anlat* sor*
   tartış* oldu olmuştu yaptı* hatırlat`,
  `عن عم عما ماذا ما ماهو الذي التي هو فيم في عنه فيه به لك لي معك كنا نحن أنا تحدث* نتحدث تكلم* نتكلم ناقش* تناقش* قلت* قلنا أخبرت* سألت*
   ذكرت* حدث جرى فعلت فعلنا أي شيء ذكرني`,
  `हम हमने हमारी मैं मैंने तुमने आपने तुमसे आपसे तुम्हें आपको मुझे ने क्या किस किन बारे में पर विषय चीज़ बात बातें बातचीत चर्चा की कीं किया
   कर रहे था थी थे थीं है हुआ हुई कहा बताया पूछा`,
];
/** Written without spaces. Longer words come first. */
const UNSPACED = [
  `我们 我們 咱们 什么 什麼 哪些 讨论 討論 发生 發生 告诉 告訴 话题 話題 内容 事情 关于 關於 聊天 我 你 您 跟 和 都 聊 谈 談 说 說 讲 講 问 問 提 做 到 了 过 過 些 啥 事 的 是 有 呢 吗 嗎 来着`,
  `私たち わたしたち 僕たち について どんな ました ましたっけ でした だった ですか あった ありました 起きた 話し合 話題 相談 会話 こと っけ 私 僕 何 なに 話 言 聞
   してい して した し いた い った は が を に の と か て た ん`,
];

const wordsOf = (list: string): string =>
  accentsOptional(folded(list.split(/\s+/).join("|"))).replaceAll("*", `${IN_WORD}*`);
const PATTERNS = [
  ...SPACED.map((list) => new RegExp(`(?<!${IN_WORD})(?:${wordsOf(list)})(?!${IN_WORD})`, "gu")),
  ...UNSPACED.map((list) => new RegExp(wordsOf(list), "gu")),
];

/** Whether a question, without its words for times, has only such words, all of one language. */
export function asksWhatWasSaid(rest: string): boolean {
  const text = fold(rest);
  return PATTERNS.some((pattern) => !/[\p{L}\p{N}]/u.test(text.replace(pattern, "")));
}
