// The viewer's panels on small screens.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { frames, useApplication } from './using.mjs';

const SIZES = [[800, 450], [667, 375], [750, 340], [320, 568]];
const PANELS = ['#controls', '#overview', '#pad', '#message', '#notice', 'footer'];

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

describe("the viewer's layout", () => {
  const { edit } = useApplication();

  test('keeps its panels apart and on the screen, with large targets for fingers', async (t) => {
    const { page } = await edit(t, { device: { hasTouch: true } });
    await page.evaluate(async () => {
      for (const details of document.querySelectorAll('details')) details.open = true;
      // Stand-ins, since the page keeps the true ones up to date.
      for (const id of ['message', 'notice']) {
        const message = document.getElementById(id);
        message.after(Object.assign(message.cloneNode(), {
          hidden: false,
          textContent: 'The server did not answer in time, so that was not kept.',
        }));
      }
    });
    for (const [width, height] of SIZES) {
      await page.setViewportSize({ width, height });
      await frames(page);
      const boxes = await Promise.all(PANELS.map((id) => page.locator(id).last().boundingBox()));
      boxes.forEach((box, at) => {
        const name = `${PANELS[at]} at ${width}×${height}`;
        assert.ok(box.x >= 0 && box.x + box.width <= width, name);
        assert.ok(box.y >= 0 && box.y + box.height <= height && box.height > 20, name);
        for (let other = 0; other < at; other++)
          assert.ok(!overlap(box, boxes[other]), `${name} meets ${PANELS[other]}`);
      });
      assert.ok(await page.isVisible('#help'));
      assert.ok(await page.$eval('#controls', (panel) => panel.scrollWidth <= panel.clientWidth));
    }

    const small = await page.$$eval('button, select, input, summary, a', (controls) => controls
      .filter((control) => {
        const target = control.type === 'checkbox' ? control.labels[0] : control;
        const { width, height } = target.getBoundingClientRect();
        return width > 0 && Math.min(width, height) < 44;
      }).map((control) => control.outerHTML));
    assert.deepEqual(small, []);
    assert.ok(await page.isDisabled('#wireframe'));
    assert.match(await page.innerText('#options'), /need a mesh\.glb/);
  });
});
