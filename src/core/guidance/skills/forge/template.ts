import {
  clip,
  codeBlock,
  escapeBlocks,
  inlineCode,
  inlineText,
  oneLine,
  plainText,
  renderFrontMatter,
  unique,
} from '../../../base';
import { isRisky, listOf } from '../../../calls';
import { maskSecrets } from '../../../store';
import { activeRow, levelEntry } from '../levels';
import { RETURN_PROTOCOL } from '../lint/body';
import { MAX_DESCRIPTION, withoutTags } from '../lint/description';
import { capitalise, inThirdPerson, plainVerb } from '../verbs';
import { companionsOf, fixturesPathOf, type Companion } from './companions';
import type { Step } from './steps';
import type { SkillText } from './written';

/** Everything that a new skill is made from. */
export interface Blueprint {
  name: string;
  /** What it does, best as an imperative such as "run the checks and commit". */
  purpose: string;
  steps: Step[];
  phrases: string[];
  origin: string;
  date: string;
  /** Relative to the project. */
  folder: string;
  gapId?: string;
  /** The skill that calls it, which makes it a sub-skill. */
  parent?: string;
  composesWith: string[];
  /** Rules from the project's lessons that bear on the steps, or a model's. */
  pitfalls: string[];
  /** What only an answer can say. Without one it is left out. */
  written?: Pick<SkillText, 'asks' | 'parameters' | 'notFor' | 'rules'>;
  /** Puts the checks that follow each other into one script. */
  scriptChecks: boolean;
}

export interface SkillFile {
  /** Relative to the project. */
  path: string;
  text: string;
  executable?: boolean;
}

/** All that can be said of any procedure. The judge gives it little credit. */
export const STOCK_EXCEPTION = 'The user wants only one of these steps, or only asks about them.';

export const RISK = 'can destroy work or skip a check.';
const ASK_FIRST = 'Ask first, unless the user asked for just this.';

