// docker/nginx.conf in a real nginx, in front of three daemons on loopback.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { ROOT, launch, startDaemon, temporaryFolder } from '../daemon.mjs';
import { RUGGED, save, until } from './fixtures.mjs';
import { request } from './http.mjs';

export const PREFIX = '/terrain';
const NODES = ['owner', 'replica-1', 'replica-2'];

/** nginx cannot pick a port and tell which, so one is held for it until `release`. */
async function reservePort() {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  return { port: holder.address().port, release: () => once(holder.close(), 'close') };
}

/** Changes addresses and the folder for temporary files, and nothing else. */
function localConfiguration(folder, port, nodes) {
  return readFileSync(join(ROOT, 'docker/nginx.conf'), 'utf8')
    .replaceAll('/tmp/', `${folder}/`)
    .replace('listen 8080;', `listen 127.0.0.1:${port};`)
    .replace(
      /server (\S+):8080;/g,
      (_, name) => `server ${new URL(nodes[NODES.indexOf(name)].url).host};`,
    );
}

/** Runs nginx until the test `t` ends. `startNodes` gets its URL, and gives three of {url}. */
export async function startProxy(t, startNodes) {
  const { port, release } = await reservePort();
  const proxy = { url: `http://127.0.0.1:${port}` };
  const nodes = await startNodes(proxy.url);
  const folder = temporaryFolder();
  chmodSync(folder, 0o755); // Under root, nginx's workers are nobody.

  const configuration = save(folder, 'nginx.conf', localConfiguration(folder, port, nodes));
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

/** Lasts until the test `t` ends. The first of its `nodes` is the owner; each has its own token. */
export const startCluster = (t) =>
  startProxy(t, async (url) => {
    const folder = temporaryFolder();
    save(folder, 'rugged.json', RUGGED);
    const args = ['--recipes', folder, '--public-url', url + PREFIX];
    const nodes = await Promise.all(
      NODES.map((name) => startDaemon({ args, env: { TERRAIND_TOKEN: name } })),
    );
    t.after(() => Promise.all(nodes.map((node) => node.stop())));
    return nodes;
  });
