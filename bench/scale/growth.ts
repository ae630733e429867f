import { threadOf } from "@/bench/chat-history";
import { type Double, tagged } from "@/bench/rig/double";
import { median, repeated, tenths, timed } from "@/bench/rig/figures";
import { fact, madeUpPdf, questionAbout } from "@/bench/rig/made-up";
import { Person } from "@/bench/rig/person";
import { megabytesOf, processTree } from "@/bench/rig/processes";
import { startProduct } from "@/bench/rig/product";

interface Kind {
  usual: number;
  /** Returns the step that stores so many, and then one use of them. */
  prepare(person: Person, size: number): Promise<{ store(): Promise<unknown>; use(n: number): Promise<unknown> }>;
}

const KINDS: Record<string, Kind> = {
  "pages, then a search": {
    usual: 300,
    async prepare(person, size) {
      const [pdf, thread] = [await madeUpPdf(size), await person.thread()];
      return {
        store: async () => person.whenDocument(await person.upload(thread, pdf), "ready"),
        use: (n) => person.call(`/threads/${thread}/search`, { query: questionAbout(n * 101) }),
      };
    },
  },
  "messages in one thread, then a recall and a turn": {
    usual: 2_000,
    async prepare(person, size) {
      const form = new FormData();
      form.set("file", new File([JSON.stringify({ threads: [threadOf("Long", size, 24)] })], "history.json"));
      return {
        store: () => person.call("/import", form),
        async use(n) {
          await person.call("/recall", { query: `What about the harbour ledger ${n}?` });
          const { threads } = await person.call<{ threads: { id: string }[] }>("/threads");
          await person.say(threads[0]?.id ?? "", tagged("g", 1).text);
        },
      };
    },
  },
  "threads, then a list and a search": {
    usual: 500,
    async prepare(person, size) {
      const form = new FormData();
      const threads = Array.from({ length: size }, (_, n) => threadOf(`Thread ${n}`, 2, n));
      form.set("file", new File([JSON.stringify({ threads })], "history.json"));
      return {
        store: () => person.call("/import", form),
        use: (n) => person.call("/threads").then(() => person.call(`/threads?q=absent${n}`)),
      };
    },
  },
  "memories, then a recall": {
    usual: 200,
    prepare: async (person, size) => ({
      store: () => repeated(size, (n) => person.call("/memories", { content: fact(n) })),
      use: (n) => person.call("/recall", { query: questionAbout(n * 7), types: ["memory"] }),
    }),
  },
};

/** Each size on a new embedded database. Without local models, whose cost is the same for each item and would hide the rest. */
export async function measureGrowth(double: Double): Promise<void> {
  const table: Record<string, object> = {};
  for (const [name, { usual, prepare }] of Object.entries(KINDS)) {
    for (const size of [usual, usual * 10]) {
      const product = await startProduct({
        ...double.settings,
        EMBEDDING_PROVIDER: "none",
        ENTAILMENT_MODEL: "none",
        RERANKER_MODEL: "none",
      });
      let peak = 0;
      let watch: NodeJS.Timeout | undefined;
      try {
        const { store, use } = await prepare(await Person.at(product.url), size);
        watch = setInterval(() => {
          peak = Math.max(peak, megabytesOf(processTree(product.launcher)));
        }, 1_000);
        const storing = await timed(() => store().then(() => product.settled()));
        peak = Math.max(peak, megabytesOf(processTree(product.launcher)));
        clearInterval(watch);
        const uses = await repeated(11, (n) => timed(() => use(n)));
        peak = Math.max(peak, megabytesOf(processTree(product.launcher)));
        table[`${size} ${name}`] = {
          "stored in, s": tenths(storing / 1_000),
          "use p50, ms": median(uses),
          "peak MB": peak,
        };
      } finally {
        clearInterval(watch);
        await product.stop();
      }
    }
  }
  console.table(table);
}
