// Draws docs/pictures/NAME.jpg for the names that are given, or else for all of them.
import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, startDaemon, temporaryFolder } from '../e2e/daemon.mjs';

const SCREENSHOT = join(ROOT, 'tests/browser/screenshot.mjs');
const SIZE = '1024x576';

/** The viewer's URL fragment for each built-in recipe. */
const VIEWS = {
  earth: 'world=earth:8&camera=10882,148,-17612,220,0&sun=110,28&detail=high',
  peaks: 'world=peaks:5&detail=high',
  gorges: 'world=gorges:42&detail=high',
  alpine: 'world=alpine:6&camera=19712,1121,21248,20,0&sun=130,32&detail=high',
  islands: 'world=islands:42&camera=1760,45,-2048,140,-3',
  canyons: 'world=canyons:42&camera=-448,211,-2624,280,-8',
  hills: 'world=hills:42&camera=-1456,118,-848,280,-12',
  caverns: 'world=caverns:42&camera=-572.3,78.6,1475.5,336,5&sun=340,25&distance=2',
  lowpoly: 'world=lowpoly:42&distance=5',
};

/** What `terraind preview` is given for each map of docs/island.md. */
const MAPS = {
  sketch: ['isle:1', '--pixels', '640'],
  island: ['island:1', '--pixels', '900', '--width', '8400'],
};

const run = promisify(execFile);
const recipes = temporaryFolder();

/** Makes that page's two recipes, as its reader would. */
async function followIslandPage(daemon) {
  const page = readFileSync(join(ROOT, 'docs/island.md'), 'utf8');
  const example = (language) => new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'ms').exec(page)[1];
  copyFileSync(join(ROOT, 'docs/examples/sketch.png'), join(recipes, 'sketch.png'));
  writeFileSync(join(recipes, 'isle.json'), example('json'));
  writeFileSync(join(recipes, 'island.mjs'), example('js'));
  await run(process.execPath, [join(recipes, 'island.mjs'), daemon.url, recipes]);
}

async function drawMap(args, file) {
  const png = join(temporaryFolder(), 'map.png');
  await run(process.env.TERRAIND, ['preview', ...args, '--recipes', recipes, '-o', png]);
  await run('gdal_translate', ['--config', 'GDAL_PAM_ENABLED', 'NO', '-co', 'QUALITY=88', png, file]);
}

const known = Object.keys({ ...VIEWS, ...MAPS });
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.find((name) => !known.includes(name));
if (unknown) throw new Error(`${unknown} is not a picture. Allowed: ${known.join(', ')}`);

const daemon = await startDaemon({ args: ['--recipes', recipes] });
try {
  await followIslandPage(daemon);
  for (const name of names) {
    const file = join(ROOT, 'docs/pictures', `${name}.jpg`);
    if (name in MAPS) await drawMap(MAPS[name], file);
    else await run(process.execPath, [SCREENSHOT, `${daemon.url}/#${VIEWS[name]}`, file, SIZE]);
    console.log(`  drew   ${file}`);
  }
} finally {
  await daemon.stop();
}
