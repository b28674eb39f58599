// docker/nginx.conf in a real nginx, on loopback.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { ROOT, launch, temporaryFolder } from '../daemon.mjs';
import { save, until } from './fixtures.mjs';
import { request } from './http.mjs';

export const PREFIX = '/terrain';

/** nginx cannot pick a port and tell which, so one is held for it until `release`. */
async function reservePort() {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  return { port: holder.address().port, release: () => once(holder.close(), 'close') };
}

/** Changes addresses, the folder for temporary files and perhaps how long a dead node is shunned. */
function localConfiguration(folder, port, nodes, failTimeout) {
  return readFileSync(join(ROOT, 'docker/nginx.conf'), 'utf8')
    .replaceAll('/tmp/', `${folder}/`)
    .replace('listen 8080;', `listen 127.0.0.1:${port};`)
    .replace(
      /server node-(\d):8080 fail_timeout=(\w+)/g,
      (_, n, usual) => `server ${new URL(nodes[n - 1].url).host} fail_timeout=${failTimeout ?? usual}`,
    );
}

/** Runs nginx until the test `t` ends. `startAll` gets its URL, and gives three of {url}. */
export async function startProxy(t, startAll, failTimeout) {
  const { port, release } = await reservePort();
  const proxy = { url: `http://127.0.0.1:${port}` };
  const nodes = await startAll(proxy.url);
  const folder = temporaryFolder();
  chmodSync(folder, 0o755); // Under root, nginx's workers are nobody.

  const configuration = save(folder, 'nginx.conf', localConfiguration(folder, port, nodes, failTimeout));
  await release();
  const nginx = launch(['-e', 'stderr', '-c', configuration], {}, { command: ['nginx'] });
  const closed = once(nginx, 'close');
  t.after(() => nginx.kill() && closed);

  let log = '';
  nginx.stderr.on('data', (text) => (log += text));
  await until(() => {
    assert.equal(nginx.exitCode, null, `nginx did not start: ${log}`);
    return request(proxy, '/').catch(() => false);
  });
  return { proxy, nodes };
}
