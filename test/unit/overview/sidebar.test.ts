import assert from 'node:assert/strict';
import test from 'node:test';
import { contributes } from '../../../package.json';
import { whatApplies } from '../../../src/core/app';
import { withShortLabels } from '../../../src/extension/shell/labels';
import { shop } from './support';

const shown = (...labels) => withShortLabels(labels.map((label) => ({ id: label, label }))).map((row) => row.shown);

test('a row leads with what went wrong, and with the end of a path', () => {
  assert.deepEqual(
    shown(
      '`npm run lint` keeps failing on `no-shadow` and `eqeqeq`',
      '`make` and `make all` fail with “--- no rule for target”',
      '`bun run test` and `bun test` fail for lack of `DATABASE_URL`',
      '`services/orders/src/handlers` does not exist',
      '`.agents/skills/release/SKILL.md`',
      '`git` fails with “x”',
      'Keep answers short and/or plain, whatever the question',
    ),
    [
      'lint: no-shadow and eqeqeq',
      'make: no rule for target',
      'test: no DATABASE_URL',
      '…/handlers does not exist',
      '…/release/SKILL.md',
      'git fails with “x”',
      'Keep answers short and/or plain, whatever the question',
    ],
  );
});

test('rows that begin alike go on where they differ', () => {
  assert.deepEqual(
    shown(
      '`go test` fails with “FAIL: TestOrders_Checkout_Refund”',
      '`go test` fails with “FAIL: TestOrders_Checkout_Retry”',
      'Always run the whole test suite before a commit',
      'Always run the whole test suite after a merge',
      '`services/orders/handlers.go`',
      '`services/payments/handlers.go`',
    ),
    [
      'go test: …Refund',
      'go test: …Retry',
      'Always …before a commit',
      'Always …after a merge',
      'services/orders/handlers.go',
      'services/payments/handlers.go',
    ],
  );
});

test('at most twenty commands are in the palette of every scanned project', () => {
  const conditions = new Map(contributes.menus.commandPalette.map(({ command, when }) => [command, when]));
  const always = contributes.commands.filter(({ command }) =>
    /^(?:$|forge\.scanned(?: && config\.\S+)?$|forge\.has\.store$)/.test(conditions.get(command) ?? ''),
  );
  assert.ok(always.length <= 20, always.map(({ title }) => title).join(', '));
});

test('the menus ask only what Forge says of a project, and all of it', async () => {
  const asked = new Set(JSON.stringify(contributes.menus).match(/(?<=forge\.has\.)\w+/g));
  assert.deepEqual([...asked].sort(), Object.keys(await whatApplies(shop().context())).sort());
});
