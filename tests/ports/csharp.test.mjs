// The C# example, under mono.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { BINARY, run, temporaryFolder } from '../e2e/daemon.mjs';
import { contentOf } from '../e2e/support/png.mjs';
import { output } from '../packaging/installed.mjs';

const served = (path) => run(['get', `/v1/worlds/earth:42/${path}`]).stdout;

test("it gets the daemon's ground, edits it, saves it, and hears of a mistake", () => {
  const cwd = temporaryFolder();
  const sources = ['docs/examples/Terraind.cs', 'docs/examples/Game.cs'];
  output('mcs', '-warnaserror', ...sources, `-out:${cwd}/game.exe`);
  const env = { ...process.env, LD_LIBRARY_PATH: dirname(BINARY), LC_ALL: 'C' };
  const printed = execFileSync('mono', ['game.exe'], { cwd, env, encoding: 'utf8' });

  const [ground, corner, raised] = printed.match(/(?<=at )\S+(?= m$)/gm).map(Math.fround);
  const { height } = JSON.parse(served('point?x=10.5&z=-3')); // It has four decimals.
  assert.ok(Math.abs(ground - height) < 1e-4, `${ground} is not ${height}`);
  assert.equal(corner, served('tiles/0/0/0/height.f32').readFloatLE(4 * 256));
  assert.ok(Math.abs(raised - ground - 5) < 0.01, `${ground} became ${raised}`);

  const picture = readFileSync(join(cwd, 'color.png'));
  assert.ok(contentOf(picture).equals(contentOf(served('tiles/0/0/0/color.png'))));
  assert.match(printed, /^NotFound: .*color\.png/m);
});
