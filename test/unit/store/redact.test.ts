import assert from 'node:assert/strict';
import test from 'node:test';
import { lintSource } from '@secretlint/core';
import { creator as recommended } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { maskSecrets } from '../../../src/core/store/redact';
import { HEX, KEPT, RANDOM, SUGGESTIVE_PLACES, TELLING_PLACES } from './shapes';

const MASKED = [
  ['API_TOKEN=abc make deploy', 'API_TOKEN=[REDACTED] make deploy'],
  ['export AWS_SECRET_ACCESS_KEY="a b/c" && ls', 'export AWS_SECRET_ACCESS_KEY=[REDACTED] && ls'],
  ['STRIPE_KEY=plainword rake', 'STRIPE_KEY=[REDACTED] rake'],
  ['SECRET_KEY_BASE=0a1b2c rails s', 'SECRET_KEY_BASE=[REDACTED] rails s'],
  ['PGPASSWORD=hunter psql', 'PGPASSWORD=[REDACTED] psql'],
  ['DB_PASSWORD=a&b)c"d\'e psql', 'DB_PASSWORD=[REDACTED] psql'],
  ['(DB_PASSWORD=one&two; make)', '(DB_PASSWORD=[REDACTED]; make)'],
  ['DB_PASSWORD="say \\"when\\" now" make', 'DB_PASSWORD=[REDACTED] make'],
  ["DB_PASSWORD='it'\\''s mine' make", 'DB_PASSWORD=[REDACTED] make'],
  ['[db]\npassword = open sesame now\nhost = db', '[db]\npassword = [REDACTED]\nhost = db'],
  ['secret: |\n  first\n  second\nhost: db', 'secret: |\n  [REDACTED]\nhost: db'],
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
  ['acme sync -z Winter2031! --all', 'acme sync -z [REDACTED] --all'],
  [`acme sync -z ${RANDOM} --all`, 'acme sync -z [REDACTED] --all'],
  [`git push https://ghp_${RANDOM}@example.com/x`, 'git push https://[REDACTED]@example.com/x'],
  [`key sk-ant-${RANDOM}.`, 'key [REDACTED].'],
  [`eyJ${RANDOM}.${RANDOM}.${RANDOM} expired`, '[REDACTED] expired'],
  [`-----BEGIN RSA PRIVATE ${'KEY'}-----\n${RANDOM}`, '[REDACTED]'],
];

for (const [text, expected] of MASKED) test(`masks: ${expected}`, () => assert.equal(maskSecrets(text), expected));
for (const text of KEPT) test(`keeps: ${text}`, () => assert.equal(maskSecrets(text), text));

function leaks(places, values) {
  return places.flatMap((place) =>
    values.flatMap((value) => {
      const masked = maskSecrets(place.replace('§', () => value));
      const survives = [value.slice(0, 5), value.slice(-5)].some((part) => masked.includes(part));
      return survives || maskSecrets(masked) !== masked ? masked : [];
    }),
  );
}

test('in a telling place any value is masked whole, once', () => {
  assert.deepEqual(leaks(TELLING_PLACES, ['marmaladetoast', 'mellow-otter-42', 'Tq4!vz#Lm9x', HEX, RANDOM]), []);
});

test('in a suggestive place a random value is masked whole, once', () => {
  assert.deepEqual(leaks(SUGGESTIVE_PLACES, [HEX, RANDOM]), []);
});

test('secretlint finds each of its kinds before masking, and none after', async () => {
  const run = (length, from = RANDOM) => from.repeat(8).slice(0, length);
  const samples = [
    `AWS_SECRET_ACCESS_KEY=${run(40)}`,
    `https://ana:${run(12)}@example.com`,
    `https://${run(20, HEX)}:x-oauth-basic@github.com/`,
    `//registry.example.com/:_authToken=${run(36, HEX)}`,
    `npm_${run(36)}`,
    `ghs_${run(36)}`,
    `github_pat_${run(82)}`,
    `xapp-1-${run(11)}-${run(24, HEX)}`,
    `https://hooks.slack.com/services/T${run(8)}/B${run(8)}/${run(24)}`,
    `sk-${run(20)}T3Blbk${'FJ'}${run(20)}`,
    `lin_api_${run(40, HEX)}`,
    `SG.${run(22)}.${run(43)}`,
    `shpss_${run(32, HEX)}`,
    `-----BEGIN EC PRIVATE ${'KEY'}-----\nMI${run(160)}\n-----END EC PRIVATE ${'KEY'}-----`,
  ];
  const config = { rules: [{ id: 'recommended', rule: recommended }] };
  const isFound = async (content) => {
    const source = { content, filePath: '.npmrc', ext: '', contentType: 'text' };
    return (await lintSource({ source, options: { config } })).messages.length > 0;
  };
  for (const sample of samples) {
    assert.ok(await isFound(sample), `secretlint does not know ${sample}`);
    // It takes any value of this setting for a token, a mask too.
    const masked = maskSecrets(sample).replace('_authToken=[REDACTED]', '');
    assert.ok(!(await isFound(masked)), masked);
  }
});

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

test('long runs of near misses are masked without hanging', { timeout: 120_000 }, () => {
  const units = ['token', 'a://b:', 'curl ', 'eyJaaaaaaaaa-', 'sk-', '--a', 'bearer ', 'mysql ', 'echo a', 'password '];
  for (const unit of [...units, 'mysql aaaaaaaa "a', 'login \\\n', "login ''", '<<', ' -u a', 'a!']) {
    const text = unit.repeat(200_000 / unit.length);
    assert.ok(maskSecrets(text) === text, unit);
  }
});
