import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withDates } from "@/lib/language/time/write-dates";
import { instant, isDated, mentionsIn, nearness, periodsAsked } from "@/lib/memory/periods";
import { readQuestion } from "@/lib/memory/recall/question";

const ZONE = "Pacific/Auckland";
const NOW = new Date("2025-06-18T09:00+12:00"); // a Wednesday there, and Tuesday in most places
const day = (time) => (Number.isFinite(time) ? new Date(time).toLocaleDateString("sv", { timeZone: ZONE }) : "…");
const asked = (question) => periodsAsked(question, NOW, ZONE).periods.map(({ from, to }) => `${day(from)} ${day(to)}`);
const lines = (text) => text.split(/\s*[|\n]\s*/).filter(Boolean);

describe.each(
  Object.entries({
    "2025-06-17 2025-06-18": `gestern | Gestern? | Was habe ich gestern gegessen? | Was war gestern Morgen? | ayer | ¿Qué comí ayer? | Qu'ai-je dit hier ?
      O que comi ontem? | Что я ел вчера? | Dün ne yedim? | Dünkü toplantı nasıldı? | أمس | ماذا أكلت بالأمس؟ | मैंने कल क्या खाया? | 我昨天晚上吃了什么？ | 昨日何を食べた？`,
    "2025-06-16 2025-06-17": `vorgestern | Was war am Montag? | anteayer | el lunes pasado | avant-hier | lundi dernier | na segunda-feira passada
      в прошлый понедельник | geçen pazartesi | قبل يومين | يوم الاثنين الماضي | पिछले सोमवार | 前天 | 一昨日 | 两天前`,
    "2025-06-15 2025-06-16": `vor drei Tagen | hace tres días | il y a 3 jours | há três dias | три дня назад | üç gün önce | قبل ٣ أيام | قبل ثلاثة أيام
      ३ दिन पहले | तीन दिन पहले | 三天前 | ３日前`,
    "2025-05-26 2025-05-27": "vor dreiundzwanzig Tagen | yirmi üç gün önce | двадцать три дня назад | 二十三天前",
    "2025-06-09 2025-06-16": `letzte Woche | in der vergangenen Woche | la semana pasada | la semaine dernière | na semana passada | на прошлой неделе
      неделю назад | geçen hafta | gecen hafta | الأسبوع الماضي | पिछले हफ्ते | 上周 | 上個星期 | 先週
      Di cosa abbiamo parlato la settimana scorsa? | O czym rozmawialiśmy w zeszłym tygodniu?`,
    "2025-06-11 2025-06-12": "letzte Woche Mittwoch | el miércoles de la semana pasada | 上周三 | 先週の水曜日",
    "2025-06-14 2025-06-16": "letztes Wochenende | el fin de semana pasado | на прошлых выходных | 上周末 | 先週末",
    "2025-05-01 2025-06-01": `letzten Monat | el mes pasado | le mois dernier | no mês passado | в прошлом месяце | geçen ay | قبل شهر | पिछले महीने | 上个月 | 先月`,
    "2025-03-01 2025-04-01": `im März | Wo war ich im März? | en marzo | en mars | em março | в марте | Mart'ta | mart ayında | في مارس | في آذار | मार्च में | 三月 | 3月に何をした？`,
    "2024-03-01 2024-04-01": `im März 2024 | im März letzten Jahres | en marzo de 2024 | в марте 2024 года | Mart 2024'te | मार्च २०२४ में | 去年三月 | 2024年3月`,
    "2024-10-01 2024-11-01": "im Oktober | en octubre | в октябре | 十月",
    "2026-04-03 2026-04-04": `am 3.4.2026 | Was ist am 03/04/2026? | ¿Qué tengo el 03/04/2026? | Que se passe-t-il le 03/04/2026 ? | Что будет 03.04.2026?
      03/04/2026 tarihinde ne var? | ماذا لدي في ٠٣/٠٤/٢٠٢٦؟ | 3 de abril de 2026 | 3 апреля 2026 г. | 3 अप्रैल 2026 को | 2026年4月3日 | 令和8年4月3日に何がある？
      Qu'est-ce qui est prévu le 3 avr. 2026 ?`,
    "2026-03-04 2026-03-05": "What is on 03/04/2026? | Dentist 03/04/2026 | Was the call at 10 am 03/04/2026?",
    "2025-03-01 2025-06-01": `zwischen März und Mai | de marzo a mayo | с марта по май | Mart'tan Mayıs'a kadar | بين مارس ومايو | मार्च से मई तक | 从三月到五月 | 3月から5月まで`,
    "2025-03-01 …":
      "seit März | seit dem 1. März | desde marzo | depuis mars | с марта | Mart'tan beri | منذ مارس | मार्च से | 3月以降",
    "… 2020-01-01":
      "Wo habe ich vor 2020 gewohnt? | ¿Dónde vivía antes de 2020? | до 2020 года | 2020'den önce nerede yaşadım? | 2020 से पहले | 2020年之前",
    "2025-06-15 2025-06-19":
      "in den letzten drei Tagen | en los últimos 3 días | за последние три дня | son üç günde | 最近三天",
    "2024-06-01 2024-09-01": "letzten Sommer | el verano pasado | l'été dernier | прошлым летом | geçen yaz",
  }),
)("%s", (period, questions) => {
  it.each(lines(questions))("is what %j asks about", (question) => expect(asked(question)).toEqual([period]));
});

