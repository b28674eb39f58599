// No flag changes a value in silence: the build undoes it, or stops and says why.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { test } from 'node:test';
import { BINARY, ROOT, run, temporaryFolder } from '../e2e/daemon.mjs';
import { save } from '../e2e/support/fixtures.mjs';

const BUILD = relative(ROOT, dirname(BINARY));
const CANARY = 'tests/make/canary';
const REFUSAL = /would change every world/;

const IS_X86 = process.arch === 'x64';
const CAN_FUSE = !IS_X86 || /\bfma\b/.test(readFileSync('/proc/cpuinfo', 'utf8'));
const onlyIf = (condition, ...flags) => (condition ? flags : []);

// Each of these changes what the canary computes, if nothing stands in its way.
const FAST_MATH = [
  '-Ofast',
  '-ffast-math',
  '-ffast-math -flto',
  '-funsafe-math-optimizations',
  '-fassociative-math -fno-signed-zeros -fno-trapping-math',
  '-freciprocal-math',
  '-ffinite-math-only',
];
const UNDONE = {
  gcc: [
    ...FAST_MATH,
    '-fno-signed-zeros',
    ...onlyIf(CAN_FUSE, '-march=native -std=gnu17', '-march=native -ffp-contract=fast -flto'),
    ...onlyIf(CAN_FUSE && IS_X86, '-mfma -O3 -ftree-loop-vectorize -ftree-slp-vectorize'),
  ],
  clang: [
    ...FAST_MATH,
    '-ffp-model=fast',
    ...onlyIf(CAN_FUSE && IS_X86, '-march=native', '-march=native -ffp-contract=fast -flto'),
  ],
};
const REFUSED = {
  gcc: ['-fsingle-precision-constant', ...onlyIf(IS_X86, '-mfpmath=387')],
  clang: [],
};

const attempt = (program, ...args) => spawnSync(program, args, { cwd: ROOT, encoding: 'utf8' });
const make = (...args) => attempt('make', 'HAVE_PACKAGES=1', ...args);

/** What the canary finds wrong, once an object or its source is linked with these flags. */
function complaints(cc, ...args) {
  const program = join(temporaryFolder(), 'canary');
  execFileSync(cc, [...args, '-o', program], { cwd: ROOT, stdio: 'pipe' });
  return execFileSync(program, { encoding: 'utf8' });
}

function makeCanary(...variables) {
  const folder = temporaryFolder();
  const object = join(folder, `${CANARY}.o`);
  return { ...make(`BUILD=${folder}`, ...variables, object), object };
}

// A folder that comes first on the include path, and whose exact.h refuses nothing.
const unguarded = temporaryFolder();
mkdirSync(join(unguarded, 'core/base'), { recursive: true });
save(unguarded, 'core/base/exact.h', '');

for (const cc of ['gcc', 'clang']) {
  const byHand = (flags) => ['-std=c17', '-O2', ...flags.split(' '), '-I.', `${CANARY}.c`];

  test(`${cc}: the canary is quiet, unless a flag reaches it`, () => {
    assert.equal(complaints(cc, ...byHand('-ffp-contract=off -DTERRAIND_UNFUSED')), '');
    for (const flags of [...UNDONE[cc], ...REFUSED[cc]])
      assert.notEqual(complaints(cc, `-I${unguarded}`, ...byHand(flags)), '', flags);
  });

  test(`${cc}: the Makefile undoes what it can, in CFLAGS or in CC, and refuses the rest`, () => {
    for (const flags of UNDONE[cc])
      for (const variables of [
        [`CC=${cc}`, `CFLAGS=-O2 ${flags}`],
        [`CC=${cc} -O2 ${flags}`, 'CFLAGS='],
      ]) {
        const { status, stderr, object } = makeCanary(...variables);
        assert.equal(status, 0, stderr);
        assert.equal(complaints(cc, object, ...flags.split(' ')), '', flags);
      }
    for (const flags of [...REFUSED[cc], '-fshort-enums'])
      assert.match(makeCanary(`CC=${cc}`, `CFLAGS=${flags}`).stderr, REFUSAL, flags);
  });

  test(`${cc}: without the Makefile, a header refuses them all`, () => {
    for (const flags of [...UNDONE[cc], ...REFUSED[cc]]) {
      const { status, stderr } = attempt(cc, '-fsyntax-only', ...byHand(flags));
      assert.notEqual(status, 0, flags);
      assert.match(stderr, REFUSAL, flags);
    }
  });
}

test('linking with -Ofast does not flush tiny heights to zero', () => {
  const folder = temporaryFolder();
  const relinked = join(folder, 'terraind');
  const link = make('-n', 'V=1', `BUILD=${BUILD}`, '-W', `${BUILD}/server/main.o`, 'LDFLAGS=-Ofast');
  const script = link.stdout.replace(`-o ${BUILD}/terraind`, `-o ${relinked}`);
  execFileSync('sh', ['-c', script], { cwd: ROOT });

  save(folder, 'tiny.json', { layers: [{ type: 'noise', amplitude: 1e-39 }] });
  const args = ['get', '/v1/worlds/tiny:1/tiles/0/0/0/height.f32', '--recipes', folder];
  const heights = run(args).stdout;
  assert.notEqual(heights.readFloatLE(4000), 0);
  assert.ok(execFileSync(relinked, args).equals(heights));
});

test('only the code that generates and encodes replies is in the hash of the build', () => {
  const hash = `${BUILD}/generated/source_hash.c`;
  const isHashed = (file) => make('-n', `BUILD=${BUILD}`, '-W', file, hash).stdout.includes('sha256');
  for (const [file, expected] of Object.entries({
    'core/noise/noise.simd.c': true,
    'core/base/numbers.h': true,
    'core/schema/reader.c': true,
    'core/products/meshes.c': true,
    'server/routes/openapi.json': true,
    'server/request/exchange.c': true,
    'core/version.h': true,
    'config/settings.c': false,
    'cache/memory_cache.c': false,
    'server/http/http.c': false,
  })) {
    readFileSync(join(ROOT, file)); // A file that has moved must not leave the hash unnoticed.
    assert.equal(isHashed(file), expected, file);
  }
});
