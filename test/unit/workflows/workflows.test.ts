import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { NO_CHECKOUT } from '../../../src/core/learn/checkout';
import { Lesson } from '../../../src/core/learn/lesson';
import { MAX_RUNS, MAX_RUN_STEPS, findWorkflows } from '../../../src/core/learn/workflows/clues';
import { heldAgainst } from '../../../src/core/learn/workflows/doubts';
import { mineWorkflows } from '../../../src/core/learn/workflows/mine';
import { MAX_STEPS } from '../../../src/core/learn/workflows/patterns';
import { conversation, edit, foundBy, prompt, shell } from '../../support/events';

const NAMES = ['orders', 'users', 'carts', 'stock', 'taxes', 'notes'];
const asEvents = (list) => list.map((each) => (typeof each === 'string' ? shell(each) : each));
const mine = (lists) => mineWorkflows(foundBy(findWorkflows, lists.map(asEvents)));
const times = (count, events) => NAMES.slice(0, count).map(events);
const described = (lists) => mine(lists).map(({ title, rule, steps }) => ({ title, rule, steps }));
const commit = (name) => `git add src/${name}.rs && git commit -m "$(cat <<'END'\nChange ${name}\nEND\n)"`;

const migration = (name) => [
  prompt(name === 'users' ? 'create a migration please' : `Store a note on ${name}`),
  edit(`shop/${name}/models.py`),
  'git status && ls shop && grep -rn Note shop | head',
  `cd /work/shop && uv run python manage.py makemigrations ${name}`,
  'uv run python manage.py migrate 2>&1 | tail -3',
  `uv run pytest tests/test_${name}.py -q`,
];

test('Python: a procedure of three conversations gets its real commands, with what varied as parameters', () => {
  const [lesson, ...others] = mine(times(3, migration));
  const { title, rule, steps, phrases, occurrences, evidence, sightings } = Lesson.parse(lesson);
  assert.deepEqual(
    { others, title, rule, steps, phrases, occurrences },
    {
      others: [],
      title: 'Create a migration, migrate and test',
      rule: 'To create a migration, run `uv run python manage.py makemigrations {name}`, then `uv run python manage.py migrate`, then `uv run pytest {files} -q`.',
      steps: [
        'uv run python manage.py makemigrations {name}',
        'uv run python manage.py migrate',
        'uv run pytest {files} -q',
      ],
      phrases: ['create a migration please'],
      occurrences: 3,
    },
  );
  assert.deepEqual(
    sightings.map(({ eventId }) => eventId),
    ['c0e3', 'c1e3', 'c2e3'],
  );
  assert.match(evidence[0].excerpt, /^uv run python manage.py makemigrations carts\n/);
});

test('two conversations are not enough, however often they repeat it', () => {
  assert.deepEqual(mine(times(2, (name) => [...migration(name), ...migration(name), ...migration(name)])), []);
});

test('Rust: checks before a commit are one workflow, whatever is added now and then', () => {
  const lists = times(6, (name, index) => [
    edit(`src/${name}.rs`),
    shell(`cargo test ${name}`, { status: 'failed' }),
    'cargo clippy --all-targets -- -D warnings',
    ...(index === 0 ? ['cargo build', 'cargo fmt'] : []),
    'cargo test',
    `cargo test ${name}`,
    commit(name),
  ]);
  assert.deepEqual(described(lists), [
    {
      title: 'Lint, test and commit',
      rule: 'Before committing, run `cargo clippy --all-targets -- -D warnings` and `cargo test`.',
      steps: [
        'cargo clippy --all-targets -- -D warnings',
        'cargo test',
        'git add {files}',
        'git commit -m "{message}"',
      ],
    },
  ]);
});