it.each(
  lines(`Guten Morgen! | Was trinke ich jeden Morgen? | was trinke ich jeden morgen | Wer wohnt hier? | Ich bin hier | So ist es | ¿Qué tomo por la mañana?
    Eu moro no Rio de Janeiro | O Marco gosta do mar | Pazar nerede? | Ocak bozuldu | كم مرة في اليوم؟ | 我以前天天跑步 | 日本周边有什么？
    Who is Chris Hoy? | Did A. J. Ayer like the 3 Mars rovers? | Is the tag an old one? | It was a dun horse`),
)("%j names no time", (text) => {
  expect(asked(text)).toEqual([]);
  expect(isDated(text)).toBe(false);
});

it("reads no day that does not exist", () => expect(asked("Was war am 31.2.2026?")).toEqual([]));

it.each(
  lines(
    "Ich war gestern da | Llegué ayer | Я был там в марте | Geçen hafta taşındım | وصلت أمس | पिछले महीने आया | 我上个月搬家了 | 先週引っ越した",
  ),
)("%j is dated", (text) => expect(isDated(text)).toBe(true));

it.each(
  lines(`Worüber haben wir letzte Woche gesprochen? | ¿De qué hablamos la semana pasada? | De quoi avons-nous parlé la semaine dernière ?
    Sobre o que conversamos na semana passada? | О чём мы говорили на прошлой неделе? | Geçen hafta ne hakkında konuştuk? | عن ماذا تحدثنا الأسبوع الماضي؟
    पिछले हफ़्ते हमने किस बारे में बात की थी? | 我们上周聊了什么？ | 先週は何について話しましたか？`),
)("%j has a time and no topic", (question) => {
  expect(readQuestion(question, NOW, ZONE)).toMatchObject({
    topic: "",
    periods: [{ from: +new Date("2025-06-09T00:00+12:00") }],
  });
});

it.each([
  ["Was habe ich letzte Woche über Tulpen gesagt?", "Tulpen"],
  ["我上周说了什么关于房租的事？", "房租"],
])("%j keeps its topic", (question, topic) => expect(readQuestion(question, NOW, ZONE).topic).toContain(topic));

