import assert from 'node:assert/strict';
import { test } from 'node:test';
import { denied, edit, failed, mine, ok, read, times } from './fixtures';

const N = ['cart', 'order', 'user', 'stock'];

/** Checks that conversations give no lesson, and that the list of suppressed groups says why, or is empty. */
function noise(name, reason, callsOf) {
  test(name, () => {
    const { lessons, suppressed } = mine(...times(4, callsOf));
    assert.deepEqual(
      lessons.map((each) => each.rule),
      [],
    );
    if (!reason) return assert.deepEqual(suppressed, []);
    const group = suppressed.find((each) => reason.test(each.reason));
    assert.ok(group, JSON.stringify(suppressed));
    assert.equal(group.conversations, 4);
    assert.match(group.evidence[0].ref, /^c3#c3-\d$/);
  });
}

noise('red tests that edits turn green', /Ordinary development/, (n) => [
  failed('pytest', `FAILED tests/test_${N[n]}.py::test_total - assert 1 == 2\n=== 1 failed, 8 passed ===`),
  edit(`shop/${N[n]}.py`),
  ok('pytest', '=== 9 passed ==='),
]);

noise('one test that a script written on the spot mends each time', /Ordinary development/, () => [
  failed('pytest', 'FAILED tests/test_cart.py::test_total - assert 1 == 2\n=== 1 failed, 8 passed ==='),
  ok("sed -i 's/1/2/' shop/cart.py"),
  ok('pytest', '=== 9 passed ==='),
]);

noise('compiler errors in the middle of a change', /Ordinary development/, (n) => [
  failed('cargo build', `error[E0425]: cannot find value \`${N[n]}\` in this scope\n --> src/main.rs:${n + 2}:5`),
  edit('src/main.rs'),
  ok('cargo build', 'Finished'),
]);

noise('slips in throwaway scripts', /Ordinary development/, (n) => [
  failed(`python3 -c "import shop; shop.${N[n]}"`, `AttributeError: module 'shop' has no attribute '${N[n]}'`),
]);

noise('an error that passing runs log too', /Passing runs/, (n) => [
  ok('bundle exec rspec', 'ERROR: could not connect to the payment gateway\n12 examples, 0 failures'),
  failed('bundle exec rspec', `ERROR: could not connect to the payment gateway\nrspec ./spec/${N[n]}_spec.rb:4 # adds`),
]);

noise('assorted lint findings', /linter doing its job/, (n) => [
  failed('ruff check .', `shop/${N[n]}.py:1:1: ${['F401', 'E711', 'B006', 'UP035'][n]} Something is off here`),
  edit(`shop/${N[n]}.py`),
  ok('ruff check .'),
]);

noise('a search with no hit', /found nothing/, (n) => [failed(`grep -rn ${N[n]} src`, '', { exitCode: 1 })]);

noise('a push that needs a pull', /teamwork/, () => [
  failed(
    'git push',
    " ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'example.com:a'",
  ),
  ok('git pull --rebase', 'Rebased'),
  ok('git push', 'main -> main'),
]);

noise('checks that are red or pending', /how the checks stood/, (n) => [
  failed(`gh pr checks ${n}`, `build\t${n % 2 ? 'fail' : 'pending'}\t0\thttps://example.com/runs/${n}`),
]);

noise('a look for a file that is not there', /whether a path exists/, () => [
  failed('ls .env.local', 'ls: .env.local: No such file or directory'),
]);

noise('guesses at unrelated paths', /different paths/, (n) => [read(`lib/${N[n]}.rb`, 'File does not exist.')]);

noise('cancelled siblings', /never ran/, () => [
  { ...failed('make', 'Sibling tool call errored'), status: 'cancelled' },
]);

noise('editing before reading', /precondition/, (n) => [
  edit(`${N[n]}.py`, 'File has not been read yet. Read it first before writing to it.'),
]);

noise('edits that miss for no one reason', /different reasons/, (n) => [
  edit(`${N[n]}.py`, 'String to replace not found in file.', { old: `def ${N[n]}():` }),
  edit(`${N[n]}.py`, undefined, { old: 'class Shop:' }),
]);

noise('a network that comes back by itself', /tried again/, () => [
  failed('git fetch', 'ssh: Could not resolve hostname example.com'),
  ok('git fetch'),
]);

noise('large saved output', /outside the project/, (n) => [
  read(`/tmp/${N[n]}.log`, 'File content (41200 tokens) exceeds maximum allowed tokens (25000).'),
]);

noise('printed source and logs that speak of errors', undefined, () => [
  ok('cat shop/cli.py | head -40', 'sys.exit("error: unknown command")\nraise OSError("Permission denied")'),
  ok('tail -5 log/old.log', 'Error: connection refused\nbash: jq: command not found'),
  ok('git log -3 | cat', 'Fix "No such file or directory" on start'),
]);

noise('a logged failure that is no count of failures', undefined, () => [
  ok('npm test', 'retrying, because attempt 2 failed'),
]);

noise('wrong arguments given on purpose to the program being written', undefined, (n) => [
  failed(`./target/debug/shop --${N[n]}`, `error: unexpected argument '--${N[n]}' found`),
]);

noise('calls that a person rejected', undefined, () => [{ ...failed('git push', 'No'), status: 'rejected' }]);

test('a permission that was twice not granted is no lesson', () => {
  const { lessons, suppressed } = mine(...times(2, () => [denied('git push', 'This command requires approval')]));
  assert.deepEqual([lessons, suppressed.length], [[], 1]);
});

test('one conversation makes no lesson, however often it errs', () => {
  assert.deepEqual(mine(times(5, () => failed('python a.py', 'zsh: command not found: python'))).lessons, []);
});
