// `make install` and `make deb`, with the binary that is already built.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { test } from 'node:test';
import { BINARY, ROOT, temporaryFolder } from '../e2e/daemon.mjs';
import { assertServes, output } from './installed.mjs';

const BUILD = dirname(BINARY);

const make = (...args) => output('make', `BUILD=${relative(ROOT, BUILD)}`, ...args);

const findAll = (path, pattern) =>
  [...readFileSync(path, 'utf8').matchAll(pattern)].map((match) => match[1]);

test('make install gives a binary that needs nothing of the checkout', async (t) => {
  const root = temporaryFolder();
  make('install', `DESTDIR=${root}`, 'PREFIX=/opt/terrain');
  await assertServes(t, [join(root, 'opt/terrain/bin/terraind')]);
});

test('make deb', async (t) => {
  make('deb');
  const folder = join(BUILD, 'deb');
  const deb = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.deb')),
  );

  await t.test("its unit's command serves a tile", async (t) => {
    const root = temporaryFolder();
    output('dpkg-deb', '--extract', deb, root);
    const unit = join(root, 'usr/lib/systemd/system/terraind.service');
    const [program, ...args] = findAll(unit, /^ExecStart=(.*)/gm)[0].split(' ');
    await assertServes(t, [join(root, program), ...args]);
  });

  await t.test('it holds the library, where pkg-config says', () => {
    const root = temporaryFolder();
    output('dpkg-deb', '--extract', deb, root);
    const libdir = `/usr/lib/${output('dpkg-architecture', '--query', 'DEB_HOST_MULTIARCH')}`;
    const found = [`--with-path=${root}${libdir}/pkgconfig`, '--variable=libdir', 'terraind'];
    assert.equal(output('pkg-config', ...found), libdir);
    const host = [`-I${root}/usr/include`, 'tests/packaging/host.c', '-o', join(root, 'host')];
    for (const library of ['libterraind.so', 'libterraind.a'])
      output('cc', ...host, join(root, libdir, library), '-ljansson', '-lpng', '-lz', '-lm');
  });

  await t.test('it has its scripts and a copyright file, and nothing outside /usr', () => {
    const root = join(temporaryFolder(), 'root');
    output('dpkg-deb', '--raw-extract', deb, root);
    assert.deepEqual(readdirSync(root).sort(), ['DEBIAN', 'usr']);
    for (const script of ['postinst', 'prerm', 'postrm'])
      output('sh', '-n', join(root, 'DEBIAN', script));
    const copyright = readFileSync(join(root, 'usr/share/doc/terraind/copyright'), 'utf8');
    assert.match(copyright, /No licence is granted/);
  });

  await t.test('it depends on the libraries that the image installs', () => {
    const field = (name) => output('dpkg-deb', '--field', deb, name).split(', ');
    const depends = [...field('Depends'), ...field('Recommends')];
    const names = new Set(depends.map((dependency) => dependency.split(' ')[0]));
    const runtime = findAll(join(ROOT, 'tools/packages.txt'), /^runtime +(\S+)/gm);
    assert.deepEqual(names, new Set(['libc6', ...runtime]));
  });
});
