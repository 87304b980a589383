import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { findCorrections } from '../../../src/core/learn/corrections/clues';
import { correctionIds } from '../../../src/core/learn/corrections/detect';
import { ownSentences } from '../../../src/core/learn/corrections/own-words';
import { conversation, edit, prompt, reply, shell } from '../../support/events';

const FINISHED = [
  prompt('Add a cart total'),
  edit('app/models/cart.rb'),
  reply('Done. The total is shown in the header.'),
];
const TALKING = [prompt('How are carts stored?'), reply('In the session, as a list of ids.')];
const ASKED = [prompt('Look at the cart'), reply('The cart has no total. Shall I add one?')];

function corrects(before, last) {
  const { events } = conversation(0, [...before, typeof last === 'string' ? prompt(last) : last]);
  return correctionIds({ events }).has(events.at(-1).id);
}

const judged = (before, texts, expected) =>
  assert.deepEqual(
    texts.filter((text) => corrects(before, text) !== expected),
    [],
  );

test('blunt corrections count whatever came before, however they are spelled', () => {
  const texts = [
    'no, the other controller',
    'Nooo use maven',
    'nope',
    'Don’t mock the database',
    'pls dont touch the Gemfile',
    'use pathlib insted',
    'thats worng',
    'stil failing',
    "it's still not compiling",
    'same error',
    'still failing: E0308 src/a.rs:4:2 src/b.rs:9:1 --> src/c.rs:1:1',
    'why did u delete my migration',
    'revert that',
    'I said Java 17',
    'you forgot the serializer',
    'that does not work',
    'wait, which database is that using',
    'this is way too complicated',
    '不对，表名错了',
    'nein, das ist falsch',
    'great, but the badge is still missing',
  ];
  judged(TALKING, texts, true);
  judged([], texts, false);
});

test('requests, agreement and questions do not count', () => {
  const texts = [
    'commit and push',
    'yes please',
    'no worries, carry on',
    'now add error handling to the importer',
    'write a failing test for the discount',
    "I don't know, what do you suggest?",
    "yes, and don't forget the docs",
    'what happens if the payment fails?',
    'wait for the build and then tag it',
    'name the flag `--no-revert`',
    'stop the dev server',
  ];
  judged(FINISHED, texts, false);
});

test('a symptom counts after the agent claimed success, and not in a discussion', () => {
  const texts = [
    'the header is blank',
    "the total doesn't update",
    'checkout crashes on an empty cart',
    'I get an error on login',
  ];
  judged(FINISHED, texts, true);
  judged(TALKING, texts, false);
});

test('a short remark counts when it is about work just finished', () => {
  const texts = ['I think the total should include tax', 'hmm, why is the total in cents?'];
  judged(FINISHED, texts, true);
  judged([prompt('Hello'), reply('Hello.')], texts, false);
});

test('a mild remark counts when the agent grants it', () => {
  const answered = (response) =>
    correctionIds(conversation(0, [...TALKING, prompt('I think we have a table for carts'), reply(response)])).size;
  assert.deepEqual([answered("You're right, there is one."), answered('Let me look.')], [1, 0]);
});

test('a correction in any language counts when the agent swaps one program for the one named', () => {
  const answered = (next) =>
    correctionIds(conversation(0, [shell('pip install flask'), prompt('meillä on käytössä poetry'), shell(next)])).size;
  assert.deepEqual([answered('poetry add flask'), answered('poetry lock'), answered('pip list')], [1, 0, 0]);
});

test('"no" answers a question, and corrects a statement', () => {
  assert.deepEqual(
    [corrects(ASKED, 'no thanks'), corrects(ASKED, prompt('No', 'answer')), corrects(FINISHED, 'no')],
    [false, false, true],
  );
});

test('words typed with a refusal or while the agent works count, and commands do not', () => {
  const refused = [prompt('Install it'), shell('pip install flask', { status: 'rejected' })];
  assert.equal(corrects(refused, prompt('we are on poetry', 'rejection')), true);
  assert.equal(corrects(refused, prompt('go ahead', 'rejection')), false);
  assert.equal(corrects(FINISHED, prompt("don't rename it", 'queued')), true);
  assert.equal(corrects(FINISHED, prompt('/revert', 'command')), false);
});

test('what an agent, a reviewer or a program wrote is never the person speaking', () => {
  const scolding = "No, that's wrong. Never use unwrap in handlers.";
  const pasted = [
    `have a look:\n\`\`\`\n${scolding}\n\`\`\``,
    `> ${scolding}\n\nthoughts?`,
    `1. High: ${scolding}`,
    'error[E0308]: wrong type, expected u32 instead\n    still failing',
  ];
  judged(FINISHED, pasted, false);
  const events = [
    ...FINISHED,
    { type: 'task', text: scolding },
    { type: 'advice', text: scolding },
    prompt(`A peer wrote:\n<teammate-message id="a">\n${scolding}\n</teammate-message>`),
    { ...prompt(scolding), subagent: 'a' },
  ];
  const { frictions, statements } = findCorrections(conversation(0, events));
  assert.deepEqual([frictions, statements.map(({ words }) => words)], [[], ['Add a cart total']]);
});

test('a refusal is one friction, with or without words', () => {
  const { frictions } = findCorrections(
    conversation(0, [
      shell('gradle clean', { status: 'rejected' }),
      prompt('use the wrapper', 'rejection'),
      edit('pom.xml', { status: 'rejected' }),
      ...FINISHED.slice(1),
      prompt('the total is wrong'),
    ]),
  );
  assert.deepEqual(
    frictions.map(({ kind, ref, summary, paths }) => [kind, ref, summary, paths]),
    [
      ['rejection', 'c0#c0e1', 'The user refused `gradle clean`: "use the wrapper"', []],
      ['correction', 'c0#c0e5', 'The user corrected the agent: "the total is wrong"', ['app/models/cart.rb']],
      ['rejection', 'c0#c0e2', 'The user refused a change to `pom.xml`', ['pom.xml']],
    ],
  );
});

test('any prompt gives small, valid clues, and fenced text adds no sentence', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('no, ', 'never use ', 'always run ', '\n', '. ', '`', ', ', 'tabs'),
  );
  const text = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(''));
  const property = fc.property(text, fc.integer({ min: 1, max: 300 }), (typed, copies) => {
    const clues = findCorrections(conversation(0, [...FINISHED, prompt(typed.repeat(copies))]));
    // The cache is JSON, in which a weight that is no number would turn into null.
    assert.ok(clues.statements.every(({ weight }) => Number.isFinite(weight)));
    assert.ok(JSON.stringify(clues).length < 20_000);
    for (const { rule } of clues.statements) assert.match(rule, /^[^\n]{1,240}[.。?？]$/u);
    assert.deepEqual(ownSentences(`See this\n\`\`\`\n${typed.replaceAll('`', '')}\n\`\`\``), ['See this']);
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});

test('a huge prompt of one repeated piece gives clues of bounded size', () => {
  for (const piece of ['no ', 'no, ', ' ', '\n', 'a', '"', '`', 'still ', '.', 'a:', '[Image', 'please ', '-']) {
    const clues = findCorrections(conversation(0, [...FINISHED, prompt(`use ${piece.repeat(200_000)}x`)]));
    assert.ok(JSON.stringify(clues).length < 10_000, piece);
  }
});
