import { createServer } from 'node:http';
import { APIS } from './model-apis';

/**
 * A model on loopback that speaks enough of each client's API for a client to hold a conversation.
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
    const events = APIS.find(([ending]) => path.endsWith(ending))?.[1];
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
      const name = event.type ? `event: ${event.type}\n` : '';
      response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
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
