import assert from 'node:assert/strict';
import test from 'node:test';
import fc from 'fast-check';
import { maskSecrets } from '../../../src/core/store/redact';

// Assembled here so that secret scanners do not take this file for a leak.
const RANDOM = 'q7Zk2Lw9'.repeat(5);

const MASKED = [
  ['API_TOKEN=abc make deploy', 'API_TOKEN=[REDACTED] make deploy'],
  ['export AWS_SECRET_ACCESS_KEY="a b/c" && ls', 'export AWS_SECRET_ACCESS_KEY=[REDACTED] && ls'],
  ['STRIPE_KEY=plainword rake', 'STRIPE_KEY=[REDACTED] rake'],
  ['SECRET_KEY_BASE=0a1b2c rails s', 'SECRET_KEY_BASE=[REDACTED] rails s'],
  ['PGPASSWORD=hunter psql', 'PGPASSWORD=[REDACTED] psql'],
  ['$env:DB_PASSWORD = "hunter"', '$env:DB_PASSWORD = [REDACTED]'],
  ['{"client_secret": "open sesame", "id": 7}', '{"client_secret": [REDACTED], "id": 7}'],
  ['password: hunter', 'password: [REDACTED]'],
  ['my password is hunter2!', 'my password is [REDACTED]'],
  ['psql postgres://app:p@ss@db.local/shop', 'psql postgres://app:[REDACTED]@db.local/shop'],
  ['curl -H "Authorization: Basic dXNlcjpwYXNz" x', 'curl -H "Authorization: Basic [REDACTED]" x'],
  ['curl -s -u kim:hunter x', 'curl -s -u kim:[REDACTED] x'],
  ['mysql -u root -phunter2 shop', 'mysql -u root -p[REDACTED] shop'],
  ['deploy --token abc123 --yes', 'deploy --token [REDACTED] --yes'],
  ['GET /v1?access_token=abc&page=2', 'GET /v1?access_token=[REDACTED]&page=2'],
  [`git push https://ghp_${RANDOM}@example.com/x`, 'git push https://[REDACTED]@example.com/x'],
  [`key sk-ant-${RANDOM}.`, 'key [REDACTED].'],
  [`eyJ${RANDOM}.${RANDOM}.${RANDOM} expired`, '[REDACTED] expired'],
  [`-----BEGIN RSA PRIVATE ${'KEY'}-----\n${RANDOM}`, '[REDACTED]'],
];

const KEPT = [
  'GOCACHE=/tmp/go-build go test ./...',
  'API_TOKEN=$API_TOKEN make deploy',
  'curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/a@b',
  'SyntaxError: Unexpected token: else',
  'token = read_token(path)',
  'MAX_TOKENS=4096 sort_key=name PWD=/srv/app',
  '--- PASS: TestLogin (0.01s)',
  'the password is required',
  'if (password === input) {',
  'git show 3f786850e387550fdab836ed7e6dc881de23001b',
  'npm_config_registry_timeout_seconds=5 task-runner-configuration-file',
];

for (const [text, expected] of MASKED) test(`masks: ${expected}`, () => assert.equal(maskSecrets(text), expected));
for (const text of KEPT) test(`keeps: ${text}`, () => assert.equal(maskSecrets(text), text));

test('a secret never survives, whatever surrounds it, and masking twice changes nothing more', () => {
  const secret = fc.stringMatching(/^[A-Za-z0-9]{24,40}$/).map((tail) => `Z9${tail}`);
  const form = fc.constantFrom(
    'GH_TOKEN=@',
    '"apiKey": "@"',
    'redis://:@\0host',
    'Authorization: Bearer @',
    'ghp_@',
    '--password @',
  );
  const prose = fc.string({ unit: fc.constantFrom('word', ' ', '\n', '=', ':', 'token', '/', '"', "'"), maxLength: 8 });
  fc.assert(
    fc.property(prose, form, secret, prose, (before, shape, value, after) => {
      const masked = maskSecrets(`${before} ${shape.replace('@', value).replace('\0', '@')} ${after}`);
      assert.ok(!masked.includes(value), masked);
      assert.equal(maskSecrets(masked), masked);
    }),
    { seed: 3, numRuns: 2000 },
  );
});

test('megabytes of near misses are masked without hanging', { timeout: 60_000 }, () => {
  for (const unit of ['token', 'a://b:', 'curl ', 'eyJaaaaaaaaa-', 'sk-', '--a', 'bearer ']) {
    const text = unit.repeat(1_000_000 / unit.length);
    assert.equal(maskSecrets(text), text, unit);
  }
});
