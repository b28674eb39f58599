// /openapi.json is valid, and agrees with the server, the manual and the recipes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020.js';
import { ROOT, run } from './daemon.mjs';
import { ROADS, RUGGED, save, serve } from './support/fixtures.mjs';
import { getJson, request } from './support/http.mjs';
import { exampleBody, exampleTarget, operationsOf } from './support/openapi.mjs';
import { ask, jsonOf, makeEditedWorld, raise, serveSaved } from './support/saved.mjs';
import { tilePath } from './support/tiles.mjs';

const fetchJson = (path, ...flags) => JSON.parse(run(['get', path, ...flags]).stdout);
const api = fetchJson('/openapi.json');
const operations = operationsOf(api);

/** Strict, so that it also refuses a schema with an unknown or misplaced keyword. */
const ajv = new Ajv({ strict: true, allowUnionTypes: true });
const compile = (schema) => ajv.compile(schema);

test('it is valid OpenAPI 3.1', async () => {
  const validator = new Validator();
  const { valid, errors } = await validator.validate(structuredClone(api));
  assert.ok(valid, JSON.stringify(errors));
  assert.equal(validator.version, '3.1');
  assert.equal((await validator.validate({ ...api, paths: { '/': { got: {} } } })).valid, false);

  // That validator looks neither inside schemas nor for repeated parameters.
  for (const { path, parameters, requestBody } of operations) {
    const names = parameters.map((parameter) => `${parameter.in} ${parameter.name}`);
    assert.deepEqual(names, [...new Set(names)], path);
    for (const { name, schema, example = schema.default } of parameters) {
      const allows = compile(schema);
      assert.ok(example === undefined || allows(example), `${name} of ${path}`);
    }
    if (requestBody) compile(requestBody.content['application/json'].schema);
  }
});

test('the server answers every operation, with the media type that it declares', async (t) => {
  const daemon = await serve(t);
  assert.deepEqual(await getJson(daemon, '/openapi.json'), api);

  for (const { method, responses, security, ...operation } of operations) {
    const target = exampleTarget(operation);
    const body = exampleBody(operation);
    const reply = await request(daemon, target, { method, body });
    assert.equal(reply.status, security ? 401 : 200, `${method} ${target}: ${reply.body}`);
    if (security) continue;

    const [declared] = Object.keys(responses[200].content);
    assert.ok(declared === '*/*' || reply.headers['content-type'].startsWith(declared), target);
  }
});

/** What an object with a $ref stands for. Any other stands for itself. */
const resolve = (object) =>
  object.$ref?.split('/').reduce((parent, key) => (key === '#' ? api : parent[key]), null) ??
  object;

/** The document lets replies gain members. Here they must have just those that it names. */
function closed(schema) {
  const text = JSON.stringify(schema).replaceAll('#/components/schemas/', 'replies#/$defs/');
  return JSON.parse(text, (_, part) =>
    part?.type === 'object' && part.properties ? { additionalProperties: false, ...part } : part,
  );
}
ajv.addSchema({ $defs: closed(api.components.schemas) }, 'replies');

function assertDescribed({ responses }, reply, label) {
  const { headers, content = {} } = resolve(responses[reply.status] ?? responses.default);
  assert.ok(reply.status >= 400 || responses[reply.status], `${label} gave ${reply.status}`);

  const declared = new Map(Object.entries(headers).map(([key, h]) => [key.toLowerCase(), h]));
  for (const [name, value] of Object.entries(reply.headers)) {
    if (!/^(x-|etag|retry-after|www-authenticate|allow)/.test(name)) continue;
    assert.ok(declared.has(name), `${label} has the header ${name}`);
    const { schema } = resolve(declared.get(name));
    assert.ok(compile(schema)(schema.type === 'integer' ? Number(value) : value), name);
  }

  const type = reply.headers['content-type'];
  if (reply.status === 204) assert.deepEqual(content, {});
  if (reply.status === 304 || !/json$/.test(type)) return;
  const allows = compile(closed(content[type].schema));
  assert.ok(allows(JSON.parse(reply.body)), `${label}: ${JSON.stringify(allows.errors)}`);
}