const STOCK_RULE = 'If a step fails and you cannot mend its cause, stop and tell the user what it printed.';
/** Markdown between double quotes has its code spans run by the shell. */
const PROSE_ARGUMENT = /(?<=(?:--(?:body|notes|comment|message)|\s-a?m) |\bbody=)(["'])(\{[\w-]+\})\1/g;
const CONVENTIONS = 'references/conventions.md';
const EDITS = /^(?:Edit|Write|Update|Add|Create|Change|Fix|Apply|Resolve|Address)\b/;
const MAX_PHRASES = 5;
const MAX_PHRASE = 80;

/** SKILL.md first, then its conventions, scripts and fixtures. */
export function renderSkill(blueprint: Blueprint): SkillFile[] {
  const { folder } = blueprint;
  const companions = companionsOf(blueprint.steps, blueprint.scriptChecks);
  const conventions = renderConventions(blueprint, companions);
  const header = headerOf(blueprint, companions, conventions !== undefined);
  const body = bodyOf(blueprint, companions, conventions !== undefined);
  const skill = renderFrontMatter(header, `\n${body}\n`).replace(
    /^description: .*$/m,
    () => `description: ${JSON.stringify(header.description)}`,
  );
  return [
    { path: `${folder}/SKILL.md`, text: skill },
    ...(conventions ? [{ path: `${folder}/${CONVENTIONS}`, text: conventions }] : []),
    ...companions.flatMap(({ path, text, fixtures }) => [
      { path: `${folder}/${path}`, text, executable: true },
      ...(fixtures ? [{ path: `${folder}/${fixturesPathOf(path)}`, text: fixtures }] : []),
    ]),
  ];
}

/** The phrases that can be quoted in a description, each in double quotes. */
export function quotedPhrases(phrases: readonly string[]): string[] {
  const cleaned = phrases.map((phrase) =>
    withoutTags(oneLine(maskSecrets(phrase)))
      .replace(/^["“]|["”]$|[.!?\s]+$/g, '')
      .replace(/["“”]/g, "'"),
  );
  return cleaned
    .filter(
      (phrase) => phrase !== '' && phrase.length <= MAX_PHRASE && !/ (?:and|then|but|so)$|…|REDACTED/.test(phrase),
    )
    .filter((phrase, index, all) => all.findIndex((other) => other.toLowerCase() === phrase.toLowerCase()) === index)
    .slice(0, MAX_PHRASES)
    .map((phrase) => `"${phrase}"`);
}

/** The steps as a numbered list, for adding to a skill that exists. */
export function renderStepList(steps: readonly Step[]): string {
  const item = ({ isCommand, text, title, why }: Step): string => {
    const run = isCommand ? [`Run ${text.split('\n').map(inlineCode).join(', then ')}.`] : [];
    return (why ? [`${inlineText(title)}.`, ...run, inlineText(why)] : [run[0] ?? `${inlineText(title)}.`]).join(' ');
  };
  return steps.map((step, index) => `${index + 1}. ${item(step)}${step.risky ? ` ${ASK_FIRST}` : ''}`).join('\n');
}

/** What the skill does, as the rest of a sentence that starts with "It". */
export function summaryOf({ purpose, name }: Pick<Blueprint, 'purpose' | 'name'>): string {
  const sentence = plainText(maskSecrets(purpose)).split(/(?<=[.!?])\s+(?=[A-Z])/)[0] ?? '';
  const impersonal = sentence
    .replace(/^(?:(?:I|we|you) (?:can |will |need to |have to )?|how to |to )/i, '')
    .replace(/\b(?:my|our|your)\b(?!-)/gi, 'the')
    .replace(/[.!?]+$/, '');
  const action = impersonal || name.replaceAll('-', ' ');
  const [first = ''] = action.split(/[ ,]/);
  const verbal = plainVerb(first) !== undefined || /^[A-Z][a-z-]+[^s]s$/.test(first);
  const summary = verbal ? inThirdPerson(action) : `carries out this procedure: ${action}`;
  return clip(summary.charAt(0).toLowerCase() + summary.slice(1), 300);
}

function headerOf(blueprint: Blueprint, companions: Companion[], hasConventions: boolean): Record<string, unknown> {
  const { name, steps, parent } = blueprint;
  const some = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined);
  const hasCommands = steps.some((step) => step.subjects.length > 0);
  const description = `${capitalise(summaryOf(blueprint))}. Use whenever ${triggersOf(blueprint).join(', or ')}.`;
  const edits = steps.some((step) => (!step.isCommand || step.why) && EDITS.test(step.title));
  return {
    name,
    description: clip(withoutTags(description), MAX_DESCRIPTION),
    forged: true,
    forged_by: 'forge-reflect',
    forged_date: blueprint.date,
    forged_from: blueprint.gapId,
    'user-invocable': parent ? false : undefined,
    parameters: some(parametersOf(blueprint)),
    tools_used: some([
      ...(hasCommands ? ['Bash'] : []),
      ...(edits ? ['Edit'] : []),
      ...(hasConventions ? ['Read'] : []),
    ]),
    minimum_mode: steps.every((step) => step.role === 'check') ? 'reader' : 'assistant',
    conventions: hasConventions ? [CONVENTIONS] : undefined,
    companion_scripts: some(companions.map(({ path }) => path)),
    compose_with: some(blueprint.composesWith),
  };
}

/** A skill fires on what people ask for, and on no occasion that Forge might think of. */
function triggersOf({ name, purpose, phrases, parent, written }: Blueprint): string[] {
  const quoted = quotedPhrases(phrases);
  const reworded = purpose.replace(/^./, (first) => first.toLowerCase());
  const isSpoken =
    plainVerb(reworded.split(/[ ,]/)[0] ?? '') === reworded.split(/[ ,]/)[0] && reworded.length <= MAX_PHRASE;
  const spoken = written?.asks.replace(/^to /, '') ?? (isSpoken ? plainText(reworded) : name.replaceAll('-', ' '));
  const isVerbal = written !== undefined || plainVerb(spoken.split(/[ ,]/)[0] ?? '') !== undefined;
  const asks = `the user asks ${isVerbal ? 'to' : 'for'} ${spoken.replace(/\.$/, '')}`;
  return [
    quoted.length > 0 ? `${asks}, as in ${listOf(quoted, 'or')}` : asks,
    ...(parent ? [`the ${parent} skill needs it`] : []),
  ];
}

/** In a written skill, braces that its author did not name belong to the command, as in a query. */
function parametersOf({ steps, written }: Blueprint): string[] {
  const used = unique(steps.flatMap((step) => step.parameters));
  return used.filter((name) => !written || written.parameters.some((each) => each.name === name));
}

function bodyOf(blueprint: Blueprint, companions: Companion[], hasConventions: boolean): string {
  const { name, parent, composesWith, pitfalls, written } = blueprint;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`## ${title}\n\n${lines.join('\n')}`] : [];
  const bullets = (items: string[]): string[] => items.map((item) => `- ${item}`);
  const link = `[${CONVENTIONS}](${CONVENTIONS})`;
  const preamble = `Work from the project's root.${hasConventions ? ` See ${link} for this project's particulars.` : ''}`;
  const parameters = parametersOf(blueprint).map((each) => {
    const meaning = written?.parameters.find((parameter) => parameter.name === each)?.meaning;
    return inlineCode(`{${each}}`) + (meaning ? `: ${inlineText(meaning)}` : '');
  });
  const filling = written ? ['Fill in:', '', ...bullets(parameters)] : [`Fill in ${listOf(parameters, 'and')}.`];
  const rules = written?.rules.length ? written.rules.map(({ text }) => text) : [STOCK_RULE];
  return [
    `# ${name}`,
    `${inlineText(capitalise(summaryOf(blueprint)))}.`,
    ...section('Activation', [`Say "Using the ${name} skill", then follow the protocol.`]),
    ...section('Context Guard', [
      '| Context | Status |',
      '| --- | --- |',
      ...triggersOf({ ...blueprint, phrases: written ? [] : blueprint.phrases }).map(activeRow),
      '| **Any other work** | DORMANT |',
    ]),
    ...section('When NOT to use', bullets(written?.notFor.length ? written.notFor.map(inlineText) : [STOCK_EXCEPTION])),
    ...section('Protocol', [
      parameters.length > 0 ? `${preamble} ${filling.join('\n')}` : preamble,
      ...protocolOf(blueprint, companions),
    ]),
    ...section('Restricted Operations', bullets(companions.map(mandateOf))),
    ...section('Known Pitfalls', bullets(pitfalls.map(inlineText))),
    ...section('Related Skills', bullets(composesWith.map((other) => `Leave to ${inlineCode(other)} what it covers.`))),
    ...section(
      'Mandatory Rules',
      rules.map((rule, index) => `${index + 1}. ${inlineText(rule)}`),
    ),
    ...section('Level History', [levelEntry(1, 'Base', blueprint.origin)]),
    ...(parent ? [RETURN_PROTOCOL.join('\n')] : []),
  ].join('\n\n');
}

function protocolOf({ steps, folder }: Blueprint, companions: Companion[]): string[] {
  const scriptOf = (step: Step): Companion | undefined => companions.find(({ replaces }) => replaces.includes(step));
  const shown = steps.filter((step) => (scriptOf(step)?.replaces[0] ?? step) === step);
  return shown.flatMap((step, index) => {
    const script = scriptOf(step);
    const title = script && script.replaces.length > 1 ? 'Run the checks' : step.title;
    const ambiguous = !script && step.isCommand && shown.some((other) => other !== step && other.title === title);
    const heading = ambiguous && !title.includes('`') ? `${title} with ${inlineCode(step.subjects[0] ?? '')}` : title;
    const command = script
      ? ['sh', `${folder}/${script.path}`, ...script.parameters.map((each) => `{${each}}`)].join(' ')
      : step.text.replace(PROSE_ARGUMENT, (_, __, name: string) => `"$(cat <<'EOF'\n${name}\nEOF\n)"`);
    return [
      '',
      `### Step ${index + 1}: ${inlineText(heading)}`,
      ...(step.risky ? ['', `${riskOf(step)} ${RISK} ${ASK_FIRST}`] : []),
      ...(step.isCommand ? ['', codeBlock(command, 'sh')] : []),
      ...(step.why ? ['', escapeBlocks(inlineText(step.why))] : []),
    ];
  });
}

/** Of a step's several commands, those that the warning is about. */
function riskOf({ text }: Step): string {
  const lines = text.split('\n');
  return (lines.length > 1 && listOf(lines.filter(isRisky).map(inlineCode), 'or')) || 'This';
}

function mandateOf({ path, replaces }: Companion): string {
  const raw = listOf(unique(replaces.flatMap((step) => step.subjects)).map(inlineCode), 'or');
  return `MUST use [${path}](${path}), never raw ${raw}.`;
}

function renderConventions({ name, steps }: Blueprint, companions: Companion[]): string | undefined {
  const wrapped = companions.filter(({ replaces }) => replaces.length === 1);
  const credentials = unique(
    steps.flatMap((step) => step.text.replace(/'[^']*'/g, '').match(/\$\{?[A-Z][A-Z0-9_]+\}?/g) ?? []),
  );
  const parts = [
    ...(wrapped.length > 0
      ? [
          '## What the scripts reach',
          wrapped
            .map(({ path, replaces }) => `- ${inlineCode(path)} runs ${inlineCode(replaces[0]?.text ?? '')}`)
            .join('\n'),
        ]
      : []),
    ...(credentials.length > 0
      ? [
          '## Environment',
          `The steps read ${listOf(credentials.map(inlineCode), 'and')}. Never print or store a credential.`,
        ]
      : []),
  ];
  return parts.length > 0 ? `${[`# Conventions for ${name}`, ...parts].join('\n\n')}\n` : undefined;
}
