// The manual's examples work, and it leaves out nothing that the binary lists.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { ROOT, run, temporaryFolder } from './daemon.mjs';
import { save, serve } from './support/fixtures.mjs';
import { get, getJson, request } from './support/http.mjs';
import { encodeGreyPng } from './support/png.mjs';
import { AUTHORIZED, ask, jsonOf, makeWorld, revisionOf, serveSaved } from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const page = (path) => readFileSync(join(ROOT, path), 'utf8');

/** The first group of every match, of which there must be some. */
function findAll(text, pattern) {
  const found = [...text.matchAll(pattern)].map((match) => match[1]);
  assert.notEqual(found.length, 0, `nothing matches ${pattern}`);
  return found;
}

const jsonExamples = (path) => findAll(page(path), /^```json\n(.*?)^```/gms);

/** Asserts that each name begins some code on the page. */
function assertMentions(path, names) {
  const missing = names.filter((name) => !new RegExp(`\`${name}(?![\\w-])`).test(page(path)));
  assert.deepEqual(missing, [], `${path} should mention ${missing}`);
}

test('every example recipe passes `terraind check`, and makes a mesh', async (t) => {
  const daemon = await serve(t, { recipes: {} });
  save(
    daemon.recipes,
    'island.png',
    encodeGreyPng(16, 16, (i, j) => 256 * i * j),
  );
  save(daemon.recipes, 'sketch.png', readFileSync(join(ROOT, 'docs/examples/sketch.png')));

  const pages = ['docs/start.md', 'docs/recipes.md', 'docs/island.md'];
  for (const example of pages.flatMap(jsonExamples)) {
    const { status, stderr } = run(['check', save(daemon.recipes, 'example.json', example)]);
    assert.equal(status, 0, stderr + example);
    await get(daemon, tilePath('example:1', [0, 0, 0], 'mesh.glb'), { method: 'HEAD' });
  }
});

test('the example config file is accepted', () => {
  for (const example of jsonExamples('docs/settings.md')) {
    const file = save(temporaryFolder(), 'settings.json', example);
    const { status, stderr } = run(['get', '/healthz', '--config', file]);
    assert.equal(status, 0, stderr);
  }
});

const PLAIN_GET = /^curl (?:-O )?'?localhost:8080([^\s']+)'?$/gm;

test('every example of a plain GET is answered', async (t) => {
  const daemon = await serve(t);
  const text = page('README.md') + page('docs/api.md') + page('docs/places.md');
  for (const path of findAll(text, PLAIN_GET)) await get(daemon, path);
});

test('every example of a POST is answered', async (t) => {
  const daemon = await serve(t);
  for (const example of findAll(page('docs/api.md'), /^curl localhost:8080(\S+ -d '.*)'$/gm)) {
    const [path, body] = example.split(" -d '");
    await get(daemon, path, { method: 'POST', body });
  }
});

/** Sends each of a page's requests that has the token and a body. All must succeed. */
async function sendWrites(daemon, from) {
  for (const example of findAll(page(from), /^curl -H "\$AUTH" (.* -d '.*)'$/gm)) {
    const [, method = 'POST', path, body] = /(?:-X (\w+) )?localhost:8080(\S+) -d '(.*)/.exec(
      example,
    );
    const reply = await request(daemon, path, { method, headers: AUTHORIZED, body });
    assert.ok(reply.status < 300, `${example}: ${reply.body}`);
  }
}

test('the examples of editing make a world and edit it', async (t) => {
  const daemon = await serveSaved(t);
  await sendWrites(daemon, 'docs/editing.md');
  assert.equal(await revisionOf(daemon, 'home'), 3);
});

test('the first steps give the heights that they promise', async (t) => {
  const daemon = await serveSaved(t);
  await sendWrites(daemon, 'docs/start.md');
  const heights = [];
  for (const path of findAll(page('docs/start.md'), PLAIN_GET)) {
    const { body } = await get(daemon, path);
    if (path.includes('/point?')) heights.push(JSON.parse(body).height.toFixed(1));
  }
  assert.deepEqual(heights, findAll(page('docs/start.md'), /([\d.]+)\sm\shigh/g));
});

test('every stroke of the examples of brushes has an effect', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', 'earth', '42');
  for (const example of jsonExamples('docs/brushes.md')) {
    const reply = await ask(daemon, 'POST', '/v1/worlds/home/edits', JSON.parse(example));
    assert.deepEqual(jsonOf(reply).unchanged, []);
  }
});

const PAGES = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (path) =>
  findAll(page(path), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link within the manual leads to a file, and to a heading if it names one', () => {
  const broken = [];
  for (const from of ['README.md', 'CHANGELOG.md', ...PAGES])
    for (const [link, file, anchor] of page(from).matchAll(/\]\((?!http)([^#)]*)#?([^)]*)\)/g)) {
      const to = file ? join(dirname(from), file) : from;
      if (!existsSync(join(ROOT, to)) || (anchor && !anchorsOf(to).includes(anchor)))
        broken.push(`${from}: ${link}`);
    }
  assert.deepEqual(broken, []);
});

test("the README's tables list every page", () => {
  const listed = findAll(page('README.md'), /^\| \[.*?\]\((docs\/.*?)\)/gm);
  assert.deepEqual(listed.sort(), [...PAGES].sort());
});

test('every command and flag is documented', () => {
  const help = run(['--help']).stdout.toString();
  const commands = findAll(help, /^ {2}([a-z]+) /gm).map((name) => `terraind ${name}`);
  assertMentions('docs/settings.md', [...commands, ...findAll(help, /^ {2}(--[a-z-]+)\s/gm)]);
});

test('every product, member of a world and built-in recipe is documented', async (t) => {
  const daemon = await serve(t, { recipes: {} });
  const { detail } = JSON.parse((await request(daemon, tilePath('hills:1', [0, 0, 0], '-'))).body);
  assertMentions('docs/api.md', detail.split('Allowed: ')[1].split(', '));
  assertMentions('docs/api.md', Object.keys(await getJson(daemon, '/v1/worlds/hills:1')));

  const { recipes } = await getJson(daemon, '/v1/recipes');
  assertMentions(
    'docs/recipes.md',
    recipes.map((recipe) => recipe.name),
  );
});
