import { attachDocument } from "@/lib/documents/documents";
import { figuresIn } from "@/lib/language/numbers";
import { sendMessage } from "@/lib/modes/turns";
import { awaitTurn } from "@/lib/runs/follow";
import { oneLine } from "@/lib/text";
import { createThread } from "@/lib/threads/threads";
import { summaryOf } from "@/lib/turn/verify/verdicts";
import { addFile, loadMultilingual, openWorkbench, whenPast } from "./workbench";

/** Asks model-written questions of a generated sheet, and compares the answers with figures that are worked out here. */

interface Sale {
  date: string;
  region: string;
  product: string;
  seller: string;
  units: number;
  revenue: number;
}

function makeSales(count: number): Sale[] {
  let seed = 7;
  const below = (limit: number): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const pick = (values: string): string => values.split(",")[below(values.split(",").length)] ?? "";
  return Array.from({ length: count }, () => {
    const units = 1 + below(20);
    return {
      date: new Date(Date.UTC(2024, 0, 1 + below(731))).toISOString().slice(0, 10),
      region: pick("North,South,East,West"),
      product: pick("Desk,Chair,Floor lamp,Bookcase,Rug"),
      seller: pick("Ana Ruiz,Ben Okoro,Chloé Martin,Dev Patel,Eva Novak,Finn Berg"),
      units,
      revenue: (units * (1_500 + below(30_000))) / 100,
    };
  });
}

const sum = (sales: Sale[], column: "units" | "revenue" = "revenue"): number =>
  sales.reduce((total, sale) => total + sale[column], 0);

/** Threads of messages, each with the figures that its answer must have. With none, no query should be run. */
function threadsFor(sales: Sale[]): [message: string, figures: number[]][][] {
  const only = (wanted: Partial<Sale>): Sale[] =>
    sales.filter((sale) =>
      Object.entries(wanted).every(([key, value]) => String(sale[key as keyof Sale]).startsWith(String(value))),
    );
  const totalsBy = (column: keyof Sale, some = sales): number[] =>
    [...Map.groupBy(some, (sale) => sale[column]).values()].map((group) => sum(group)).sort((a, b) => b - a);
  const chairs = only({ product: "Chair" });
  return [
    [
      ["Total revenue by region", totalsBy("region")],
      ["and only for 2025?", totalsBy("region", only({ date: "2025" }))],
    ],
    [["What is the total revenue?", [sum(sales)]]],
    [["How many orders are there in the west?", [only({ region: "West" }).length]]],
    [["average units per order for chairs", [sum(chairs, "units") / chairs.length]]],
    [["Which product brought in the most money?", totalsBy("product").slice(0, 1)]],
    [["What was the largest single sale?", [sales.reduce((most, { revenue }) => Math.max(most, revenue), 0)]]],
    [["how much revenue did chloe martin make in March 2024", [sum(only({ seller: "Chloé", date: "2024-03" }))]]],
    [["What percentage of orders were for rugs?", [(100 * only({ product: "Rug" }).length) / sales.length]]],
    [["How many orders had more than 15 units?", [sales.filter(({ units }) => units > 15).length]]],
    [["Total revenue excluding the North", [sum(sales) - sum(only({ region: "North" }))]]],
    [["Compare revenue in 2024 and 2025", [sum(only({ date: "2024" })), sum(only({ date: "2025" }))]]],
    [["Wie hoch ist der Umsatz im Süden?", [sum(only({ region: "South" }))]]],
    [["¿Cuántas unidades vendió Dev Patel?", [sum(only({ seller: "Dev" }), "units")]]],
    [["Who painted the Mona Lisa?", []]],
  ];
}

/** Whether a text has each figure, to the nearest cent or, if it is large, to the nearest whole. */
function holds(text: string, figures: number[]): boolean {
  const found = ["en", "de"].flatMap((language) => figuresIn(text, language)).map(({ value }) => value);
  return figures.every((figure) => found.some((value) => Math.abs(value - figure) <= (figure < 100 ? 0.05 : 0.5)));
}

export async function evaluateTables({ rows }: { rows: number }): Promise<void> {
  const actor = await openWorkbench();
  await loadMultilingual();
  const sales = makeSales(rows);
  const csv = [
    "Furniture sales\n\nOrder ID,Order date,Region,Product,Sales rep,Units,Revenue",
    ...sales.map((sale, at) => [10_001 + at, ...Object.values(sale)].join()),
    `Total,,,,,${sum(sales, "units")},${sum(sales).toFixed(2)}`,
  ];
  const { id } = await addFile(actor, "sales.csv", Buffer.from(csv.join("\n")));
  await whenPast(actor, id, ["reading"]);

  const tally = { messages: 0, "right result": 0, "right answer": 0, "wrong result": 0, "not computed": 0 };
  for (const messages of threadsFor(sales)) {
    const thread = await createThread(actor, { title: "Sales", memoryPaused: true });
    await attachDocument(actor, thread.id, id);
    for (const [text, figures] of messages) {
      const started = performance.now();
      const turn = await awaitTurn(actor, await sendMessage(actor, thread.id, { text }));
      const result = turn.sources.find((source) => source.type === "query");
      const isRight = result ? figures.length > 0 && holds(result.text, figures) : !figures.length;
      const outcome = isRight ? "right result" : result ? "wrong result" : "not computed";
      tally.messages++;
      tally[outcome]++;
      if (isRight && holds(turn.text, figures)) tally["right answer"]++;
      console.log(`\n${text} (${outcome}, ${((performance.now() - started) / 1_000).toFixed(1)} s)`);
      const lines = [
        result?.sql,
        turn.error ?? turn.text,
        turn.sentences && summaryOf(turn.sentences),
        ...(turn.notices ?? []),
      ];
      for (const line of lines) if (line) console.log(`  ${oneLine(line).slice(0, 400)}`);
    }
  }
  console.table(tally);
}
