/** By the end of its path, the events with which each API streams one step, or "Done." when there is none. */
export const APIS = [
  ['/v1/messages', messagesEvents],
  ['/v1/responses', responsesEvents],
  ['/chat/completions', chatEvents],
  [':streamGenerateContent', geminiEvents],
];

function messagesEvents(step, number, model) {
  const usage = { input_tokens: 10, output_tokens: 5 };
  const [block, delta] = step
    ? [
        { type: 'tool_use', id: `toolu_${number}`, name: step.tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(step.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ];
  return [
    {
      type: 'message_start',
      message: { id: `msg_${number}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: step ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responsesEvents(step, number) {
  const call = { call_id: `call_${number}`, name: step?.tool };
  const item = !step
    ? { type: 'message', id: `msg_${number}`, role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] }
    : typeof step.input === 'string'
      ? { type: 'custom_tool_call', ...call, input: step.input }
      : { type: 'function_call', ...call, arguments: JSON.stringify(step.input) };
  const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
  return [
    { type: 'response.created', response: { id: `resp_${number}` } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: `resp_${number}`, usage } },
  ];
}

function chatEvents(step, number, model) {
  const called = { name: step?.tool, arguments: JSON.stringify(step?.input) };
  const delta = step
    ? { tool_calls: [{ index: 0, id: `call_${number}`, type: 'function', function: called }] }
    : { content: 'Done.' };
  const chunk = { id: `chat_${number}`, object: 'chat.completion.chunk', created: 0, model };
  return [
    { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: null }] },
    {
      ...chunk,
      choices: [{ index: 0, delta: {}, finish_reason: step ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    },
    '[DONE]',
  ];
}

function geminiEvents(step) {
  const part = step ? { functionCall: { name: step.tool, args: step.input } } : { text: 'Done.' };
  return [
    {
      candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
    },
  ];
}
