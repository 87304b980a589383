import assert from 'node:assert/strict';
import test from 'node:test';
import { dependenciesIn } from '../../../src/core/learn/history/manifests';
import { readScripts } from '../../../src/core/observe/checkout/scripts';
import { scratchProject } from '../../support/scratch';

test('a group that includes another names no package', () => {
  const text =
    '[dependency-groups]\ntest = ["pytest>=8"]\ndev = [\n  { include-group = "test" }, # all of it\n  "Ruff",\n]\n';
  assert.deepEqual(dependenciesIn('pyproject.toml', text), ['pytest', 'ruff']);
  assert.equal(dependenciesIn('pyproject.toml', 'dependencies = ["a"'), undefined);
});

test("mise's tasks and cargo's aliases are read in each of their forms", () => {
  const project = scratchProject({ git: false });
  project.write('mise.toml', '\ufeff[tasks]\r\nfmt = "gofmt -w ."\r\n[tasks."test:ci"]\r\nrun = """\r\ngo test"""\r\n');
  project.write('.cargo/config.toml', '[alias]\nlint = ["clippy", "--all"]\n');
  assert.deepEqual(Object.fromEntries(readScripts(project.open())), {
    fmt: { body: 'gofmt -w .', runner: 'mise run' },
    'test:ci': { body: 'go test', runner: 'mise run' },
    lint: { body: 'clippy --all', runner: 'cargo' },
  });
});
