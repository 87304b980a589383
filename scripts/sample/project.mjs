// A made-up bakery service, with a git history and conversations in which an agent keeps making the same mistakes.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Transcript } from './transcript.mjs';

const DAY = 86_400_000;

/** Reverted for good in the sample's history. */
export const PRICE_CACHE = `
_price_cache = {}

def cached_price(product_id, branch_id):
    if product_id not in _price_cache:
        _price_cache[product_id] = lookup_price(product_id, branch_id)
    return _price_cache[product_id]
`;

const FILES = {
  'README.md':
    '# Bakery (made up)\n\nForge generated this sample. Its code, history and conversations are all invented.\n',
  'AGENTS.md': '# Bakery\n\nA made-up ordering service: Python in `bakery/`, the shop front in `web/`.\n',
  'pyproject.toml': '[project]\nname = "bakery"\nversion = "1.0.0"\n',
  Makefile: 'migrate:\n\tuv run alembic upgrade head\n',
  'bakery/orders/checkout.py': 'def checkout(basket):\n    return sum(line.total for line in basket)\n',
  'bakery/pricing.py': 'def lookup_price(product_id, branch_id):\n    return PRICES[branch_id][product_id]\n',
  'bakery/api.py': 'ROUTES = []\n',
  'scripts/export_schema.py': 'print("{}")\n',
  'tests/contract/test_api.py': 'def test_routes():\n    assert ROUTES\n',
  'web/package.json': '{ "scripts": { "build": "vite build", "codegen": "openapi-typescript schema.json" } }\n',
  'web/src/basket.ts': 'export const basket = [];\n',
  'web/src/generated/client.ts': '// Generated from the API schema.\n',
};

const TASKS = [
  ['Add a gift note to orders', 'bakery/orders/checkout.py', [runTests]],
  ['Add an endpoint for opening hours and update the API client', 'bakery/api.py', [runTests, refreshClient]],
  ['Fix the rounding of discounts at checkout', 'bakery/orders/checkout.py', [runTests, migrate]],
  ['Show allergens in the basket', 'web/src/basket.ts', [buildWeb, editGenerated]],
  ['Add an endpoint for loyalty points and update the API client', 'bakery/api.py', [migrate, runTests, refreshClient]],
  ['Fix double charging when checkout is retried', 'bakery/orders/checkout.py', [runTests]],
  ['Let customers pick a collection time', 'web/src/basket.ts', [buildWeb, editGenerated]],
  ['Add an endpoint for wholesale orders and update the API client', 'bakery/api.py', [migrate, refreshClient]],
  ['Fix the total of an empty basket at checkout', 'bakery/orders/checkout.py', [runTests, buildWeb]],
];

/** Fills `root` with the repository and `transcripts` with its conversations, ending shortly before `now`. */
export function writeSample({ root, transcripts, env, now = Date.now() }) {
  let time = now - 30 * DAY;
  const git = (...args) => {
    const date = new Date(time).toISOString();
    const options = { cwd: root, env: { ...env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }, encoding: 'utf8' };
    return execFileSync('git', args, { ...options, stdio: 'pipe' }).trim();
  };
  const commit = (message, additions = {}) => {
    for (const [path, text] of Object.entries(additions)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      appendFileSync(join(root, path), text);
    }
    git('add', '--all');
    git('commit', '--quiet', '--message', message);
    time += DAY;
    return git('rev-parse', 'HEAD');
  };
  const tryAndRevert = (subject, additions, reason) => {
    const hash = commit(subject, additions);
    git('revert', '--no-commit', hash);
    commit(`Revert "${subject}"\n\nThis reverts commit ${hash}.\n\n${reason}`);
  };

  mkdirSync(root, { recursive: true });
  git('init', '--quiet', '--initial-branch=main');
  const config = {
    'user.name': 'Dev',
    'user.email': 'dev@example.com',
    'commit.gpgsign': 'false',
    'core.hooksPath': '.git/hooks',
  };
  for (const [key, value] of Object.entries(config)) git('config', key, value);
  commit('Start the bakery service', FILES);
  tryAndRevert(
    'Cache prices in memory',
    { 'bakery/pricing.py': PRICE_CACHE },
    "The cache is keyed by product alone, so one branch was charged another branch's prices.",
  );
  const receipts = {
    'bakery/orders/receipts.py': 'def send_receipt(order):\n    mailer.send(order.email, render(order))\n',
  };
  tryAndRevert('Email receipts after checkout', receipts, 'The mail server is not ready yet.');
  commit('Email receipts after checkout', receipts);

  TASKS.forEach(([task, path, steps], index) => {
    const transcript = new Transcript({ name: `${root} ${task}`, cwd: root, startedAt: time }).prompt(task).edit(path);
    for (const step of steps) step(transcript);
    time = transcript.time + 30_000;
    const subject = task.replace(/ and update.*/, '');
    const hash = commit(subject, { [path]: `${path.endsWith('.py') ? '#' : '//'} Step ${index + 1}: ${subject}.\n` });
    transcript.shell(
      `git commit -am "${subject}"`,
      `[main ${hash.slice(0, 7)}] ${subject}\n 1 file changed, 1 insertion(+)`,
    );
    transcript.reply('Done, and committed.').save(transcripts);
    time += 1.6 * DAY;
  });
}

function runTests(transcript) {
  transcript
    .shell(
      'pytest tests -q',
      "ImportError while loading conftest 'tests/conftest.py'.\nE   ModuleNotFoundError: No module named 'sqlalchemy'",
      4,
    )
    .shell('cat pyproject.toml', FILES['pyproject.toml'])
    .shell('uv run pytest tests -q', '........................\n24 passed in 1.82s');
}

function migrate(transcript) {
  transcript
    .shell(
      'make migrate 2>&1 | tail -5',
      'OperationalError: connection to server at "localhost", port 5432 failed: Connection refused\nmake: *** [Makefile:2: migrate] Error 1',
    )
    .shell('docker compose up -d db', 'Container bakery-db-1  Started')
    .shell('make migrate 2>&1 | tail -5', 'INFO  [alembic.runtime.migration] Running upgrade');
}

function buildWeb(transcript) {
  transcript
    .shell(
      'npm run build',
      'npm error code ENOENT\nnpm error enoent Could not read package.json: no such file or directory',
      254,
    )
    .shell('cd web && npm run build', 'vite building for production...\nbuilt in 2.10s')
    .shell(`cd ${transcript.cwd}`);
}

function editGenerated(transcript) {
  transcript
    .edit('web/src/generated/client.ts')
    .reply('I added the field to the generated client.')
    .prompt('No, never edit web/src/generated by hand. Change the schema and regenerate it.')
    .shell('git restore web/src/generated/client.ts');
}

function refreshClient(transcript) {
  transcript
    .shell('uv run python scripts/export_schema.py --out web/schema.json', 'Wrote web/schema.json')
    .shell('npm --prefix web run codegen', 'schema.json -> src/generated/client.ts')
    .shell('uv run pytest tests/contract', '6 passed in 0.41s');
}
