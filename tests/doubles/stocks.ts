import { json, loopback } from "./loopback";

export const STOCK_KEY = "STOCKKEY12345678";

/** Alpha Vantage, which knows one symbol, and answers every failure with HTTP 200. Bodies pushed to `script` come first. */
export async function stockDouble() {
  const script = [];
  const server = await loopback(({ path, query }, response) => {
    const reply = (body) => json(response, 200, body);
    if (script.length) return reply(script.shift());
    if (path !== "/query" || query.get("function") !== "GLOBAL_QUOTE")
      return reply({ "Error Message": "Invalid API call." });
    if (query.get("apikey") !== STOCK_KEY)
      return reply({ "Error Message": "the parameter apikey is invalid or missing." });
    if (query.get("symbol") !== "IBM") return reply({ "Global Quote": {} });
    reply({
      "Global Quote": {
        "01. symbol": "IBM",
        "05. price": "231.5000",
        "07. latest trading day": "2026-03-06",
        "08. previous close": "233.1250",
        "09. change": "-1.6250",
        "10. change percent": "-0.6971%",
      },
    });
  });
  return { ...server, script, settings: { STOCK_API_KEY: STOCK_KEY, STOCK_BASE_URL: server.url } };
}
