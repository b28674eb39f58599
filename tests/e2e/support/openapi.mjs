// The operations of /openapi.json, and an example of a request for each.
import assert from 'node:assert/strict';

export const operationsOf = (api) =>
  Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([verb, rest]) => ({ path, method: verb.toUpperCase(), ...rest })),
  );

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
export function exampleTarget({ path, parameters }) {
  const query = [];
  for (const { name, in: place, required, example, schema } of parameters) {
    if (place === 'path') {
      assert.notEqual(example, undefined, `{${name}} needs a row among the path's fields`);
      path = path.replace(`{${name}}`, example);
    } else if (required || 'default' in schema) {
      query.push(`${name}=${example ?? schema.default ?? exampleOf(schema)}`);
    }
  }
  assert.doesNotMatch(path, /[{}]/);
  // It needs one of two parameters, which OpenAPI cannot say.
  if (path.endsWith('/mask.png')) query.push('material=0');
  return query.length ? `${path}?${query.join('&')}` : path;
}

/** As text, or undefined if it takes none. */
export const exampleBody = ({ requestBody }) =>
  requestBody && JSON.stringify(exampleOf(requestBody.content['application/json'].schema));
