// Runs functions that a test leaves in a folder, inside the extension host, and writes each result beside its request.
const { readFileSync, renameSync, watch, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');

exports.activate = (context) => {
  const folder = process.env.FORGE_TEST_MAILBOX;
  const started = new Set();
  const watcher = watch(folder, async (_event, name) => {
    if (!name?.endsWith(`.${process.pid}.request`) || started.has(name)) return;
    started.add(name);
    const { source, argument } = JSON.parse(readFileSync(join(folder, name), 'utf8'));
    // The test's compiler wraps named functions in a helper that exists only in the test's own file.
    const run = async () =>
      new Function('__name', 'require', `return ${source}`)((value) => value, require)(vscode, argument);
    const result = await run().then(
      (value) => ({ value }),
      (error) => ({ error: String(error?.stack ?? error) }),
    );
    writeFileSync(join(folder, `${name}.partial`), JSON.stringify(result));
    renameSync(join(folder, `${name}.partial`), join(folder, `${name}.result`));
  });
  context.subscriptions.push({ dispose: () => watcher.close() });
  writeFileSync(join(folder, 'host'), String(process.pid));
};
