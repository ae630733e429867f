import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Offers a socket at a second path. Closing it cuts every connection, as the end of a server would. */
export async function socketRelay(path, target) {
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(target);
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(path), "listening");
  return {
    close() {
      for (const socket of sockets) socket.destroy();
      return once(server.close(), "close");
    },
  };
}
