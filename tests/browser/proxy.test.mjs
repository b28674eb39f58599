// The viewer behind docker/nginx.conf, which serves it under a prefix.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from '../e2e/support/fixtures.mjs';
import { PREFIX, startProxy } from '../e2e/support/proxy.mjs';
import { launchChromium, newPage, pictureFinished } from './chromium.mjs';

test('the viewer draws a world under a prefix, and asks for nothing outside it', async (t) => {
  const { proxy } = await startProxy(t, async () => Array(3).fill(await serve(t)));
  const browser = await launchChromium();
  t.after(() => browser.close());
  const { page, errors } = await newPage(browser, { width: 100, height: 60 });
  const asked = [];
  page.on('request', (request) => asked.push(request.url()));

  const base = `${proxy.url}${PREFIX}/`;
  await page.goto(`${base}#detail=low&world=lowpoly:1`);
  await pictureFinished(page);
  assert.deepEqual(errors, []);
  assert.ok(asked.some((url) => url.includes('/tiles/')));
  assert.deepEqual(
    asked.filter((url) => !url.startsWith(base)),
    [],
  );
});
