// Nodes on one database, and three of them behind nginx.
import assert from 'node:assert/strict';
import { startDaemon, temporaryFolder } from '../e2e/daemon.mjs';
import { RUGGED, save } from '../e2e/support/fixtures.mjs';
import { Postgresql, randomPort } from '../e2e/support/postgresql.mjs';
import { PREFIX, startProxy } from '../e2e/support/proxy.mjs';
import { TOKEN } from '../e2e/support/saved.mjs';

export const server = new Postgresql();

/** Nodes on one database, until the test `t` ends. `startNode` adds one, perhaps with more flags. */
export async function startNodes(t, count, args = [], url = server.createDatabase()) {
  async function startNode(more = []) {
    const node = await startDaemon({ args: [...args, ...more], env: { TERRAIND_TOKEN: TOKEN, TERRAIND_DATABASE: url } });
    t.after(async () => assert.ok([0, null].includes(await node.stop()), node.log()));
    return node;
  }
  return { nodes: await Promise.all(Array.from({ length: count }, () => startNode())), url, startNode };
}

/** Three behind nginx. `restart` gives a new node at the address of one that was stopped. */
export async function startCluster(t, failTimeout) {
  const [folder, firstPort] = [temporaryFolder(), randomPort()];
  save(folder, 'rugged.json', RUGGED);
  let restart;
  async function startAll(url) {
    const { startNode } = await startNodes(t, 0, ['--recipes', folder, '--public-url', url + PREFIX]);
    restart = (number) => startNode(['--listen', `127.0.0.1:${firstPort + number}`]);
    return Promise.all([0, 1, 2].map(restart));
  }
  return { ...(await startProxy(t, startAll, failTimeout)), restart };
}