it.each(
  lines(`Ich bin gestern nach Köln gezogen. → Ich bin am 17. Juni 2025 nach Köln gezogen.
    Gestern war ich in Berlin. → Am 17. Juni 2025 war ich in Berlin.
    Morgen fliege ich nach Rom. → Am 19. Juni 2025 fliege ich nach Rom.
    Ich war heute Morgen beim Arzt. → Ich war am 18. Juni 2025 morgens beim Arzt.
    Seit gestern bin ich krank. → Seit dem 17. Juni 2025 bin ich krank.
    Ich habe letzte Woche gekündigt. → Ich habe in der Woche vom 9. Juni 2025 gekündigt.
    Ich habe vor drei Jahren geheiratet. → Ich habe im Jahr 2022 geheiratet.
    Ich habe letztes Jahr im März geheiratet. → Ich habe im März 2024 geheiratet.
    Ich jogge jeden Morgen. | Guten Morgen, ich heiße Jan. | Ich wohne hier. | Die Zeitung von gestern ist weg.
    Im letzten Jahr meines Studiums war ich in Rom. | Ich lese „Heute“ gern. | Mein Lieblingslied ist „Was gestern war“. | Ich war in den letzten drei Tagen krank.
    Ayer adopté un gato. → El 17 de junio de 2025 adopté un gato.
    Tengo cita mañana por la mañana. → Tengo cita el 19 de junio de 2025 por la mañana.
    Me mudé el mes pasado. → Me mudé en mayo de 2025.
    Vivo aquí desde hace tres años. → Vivo aquí desde 2022.
    Me casé hace dos años. → Me casé en 2023.
    Corro por la mañana. | Hoy en día trabajo en casa. | Hace tres años que vivo aquí.
    J'ai déménagé hier. → J'ai déménagé le 17 juin 2025.
    Hier soir, j'ai vu Léa. → Le 17 juin 2025 au soir, j'ai vu Léa.
    Le journal d'hier est perdu. | Il y a sept jours dans une semaine.
    Comecei o curso na semana passada. → Comecei o curso na semana de 9 de junho de 2025.
    Adotei um gato ontem. → Adotei um gato em 17 de junho de 2025.
    Moro aqui há três anos. | Deixei o banco e hoje sou professora. | Früher war ich Lehrer, heute bin ich Koch.
    Я вчера переехал в Казань. → Я 17 июня 2025 года переехал в Казань.
    В прошлом месяце я уволился. → В мае 2025 года я уволился.
    Прошлая неделя была тяжёлой. | У меня планы на завтра. | Я болел два-три дня назад. | Я болел два или три дня назад.
    Dün bir kedi sahiplendim. → 17 Haziran 2025 tarihinde bir kedi sahiplendim.
    Geçen yıl evlendim. → 2024 yılında evlendim.
    Dünkü toplantı iptal oldu. | Sınavdan üç gün önce hastalandım. | Dünden beri hastayım.
    انتقلت إلى دبي أمس. → انتقلت إلى دبي في 17 يونيو 2025.
    تزوجت قبل ٣ سنوات. → تزوجت في عام ٢٠٢٢.
    أشرب القهوة مرتين في اليوم. | أعيش هنا منذ ثلاث سنوات.
    मैंने पिछले महीने नौकरी बदली। → मैंने मई 2025 में नौकरी बदली।
    मैं कल दिल्ली जाऊँगा। | मैं आज कल घर से काम करता हूँ। | परीक्षा से तीन दिन पहले मैं बीमार था।
    我昨天搬到了上海。 → 我2025年6月17日搬到了上海。
    我上个月换了工作。 → 我2025年5月换了工作。
    我以前天天跑步。 | 我三天前往北京。
    昨日、大阪に引っ越しました。 → 2025年6月17日に、大阪に引っ越しました。
    先月から東京で働いています。 → 2025年5月から東京で働いています。
    娘の名前は明日香です。 | 出発の3日前に予約します。
    Hoy is my dog's name. | My favourite philosopher is Ayer. | Я завтра їду до Києва, бо там живе моя сестра.`).map(
    (line) => line.split(" → "),
  ),
)("dates %j", (said, dated = said) => {
  expect(withDates(said, NOW, ZONE).text).toBe(dated);
});

it.each(["Ich bin gestern umgezogen.", "Я вчера переехал.", "Dün taşındım.", "我昨天搬家了。", "وصلت أمس."])(
  "reads back the date that it writes into %j",
  (said) => {
    const { text, happenedAt } = withDates(said, NOW, ZONE);
    expect(happenedAt).toEqual(new Date("2025-06-17T00:00+12:00"));
    expect(mentionsIn(text, new Date("2030-01-01"), ZONE)).toMatchObject([{ from: +happenedAt }]);
  },
);

it.each([
  ["Europe/Berlin", "2025-03-31T12:00Z", "2025-03-30T00:00+01:00", 23],
  ["America/New_York", "2025-11-03T12:00Z", "2025-11-02T00:00-04:00", 25],
  ["America/Santiago", "2025-09-08T12:00Z", "2025-09-07T01:00-03:00", 23],
  ["+05:45", "2025-01-01T18:20Z", "2025-01-01T00:00+05:45", 24],
])("yesterday in %s at %s began at %s, and had %i hours", (zone, now, began, hours) => {
  for (const word of ["yesterday", "gestern"])
    expect(mentionsIn(word, new Date(now), zone)).toMatchObject([
      { from: +new Date(began), to: +new Date(began) + hours * 3_600_000 },
    ]);
});

it("counts an earlier March by the same zone", () => {
  const { periods } = periodsAsked("im März", NOW, ZONE);
  const at = (time) => nearness(instant(+new Date(time)), periods);
  expect([at("2023-03-01T00:01+13:00"), at("2023-02-28T23:59+13:00") < 0.7]).toEqual([0.7, true]);
});

it("gives real periods, in place, for any jumble of such words", () => {
  const words = lines(
    "vor | 3 | 999 | 0 | Jahren | gestern | bis | März | 31. | 2024 | İ | 😀 | ⟦ | 月 | 十三 | 日 | 前 | с | марта | по | أمس | $& | de | a | ayer | 𠮷",
  );
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words)), fc.constantFrom("", " "), (parts, space) => {
      const text = parts.join(space);
      for (const mention of mentionsIn(text, NOW, ZONE)) {
        expect(text.startsWith(mention.text, mention.index)).toBe(true);
        expect(mention.from).toBeLessThan(mention.to);
      }
      expect(withDates(text, NOW, ZONE).text).not.toMatch(/⟧|undefined|NaN/);
    }),
    { numRuns: 500 },
  );
});
