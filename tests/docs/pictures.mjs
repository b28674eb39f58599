// Draws docs/pictures/NAME.jpg for the built-in recipes that are named, or else for all of them.
import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, startDaemon } from '../e2e/daemon.mjs';

const SCREENSHOT = join(ROOT, 'tests/browser/screenshot.mjs');
const FOLDER = join(ROOT, 'docs/pictures');
const SIZE = '1024x576';

/** The viewer's URL fragment for each recipe. */
const VIEWS = {
  earth: 'world=earth:2&detail=high',
  peaks: 'world=peaks:5&detail=high',
  gorges: 'world=gorges:42&detail=high',
  alpine: 'world=alpine:6&camera=19712,1121,21248,20,0&sun=130,32&detail=high',
  islands: 'world=islands:42&camera=1760,45,-2048,140,-3',
  canyons: 'world=canyons:42&camera=-448,211,-2624,280,-8',
  hills: 'world=hills:42&camera=-1456,118,-848,280,-12',
  caverns: 'world=caverns:42&camera=-572.3,78.6,1475.5,336,5&sun=340,25&distance=2',
  lowpoly: 'world=lowpoly:42&distance=5',
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(VIEWS);
const unknown = names.find((name) => !Object.hasOwn(VIEWS, name));
if (unknown) throw new Error(`${unknown} has no view. Allowed: ${Object.keys(VIEWS).join(', ')}`);

mkdirSync(FOLDER, { recursive: true });
const daemon = await startDaemon();
try {
  for (const name of names) {
    const [url, file] = [`${daemon.url}/#${VIEWS[name]}`, join(FOLDER, `${name}.jpg`)];
    await promisify(execFile)(process.execPath, [SCREENSHOT, url, file, SIZE]);
    console.log(`  drew   ${file}`);
  }
} finally {
  await daemon.stop();
}
