// Opens the pages of docs/examples/ as their reader would: from a static server, beside node_modules.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { ROOT } from '../e2e/daemon.mjs';
import { launchChromium, newPage } from './chromium.mjs';

const TYPES = {
  '.html': 'text/html',
  '.wasm': 'application/wasm',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
};

function sendFile(request, response) {
  const { pathname } = new URL(request.url, 'http://localhost');
  const folder = pathname.startsWith('/node_modules/') ? 'tests' : 'docs/examples';
  readFile(join(ROOT, folder, pathname)).then(
    (bytes) => response.setHeader('Content-Type', TYPES[extname(pathname)] ?? '').end(bytes),
    () => response.writeHead(404).end(),
  );
}

/** Shows the world at a URL until the test `t` ends. Resolves as newPage does. */
export async function openExample(t, name, world) {
  const server = createServer(sendFile).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close());
  const browser = await launchChromium();
  t.after(() => browser.close());

  const opened = await newPage(browser, { width: 240, height: 150 });
  await opened.page.goto(`http://127.0.0.1:${server.address().port}/${name}?world=${world}`);
  return opened;
}
