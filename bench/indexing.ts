import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { PDFDocument } from "pdf-lib";
import { median } from "./rig/figures";
import { processTree } from "./rig/processes";
import { startProduct } from "./rig/product";

async function atLength(path: string, pages: number): Promise<Uint8Array<ArrayBuffer>> {
  const source = await PDFDocument.load(readFileSync(path));
  const pdf = await PDFDocument.create();
  for (const page of await pdf.copyPages(
    source,
    Array.from({ length: pages }, (_, index) => index % source.getPageCount()),
  ))
    pdf.addPage(page);
  return new Uint8Array(await pdf.save());
}

/** Uploads one PDF to the whole running product, and chats in another thread while it is indexed. */
export async function measureIndexing(path: string, { pages }: { pages: number }): Promise<void> {
  const form = new FormData();
  form.set("file", new File([await atLength(path, pages)], "benchmark.pdf"));
  const product = await startProduct();

  const headers: Record<string, string> = { accept: "application/json" };
  const call = async (route: string, body?: object) => {
    const init = body && { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) };
    return (await fetch(`${product.url}/api${route}`, { headers, ...init })).json();
  };
  const timed = async (route: string, body: object): Promise<number> => {
    const started = performance.now();
    await call(route, body);
    return performance.now() - started;
  };

  try {
    while ((await call("/health")).modelsLoading) await sleep(200);
    headers["x-profile"] = (await call("/v1/profiles", { name: "Benchmark" })).id;
    const [thread, other] = [(await call("/v1/threads", {})).id, (await call("/v1/threads", {})).id];
    const chat = (): Promise<number> => timed(`/v1/threads/${other}/messages`, { text: "Where do I live?" });
    await chat();

    const started = performance.now();
    const seconds = (): number => Math.round((performance.now() - started) / 100) / 10;
    const { id } = await call(`/v1/threads/${thread}/documents`, form);
    const turns: number[] = [];
    let searchable: number | undefined;
    let memory = 0;
    for (let tick = 0, status = "reading"; status !== "ready"; tick++) {
      await sleep(500);
      const document = await call(`/v1/documents/${id}`);
      if (document.error) throw new Error(document.error);
      status = document.status;
      if (status !== "reading") searchable ??= seconds();
      memory = Math.max(
        memory,
        processTree(product.pidOf("worker")).reduce((sum, { megabytes }) => sum + megabytes, 0),
      );
      if (tick % 10 === 5) turns.push(await chat());
    }
    const indexed = seconds();

    const searches: number[] = [];
    for (let n = 0; n < 21; n++) {
      const { text } = await call(`/v1/documents/${id}/pages/${1 + Math.floor((n * pages) / 21)}`);
      searches.push(
        await timed(`/v1/threads/${thread}/search`, {
          query: `What about ${text.split(/\s+/).slice(20, 32).join(" ")}?`,
          limit: 5,
        }),
      );
    }
    console.log(
      `${pages} pages: searchable in ${searchable} s, fully indexed in ${indexed} s, with at most ${Math.round(memory)} MB`,
    );
    console.log(
      `A turn in another thread meanwhile: p50 ${median(turns)} ms, slowest ${Math.round(Math.max(...turns))} ms`,
    );
    console.log(`Search with its verdict: p50 ${median(searches)} ms`);
  } finally {
    await product.stop();
  }
}
