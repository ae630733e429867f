/** What numbered parts of a document are called. A Russian name is given without its ending. */
export const PART_NAMES: Record<string, string[]> = {
  section: [
    ...[
      "section",
      "chapter",
      "clause",
      "article",
      "Abschnitt",
      "Kapitel",
      "Artikel",
      "Paragraph",
      "Paragraf",
      "Ziffer",
    ],
    ...["sección", "capítulo", "cláusula", "artículo", "chapitre", "seção", "secção", "artigo", "madde", "bölüm"],
    ...["раздел", "глав", "пункт", "стать", "المادة", "الفصل", "البند", "القسم", "धारा", "अध्याय", "खंड"],
  ],
  appendix: ["appendix", "Anhang", "Anlage", "anexo", "annexe", "приложени", "الملحق", "परिशिष्ट"],
  table: ["table", "Tabelle", "tabla", "tableau", "tabela", "tablo", "таблиц", "الجدول", "तालिका"],
  figure: ["figure", "Abbildung", "figura", "şekil", "рисун", "الشكل", "चित्र"],
  item: ["item"],
  note: ["note"],
};
