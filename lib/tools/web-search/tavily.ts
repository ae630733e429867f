import { placeOf, type Settings } from "@/lib/settings";
import { resultList, type SearchProvider, searchFailed } from "./provider";

export const tavily = ({ TAVILY_API_KEY, TAVILY_BASE_URL, environment }: Settings): SearchProvider => ({
  name: "Tavily",
  advice: "Check your connection",

  send(query, signal) {
    const access: Record<string, string> = TAVILY_API_KEY
      ? { authorization: `Bearer ${TAVILY_API_KEY}` }
      : { "x-tavily-access-mode": "keyless" };
    return fetch(`${TAVILY_BASE_URL}/search`, {
      method: "POST",
      headers: { "content-type": "application/json", ...access },
      body: JSON.stringify({ query, search_depth: "basic", max_results: 6 }),
      signal,
    });
  },

  read(status, body) {
    const { data } = resultList.safeParse(body);
    if (status === 200 && data) return data.results;
    if (!TAVILY_API_KEY && status >= 400 && status < 500) {
      throw searchFailed(
        "Tavily's shared keyless allowance refused the search. Add a search provider in Settings, set TAVILY_API_KEY or SEARXNG_URL, or try again later.",
      );
    }
    if (status === 401)
      throw searchFailed(
        `Tavily refused the key. Check ${placeOf("TAVILY_API_KEY")}${environment.TAVILY_API_KEY ? ", then restart Footnote" : ""}.`,
      );
    if (status === 432 || status === 433)
      throw searchFailed("Your Tavily plan's limit is used up. Raise it, or use SearXNG.");
    if (status === 429) throw searchFailed("Tavily is limiting your searches. Try again in a minute.");
    throw searchFailed(`Tavily sent no usable results (HTTP ${status}). Try again in a moment.`);
  },
});
