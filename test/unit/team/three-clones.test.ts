// From one person's mistake to another's hook, in order. Each test carries on from the one before.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { NEEDS_TERMINAL, atTerminal } from '../../support/terminal';
import { NO_MODULE, afterFailure, beforeCommand, forgetsUv, pushedText, team, told } from './support';

const { people, atRemote } = team('amara', 'bertil', 'chiyo');
const [amara, bertil, chiyo] = people;
const PROMPTS = [
  'Add the gift note for Zanzibar orders',
  'Round the Quimper discount down',
  'List the Tbilisi allergens',
];
const NO_FONT = 'bash: lpr-label: command not found';

const landmines = (person) =>
  person.json('lessons').filter(({ kind, confidence }) => kind === 'landmine' && confidence === 'sure');
const about = (person, word) => landmines(person).filter(({ rule }) => rule.includes(word));

async function answer(person, args, ...keys) {
  const session = atTerminal(person, args);
  const screens = [];
  for (const key of keys) screens.push(await session.answer(key));
  const { status, text } = await session.ended();
  assert.equal(status, 0, text);
  return { screens, text };
}

test('two people share the same lesson at once, and git merges that unasked', NEEDS_TERMINAL, async () => {
  for (const person of [amara, bertil]) {
    for (const prompt of PROMPTS) person.converse(prompt, forgetsUv);
    person.json('scan');
    const { screens } = await answer(person, ['share', about(person, 'uv run')[0].id], 'a');
    assert.match(screens[0], /\+Run `pytest` through `uv run`/);
    person.commit('Share a lesson');
  }
  amara.git(['push', '--quiet']);
  bertil.git(['pull', '--quiet', '--no-rebase', '--no-edit']);
  bertil.git(['push', '--quiet']);

  const files = readdirSync(join(bertil.root, '.forge/lessons'));
  assert.equal(files.length, 2);
  for (const file of files)
    assert.doesNotMatch(bertil.read(`.forge/lessons/${file}`), /Zanzibar|Quimper|amara|bertil|forge-test/);
  const [lesson, ...others] = about(bertil, 'uv run');
  assert.deepEqual([lesson.source, lesson.occurrences, lesson.shared.files.length, others], ['transcript', 3, 2, []]);
  assert.deepEqual(bertil.json('proposals'), []);
});

test("a pull gives it to a third person's hook, with no scan and no store", NEEDS_TERMINAL, () => {
  assert.equal(beforeCommand(chiyo, 'pytest -x'), '');
  chiyo.git(['pull', '--quiet']);
  assert.equal(told(chiyo, 'SessionStart'), '');
  assert.equal(beforeCommand(chiyo, 'uv run pytest -x'), '');
  assert.match(beforeCommand(chiyo, 'pytest -x'), /:\n> Run `pytest` through `uv run`[^\n]*\(shared by the team\)$/);
  assert.match(afterFailure(chiyo, 'pytest tests/api', NO_MODULE), /seen that failure before.*\n> Run `pytest`[^\n]*$/);
  assert.equal(existsSync(chiyo.open().store.root), false);
});

test('a mistake that each made once is found when they pool their findings', NEEDS_TERMINAL, async () => {
  for (const [index, person] of people.entries()) {
    person.converse(PROMPTS[index], (transcript) =>
      transcript
        .shell('lpr-label orders.csv', NO_FONT, 127)
        .reply('The printer of Ouagadougou needs the wrapper.')
        .shell('npx lpr-label orders.csv', 'printed'),
    );
    person.json('scan');
    assert.deepEqual(about(person, 'lpr-label'), []);
  }
  const shared = await Promise.all(people.map((person) => answer(person, ['findings', 'share'], 'e', 'p')));
  assert.match(
    shared[2].screens[0],
    /With {3}│ bash: lpr-label: command not found\n {2}Worked │ npx lpr-label orders\.csv/,
  );
  assert.equal(atRemote(['for-each-ref', 'refs/forge']).split('\n').length, 3);

  const pushed = pushedText(atRemote);
  assert.doesNotMatch(pushed, /Zanzibar|Quimper|Tbilisi|Ouagadougou|amara|bertil|chiyo|forge-test/i);
  const shown = shared.map(({ screens }) => screens[1]).join('\n');
  const lines = pushed.split('\n').filter((line) => /^[[{]"/.test(line));
  assert.ok(lines.length > 20);
  assert.deepEqual(
    lines.filter((line) => !shown.includes(line)),
    [],
  );

  assert.equal(afterFailure(chiyo, 'lpr-label week.csv', NO_FONT), '');
  assert.equal(chiyo.json('findings', 'fetch').colleagues, 2);
  assert.deepEqual(
    about(chiyo, 'lpr-label').map(({ team: counts, occurrences }) => [counts, occurrences]),
    [[{ people: 3, of: 3 }, 3]],
  );
  assert.match(
    afterFailure(chiyo, 'lpr-label week.csv', NO_FONT),
    /> “[^\n]*`npx[^\n]*” \(3 of 3 people, 3 conversations\)$/,
  );
  assert.deepEqual(
    about(chiyo, 'uv run').map(({ team: counts, occurrences }) => [counts, occurrences]),
    [[{ people: 2, of: 3 }, 6]],
  );
});

test('what a person withdraws stops counting at the next fetch', NEEDS_TERMINAL, async () => {
  for (const person of [amara, bertil]) {
    assert.match((await answer(person, ['findings', 'withdraw'], 'w')).text, /no longer on origin/);
    chiyo.json('findings', 'fetch');
    if (person === amara) assert.deepEqual(about(chiyo, 'lpr-label')[0].team, { people: 2, of: 2 });
  }
  assert.equal(atRemote(['for-each-ref', 'refs/forge']).split('\n').length, 1);
  assert.deepEqual(about(chiyo, 'lpr-label'), []);
  assert.equal(afterFailure(chiyo, 'lpr-label week.csv', NO_FONT), '');
  assert.deepEqual(chiyo.open().store.list('cache/team'), []);
  assert.match(beforeCommand(chiyo, 'pytest -x'), /uv run.*shared by the team/);
});
