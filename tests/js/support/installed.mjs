// The packed tarball, installed by npm in a project outside the checkout.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { BINARY, ROOT, temporaryFolder } from '../../e2e/daemon.mjs';
import { save } from '../../e2e/support/fixtures.mjs';

export const [, VERSION] = /TERRAIND_VERSION "(.*)"/.exec(
  readFileSync(join(ROOT, 'core/terraind.h'), 'utf8'),
);
export const PROJECT = temporaryFolder();

save(PROJECT, 'package.json', { type: 'module' });
const tarball = join(dirname(BINARY), `terraind-${VERSION}.tgz`);
execFileSync('npm', ['install', '--offline', '--no-audit', '--loglevel=error', tarball], {
  cwd: PROJECT,
});
for (const name of ['three', '@dimforge', '@types'])
  symlinkSync(join(ROOT, 'tests/node_modules', name), join(PROJECT, 'node_modules', name));

const entry = save(
  PROJECT,
  'everything.js',
  ['', '/three', '/rapier'].map((path) => `export * from 'terraind${path}';`).join('\n'),
);
export const terraind = await import(pathToFileURL(entry));

/** A world that is closed when the test `t` ends. */
export async function open(t, source, options) {
  const world = await terraind.open(source, options);
  t.after(() => world.close());
  return world;
}

/** What a program prints. It must end by itself; the limit only turns a hang into a failure. */
export async function outputOf(program) {
  const args = ['--input-type=module', '--eval', program];
  const ran = await promisify(execFile)(process.execPath, args, { cwd: PROJECT, timeout: 120_000 });
  assert.equal(ran.stderr, '');
  return ran.stdout;
}

/** The values of a world's next event of that name. */
export const nextEvent = (world, name) =>
  new Promise((resolve) => {
    const stop = world.on(name, (value) => (stop(), resolve(value)));
  });
