// The viewer's brushes: what a press stores, what it must not, and undo.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { pictureFinished } from './chromium.mjs';
import { GROUND, PLANE, frames, hold, says, useApplication } from './using.mjs';
import { cameraOf, goTo } from './viewing.mjs';

const [X, Y] = GROUND;

describe("the viewer's brushes", () => {
  const { daemon, edit, read, send } = useApplication();

  test('one drag is one step to undo and redo, by button and by key', async (t) => {
    const { page, world, causing } = await edit(t);
    await says(page, '#help', 'Drag to raise');
    assert.equal(await page.getAttribute('#undo:disabled', 'title'), 'Nothing to undo');
    const mapOf = () => page.$eval('#overview', (map) => map.toDataURL());
    const map = await mapOf();
    await page.mouse.move(X, Y);
    await causing('edits', () => page.mouse.down());
    await causing('edits', () => page.mouse.move(X + 20, Y));
    await page.mouse.up();
    await page.waitForFunction((old) => document.getElementById('overview').toDataURL() !== old, map);

    const { undone } = await causing('undo', () => page.click('#undo'));
    const history = await world.history();
    assert.ok(undone.length >= 2 && undone.length === history.length - 1);
    const height = async () => (await world.point(history[0].edits[0].center)).height;
    assert.equal(await height(), 0);
    await causing('undo', () => page.keyboard.press('Control+Shift+Z'));
    assert.ok((await height()) > 2);
    await causing('undo', () => page.keyboard.press('Control+z'));
    assert.equal(await height(), 0);
    await causing('undo', () => page.click('#redo'));
    assert.ok((await height()) > 2);
  });

  test('lays a pad and a path, places and clears an object, and restores', async (t) => {
    const { page, world, causing } = await edit(t);
    const click = async (brush) => {
      await page.selectOption('#brush', brush);
      return causing('edits', () => page.mouse.click(X, Y));
    };
    const { placed } = await click('place');
    assert.deepEqual((await click('clear')).removed, placed);

    await page.selectOption('#brush', 'pad');
    await page.selectOption('#paving', { label: 'gravel' });
    await click('pad');
    const { center } = (await world.history()).at(-1).edits[0];
    assert.equal((await world.point(center)).material, 'gravel');
    await click('restore');
    assert.equal((await world.point(center)).material, 'grass');

    await page.selectOption('#brush', 'path');
    await page.mouse.down();
    await page.mouse.move(X + 120, Y - 100, { steps: 4 });
    const { revision } = await causing('edits', () => page.mouse.up());
    const { points } = (await world.history())[revision - 1].edits[0];
    assert.equal(points.length, 5);
    assert.equal((await world.point(points[3])).material, 'gravel');
  });

  test('says that the server is frozen, and keeps nothing when it resumes', async (t) => {
    const { page, world, causing } = await edit(t);
    const { pid } = daemon();
    t.after(() => process.kill(pid, 'SIGCONT'));
    // It freezes with the drag's first edit on the way, which it will store when it wakes.
    const release = await hold(page, '**/edits');
    await page.mouse.move(X, Y);
    await Promise.all([page.waitForRequest('**/edits'), page.mouse.down()]);
    process.kill(pid, 'SIGSTOP');
    release();
    await page.mouse.up();
    await page.mouse.click(X + 100, Y);
    await says(page, '#notice', 'not answering');
    await page.mouse.click(X + 100, Y - 100);
    await page.selectOption('#brush', 'lower');
    await causing('undo', () => process.kill(pid, 'SIGCONT'));
    await says(page, '#notice', 'was not kept');

    await causing('edits', () => page.mouse.click(X, Y));
    const history = await world.history();
    assert.deepEqual(history.map((line) => line.revisions ?? line.edits[0].strength), [2, [1], -2]);
  });

  test('sends a stroke again under its key if the reply is lost', async (t) => {
    const { page, world, causing } = await edit(t);
    await page.route('**/edits', (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await causing('edits', () => page.mouse.click(X, Y));
    await page.waitForSelector('#undo:enabled');
    assert.equal((await world.history()).length, 1);
    assert.equal(await page.textContent('#notice'), '');
  });

  test('drops a press whose settings change before it is sent', async (t) => {
    const { page, world, causing } = await edit(t);
    const release = await hold(page, '**/raycasts');
    await page.mouse.click(X, Y);
    await page.selectOption('#brush', 'smooth');
    release();
    await causing('edits', () => page.mouse.click(X, Y));
    assert.deepEqual((await world.history()).map(({ edits }) => edits[0].brush), ['smooth']);
  });

  test('edits nothing under a panel, and goes on beyond it', async (t) => {
    const { page, world, causing } = await edit(t);
    const panel = await page.locator('#controls').boundingBox();
    await page.mouse.move(X, Y);
    await causing('edits', () => page.mouse.down());
    await page.mouse.move(panel.x + 20, panel.y + 20);
    await page.waitForTimeout(600);
    await causing('edits', () => page.mouse.move(X, Y));
    await page.mouse.up();
    const centres = (await world.history()).map(({ edits }) => edits[0].center);
    assert.ok(centres.every(([x]) => Math.abs(x - centres[0][0]) < 10), String(centres));
  });

  test('stores nothing for a click that shuts a list, and once for a double click', async (t) => {
    const { page, world, causing } = await edit(t);
    await page.selectOption('#brush', 'place');
    await page.dispatchEvent('#kind', 'pointerdown');
    await page.mouse.click(X + 50, Y);
    await causing('edits', () => page.mouse.dblclick(X, Y));
    await causing('edits', () => page.mouse.click(X - 50, Y));
    assert.equal((await world.history()).length, 2);
  });

  test('ends a drag when the recipe changes', async (t) => {
    const { page, world, causing } = await edit(t);
    await page.mouse.move(X, Y);
    await causing('edits', () => page.mouse.down());
    const release = await hold(page, `**/worlds/${world.name}`);
    const reopening = page.waitForRequest(`**/worlds/${world.name}`);
    await send('PATCH', `/${world.name}`, { recipe: { ...PLANE, sea_level: -60 } });
    await reopening;
    await page.waitForTimeout(300);
    const { length } = await world.history();
    await page.waitForTimeout(600);
    assert.equal((await world.history()).length, length);
    release();
  });

  test('can still undo after the URL has moved the camera', async (t) => {
    const { page, world, causing } = await edit(t);
    await causing('edits', () => page.mouse.click(X, Y));
    await goTo(page, `world=${world.name}&camera=9,40,9,0,-90&distance=0.1`);
    await pictureFinished(page);
    await page.click('#edit');
    assert.ok((await causing('undo', () => page.click('#undo'))).undone.includes(1));
  });

  test('stores nothing for two fingers, and one stroke for a tap', async (t) => {
    const { page, world, causing } = await edit(t, { device: { hasTouch: true } });
    await says(page, '#help', 'Two fingers look');
    // The page's clock stands still, so that the fingers land together however slow the machine is.
    await page.evaluate(() => (performance.now = ((now) => () => now)(performance.now())));
    const session = await page.context().newCDPSession(page);
    const touch = async (type, ...places) => {
      const touchPoints = places.map((x, id) => ({ x, y: Y, id }));
      await session.send('Input.dispatchTouchEvent', { type, touchPoints });
      await frames(page);
    };
    await touch('touchStart', X);
    await touch('touchStart', X, X + 60);
    await touch('touchMove', X + 100, X + 160);
    await touch('touchEnd');
    await page.waitForURL(/camera=0,40,0,15,/);
    const { revision } = await causing('edits', () => page.touchscreen.tap(X, Y));
    assert.equal(revision, 1);
    assert.equal((await world.history()).length, 1);
  });

  test('refuses to dig the volume further away than it is drawn', async (t) => {
    const { page, world } = await edit(t, { view: 'camera=0,40,0,0,-8&distance=0.5' });
    await page.selectOption('#brush', 'lower');
    await page.selectOption('#target', 'volume');
    await page.mouse.click(400, 250);
    await says(page, '#notice', /too far away.*within \d+ m/);
    assert.equal((await read(`/${world.name}`)).revision, 0);
  });

  test('refuses to change the surface from inside a cave', async (t) => {
    const room = { brush: 'sculpt', target: 'volume', center: [0, -20, 0], size: [12, 6, 12] };
    const { page, world } =
      await edit(t, { view: 'camera=0,-20,0,0,0', edits: [{ ...room, strength: -10 }] });
    await page.mouse.click(X, Y);
    await says(page, '#notice', 'the land overhead');
    assert.equal((await world.history()).length, 1);
  });

  test('steers by the keys wherever the focus is, but in a text', async (t) => {
    const { page } = await edit(t, { view: 'camera=0,40,0,0,0' });
    await page.selectOption('#brush', 'paint');
    const places = [['#brush', 's'], ['#brush', 'w'], ['summary', 's'], ['#downloads a', 'ArrowUp']];
    for (const [selector, key] of [...places, ['#overview', 's']]) {
      await page.evaluate(() => document.activeElement.blur());
      await page.focus(selector);
      const before = await page.textContent('#whereabouts');
      await page.keyboard.down(key);
      await page.locator('#whereabouts', { hasNotText: before.split('·')[0] }).waitFor();
      await page.keyboard.up(key);
      await pictureFinished(page);
    }
    assert.equal(await page.inputValue('#brush'), 'paint');

    const camera = await cameraOf(page);
    await page.click('summary:text("Saved")');
    await page.locator('#world-name').pressSequentially('wasd', { delay: 20 });
    assert.equal(await page.inputValue('#world-name'), 'wasd');
    assert.deepEqual((await cameraOf(page)).map(Math.round), camera.map(Math.round));
  });
});