test('every JSON reply has a schema, which refuses what it does not describe', () => {
  for (const { method, path, responses } of operations)
    for (const { content = {} } of Object.values(responses).map(resolve))
      for (const [type, { schema }] of Object.entries(content)) {
        if (!type.endsWith('json')) continue;
        assert.ok(schema, `${method} ${path} needs a schema in openapi.json`);
        assert.ok(!compile(closed(schema))({ stray: 1 }), `${method} ${path}`);
      }
});

test('every reply is as described, for a seed world and an edited one', async (t) => {
  const daemon = await serveSaved(t);
  await makeEditedWorld(daemon, 'home');
  save(daemon.recipes, 'broken.json', { tile_sise: 64 });

  for (const world of ['rugged:1', 'home'])
    for (const operation of operations.filter(({ method }) => method === 'GET')) {
      const path = operation.path.replace('{world}', world).replace(/{lod}\/{x}\/{z}/, '0/0/0');
      const target = exampleTarget({ ...operation, path });
      assertDescribed(operation, await request(daemon, target), target);
      const reply = await ask(daemon, 'GET', target);
      assertDescribed(operation, reply, target);
      assert.equal(reply.status, /:1\/(export|tokens)$/.test(path) ? 400 : 200, target);

      if (!reply.headers.etag) continue;
      const headers = { 'if-none-match': reply.headers.etag };
      const again = await ask(daemon, 'GET', target, undefined, headers);
      assert.equal(again.status, 304, target);
      assertDescribed(operation, again, target);
    }
});

test('so are replies to other methods, and those whose members come and go', async (t) => {
  const daemon = await serveSaved(t);
  async function described(method, world, rest, body) {
    const pattern = `/v1/worlds/{world}${rest.replace(/(\/-?\d+){3}/, '/{lod}/{x}/{z}')}`;
    const operation = api.paths[pattern.replace('color', '{layer}')][method.toLowerCase()];
    const reply = await ask(daemon, method, `/v1/worlds/${world}${rest}`, body);
    assertDescribed(operation, reply, `${method} ${pattern}`);
    return reply;
  }
  const bodyOf = async (...args) => jsonOf(await described(...args));

  for (const [recipe, status] of [
    ['rugged', 201],
    ['rugged', 200],
    ['hills', 409],
  ])
    assert.equal((await described('PUT', 'home', '', { recipe })).status, status);
  await bodyOf('POST', 'home', '/edits', { edits: [raise(0, 0, 0.125)] });
  await bodyOf('POST', 'home', '/undo', { revisions: [1] });
  await bodyOf('PATCH', 'home', '', { recipe: 'rugged' });
  await bodyOf('GET', 'home', '/changes');
  const limits = { area: { min: [0, 0], max: [9, 9] }, max_radius: 2, edits_per_minute: 6 };
  for (const terms of [{}, { ...limits, expires_in: 600 }])
    jsonOf(await described('POST', 'home', '/tokens', { author: 'ada', ...terms }), 201);
  assert.equal((await bodyOf('GET', 'home', '/tokens')).tokens.length, 2);
  assert.equal((await described('DELETE', 'home', '')).status, 204);

  const places = Array.from({ length: 100 }, (_, k) => [7 * k, 0]);
  const { points } = await bodyOf('POST', 'rugged:1', '/points', { points: places });
  assert.equal(new Set(points.map(({ water }) => water === null)).size, 2);

  const rays = [1, -1].map((y) => ({ origin: [0, 500, 0], direction: [0, y, 0] }));
  const { hits } = await bodyOf('POST', 'rugged:1', '/raycasts', { rays });
  assert.deepEqual(hits.map(Boolean), [false, true]);

  assert.ok((await bodyOf('GET', 'alpine:42', '/tiles/5/0/0/rivers.json')).rivers.length);
  save(daemon.recipes, 'roads.json', ROADS);
  assert.equal((await bodyOf('GET', 'roads:42', '/tiles/0/0/0/features.json')).features.length, 3);
  assert.ok((await bodyOf('GET', 'caverns:42', '/tiles/0/0/0/chunks.json')).chunks.length);
  assert.equal((await bodyOf('GET', 'rugged:1', '/map/color.json')).encoding, undefined);
});

