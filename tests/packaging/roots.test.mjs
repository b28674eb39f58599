// Builds from nothing: the container image, a fresh Debian, and a clone. The clones hold what is
// committed. The roots are left in $ROOTS.
import assert from 'node:assert/strict';
import { chmodSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ROOT, temporaryFolder } from '../e2e/daemon.mjs';
import { assertServes, output } from './installed.mjs';

const DEBIAN = join(process.env.ROOTS, 'debian');
const ENTER = ['sh', join(ROOT, 'tests/packaging/enter.sh')];
const STRANGER = 54321;

function vacant(name) {
  const path = join(process.env.ROOTS, name);
  rmSync(path, { recursive: true, force: true });
  return path;
}

const cloneInto = (folder) => output('git', 'clone', pathToFileURL(ROOT).href, folder);

/** Needs neither a container engine nor a registry. Gives the image's files and its settings. */
function buildImage() {
  const storage = vacant('image');
  const options = ['--storage-driver=vfs', `--root=${storage}/layers`, `--runroot=${storage}/run`];
  const buildah = (...args) => output('buildah', ...options, ...args);

  const base = buildah('from', 'scratch');
  buildah('add', base, DEBIAN, '/');
  buildah('commit', '--rm', base, 'base');
  buildah(
    'build',
    '--isolation=chroot',
    '--pull-never',
    '--format=docker',
    '--build-arg=BASE=localhost/base',
    '--file=docker/Dockerfile',
    '--tag=terraind',
    '.',
  );
  return {
    root: buildah('mount', buildah('from', '--pull-never', 'localhost/terraind')),
    config: JSON.parse(buildah('inspect', '--type=image', 'localhost/terraind')).Docker.config,
  };
}

test('the image serves a tile as any user, with only its volume writable', async (t) => {
  const { root, config } = buildImage();

  // An engine gives a new volume the mode of the folder that it covers.
  const volume = temporaryFolder();
  chmodSync(volume, statSync(join(root, 'data')).mode);
  const inside = [
    'env',
    `VOLUME=${volume}`,
    `AS=${STRANGER}:${STRANGER}`,
    ...ENTER,
    root,
    'env',
    ...config.Env,
  ];
  assert.throws(() => output(...inside, 'touch', '/tmp/file'), /Read-only file system/);

  const daemon = await assertServes(t, [...inside, ...config.Entrypoint, ...config.Cmd], {
    data: '/data',
  });
  const address = `TERRAIND_LISTEN=${new URL(daemon.url).host}`;
  const checkHealth = () => output(...inside, address, ...config.Healthcheck.Test.slice(1));
  checkHealth();
  assert.match(output(...inside, 'terraind', 'token'), /^[0-9a-f]{32}$/);
  assert.equal(await daemon.stop(), 0);
  assert.throws(checkHealth);

  assert.ok(readdirSync(volume).includes('cache.db'));
  assert.equal(statSync(join(volume, 'cache.db')).uid, STRANGER);
});

test('make run serves a tile in a Debian that has only make', async (t) => {
  const root = vacant('fresh');
  output('cp', '-a', DEBIAN, root);
  writeFileSync(join(root, 'usr/sbin/policy-rc.d'), '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  output(...ENTER, root, 'sh', '-c', 'apt-get update && apt-get install -y make');
  cloneInto(join(root, 'src'));

  const makeRun = ['sh', '-c', 'exec make -C /src run ARGS="$*"', 'sh'];
  await assertServes(t, [...ENTER, root, ...makeRun], { data: '/data' });
});

test('make install works from a clone, which can then be removed', async (t) => {
  const [clone, prefix] = [temporaryFolder(), temporaryFolder()];
  cloneInto(clone);
  output('make', '-C', clone, 'install', `PREFIX=${prefix}`);
  rmSync(clone, { recursive: true });
  await assertServes(t, [join(prefix, 'bin/terraind')]);
});
