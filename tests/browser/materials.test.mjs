// The viewer on worlds of many materials.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { pictureFinished, pixelsOf, shareChanged } from './chromium.mjs';
import { goTo, useViewer } from './viewing.mjs';

const TOKEN = 'a-token-for-the-viewer-tests';

/** A grey plain that is all of the last of 16 materials. */
const plainOf = (name) => ({
  tile_size: 64,
  sea_level: -10,
  materials: [
    ...Array.from({ length: 15 }, (_, m) => ({ name: `m${m}` })),
    { name, color: '#808080', where: [{}] },
  ],
});

describe('the viewer', () => {
  const recipes = { snowy: plainOf('snow'), stony: plainOf('scree') };
  const { open } = useViewer({ recipes, token: TOKEN });

  test('gives the last of 16 materials its own pattern, and lists all for painting', async (t) => {
    const { page, errors } = await open(t, 'world=snowy:1');
    await pictureFinished(page);

    for (const ground of ['clipmap', 'smooth']) {
      const pictures = [];
      for (const recipe of ['stony', 'snowy']) {
        await goTo(page, `world=${recipe}:1&camera=0,2,0,0,-80&ground=${ground}`);
        pictures.push(await pixelsOf(page));
      }
      assert.ok(shareChanged(...pictures) > 0.1, ground);
    }

    const press = (id) => page.$eval(id, (button) => button.click());
    await press('#edit');
    await page.fill('#name', 'plain');
    await page.fill('#token', TOKEN);
    await press('#confirm');
    await page.waitForURL(/world=plain/);
    await pictureFinished(page);
    assert.equal(await page.locator('#material option').count(), 16);
    assert.deepEqual(errors, []);
  });
});