test('every GET takes v and _, and edits take an Idempotency-Key', () => {
  for (const { method, path, parameters } of operations) {
    const names = parameters.map(({ name }) => name);
    assert.equal(names.includes('v') && names.includes('_'), method === 'GET', path);
    assert.equal(names.includes('Idempotency-Key'), /\/(edits|undo)$/.test(path) || method === 'PATCH', path);
  }
});

test('every product has a path, with just the parameters that the server takes', async (t) => {
  const daemon = await serve(t);
  const isProblem = compile(api.components.schemas.Problem);
  async function allowedInPlaceOf(product) {
    const { body } = await request(daemon, tilePath('hills:1', [0, 0, 0], product));
    const problem = JSON.parse(body);
    assert.ok(isProblem(problem));
    const names = problem.detail.split('Allowed: ')[1];
    return names === 'none' ? [] : names.split(', ');
  }

  for (const product of await allowedInPlaceOf('-')) {
    const { parameters } = api.paths[tilePath('{world}', ['{lod}', '{x}', '{z}'], product)].get;
    assert.deepEqual(
      new Set(parameters.filter((parameter) => parameter.in === 'query').map(({ name }) => name)),
      new Set([...(await allowedInPlaceOf(`${product}?unknown=1`)), 'v', '_']),
    );
  }
});

test('it has every request of the manual', () => {
  const manual = readFileSync(join(ROOT, 'docs/api.md'), 'utf8');
  const requests = [...manual.matchAll(/`(GET|POST|PUT|DELETE) ([W/][^`?\s]*)/g)];
  assert.notEqual(requests.length, 0);

  for (const [, method, written] of requests) {
    const path = written.replace(/^W/, '/v1/worlds/{world}');
    const escaped = path.replace(/[.{}]/g, '\\$&');
    const pattern = new RegExp(`^${escaped.replace('\\{product\\}', '[^/]+')}$`);
    assert.ok(
      operations.some((operation) => operation.method === method && pattern.test(operation.path)),
      `${method} ${written}`,
    );
  }
});

test('the recipe schema takes every built-in recipe, and refuses mistakes', () => {
  const isRecipe = compile(api.components.schemas.Recipe);
  const { recipes } = fetchJson('/v1/recipes');
  const builtIn = recipes.map(({ name }) => fetchJson(`/v1/recipes/${name}`));
  const everyImage = JSON.parse(readFileSync(join(ROOT, 'tests/exact/recipes/every-image.json')));
  assert.notEqual(builtIn.length, 0);
  for (const recipe of [...builtIn, everyImage, RUGGED, ROADS, {}])
    assert.ok(isRecipe(recipe), JSON.stringify(isRecipe.errors));

  for (const mistake of [
    { tile_sise: 64 },
    { tile_size: 8 },
    { tile_size: 64.5 },
    { range: [0] },
    { layers: [{ type: 'nose' }] },
    { layers: [{ type: 'noise', form: 'wavy' }] },
    { layers: [{ type: 'image' }] },
    { layers: [{ type: 'image', image: 'a.png', offset: 'left' }] },
    { objects: [{ kind: 'a pine', radius: 1 }] },
  ])
    assert.ok(!isRecipe(mistake), JSON.stringify(mistake));
});

test('its server is the public URL, or else where the document is', () => {
  const behindProxy = fetchJson('/openapi.json', '--public-url', 'https://example.com/terrain/');
  assert.deepEqual(behindProxy.servers, [{ url: 'https://example.com/terrain' }]);
  assert.deepEqual(api.servers, [{ url: '.' }]);
});
