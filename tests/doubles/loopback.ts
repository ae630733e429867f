import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A server on a loopback port that records every request. */
export async function loopback(handle, wantedPort = 0) {
  const requests = [];
  const open = new Map();
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming);
    const url = new URL(incoming.url, "http://double");
    const request = {
      method: incoming.method,
      path: url.pathname,
      query: url.searchParams,
      headers: incoming.headers,
      body: raw ? JSON.parse(raw) : undefined,
      hungUp: false,
      /** The purposes of those that were still being answered when it came. */
      beside: [...open].flatMap(([other, reply]) => (reply.writableEnded ? [] : (other.purpose ?? []))),
    };
    open.set(request, response);
    requests.push(request);
    response.on("close", () => {
      request.hungUp = !response.writableEnded;
      open.delete(request);
    });
    await handle(request, response);
  });
  await once(server.listen(wantedPort, "127.0.0.1"), "listening");
  const { port } = server.address();
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    requests,
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}

export function json(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export async function freePort() {
  const server = await loopback(() => {});
  await server.close();
  return server.port;
}
