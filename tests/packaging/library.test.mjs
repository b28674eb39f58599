// The libraries of `make install`, used away from the checkout.
import assert from 'node:assert/strict';
import { readFileSync, readlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { test } from 'node:test';
import { BINARY, ROOT, run, temporaryFolder } from '../e2e/daemon.mjs';
import { save } from '../e2e/support/fixtures.mjs';
import { output } from './installed.mjs';
import { FUNCTIONS, assertSameAsDaemon, hostGet } from './library.mjs';

const BUILD = relative(ROOT, dirname(BINARY));
const make = (...args) => output('make', 'HAVE_PACKAGES=1', `BUILD=${BUILD}`, ...args);

const prefix = temporaryFolder();
const [shared, archive] = ['so', 'a'].map((ending) => join(prefix, `lib/libterraind.${ending}`));
make('install', `PREFIX=${prefix}`);

const pkgConfig = (...args) =>
  output('pkg-config', `--with-path=${prefix}/lib/pkgconfig`, ...args, 'terraind').split(/\s+/);

// Turkish has a decimal comma, and its I is not the capital of i.
const [LOCPATH, TURKISH] = [temporaryFolder(), 'tr_TR.ISO-8859-9'];
output('localedef', '--inputfile=tr_TR', '--charmap=ISO-8859-9', join(LOCPATH, TURKISH));

function buildHost(...flags) {
  const host = join(temporaryFolder(), 'host');
  output('cc', 'tests/packaging/host.c', ...flags, '-lm', '-pthread', '-o', host);
  return host;
}

const needed = (file) =>
  [...output('readelf', '--dynamic', file).matchAll(/NEEDED.*\[(.*)\]/g)].map((match) => match[1]);

test("shared, it gives the daemon's bytes in any locale and with any arithmetic", () => {
  const host = buildHost(...pkgConfig('--cflags', '--libs'));
  assert.ok(needed(host).includes('libterraind.so.0'));
  assertSameAsDaemon(hostGet([host, TURKISH], { LOCPATH, LD_LIBRARY_PATH: dirname(shared) }));
});

test('static, it does too', () => {
  const host = buildHost('-static', ...pkgConfig('--static', '--cflags', '--libs'));
  assertSameAsDaemon(hostGet([host, TURKISH], { LOCPATH }));
});

const programsOf = (page) =>
  [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```c\n(.*?)^```/gms)].map(([, code]) => code);

function outputOf(code) {
  const source = save(temporaryFolder(), 'example.c', code);
  const flags = [...pkgConfig('--cflags', '--libs'), `-Wl,-rpath,${dirname(shared)}`];
  output('cc', '-Wall', '-Werror', source, ...flags, '-o', `${source}.out`);
  return output(`${source}.out`);
}

const daemonsReply = (path) => run(['get', `/v1/worlds/earth:42/${path}`]).stdout;

test("the README's program prints the daemon's height", () => {
  const { height } = JSON.parse(daemonsReply('point?x=10.5&z=-3'));
  assert.equal(outputOf(programsOf('README.md')[0]), `The ground is at ${height.toFixed(2)} m`);
});

test("the manual's fragments work within that program", () => {
  const [program] = programsOf('README.md');
  const [mesh, saved] = programsOf('docs/library.md').map((fragment) =>
    outputOf(`#include <stdlib.h>\n${program.replace(/^ *printf.*/m, () => fragment)}`),
  );
  assert.match(mesh, /^[1-9]\d+ triangles$/);
  assert.equal(saved, '50 m in both');
});

test('the archive can go into a shared plug-in', () => {
  const others = pkgConfig('--static', '--libs').filter((flag) => flag !== '-lterraind');
  const plugin = join(temporaryFolder(), 'plugin.so');
  output('cc', '-shared', '-Wl,-z,defs,-u,terraind_open', archive, ...others, '-o', plugin);
  assert.match(output('nm', '--dynamic', plugin), / T terraind_open$/m);
});

test("both show the header's functions, and no other name", () => {
  const names = (...args) => output('nm', '--defined-only', '-j', ...args).match(/^\S+[^:\n]$/gm);
  assert.deepEqual(names('--dynamic', shared).sort(), FUNCTIONS);
  assert.deepEqual(names('--extern-only', archive).sort(), FUNCTIONS);
});

test('the links lead to the version that pkg-config and the daemon give', () => {
  const [version] = pkgConfig('--modversion');
  assert.equal(output(BINARY, '--version'), `terraind ${version}`);
  assert.equal(readlinkSync(shared), 'libterraind.so.0');
  assert.equal(readlinkSync(`${shared}.0`), `libterraind.so.${version}`);
});

test("it needs none of the daemon's libraries, or their headers", () => {
  const libraries = needed(shared).filter((name) => !/^(ld-|lib(c|m|z|png16|jansson)\.)/.test(name));
  assert.deepEqual(libraries, []);

  const plan = make('-n', 'V=1', 'HAVE_PACKAGES=', `BUILD=${temporaryFolder()}`, 'lib');
  assert.match(plan, /setup\.sh check library$/m);
  const sources = new Set(plan.match(/(?<= -c )core\/\S+/g));
  const headers = output('cc', '-M', '-I.', '-D_GNU_SOURCE', '-DTERRAIND_UNFUSED', ...sources);
  assert.match(headers, /jansson\.h/);
  assert.equal(headers.match(/microhttpd|sqlite3|tiff|jpeg|isa-l/)?.[0], undefined);
});

test('linked with -Ofast, it does not make its host flush to zero', () => {
  const folder = temporaryFolder();
  const object = `${BUILD}/generated/built_in_recipes.o`;
  const file = `${BUILD}/${readlinkSync(`${shared}.0`)}`;
  const link = make('-n', 'V=1', '-W', object, 'CFLAGS=-Ofast', 'LDFLAGS=-ffast-math', file);
  output('sh', '-c', link.replace(`-o ${file}`, `-o ${folder}/fast.so`));
  const tiny = ['-p', 'Number(process.argv[1]) / 2', '1e-310'];
  assert.equal(output('env', `LD_PRELOAD=${folder}/fast.so`, process.execPath, ...tiny), '5e-311');
});

test('the header compiles alone as C99, C17 and C++, with strict warnings', () => {
  const strict = '-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Werror'.split(' ');
  const folder = temporaryFolder();
  const text = '#include <terraind.h>\nint main(void) { return !terraind_version(); }\n';
  const source = save(folder, 'alone.c', text);
  for (const compiler of [
    'cc -std=c99 -Wstrict-prototypes',
    'cc -std=c17 -Wstrict-prototypes',
    'c++ -x c++ -std=c++11 -Wold-style-cast',
    'c++ -x c++ -std=c++20 -Wold-style-cast',
  ]) {
    const flags = [...strict, ...pkgConfig('--cflags', '--libs'), '-o', join(folder, 'alone')];
    output(...compiler.split(' '), source, ...flags);
  }
});
