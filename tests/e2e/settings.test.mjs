// Where settings come from, and what a wrong one is told.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run, temporaryFolder } from './daemon.mjs';
import { save, serve, until } from './support/fixtures.mjs';
import { get } from './support/http.mjs';

const configFile = (content) => save(temporaryFolder(), 'settings.json', content);

test('a flag wins over a variable, and a variable over the file', () => {
  const file = configFile({ public_url: 'http://file.invalid' });
  const variable = { TERRAIND_PUBLIC_URL: 'http://variable.invalid/' };
  const baseUrl = (args, env) =>
    JSON.parse(run(['get', '/v1/worlds/hills:1', ...args], { env }).stdout).urls.tiles.split(
      '/v1/',
    )[0];

  assert.equal(baseUrl([]), '');
  assert.equal(baseUrl(['--config', file]), 'http://file.invalid');
  assert.equal(
    baseUrl([], { TERRAIND_CONFIG: file, TERRAIND_PUBLIC_URL: '' }),
    'http://file.invalid',
  );
  assert.equal(baseUrl(['--config', file], variable), 'http://variable.invalid');
  assert.equal(
    baseUrl(['--config', file, '--public-url=http://flag.invalid'], variable),
    'http://flag.invalid',
  );
});

test('the server runs with settings from all three', async (t) => {
  const daemon = await serve(t, {
    args: ['--simd', 'baseline', '--config', configFile('\ufeff{\r\n"access_log": true\r\n}')],
    env: { TERRAIND_THREADS: '3', TERRAIND_SERVICE_PORT: 'not one of ours' },
  });
  assert.match(daemon.log(), /baseline, 3 workers/);
  await get(daemon, '/healthz');
  await until(() => daemon.log().includes('GET /healthz 200'));
});

test('a wrong setting is named as it was written, with what is allowed', () => {
  const inFile = (content) => ['--config', configFile(content)];
  for (const [args, env, message] of [
    [['--threads', '0'], {}, /--threads is "0", but must be a whole number from 1 to 256/],
    [['--cache-size', 'lots'], {}, /--cache-size is "lots", but must be a size such as/],
    [['--cache-sise', '1GB'], {}, /did you mean "--cache-size"/],
    [['--simd', 'sse'], {}, /must be "baseline", "avx2" or "avx512"/],
    [['--public-url', 'terrain'], {}, /must be like https:/],
    [[], { TERRAIND_MEMORY_CACHE: '-1' }, /TERRAIND_MEMORY_CACHE is "-1"/],
    [inFile({ threads: 1.5 }), {}, /settings.json: threads is 1.5/],
    [inFile({ 'cache-size': 0 }), {}, /settings.json: cache-size .* did you mean "cache_size"/],
    [inFile('threads = 2'), {}, /settings.json: line 1, column \d+: is not JSON/],
    [['--config', 'absent.json'], {}, /absent.json: cannot be read/],
  ]) {
    const { status, stderr } = run(['get', '/healthz', ...args], { env });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test('a server that cannot start says why', async (t) => {
  const other = await serve(t);
  for (const [args, message] of [
    [['--listen', '8080'], /must be HOST:PORT/],
    [['--listen', new URL(other.url).host], /cannot listen on .* in use/],
    [['--data', other.data], /another terraind holds the data folder/],
    [['--cache-dir', other.data], /another terraind holds the cache folder/],
    [['--data', configFile({})], /data folder .* cannot be written/],
    [['--recipes', 'absent'], /recipe folder absent cannot be read/],
  ]) {
    const { status, stderr } = run(['--listen', '127.0.0.1:0', ...args], {
      cwd: temporaryFolder(),
      timeout: 60_000,
    });
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});
