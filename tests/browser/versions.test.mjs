// The viewer names a seed world's version in what it asks for, so that replies may be cached.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { RUGGED } from '../e2e/support/fixtures.mjs';
import { pictureFinished } from './chromium.mjs';
import { useViewer } from './viewing.mjs';

describe('versions', () => {
  const recipes = { hollow: { ...RUGGED, range: [-200, 200], caves: {} } };
  const { get, open } = useViewer({ recipes, token: 'token' });

  test('every tile, chunk and region of a seed world is asked for with v', async (t) => {
    const { version } = await (await get('worlds/hollow:1')).json();
    assert.ok(version);
    const asked = [];
    const { page, errors } = await open(t, 'world=hollow:1&ground=smooth', (blank) =>
      blank.on('request', (request) => asked.push(new URL(request.url()))),
    );
    await page.addStyleTag({ content: '#overview { display: block !important }' });
    await pictureFinished(page);
    assert.deepEqual(errors, []);

    for (const kind of ['tiles', 'chunks', 'region']) {
      const urls = asked.filter(({ pathname }) => pathname.includes(`/${kind}/`));
      const versions = new Set(urls.map(({ searchParams }) => searchParams.get('v')));
      assert.deepEqual(versions, new Set([version]), kind);
    }
  });
});
