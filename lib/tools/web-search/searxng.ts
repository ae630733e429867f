import { z } from "zod";
import { placeOf, type Settings } from "@/lib/settings";
import { resultList, type SearchProvider, searchFailed } from "./provider";

const reply = resultList.extend({ unresponsive_engines: z.array(z.unknown()).default([]) });

export const searxng = ({ SEARXNG_URL }: Settings): SearchProvider => ({
  name: "SearXNG",
  advice: `Check that it is running at ${placeOf("SEARXNG_URL")}`,

  send(query, signal) {
    // A word that starts with one of these is a command, and "!!" would send the query on to another site.
    const q = query.replace(/(^|\s)[!:<]+/g, "$1");
    const root = SEARXNG_URL?.replace(/\/search$/, "");
    return fetch(`${root}/search?${new URLSearchParams({ q, format: "json" })}`, {
      headers: { accept: "application/json" },
      signal,
    });
  },

  read(status, body) {
    if (status === 403)
      throw searchFailed("SearXNG does not allow JSON results. Add json to search.formats in its settings.yml.");
    if (status === 429)
      throw searchFailed(
        "SearXNG's limiter refused the search. Turn the limiter off, or put this machine on its pass list.",
      );
    const { data } = reply.safeParse(body);
    if (status !== 200 || !data)
      throw searchFailed(`SearXNG sent no usable results (HTTP ${status}). Check ${placeOf("SEARXNG_URL")}.`);
    if (!data.results.length && data.unresponsive_engines.length)
      throw searchFailed("SearXNG's engines did not answer. Try again in a moment.");
    return data.results;
  },
});
