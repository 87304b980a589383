import { createServer } from 'node:http';

/**
 * A model on loopback that speaks enough of the Messages and Responses APIs for a client to hold a conversation.
 * `play(steps)` starts a script: each request is answered with the next step, `{ tool, input }`, and then with "Done."
 * A step that is a function is given the request, and gives the step.
 */
export async function startModel() {
  let steps = [];
  let goal;
  let requests = [];
  let replies = 0;
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const path = request.url.split('?')[0];
    const events = { '/v1/messages': messagesEvents, '/v1/responses': responsesEvents }[path];
    if (!events || request.method !== 'POST') return response.writeHead(404).end('{}');
    const text = Buffer.concat(chunks).toString();
    const body = JSON.parse(text);
    // Clients also ask for titles and the like. Those requests offer no tools, and are not part of the script.
    const scripted = body.tools?.length > 0;
    if (scripted) requests.push(text);
    if (goal?.test(text)) steps = [];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const step = scripted ? steps.shift() : undefined;
    for (const event of events(typeof step === 'function' ? step(body) : step, (replies += 1), body.model)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Gives the list that the bodies of the script's requests will be added to. One that matches `until` ends it. */
    play(script, until = undefined) {
      goal = until;
      steps = [...script];
      return (requests = []);
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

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
