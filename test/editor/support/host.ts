import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { PATIENCE_MS } from './window';

/** The test's end of the line to `driver/`, which calls in from a window's extension host, and again after a reload. */
export class ExtensionHost {
  /** What the driver said of each extension host that the window has had: where its `logs` are. */
  starts = [];
  #calls = 0;
  #replies = new EventEmitter();
  #sockets = [];
  #server = createServer({ noDelay: true }, (socket) => {
    this.#sockets.push(socket);
    // A reload ends the host, which may reset the line. A call that was under way fails by its timeout.
    createInterface(socket)
      .on('error', () => {})
      .on('line', (line) => {
        const { id, ...reply } = JSON.parse(line);
        if (id === 'start') this.starts.push(reply);
        this.#replies.emit(id, reply);
      });
  });

  /** Gives the port that the driver must call. */
  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return String(this.#server.address().port);
  }

  /** Waits until the window has had this many extension hosts. */
  async started(count) {
    if (this.starts.length < count) await this.#reply('start', 'The extension host did not start', 3 * PATIENCE_MS);
  }

  async call(run, argument) {
    const id = String((this.#calls += 1));
    this.#sockets.at(-1).write(`${JSON.stringify({ id, source: String(run), argument })}\n`);
    const { value, error } = await this.#reply(id, `The extension host did not answer ${run}`, PATIENCE_MS);
    if (error) throw new Error(error);
    return value;
  }

  /** The driver ends its host when the line closes. */
  async close() {
    for (const socket of this.#sockets) socket.end();
    await once(this.#server.close(), 'close');
  }

  async #reply(id, failure, timeout) {
    const [reply] = await once(this.#replies, id, { signal: AbortSignal.timeout(timeout) }).catch(() => {
      throw new Error(failure);
    });
    return reply;
  }
}
