import { json, loopback } from "./loopback";

export const RESULTS = [
  {
    url: "https://news.example/regatta",
    title: "Harbour regatta results",
    content: "The yacht Meridian won the harbour regatta today, two minutes ahead of Petrel.",
  },
  {
    url: "https://shop.example/kettle",
    title: "Kettle prices",
    content: "The Halden kettle costs 59 euros in shops, and its filter costs 7 euros.",
  },
  { url: "javascript:alert(1)", title: "Harbour regatta", content: "Who won the harbour regatta today" },
];

/** Answers as Tavily to a POST and as SearXNG to a GET. Replies pushed to `script` are sent first. */
export async function searchDouble() {
  const double = { script: [], results: RESULTS };
  const server = await loopback((request, response) => {
    const scripted = double.script.shift();
    if (scripted) return json(response, scripted.status, scripted.body);
    if (request.path !== "/search") return json(response, 404, {});
    if (request.body) {
      if (!request.headers.authorization && request.headers["x-tavily-access-mode"] !== "keyless")
        return json(response, 401, { detail: { error: "Unauthorized" } });
      if (request.body.query.length > 400) return json(response, 400, { detail: { error: "Query is too long." } });
      const results = double.results.map((result) => ({ ...result, score: 0.8, raw_content: null }));
      return json(response, 200, {
        query: request.body.query,
        answer: null,
        images: [],
        results,
        response_time: 0.4,
        request_id: "r1",
      });
    }
    if (request.query.get("format") !== "json")
      return response.writeHead(200, { "content-type": "text/html" }).end("<html></html>");
    const results = double.results.map((result) => ({
      ...result,
      engine: "brave",
      engines: ["brave"],
      score: 1,
      category: "general",
      publishedDate: null,
    }));
    json(response, 200, {
      query: request.query.get("q"),
      results,
      answers: [],
      corrections: [],
      infoboxes: [],
      suggestions: [],
      unresponsive_engines: [],
    });
  });
  return Object.assign(double, server, {
    queries: () => server.requests.map(({ body, query }) => body?.query ?? query.get("q")),
  });
}
