// /openapi.json is valid, and agrees with the server, the manual and the recipes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020.js';
import { ROOT, run } from './daemon.mjs';
import { RUGGED, serve } from './support/fixtures.mjs';
import { getJson, request } from './support/http.mjs';
import { tilePath } from './support/tiles.mjs';

const fetchJson = (path, ...flags) => JSON.parse(run(['get', path, ...flags]).stdout);
const api = fetchJson('/openapi.json');
const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([verb, rest]) => ({ path, method: verb.toUpperCase(), ...rest })),
);

/** Strict, so that it also refuses a schema with an unknown or misplaced keyword. */
const ajv = new Ajv({ strict: true, allowUnionTypes: true });
const compile = (schema) => ajv.compile(schema);

/** A small value that a schema allows. */
function exampleOf(schema) {
  if (schema.oneOf ?? schema.anyOf) return exampleOf((schema.oneOf ?? schema.anyOf)[0]);
  if (schema.type === 'object')
    return Object.fromEntries(
      schema.required.map((key) => [key, exampleOf(schema.properties[key])]),
    );
  if (schema.type === 'array')
    return Array.from({ length: Math.max(1, schema.minItems) }, () => exampleOf(schema.items));
  if ('maximum' in schema) return Math.min(Math.max(2, schema.minimum), schema.maximum);
  return schema.const ?? schema.default ?? schema.enum?.[0] ?? 'hills';
}

/** Has the parameters that are required, and those with a default. */
function exampleTarget({ path, parameters }) {
  const query = [];
  for (const { name, in: place, required, example, schema } of parameters) {
    if (place === 'path') {
      assert.notEqual(example, undefined, `{${name}} needs a row among the path's fields`);
      path = path.replace(`{${name}}`, example);
    } else if (required || 'default' in schema) {
      query.push(`${name}=${schema.default ?? exampleOf(schema)}`);
    }
  }
  assert.doesNotMatch(path, /[{}]/);
  return query.length ? `${path}?${query.join('&')}` : path;
}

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

  for (const { method, requestBody, responses, security, ...operation } of operations) {
    const target = exampleTarget(operation);
    const schema = requestBody?.content['application/json'].schema;
    const body = schema && JSON.stringify(exampleOf(schema));
    const reply = await request(daemon, target, { method, body });
    assert.equal(reply.status, security ? 401 : 200, `${method} ${target}: ${reply.body}`);
    if (security) continue;

    const [declared] = Object.keys((responses[200] ?? responses['2XX']).content);
    assert.ok(declared === '*/*' || reply.headers['content-type'].startsWith(declared), target);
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
      parameters.filter((parameter) => parameter.in === 'query').map(({ name }) => name),
      await allowedInPlaceOf(`${product}?unknown=1`),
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
  for (const recipe of [...builtIn, everyImage, RUGGED, {}])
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
