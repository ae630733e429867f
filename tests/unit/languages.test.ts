import * as fc from "fast-check";
import { expect, it } from "vitest";
import { languageOf, mainLanguage } from "@/lib/language/detect";
import { isStandingWish, rememberRequest } from "@/lib/memory/requests";
import { proposalsByRule } from "@/lib/memory/rules";
import { replyIn } from "@/lib/modes/assistant/replies";
import { Bm25Index, searchLexically } from "@/lib/search/bm25";
import { subjectOf } from "@/lib/search/subject";
import { tokenise } from "@/lib/search/tokenise";
import { placeIn } from "@/lib/turn/understand/place";

it.each([
  ["Wo wohne ich?", "de"],
  ["¿Cuánto cuesta el alquiler?", "es"],
  ["Kira ne kadar ve ne zaman ödenir?", "tr"],
  ["Я ем мясо.", "ru"],
  ["Я живу в Києві.", "uk"],
  ["من در تهران زندگی می‌کنم", "fa"],
  ["私は学生です", "ja"],
  ["我的iPhone多少钱", "zh"],
  ["Oh ok", "en"],
  ["Texas barbecue?", "en"],
  ["I live in Köln.", "en"],
  ["What does 你好 mean in a formal letter?", "en"],
  ["42", "en"],
  ["Http://127.0.0.1:8080/mirror.pdf", "en"],
  ["Summarise https://news.example/politique/la-reforme-des-retraites", "en"],
])("takes %j for %s", (text, language) => expect(languageOf(text)).toBe(language));

it("calls a text English only if nearly all of it is", () => {
  const english = "The tenant pays the rent on the first day of each month.";
  const german = "Der Mieter zahlt die Miete am ersten Tag des Monats.";
  expect(mainLanguage([...Array(20).fill(english), german])).toBe("en");
  expect(mainLanguage([english, english, german])).toBe("de");
});

it.each([
  ["Kundigungsfristen", "Die Kündigungsfrist ist in dem Vertrag geregelt."],
  ["STRASSE", "Wir wohnen in der alten Straße."],
  ["alergica", "Soy alérgico a los cacahuetes y a las nueces."],
  ["résilier", "La résiliation se fait par une lettre."],
  ["sozlesme", "Bu sözleşmenin süresi bir yıl olarak belirlendi."],
  ["ISTANBUL", "Ben uzun zamandır İstanbul ve çevresinde yaşıyorum."],
  ["Казань", "Мой брат живёт в Казани."],
  ["ещё ёлка", "Еще одна елка стоит во дворе."],
  ["إيجار", "يدفع المستأجر الرسوم والايجار كل شهر"],
  ["35", "عمري ٣٥ سنة"],
  ["किताब", "विद्यार्थियों के पास किताबें हैं"],
  ["押金", "押金是三个月的房租"],
  ["ｶﾞｲﾄﾞ ＵＳＢ", "USBのガイドを読む"],
  ["1200", "Die Miete beträgt 1.200 Euro im Monat."],
  ["서울", "저는 서울에 살아요"],
])("finds %j in %j, among texts in other languages", (query, text) => {
  const index = new Bm25Index().add("other", "There is nothing of the kind in this one, 200.").add("wanted", text);
  expect(searchLexically([index], query)).toMatchObject([{ id: "wanted", coverage: 1 }]);
});

it("matches no text by a language's commonest words", () => {
  const index = new Bm25Index().add("ru", "Я не ем мясо, и это так.").add("de", "Ich bin in der Stadt und es ist gut.");
  for (const query of ["И что я не так делаю?", "Was ist der Sinn und wo bin ich?"])
    expect(searchLexically([index], query)).toEqual([]);
});

it("tokenises any text, in any language", () => {
  const languages = "ar bg da de el en es fi fr hi hu it ja nl no pt ro ru sv ta tr uk und zh".split(" ");
  const letters = fc.constantFrom(..."aeinstğüабвеиймнптαεοςالوةنकािीं 1,.");
  const text = fc.oneof(fc.string({ unit: letters, maxLength: 30 }), fc.string({ unit: "grapheme" }));
  fc.assert(
    fc.property(text, fc.constantFrom(...languages), (each, language) => tokenise(each, language).every(Boolean)),
    { numRuns: 3_000, examples: [["парламента constructor", "bg"]] },
  );
});

