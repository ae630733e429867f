import { expect, it } from "vitest";
import { figuresIn, unitIn } from "@/lib/language/numbers";
import { sentenceSpans } from "@/lib/language/sentences";

it.each([
  ["1.234,56", "de", [1_234.56]],
  ["1 234,56", "ru", [1_234.56]],
  ["1,23,456", "hi", [123_456]],
  ["1.500 o 1,500 pesos, y 1,5 kilos", "es", [1_500, 1_500, 1.5]],
  ["٢٣٬٥٠٠ و ٢٫٢٥٦", "ar", [23_500, 2.256]],
  ["₹२,५०,०००", "hi", [250_000]],
  ["１２，８００．５円", "ja", [12_800.5]],
  ["2023，150", "zh", [2023, 150]],
  ["3.6亿元和5000万元", "zh", [3.6e8, 5e7]],
  ["2億、3千萬", "zh", [2e8, 3e7]],
  ["1億2000万円と１２万８０００円", "ja", [1.2e8, 128_000]],
  ["两年，一百二十五人，三千五百万元，千万别忘", "zh", [2, 125, 35e6]],
  ["4,5 Mio. Euro, 3 Mrd und eine Billion", "de", [4.5e6, 3e9, 1e12]],
  ["dreißig Tage, zweihundertfünfzig Euro", "de", [30, 250]],
  ["2,4 млрд рублей, к 3 миллионам, 12 тыс. штук", "ru", [2.4e9, 3e6, 12_000]],
  ["в течение тридцати пяти дней", "ru", [35]],
  ["2 लाख 50 हजार और 1.2 करोड़", "hi", [250_000, 12e6]],
  ["4,5 bin lira, 3 milyonu, 5 bina, yirmi beş gün", "tr", [4_500, 3e6, 5, 25]],
  ["3 milyon 2023 yılında", "tr", [3e6, 2023]],
  ["2 mil millones y doscientos cincuenta mil", "es", [2e9, 250_000]],
  ["48 M€ sur 48 m, quatre-vingt-dix jours", "fr", [48e6, 48, 90]],
  ["duas semanas e 1,5 bilhão", "pt", [2, 1.5e9]],
  ["خلال ثلاثين يومًا، 5 ملايين", "ar", [30, 5e6]],
  ["drei", "en", []],
])("reads %j in %s", (text, language, values) => {
  expect(figuresIn(text, language).map(({ value, scale }) => value * scale)).toEqual(values);
});

it.each([
  ["%60'ı", "tr", 60],
  ["yüzde 7,5", "tr", 7.5],
  ["百分之三十", "zh", 30],
  ["１２％", "ja", 12],
  ["١٥٪", "ar", 15],
  ["15 في المئة", "ar", 15],
  ["4 प्रतिशत", "hi", 4],
  ["5 процентов", "ru", 5],
  ["zwölf Prozent", "de", 12],
])("takes %j in %s for a percentage", (text, language, value) => {
  expect(figuresIn(text, language)).toMatchObject([{ kind: "percent", value }]);
});

it("places a figure in the text as it is written", () => {
  const text = "कुल ५० हज़ार रुपये";
  expect(figuresIn(text, "hi").map(({ start, end }) => text.slice(start, end))).toEqual(["५० हज़ार"]);
});

it.each([
  ["Umsatz (in Mio. €)\t2022\t2023", "de", 1e6],
  ["单位：万元\n收入\t120", "zh", 1e4],
  ["Показатель, тыс. руб.\t2022", "ru", 1e3],
  ["Der Umsatz stieg auf 3 Millionen Euro.", "de", undefined],
])("finds the unit of %j", (text, language, unit) => {
  expect(unitIn(text, language)).toBe(unit);
});

it.each([
  [["Die Wohnung wird am 3. März übergeben. ", "Haustiere, z. B. Katzen, sind erlaubt."]],
  [["Das Haus wurde im 19. Jahrhundert gebaut. ", "Es hat die Nummer 12. ", "Es kostet 2 Mio. Euro inkl. Garten."]],
  [["Bu köprü 2. Dünya Savaşı sırasında yapıldı. ", "Şimdi kapalı."]],
  [["А. С. Пушкин жил в г. Москве до 1811 г. ", "Потом он уехал."]],
  [["保修三年。", "可以退货吗？", "可以！"]],
  [["ऋण सात वर्ष का है। ", "ब्याज कम है।"]],
  [["هل المكتبة مفتوحة؟ ", "نعم."]],
  [["The score was 3. ", "April had the best result of the year."]],
])("finds the sentences of %j", (sentences) => {
  const text = sentences.join("");
  expect(sentenceSpans(text).map((span) => text.slice(...span))).toEqual(sentences);
});
