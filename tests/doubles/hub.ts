import { createHash } from "node:crypto";
import { json, loopback } from "./loopback";

/**
 * The model hub: it redirects to its storage, giving the size and the hash. Entries pushed to `script` change the next
 * transfers: `{bytes}` sends only so many and then drops, or with `stall` waits. `claimedBytes` is the size that it gives.
 */
export async function hubDouble(files) {
  const hub = { script: [], claimedBytes: undefined, damaged: false };
  const server = await loopback(({ path, headers }, response) => {
    const repository = /^\/api\/models\/(.+)$/.exec(path)?.[1];
    const inside = Object.keys(files).filter((name) => name.startsWith(`${repository}/`));
    if (inside.length)
      return json(response, 200, {
        siblings: inside.map((name) => ({ rfilename: name.slice(repository.length + 1) })),
      });
    const name = path.replace(/^\/(storage\/)?/, "").replace("/resolve/main", "");
    const file = files[name];
    if (!file) return response.writeHead(404).end();
    if (!path.startsWith("/storage/")) {
      const hash = createHash("sha256")
        .update(hub.damaged ? "other" : file)
        .digest("hex");
      return response
        .writeHead(302, {
          location: `/storage/${name}`,
          "x-linked-size": hub.claimedBytes ?? file.length,
          "x-linked-etag": `"${hash}"`,
        })
        .end();
    }
    const from = Number(/^bytes=(\d+)-$/.exec(headers.range)?.[1] ?? 0);
    const { bytes, stall } = hub.script.shift() ?? {};
    response.writeHead(from ? 206 : 200, { "content-length": file.length - from });
    if (bytes === undefined) return response.end(file.subarray(from));
    response.write(file.subarray(from, from + bytes), () => stall || setTimeout(() => response.destroy(), 200));
  });
  return Object.assign(hub, server, {
    transfers: () => server.requests.filter(({ path }) => path.startsWith("/storage/")),
  });
}
