// A proxy before a test's daemon, which notes what passes and can get in the way.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { request } from '../../e2e/support/http.mjs';

/**
 * `log` gains {method, path, headers, size} for each reply, whose size is before compression. Set
 * `daemon` to move it. Set `intercept(asked, response, forward)` to take requests: it gives true
 * for those that it has dealt with.
 */
export async function startProxy(t, daemon) {
  const proxy = { daemon, log: [], intercept: () => false };
  const server = createServer(async (incoming, response) => {
    const { method, url: path } = incoming;
    const headers = { ...incoming.headers, 'accept-encoding': 'identity' };
    const asked = { method, path, headers };
    try {
      const body = Buffer.concat(await incoming.toArray());
      const forward = () => request(proxy.daemon, path, { method, headers, body });
      if (await proxy.intercept(asked, response, forward)) return;
      const reply = await forward();
      proxy.log.push({ ...asked, size: reply.body.length });
      response.writeHead(reply.status, reply.headers).end(reply.body);
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => (server.close(), server.closeAllConnections()));
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}
