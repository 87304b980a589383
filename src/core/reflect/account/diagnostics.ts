import { groupBy, inlineCode, unique } from '../../base';
import { quote } from '../../learn';
import type { Diagnostic } from './account';
import { listFiles } from './intent';
import type { WorkCall } from './work';

const MAX_DIAGNOSTICS = 2;
const MAX_DEAD_ENDS = 4;

/**
 * Finds where a command kept failing with one error although files were changed, until a change to other files cured
 * it. The earlier changes are dead ends. Further edits to the same files are a fix arriving in parts, and teach nothing.
 */
export function findDiagnostics(conversations: readonly (readonly WorkCall[])[]): Diagnostic[] {
  return conversations
    .flatMap(diagnosticsIn)
    .sort((left, right) => right.deadEnds.length - left.deadEnds.length)
    .slice(0, MAX_DIAGNOSTICS);
}

function diagnosticsIn(work: readonly WorkCall[]): Diagnostic[] {
  const runs = work.flatMap((act, index) => act.runs.map((run) => ({ ...run, act, index })));
  const diagnostics: Diagnostic[] = [];
  for (const group of groupBy(runs, ({ name, act }) => `${act.call.subagent} ${name}`).values()) {
    let streak: typeof runs = [];
    for (const run of group) {
      const [first] = streak;
      if (first && !run.failed) diagnostics.push(...explain(work, [...streak, run]));
      streak = !run.failed ? [] : first?.act.cause?.line === run.act.cause?.line ? [...streak, run] : [run];
    }
  }
  return diagnostics;
}

function explain(work: readonly WorkCall[], runs: { name: string; act: WorkCall; index: number }[]): Diagnostic[] {
  const [first] = runs;
  const cause = first?.act.cause;
  if (!first || !cause || /^(?:git|gh) /.test(first.name)) return [];
  const attempts = runs
    .slice(1)
    .map((run, index) =>
      work.slice(runs[index]?.index, run.index).filter(({ call }) => call.subagent === run.act.call.subagent),
    )
    .map((acts) => ({ edited: unique(acts.flatMap(({ edited }) => edited)), acts }));
  const cure = attempts.pop();
  const tried = unique(attempts.flatMap(({ edited }) => edited));
  const curing = cure?.edited.filter((path) => !tried.includes(path)) ?? [];
  if (!cure || tried.length === 0 || curing.length === 0) return [];
  const check = inlineCode(first.name);
  const deadEnds = unique(
    attempts.filter(({ edited }) => edited.length > 0).map(({ edited }) => listFiles(edited)),
  ).slice(0, MAX_DEAD_ENDS);
  const read = unique(
    cure.acts.filter(({ call, failed }) => call.action === 'read' && !failed).flatMap(({ call }) => call.paths),
  );
  return [
    {
      title: `${check} fails with ${quote(cause.line)}`,
      failing: first.name,
      error: cause.line,
      fix: `changing ${listFiles(curing)}`,
      deadEnds: deadEnds.map((files) => `changing ${files} — ruled out because the same error came back`),
      path: [
        ...(read.length > 0 ? [`read ${listFiles(read)}`] : []),
        `changed ${listFiles(curing)}`,
        `${check} passed`,
      ].join(', then '),
      paths: [...curing, ...tried].slice(0, 5),
      severity: deadEnds.length > 1 ? 'high' : 'medium',
      ref: first.act.ref,
    },
  ];
}