test('Ruby: a procedure that shares a step with the routine checks is still its own', () => {
  const routine = () => ['bundle exec rubocop', 'bundle exec rspec'];
  const upgrade = (name) => [edit('Gemfile'), `bundle update ${name}`, 'bundle exec rspec'];
  assert.deepEqual(
    mine([...times(5, routine), ...times(3, upgrade)]).map(({ rule, paths }) => [rule, paths]),
    [
      ['To check a change, run `bundle exec rubocop` and `bundle exec rspec`.', []],
      ['After changing `Gemfile`, run `bundle update {package}`, then `bundle exec rspec`.', ['Gemfile']],
    ],
  );
});

test('each half of a repository keeps its own checks, and a script names its step', () => {
  const lists = [
    ...times(4, () => ['ruff check .', 'pytest']),
    ...times(3, () => ['cargo clippy', 'cargo test']),
    ...times(3, () => ['docker compose up -d db', 'ruby bin/load_fixtures.rb']),
  ];
  assert.deepEqual(
    mine(lists).map(({ title, steps }) => [title, steps[0]]),
    [
      ['Lint and test (`pytest`)', 'ruff check .'],
      ['Lint and test (`cargo test`)', 'cargo clippy'],
      ['Start services and load fixtures', 'docker compose up -d db'],
    ],
  );
});

test('a routine keeps its id when its other steps change', () => {
  const early = [...times(3, () => ['cargo build', 'cargo test']), ['cargo test', commit('x')]];
  const [before] = mine(early);
  const [after] = mine([...early, ...times(6, () => ['cargo clippy', 'cargo test'])]);
  assert.deepEqual([before.title, after.title, after.id], ['Build and test', 'Lint and test', before.id]);
});

test('Java: a step keeps its folder, and an edited schema says when the procedure applies', () => {
  const lists = times(3, (name) => [
    edit('api/shop.proto'),
    'cd api && ./gradlew generateProto',
    `./mvnw verify -Dtest=${name}`,
  ]);
  assert.deepEqual(described(lists), [
    {
      title: 'Update `api/shop.proto`, generate code and test',
      rule: 'After changing `api/shop.proto`, run `(cd api && ./gradlew generateProto)`, then `./mvnw verify -Dtest={test}`.',
      steps: ['Edit `api/shop.proto`', '(cd api && ./gradlew generateProto)', './mvnw verify -Dtest={test}'],
    },
  ]);
});

for (const [name, events] of Object.entries({
  'handing work over': (name) => [commit(name), 'git push', 'gh pr create --fill'],
  'one check and a commit': (name) => ['cargo test', commit(name)],
  exploration: () => ['git log -5', 'cargo tree', 'docker ps', 'rg total src', 'gh pr view 4', 'cargo test'],
  'one-off scripts': () => [
    'python -c "print(1)"',
    'python /tmp/probe.py',
    'mkdir -p out',
    'cd /tmp/lab && make all',
    'pytest',
  ],
  'trying a program out': (name) => [`./bin/shop --${name}`, 'cargo test'],
  'a procedure that ends in failure': () => ['make image', 'make deploy', shell('make deploy', { status: 'failed' })],
  'a failure behind a pipe': () => ['mvn spotless:apply', shell('mvn test | tail', { output: 'BUILD FAILURE' })],
  'steps of separate tasks': () => ['rake assets', prompt('Next, the cart'), edit('cart.rb'), 'rake seed'],
})) {
  test(`${name} is no workflow`, () => assert.deepEqual(described(times(4, events)), []));
}

test('a step that a person corrected is in no workflow, even where they let it pass', () => {
  const corrected = (name) => [
    `pip install ${name}`,
    prompt('käytä poetry eikä pip'),
    `poetry add ${name}`,
    'make lock',
  ];
  const forbidden = () => ['make seed', prompt("don't seed the database"), 'make assets', 'make image'];
  const passed = (name) => [`pip install ${name}`, 'make seed'];
  assert.deepEqual(
    mine([...times(3, passed), ...times(3, corrected), ...times(3, forbidden)]).map(({ steps }) => steps),
    [
      ['make assets', 'make image'],
      ['poetry add {package}', 'make lock'],
    ],
  );
});

test('a complaint that names a step does not object to it', () => {
  const lists = times(3, () => ['cargo clippy', 'cargo test', prompt('the test is still failing')]);
  assert.equal(mine(lists)[0].title, 'Lint and test');
});

