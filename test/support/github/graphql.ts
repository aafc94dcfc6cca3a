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
  subIssuesSummary: 'subIssues',
  blockedBy: 'dependencies',
  duplicateOf: 'duplicates',
};

const FEATURE_OF_EVENT = { PARENT_ISSUE_REMOVED_EVENT: 'subIssues', BLOCKED_BY_REMOVED_EVENT: 'dependencies' };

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

/** GitHub's own formulas for the nodes and the connections that a query needs: every page is taken to be full. */
function measure(node, document, variables) {
  if (node.kind === 'FragmentSpread') {
    const isNamed = ({ kind, name }) => kind === 'FragmentDefinition' && name.value === node.name.value;
    return measure(document.definitions.find(isNamed), document, variables);
  }
  const within = { nodes: 0, connections: 0 };
  for (const part of node.selectionSet?.selections ?? []) {
    const { nodes, connections } = measure(part, document, variables);
    within.nodes += nodes;
    within.connections += connections;
  }
  const paging = node.arguments?.find(({ name }) => ['first', 'last'].includes(name.value));
  if (!paging) return within;
  const size = valueFromASTUntyped(paging.value, variables);
  if (!(size >= 1 && size <= 100)) throw new Violation(`${node.name.value} asks for a page of ${size}`);
  return { nodes: size * (1 + within.nodes), connections: 1 + size * within.connections };
}

/** The errors of a query that GitHub refuses before it runs any of it. */
function refusalsOf(query, issueFields, { features }, faults) {
  const fields = [...issueFields].filter((field) => features[FEATURE_OF_FIELD[field]] === false);
  const events = Object.keys(FEATURE_OF_EVENT).filter(
    (event) => query.includes(event) && !(features.linkEvents && features[FEATURE_OF_EVENT[event]]),
  );
  const scopes = faults.lacksCollaboratorScope && query.includes('collaborators(') ? ['read:org'] : [];
  return [
    ...fields.map((fieldName) => ({
      message: `Field '${fieldName}' doesn't exist on type 'Issue'`,
      extensions: { code: 'undefinedField', typeName: 'Issue', fieldName },
    })),
    ...events.map((event) => ({
      message: `Argument 'itemTypes' on Field 'timelineItems' has an invalid value ([${event}]).`,
      extensions: { code: 'argumentLiteralsIncompatible', typeName: 'Field', argumentName: 'itemTypes' },
    })),
    ...scopes.map((scope) => ({
      type: 'INSUFFICIENT_SCOPES',
      message: `Your token has not been granted the required scopes to execute this query: ['${scope}'].`,
    })),
  ];
}

export async function answerGraphql(world, request, faults) {
  const { query, variables } = request.body;
  if (!checked.has(query)) checked.set(query, check(query));
  const { document, issueFields } = checked.get(query);
  const refusals = refusalsOf(query, issueFields, world, faults);
  if (refusals.length > 0) return { status: 200, body: { errors: refusals } };
  const operation = document.definitions.find(({ kind }) => kind === 'OperationDefinition');
  const { nodes, connections } = measure(operation, document, variables);
  request.points = Math.max(1, Math.round(connections / 100));
  if (nodes > MOST_NODES) throw new Violation(`The query may return ${nodes} nodes`);
  if (nodes > faults.mostNodes)
    return { status: 502, body: { message: 'We couldn’t respond to your request in time.' } };

  let issues = 0;
  const fieldResolver = (source, args, _context, { fieldName, parentType }) => {
    if (fieldName === 'title' && ++issues > faults.mostIssues)
      throw new FieldError('RESOURCE_LIMITS_EXCEEDED', 'Resource limits for this query exceeded.');
    if (!(fieldName in source)) throw new Violation(`The fake lacks ${parentType.name}.${fieldName}`);
    const value = typeof source[fieldName] === 'function' ? source[fieldName](args) : source[fieldName];
    return source.stored ? faults.spoilField(source.stored, fieldName, value) : value;
  };
  const rootValue = rootFor(world, request.login, faults);
  const result = await execute({ schema, document, rootValue, variableValues: variables, fieldResolver });
  const errors = result.errors?.map(({ originalError, message, path }) => {
    if (!(originalError instanceof FieldError)) throw new Violation(message);
    return { type: originalError.type, message, path };
  });
  return { status: 200, body: { data: result.data, errors } };
}
