// Calls the test that opened this window, and runs the functions that it sends inside the extension host.
const { connect } = require('node:net');
const { dirname } = require('node:path');
const { createInterface } = require('node:readline');
const vscode = require('vscode');

exports.activate = (context) => {
  const test = connect({ host: '127.0.0.1', port: Number(process.env.FORGE_TEST_PORT), noDelay: true });
  const send = (message) => test.write(`${JSON.stringify(message)}\n`);
  createInterface(test).on('line', async (line) => {
    const { id, source, argument } = JSON.parse(line);
    try {
      // The test's compiler wraps named functions in a helper that exists only in the test's own file.
      const run = new Function('__name', 'require', `return ${source}`)((value) => value, require);
      send({ id, value: await run(vscode, argument) });
    } catch (error) {
      send({ id, error: String(error?.stack ?? error) });
    }
  });
  // A server keeps the host of a closed tab for hours, in case it comes back. An extension may not call `exit`.
  test.on('end', () => process.kill(process.pid, 'SIGKILL'));
  send({ id: 'start', logs: dirname(context.logUri.fsPath) });
};