test('only steps that call for each other, in commands that can be reused, are sure', () => {
  const doubts = (events) => mine(times(3, events)).map(({ confidence, doubt }) => doubt ?? confidence);
  assert.deepEqual(doubts(migration), ['sure']);
  assert.deepEqual(
    doubts((name) => ['cargo clippy', 'cargo test', commit(name)]),
    ['sure'],
  );
  assert.match(doubts(() => ['cargo clippy', 'cargo test'])[0], /routine/);
  assert.match(doubts(() => [edit('schema.json'), 'cargo clippy', 'cargo test'])[0], /only happen/);
  assert.match(doubts((name) => [`make generate --into ${name}`, 'make deploy'])[0], /different each time/);
  assert.match(doubts(() => ['make generate SDK=/opt/sdk', 'make deploy'])[0], /one machine/);
});

test('a workflow that the instruction files mostly give is a candidate', () => {
  const lessons = mine(times(3, migration));
  const part = 'Test with `uv run pytest`.';
  assert.deepEqual(
    [part, `${part} Run \`uv run python manage.py makemigrations APP\`.`].map(
      (text) => heldAgainst(lessons, { ...NO_CHECKOUT, instructions: text })[0].confidence,
    ),
    ['sure', 'candidate'],
  );
});

test('a safe form of a step is preferred, and a workflow without one is marked', () => {
  const lists = (safe) => times(3, (name, index) => ['make image', `make deploy${index < safe ? '' : ' --force'}`]);
  assert.deepEqual(
    [1, 0].map((safe) => mine(lists(safe)).map(({ steps, riskyFix }) => [steps.at(-1), riskyFix])),
    [[['make deploy', undefined]], [['make deploy --force', true]]],
  );
});

test('clues and lessons keep within their caps, and every sighting did every step', () => {
  const target = fc.integer({ min: 0, max: 24 }).map((number) => `make t${number}`);
  const event = fc.oneof({ weight: 12, arbitrary: target }, fc.constant(commit('x')), fc.string());
  const property = fc.property(
    fc.array(fc.array(event, { maxLength: 250, size: 'max' }), { maxLength: 5 }),
    (lists) => {
      for (const list of lists) {
        const { runs } = findWorkflows(conversation(0, asEvents(list)));
        assert.ok(runs.length <= MAX_RUNS && runs.every(({ steps }) => steps.length <= MAX_RUN_STEPS));
      }
      for (const { steps, sightings, occurrences } of mine(lists)) {
        assert.ok(occurrences >= 3 && steps.length <= MAX_STEPS + 1);
        const made = steps.filter((step) => step.startsWith('make'));
        assert.ok(
          sightings.every(({ conversationId }) => made.every((step) => lists[conversationId.slice(1)].includes(step))),
        );
      }
    },
  );
  fc.assert(property, { seed: 8, numRuns: 25 });
});

test('a routine of 2,000 conversations does not outrank a common mistake', () => {
  const lists = Array.from({ length: 2000 }, (_, number) => [
    `make gen${number % 200}`,
    'cargo clippy',
    'cargo test',
    commit('x'),
  ]);
  const clues = foundBy(findWorkflows, lists.map(asEvents));
  const [routine] = mineWorkflows(clues);
  assert.deepEqual([routine.title, routine.occurrences, routine.score < 6], ['Lint, test and commit', 2000, true]);
});

test('a workflow that runs a recipe which is gone is challenged', () => {
  const lessons = mine(times(3, () => ['make image', 'make deploy']));
  const standingWith = (...names) => {
    const [{ status, statusReason }] = heldAgainst(lessons, {
      ...NO_CHECKOUT,
      scripts: new Map(names.map((name) => [name, ''])),
    });
    return statusReason ?? status;
  };
  assert.deepEqual(
    [standingWith('image', 'deploy'), standingWith('image')],
    ['active', 'The checkout does not have `deploy`.'],
  );
});
