// The module of `make wasm`, with nothing around it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { BINARY, ROOT } from '../e2e/daemon.mjs';
import { FUNCTIONS, assertSameAsDaemon, pictured } from '../packaging/library.mjs';

const file = readFileSync(join(dirname(BINARY), 'wasm/terraind.wasm'));
const module = new WebAssembly.Module(file);
const c = new WebAssembly.Instance(module).exports;
const memory = () => Buffer.from(c.memory.buffer);

/** A product of a world that is opened for it alone. It throws the library's errors. */
function get(...texts) {
  const [world, bytes, error] = [4, 32, 640].map(c.malloc);
  const [recipe, seed, path] = texts.map((text) => {
    const at = c.malloc(Buffer.byteLength(text) + 1);
    memory().write(`${text}\0`, at);
    return at;
  });
  const word = (at) => memory().readUInt32LE(at);
  try {
    if (c.terraind_open(world, recipe, seed, 0, error) || c.terraind_get(word(world), path, bytes, error))
      throw new Error(memory().toString('utf8', error, memory().indexOf(0, error)));
    const copy = Buffer.from(memory().subarray(word(bytes), word(bytes) + word(bytes + 4)));
    c.terraind_free(bytes);
    return copy;
  } finally {
    c.terraind_close(word(world));
    for (const at of [world, bytes, error, recipe, seed, path]) c.free(at);
  }
}

test("it imports nothing, and exports the header's functions and an allocator", () => {
  assert.deepEqual(WebAssembly.Module.imports(module), []);
  const others = ['__c_longjmp', '_initialize', 'free', 'malloc', 'memory'];
  assert.deepEqual(Object.keys(c).sort(), [...others, ...FUNCTIONS]);
});

test('it is under 250 kB with gzip', (t) => {
  const size = gzipSync(file).length;
  t.diagnostic(`${file.length} bytes, and ${size} with gzip`);
  assert.ok(size < 250_000);
});

test("it gives the daemon's bytes", () => assertSameAsDaemon(get));

test('the built-in recipes have their pinned fingerprints', () => {
  const pinned = readFileSync(join(ROOT, 'tests/exact/pinned.txt'), 'utf8');
  const lines = [...pinned.matchAll(/^(?!every-)(\S+)\.json +fingerprint (\w+)/gm)];
  assert.notEqual(lines.length, 0);
  for (const [, name, fingerprint] of lines)
    assert.equal(JSON.parse(get(name, 'probe', '')).fingerprint, fingerprint, name);
});

test("libpng's failures leak neither stack nor heap", () => {
  const broken = JSON.stringify(pictured(Buffer.from('\x89PNG\r\n\x1a\n', 'latin1')));
  const fail = () => assert.throws(() => get(broken, '1', ''), /cut short/);
  const freeAddress = () => {
    const at = c.malloc(1 << 20);
    return (c.free(at), at);
  };
  fail();
  const before = freeAddress();
  for (let i = 0; i < 5000; i++) fail();
  assert.equal(freeAddress(), before);
});