it.each([
  ["Merk dir, dass ich in Köln wohne.", "Ich wohne in Köln."],
  ["Recuerda que soy alérgico a los cacahuetes", "Soy alérgico a los cacahuetes."],
  ["Souviens-toi que j'ai deux chats", "J'ai deux chats."],
  ["Lembre-se de que moro no Porto", "Moro no Porto."],
  ["Запомни, что я не ем мясо", "Я не ем мясо."],
  ["Şunu aklında tut: kedimin adı Pamuk", "Kedimin adı Pamuk."],
  ["تذكر أنني أسكن في دبي", "أسكن في دبي."],
  ["याद रखना कि मैं पुणे में रहता हूँ", "मैं पुणे में रहता हूँ।"],
  ["记住：我对花生过敏", "我对花生过敏。"],
  ["私は東京に住んでいると覚えておいて", "私は東京に住んでいる。"],
  ["don't forget my budget is $5,000.", "My budget is $5,000."],
  ["I write C++, please remember that.", "I write C++."],
  ["Erinnerst du dich, wo ich wohne?", undefined],
  ["你还记得我住在哪里吗？", undefined],
  ["Ich kann mir keine Namen merken.", undefined],
  [`Explain this: ${"lorem ipsum ".repeat(30)}`, undefined],
  ["Use read_note", undefined],
  ["save this to notes.txt", undefined],
  ["Corrige ça : I live in Oslo", undefined],
])("reads %j as a request to remember %j", (message, content) => {
  expect(rememberRequest(message)?.content).toBe(content);
});

it("tells a standing wish from a habit, and from a wish for one answer", () => {
  const asked = rememberRequest("Merk dir: Antworte ab jetzt immer in Stichpunkten").content;
  expect([asked, isStandingWish(asked)]).toEqual(["Antworte ab jetzt immer in Stichpunkten.", true]);
  for (const wish of ["Antworte bitte immer so kurz wie möglich.", "以后请都用中文回答。"])
    expect(proposalsByRule(wish)).toMatchObject([{ kind: "preference", content: wish }]);
  for (const other of ["Ich trinke morgens immer Tee.", "Schreib das in Stichpunkten.", "I always walk to work."])
    expect(isStandingWish(other)).toBe(false);
});

it.each([
  ["Vergiss bitte, dass ich in Köln wohne", "forget", "ich in Köln wohne"],
  ["请忘掉我的住址", "forget", "我的住址"],
  ["Busca en internet el horario del Prado", "search", "el horario del Prado"],
])("finds the subject of %j", (message, kind, subject) => expect(subjectOf(message, kind)).toBe(subject));

it.each([
  ["Was steht auf Seite 6?", ["6"]],
  ["Lies die Seiten 3 bis 5", ["3", "4", "5"]],
  ["¿Qué dice la última página?", ["last"]],
  ["Que dit la troisième page ?", ["3"]],
  ["Что на 6-й странице?", ["6"]],
  ["6. sayfada ne yazıyor?", ["6"]],
  ["ماذا في الصفحة ٥؟", ["5"]],
  ["पेज ४ पर क्या है", ["4"]],
  ["第十二页写了什么", ["12"]],
  ["３ページ目には何がありますか", ["3"]],
  ["Fasse es auf 2 Seiten zusammen", undefined],
  ["Résume-le en une page", undefined],
  ["1ページで要約して", undefined],
  ["Que lit-on en page dix-sept ?", ["17"]],
  ["Yirmi yedinci sayfada ne var?", ["27"]],
  ["What is on second page?", ["2"]],
  ["Find the page on pets, and read that page first", undefined],
  ["What was U.S. 2022 revenue, and the p95 latency?", undefined],
])("finds in %j the pages %j", (message, pages) => expect(placeIn(message)?.pages).toEqual(pages));

it("finds a numbered part by its name in other languages", () => {
  expect(["Was regelt Artikel 5?", "Что в таблице 2?"].map((message) => placeIn(message))).toEqual([
    { kind: "section", number: "5" },
    { kind: "table", number: "2" },
  ]);
});

it.each([
  ["yes", ["Ja, bitte", "Sí", "да", "نعم", "是的", "はい、お願いします", "हाँ", "evet", "yes, forget it all"]],
  ["no", ["Nein danke", "不要", "不是", "لا", "keep it"]],
  ["undo", ["Mach das rückgängig", "撤销", "oops, undo that"]],
  [undefined, ["Ja, aber nur das erste", "ok wait", "ja?", "是谁", "yes no", "bitte"]],
])("takes as %s: %j", (says, replies) => expect(replies.map(replyIn)).toEqual(replies.map(() => says)));
