/** Holds REST requests and replies to GitHub's published OpenAPI description. */
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { readPublished, Violation } from './published';

// Any route can answer with these, though the description lists them for few.
const GENERAL_STATUSES = [301, 307, 401, 403, 404, 410, 422];

const ajv = addFormats(new Ajv({ strict: false, validateSchema: false, code: { optimize: false }, logger: false }));
const validators = new Map();
let description;
let operations;

function resolve(node) {
  if (!node?.$ref) return node;
  const [, ...path] = node.$ref.split('/');
  return resolve(path.reduce((parent, key) => parent[key], description));
}

/** JSON Schema for `data`, with invented keys refused. `whole` is false for one of the parts that `allOf` adds up. */
function strict(node, whole = true) {
  if (node.$ref && whole) {
    const $ref = node.$ref.split('/').at(-1);
    if (!ajv.schemas[$ref] && !ajv.refs[$ref]) ajv.addSchema(strict(resolve(node)), $ref);
    return { $ref };
  }
  const { nullable, properties, items, ...schema } = resolve(node);
  if (properties) {
    schema.properties = Object.fromEntries(Object.entries(properties).map(([key, value]) => [key, strict(value)]));
    if (whole && !schema.allOf) schema.additionalProperties ??= false;
  }
  if (items) schema.items = strict(items);
  if (typeof schema.additionalProperties === 'object')
    schema.additionalProperties = strict(schema.additionalProperties);
  for (const key of ['oneOf', 'anyOf', 'allOf'])
    schema[key] &&= schema[key].map((part) => strict(part, key !== 'allOf'));
  if (schema.allOf && whole) {
    const names = schema.allOf.flatMap((part) => Object.keys(part.properties ?? {}));
    if (names.length > 0) schema.propertyNames = { enum: names };
  }
  return nullable ? { anyOf: [{ type: 'null' }, schema] } : schema;
}

function check(schema, data, what) {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(strict(schema)));
  const validate = validators.get(schema);
  if (validate(data)) return;
  const faults = validate.errors.map(
    (error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
  );
  throw new Violation(`${what}: ${faults.join('; ')}`);
}

function loadOperations() {
  const { components, paths } = readPublished('openapi/generated/api.github.com.json');
  description = { components };
  return Object.entries(paths)
    .filter(([path]) => path.startsWith('/repos/') || path === '/user')
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        method: method.toUpperCase(),
        pattern: new RegExp(
          `^${path.replace(/\{([\w-]+)\}/g, (_, name) => `(?<${name.replaceAll('-', '_')}>${/_(number|id)$/.test(name) ? '\\d+' : '[^/]+'})`)}$`,
        ),
      })),
    );
}

/** The published operation that a request names, and its path parameters. */
export function findOperation(method, path) {
  operations ??= loadOperations();
  const operation = operations.find((candidate) => candidate.method === method && candidate.pattern.test(path));
  if (!operation) throw new Violation(`GitHub has no route ${method} ${path}`);
  const named = Object.entries(operation.pattern.exec(path).groups ?? {});
  return { operation, params: Object.fromEntries(named.map(([name, value]) => [name, decodeURIComponent(value)])) };
}

export function checkRequest({ operationId, parameters = [], requestBody }, search, body) {
  for (const name of search.keys()) {
    if (!parameters.map(resolve).some((parameter) => parameter.in === 'query' && parameter.name === name)) {
      throw new Violation(`${operationId} has no parameter ${name}`);
    }
  }
  if (body === undefined && !requestBody?.required) return;
  if (!requestBody) throw new Violation(`${operationId} takes no body`);
  check(requestBody.content['application/json'].schema, body, `The request of ${operationId}`);
}

export function checkReply({ operationId, responses }, { status, body }) {
  const listed = resolve(responses[status]);
  if (!listed && !GENERAL_STATUSES.includes(status)) throw new Violation(`${operationId} never answers ${status}`);
  const schema = listed?.content?.['application/json']?.schema;
  if (schema) check(schema, body, `The ${status} reply of ${operationId}`);
}
