/** Executes a query against GitHub's published schema, with the limits that the schema cannot state. */
import {
  buildClientSchema,
  execute,
  getNamedType,
  parse,
  TypeInfo,
  validate,
  valueFromASTUntyped,
  visit,
  visitWithTypeInfo,
} from 'graphql';
import { FieldError, rootFor } from './graphql-objects';
import { readPublished, Violation } from './published';

const MOST_NODES = 500_000;
const FEATURE_OF_FIELD = {
  parent: 'subIssues',
  subIssues: 'subIssues',
  blockedBy: 'dependencies',
  duplicateOf: 'duplicates',
};

const checked = new Map();
let schema;

function check(query) {
  if (!schema) {
    const published = readPublished('graphql-schema/schema.json');
    schema = buildClientSchema(published.data ?? published, { assumeValid: true });
  }
  const document = parse(query, { noLocation: true });
  const faults = validate(schema, document).map(({ message }) => message);
  const issueFields = new Set();
  const types = new TypeInfo(schema);
  const Field = ({ name, arguments: given }) => {
    if (types.getParentType()?.name === 'Issue') issueFields.add(name.value);
    const isPaged = given.some((argument) => ['first', 'last'].includes(argument.name.value));
    if (getNamedType(types.getType())?.name.endsWith('Connection') && !isPaged) {
      faults.push(`The connection ${name.value} has neither first nor last`);
    }
  };
  visit(document, visitWithTypeInfo(types, { Field }));
  if (faults.length > 0) throw new Violation(faults.join('; '));
  return { document, issueFields };
}

/** GitHub's own formula: every page is taken to be full. */
function countNodes(node, document, variables) {
  if (node.kind === 'FragmentSpread') {
    const isNamed = ({ kind, name }) => kind === 'FragmentDefinition' && name.value === node.name.value;
    return countNodes(document.definitions.find(isNamed), document, variables);
  }
  const within = (node.selectionSet?.selections ?? []).reduce(
    (sum, part) => sum + countNodes(part, document, variables),
    0,
  );
  const paging = node.arguments?.find(({ name }) => ['first', 'last'].includes(name.value));
  if (!paging) return within;
  const size = valueFromASTUntyped(paging.value, variables);
  if (!(size >= 1 && size <= 100)) throw new Violation(`${node.name.value} asks for a page of ${size}`);
  return size * (1 + within);
}

export async function answerGraphql(world, { login, body: { query, variables } }, faults) {
  if (!checked.has(query)) checked.set(query, check(query));
  const { document, issueFields } = checked.get(query);
  const lacking = [...issueFields].filter((field) => world.features[FEATURE_OF_FIELD[field]] === false);
  if (lacking.length > 0) {
    const errors = lacking.map((fieldName) => ({
      message: `Field '${fieldName}' doesn't exist on type 'Issue'`,
      extensions: { code: 'undefinedField', typeName: 'Issue', fieldName },
    }));
    return { status: 200, body: { errors } };
  }
  const operation = document.definitions.find(({ kind }) => kind === 'OperationDefinition');
  const nodes = countNodes(operation, document, variables);
  if (nodes > MOST_NODES) throw new Violation(`The query may return ${nodes} nodes`);
  if (nodes > faults.mostNodes)
    return { status: 502, body: { message: 'We couldn’t respond to your request in time.' } };

  const fieldResolver = (source, args, _context, { fieldName, parentType }) => {
    if (!(fieldName in source)) throw new Violation(`The fake lacks ${parentType.name}.${fieldName}`);
    const value = typeof source[fieldName] === 'function' ? source[fieldName](args) : source[fieldName];
    return source.stored ? faults.spoilField(source.stored, fieldName, value) : value;
  };
  const rootValue = rootFor(world, login);
  const result = await execute({ schema, document, rootValue, variableValues: variables, fieldResolver });
  const errors = result.errors?.map(({ originalError, message, path }) => {
    if (!(originalError instanceof FieldError)) throw new Violation(message);
    return { type: originalError.type, message, path };
  });
  return { status: 200, body: { data: result.data, errors } };
}
