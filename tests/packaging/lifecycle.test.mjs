// The .deb from installation to purge, with dpkg in a Debian of its own. systemd does not run there,
// so a stand-in for systemctl notes what it is asked.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { BINARY, ROOT } from '../e2e/daemon.mjs';
import { save } from '../e2e/support/fixtures.mjs';
import { FLAT, edit, heightAt, makeWorld, raise, startSaved } from '../e2e/support/saved.mjs';
import { output } from './installed.mjs';

const DATA = '/var/lib/terraind';
const ENABLED = '/etc/systemd/system/multi-user.target.wants/terraind.service';
const DYNAMIC_USER = '61234:61234';

const root = join(process.env.ROOTS, 'lifecycle');
const ENTER = ['sh', join(ROOT, 'tests/packaging/enter.sh'), root];
const shell = (script) => output(...ENTER, 'sh', '-ec', script);
const exists = (path) => fs.lstatSync(root + path, { throwIfNoEntry: false }) !== undefined;

function makeRoot() {
  fs.rmSync(root, { recursive: true, force: true });
  output('cp', '-a', join(process.env.ROOTS, 'debian'), root);
  const folder = join(dirname(BINARY), 'deb');
  const deb = fs.readdirSync(folder).find((name) => name.endsWith('.deb'));
  fs.copyFileSync(join(folder, deb), join(root, 'terraind.deb'));

  save(root, 'usr/bin/systemctl', '#!/bin/sh\necho "$*" >>/asked\n');
  shell('chmod +x /usr/bin/systemctl; mkdir -p /run/systemd/system; apt-get update');
}

/** What systemctl is told to do while a script runs. */
const askedDuring = (script) =>
  shell(`: >/asked; { ${script}; } >/dev/null; cat /asked`).match(/\S*(reload|start|stop)\b/g);

/** The manual's commands for restoring a backup under systemd. */
const restoreSteps = () =>
  /^```sh\n(systemctl stop .*?)^```/ms.exec(fs.readFileSync(join(ROOT, 'docs/operating.md')))[1];

test('the package is installed, upgraded, removed and purged, and worlds outlive it', async (t) => {
  makeRoot();
  assert.deepEqual(askedDuring('apt-get install -y /terraind.deb'), ['daemon-reload']);
  assert.ok(!exists(ENABLED));

  // What `systemctl enable --now` would leave. The real /var/lib/private is root's alone, and the
  // service sees past it through a mount of its own.
  shell(`mkdir -p ${dirname(ENABLED)} /var/lib/private/terraind
    ln -s /usr/lib/systemd/system/terraind.service ${ENABLED}
    ln -s private/terraind ${DATA}
    chown ${DYNAMIC_USER} ${DATA}/`);
  const command = ['env', `AS=${DYNAMIC_USER}`, ...ENTER, 'terraind'];
  const start = () => startSaved(t, { command, data: DATA });

  const first = await start();
  await makeWorld(first, 'home', FLAT);
  shell(`terraind backup --data ${DATA} monday.db`);
  await edit(first, 'home', raise(0, 0, 5));
  await first.stop('SIGKILL');

  shell(restoreSteps());
  const restored = await start();
  await edit(restored, 'home', raise(0, 0, 1));
  await restored.stop();

  assert.deepEqual(askedDuring('dpkg --install /terraind.deb'), ['daemon-reload', 'try-restart']);
  assert.equal(shell('dpkg --verify terraind'), '');
  assert.deepEqual(askedDuring('dpkg --remove terraind'), ['stop', 'daemon-reload']);
  assert.deepEqual([exists('/usr/bin/terraind'), exists(ENABLED)], [false, true]);
  assert.match(shell('dpkg --purge terraind'), /saved worlds in \/var\/lib\/private\/terraind/);
  assert.ok(!exists(ENABLED));

  shell('dpkg --install /terraind.deb');
  assert.equal(await heightAt(await start(), 'home', 0, 0), 11);
});
