import { stringify } from 'yaml';
import { slug, unique } from '../../../base';
import { parseCommand } from '../../../calls';
import { PARAMETER, type Step } from './steps';

/** A script that stands in for one or more steps. */
export interface Companion {
  /** Relative to the skill's folder. */
  path: string;
  text: string;
  /** The text of its fixtures file. A thin wrapper needs none. */
  fixtures?: string;
  replaces: Step[];
  parameters: string[];
}

export const CHECKS_SCRIPT = 'scripts/checks-run.sh';

/** Programs that reach another machine, where a slip costs more than in the checkout. */
const RESTRICTED = /^(?:ssh|scp|sftp|rsync|curl|wget|psql|mysql|mongosh|redis-cli|kubectl|helm|aws|gcloud|az)$/;
const READS = /^(?:curl|wget)\s|\s(?:get|list|ls|describe|logs|show|status|tail|cat)(?:[\s"'-]|$)|["']select\s/i;
const WRITES =
  /\s-X\s*(?!GET)|\s--request[ =](?!GET)|\s(?:-[a-zA-Z]*[dFT]|--(?:data|form|json|upload|post|method)[\w-]*)(?:[\s=]|$)|\b(?:apply|create|delete|put|set|update|insert|drop|restart|rm|mv|cp|sync)\b/;

/** A script for each step that reaches another machine and, when asked for, one for the checks that follow each other. */
export function companionsOf(steps: readonly Step[], withChecks: boolean): Companion[] {
  const checks = withChecks ? scriptableChecks(steps) : [];
  const taken = new Set<string>();
  const wrappers = steps.flatMap((step) => {
    const program = soleProgram(step.text);
    if (!step.isCommand || !program || !RESTRICTED.test(program)) return [];
    const stem = slug(`${step.subjects[0] ?? program} ${onlyReads(step.text) ? 'read' : 'change'}`);
    let name = stem;
    for (let copy = 2; taken.has(name); copy += 1) name = `${stem}-${copy}`;
    taken.add(name);
    return wrapperFor(step, program, name);
  });
  return checks.length > 0 ? [checkScript(checks), ...wrappers] : wrappers;
}

/** The first run of two or more checks that need no input and report failure by their exit code. */
export function scriptableChecks(steps: readonly Step[]): Step[] {
  let run: Step[] = [];
  for (const step of steps) {
    const fits = step.isCommand && step.role === 'check' && step.parameters.length === 0 && !step.risky;
    if (fits && soleProgram(step.text)) run.push(step);
    else if (run.length > 1) break;
    else run = [];
  }
  return run.length > 1 ? run : [];
}

/** Whether a script only hands its arguments to one reading command, so that it has no verdict of its own to test. */
export function isThinWrapper(script: string): boolean {
  const [call, ...others] = script
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter((line) => !/^(?:#.*|set -[a-z]+(?: pipefail)?|\w+=\$\{\d+:\?[\w .:-]*\}|)$/.test(line));
  if (others.length > 0 || !call?.startsWith('exec ')) return false;
  const command = call.slice('exec '.length);
  return RESTRICTED.test(soleProgram(command) ?? '') && onlyReads(command);
}

export function fixturesPathOf(script: string): string {
  return script.replace(/(?:\.\w+)?$/, '.fixtures.yaml');
}

function onlyReads(command: string): boolean {
  return READS.test(command) && !WRITES.test(command);
}

/** The program of a line that runs exactly one, found on the PATH, which a fixture can therefore stand in for. */
function soleProgram(line: string): string | undefined {
  const unquoted = line.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, '""');
  if (/[\r\n`]|\$\(/.test(line) || /[;&|<>()#\\']/.test(unquoted) || unquoted.replaceAll('""', '').includes('"')) {
    return undefined;
  }
  return parseCommand(line).length === 1 ? /^[a-z][\w.-]*(?=\s|$)/.exec(line)?.[0] : undefined;
}

function wrapperFor(step: Step, program: string, name: string): Companion {
  const usage = `usage: ${[`${name}.sh`, ...step.parameters].join(' ')}`;
  const inputs = step.parameters.map((parameter, index) => `${variableOf(parameter)}=\${${index + 1}:?${usage}}`);
  const text = script('Runs one fixed command, so that only its arguments can vary.', [
    ...inputs,
    `exec ${withVariables(step.text)}`,
  ]);
  const environment = unique([...step.text.matchAll(/\$\{?([A-Z_][A-Z0-9_]*)/g)].map((match) => match[1] ?? ''));
  const given = {
    args: step.parameters.map((parameter) => `sample-${parameter}`),
    env: Object.fromEntries(environment.map((variable) => [variable, 'sample'])),
  };
  const fixtures = {
    pass: { ...given, stubs: { [program]: { output: 'done' } }, expect: { output: 'done' } },
    fail: { ...given, stubs: { [program]: { exit: 1 } } },
  };
  return {
    path: `scripts/${name}.sh`,
    text,
    fixtures: isThinWrapper(text) ? undefined : stringify(fixtures, { aliasDuplicateObjects: false }),
    replaces: [step],
    parameters: step.parameters,
  };
}

function checkScript(checks: Step[]): Companion {
  const programs = unique(checks.flatMap((step) => soleProgram(step.text) ?? []));
  const stubs = (firstExit: number): object =>
    Object.fromEntries(programs.map((program, index) => [program, { exit: index === 0 ? firstExit : 0 }]));
  const verdict = 'All checks passed.';
  return {
    path: CHECKS_SCRIPT,
    text: script('Runs the checks in order, and stops at the first that fails.', [
      ...checks.map((step) => step.text),
      `echo '${verdict}'`,
    ]),
    fixtures: stringify({ pass: { stubs: stubs(0), expect: { output: verdict } }, fail: { stubs: stubs(1) } }),
    replaces: checks,
    parameters: [],
  };
}

function script(purpose: string, lines: string[]): string {
  return ['#!/bin/sh', `# ${purpose}`, 'set -eu', ...lines, ''].join('\n');
}

/** Puts each parameter's variable in its place, quoted so that a value stays one word whatever it holds. */
function withVariables(command: string): string {
  return command.replace(/"(?:[^"\\]|\\.)*"|'[^']*'|[^"']+/g, (part) => {
    const [open, close] = part.startsWith('"') ? ['', ''] : part.startsWith("'") ? [`'"`, `"'`] : ['"', '"'];
    return part.replace(PARAMETER, (_, name: string) => `${open}\${${variableOf(name)}}${close}`);
  });
}

function variableOf(parameter: string): string {
  return parameter.replaceAll('-', '_');
}
