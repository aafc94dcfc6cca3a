/**
 * The four formats in which agents talk to a model. `read` gives a request's messages, as `{ role, text, id }`, and its
 * tools' names. `write` gives the events that stream one step: a `call` of `[tool, arguments]`, or else `words`.
 */
export const TOKENS = { input: 120, output: 30 };

const partsOf = (content) => (Array.isArray(content) ? content : [{ text: content ?? '' }]);
const textOf = (content) =>
  partsOf(content)
    .flatMap(({ text }) => text ?? [])
    .join('\n');

const chatCompletions = {
  path: /\/chat\/completions/,
  read: ({ messages, tools = [] }) => ({
    messages: messages.map(({ role, content, tool_call_id: id }) => ({ role, text: textOf(content), id })),
    tools: tools.map((tool) => (tool.function ?? tool.custom).name),
  }),
  write({ id, call, words }) {
    const chunk = { id, object: 'chat.completion.chunk', created: 0, model: 'scripted' };
    const called = call && { name: call[0], arguments: JSON.stringify(call[1]) };
    const delta = call ? { tool_calls: [{ index: 0, id, type: 'function', function: called }] } : { content: words };
    const usage = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output, total_tokens: 150 };
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }], usage },
      '[DONE]',
    ];
  },
};

const messages = {
  path: /\/messages(?:\?|$)/,
  read: ({ messages: all, tools = [] }) => ({
    messages: all.flatMap(({ role, content }) => {
      const results = partsOf(content).filter(({ type }) => type === 'tool_result');
      return results.length > 0
        ? results.map((result) => ({ role: 'tool', text: textOf(result.content) }))
        : { role, text: textOf(content) };
    }),
    tools: tools.map(({ name }) => name),
  }),
  write({ id, call, words }) {
    const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
    const [block, delta] = call
      ? [
          { type: 'tool_use', id, name: call[0], input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call[1]) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: words },
        ];
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const responses = {
  path: /\/responses/,
  read: ({ input, tools = [] }) => ({
    messages: input.flatMap(({ type, role, content, output }) => {
      if (type === 'function_call_output') return { role: 'tool', text: textOf(output) };
      return role ? { role, text: textOf(content) } : [];
    }),
    tools: tools.flatMap(({ name, tools: inner }) => inner?.map((tool) => `${name}.${tool.name}`) ?? name ?? []),
  }),
  write({ id, call, words }) {
    const [name, namespace] = call?.[0].split('.').reverse() ?? [];
    const item = call
      ? { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(call[1]) }
      : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: words }] };
    const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output, total_tokens: 150 };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};

const generateContent = {
  path: /:streamGenerateContent/,
  read: ({ contents, tools = [] }) => ({
    messages: contents.flatMap(({ role, parts }) =>
      parts.flatMap(({ text, functionResponse }) => {
        if (functionResponse) return { role: 'tool', text: JSON.stringify(functionResponse.response) };
        return text === undefined ? [] : { role: role === 'model' ? 'assistant' : role, text };
      }),
    ),
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
  }),
  write({ call, words }) {
    const part = call ? { functionCall: { name: call[0], args: call[1] } } : { text: words };
    const usageMetadata = { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output, totalTokenCount: 150 };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }];
  },
};

export const WIRES = [chatCompletions, messages, responses, generateContent];
