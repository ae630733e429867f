import type { Browser } from "playwright-core";

/** A text to a page, in any script for which the machine has a font. */
export async function printPdf(texts: string[], language: string): Promise<Uint8Array> {
  const browser: Browser = await (await import("@/tests/support/browser" as string)).openBrowser();
  try {
    const page = await browser.newPage();
    await page.evaluate(
      ([texts, lang]) => {
        for (const textContent of texts) {
          const paragraph = Object.assign(document.createElement("p"), { textContent, lang, dir: "auto" });
          paragraph.style.cssText = "break-after: page; font: 10pt/1.5 sans-serif; margin: 0 2cm; padding-top: 2cm";
          document.body.append(paragraph);
        }
      },
      [texts, language] as const,
    );
    return await page.pdf({ format: "A4" });
  } finally {
    await browser.close();
  }
}
