// Says in a person's words what to do, and briefly why.
import { groupBy, inlineCode } from '../../base';
import { isInProject, isRisky, listOf, purposeOf, type Story } from '../../calls';
import type { Lesson } from '../lesson';
import type { Cure } from './cure';
import { conversationsIn, kindOf, typicalOf, type Change, type Occurrence } from './failure';
import type { Accepted } from './judge';
import { quoted } from './sequel';
import { storyOf } from './story';

type Wording = Pick<Lesson, 'title' | 'rule' | 'failing' | 'error' | 'fix' | 'working' | 'riskyFix'>;

const TRAITS: Record<string, string> = {
  lines: 'Put a multi-line script in a file or a heredoc instead of passing it inline to',
  heredoc: 'Put a script in a file instead of feeding a heredoc to',
};

export function wordLesson(accepted: Accepted): Wording {
  const { group, cure, scope, condition } = accepted;
  const kind = kindOf(group);
  const story = {
    ...storyOf(accepted.habits?.length ? accepted.habits : group, cure, scope),
    ownCommand: accepted.ownCommand,
    isPrescribed: accepted.isPrescribed,
  };
  const typical = typicalOf(group.filter((each) => each.kind === kind.name));
  const cured = cure?.cured.filter((each) => each.key === typical.key) ?? [];
  const example = cured.length > 0 ? typicalOf(cured) : typical;
  const change = cure?.change.kind;
  const when =
    /avoid|value|replace|drop/.test(change ?? '') || (!change && !condition?.startsWith('set:'))
      ? ''
      : describeCondition(group, condition);
  const own = change !== 'expect' && kind.advice?.(story);
  const [title, advice] =
    change === 'escalate' ? sandboxWording(group) : [kind.problem(story) + (own ? '' : when), own];
  const action = advice || (cure && describeChange(cure, story, when));
  const shown = { title, failing: example.failing, error: example.line };
  if (!action) return { ...shown, rule: `${title}.`, fix: null };

  const working =
    example.recovery && cure?.cured.includes(example) ? spelledOut(cure.change, example.recovery.working) : undefined;
  const typed = cure?.change.text ?? cure?.change.value ?? '';
  const isRiskyCure =
    (change !== 'obey' && isRisky(typed)) || (change === 'add' && isRisky(working ?? '') && !isRisky(example.failing));
  // The kind's own advice may get by without the risky command. Otherwise the rule has only the problem to tell.
  if (isRiskyCure && action.includes(typed))
    return { ...shown, rule: `${title}.`, fix: action, working, riskyFix: true };
  const fix = isRiskyCure ? `${action}. What worked: ${inlineCode(typed)}` : action;
  if (!advice && (change === 'expect' || change === 'retry' || change === 'move'))
    return { ...shown, rule: `${action}.`, fix, working };
  if (change === 'escalate') return { ...shown, rule: `${action}; the sandbox denies that.`, fix, working };
  return { ...shown, rule: `${action}${reasonFor(action, title, accepted, Boolean(advice))}.`, fix, working };
}

/** The title as the end of the rule, without what its beginning has named. */
function reasonFor(
  action: string,
  title: string,
  { group, cure, condition, contradicted }: Accepted,
  isAdvice: boolean,
): string {
  const { name: kind, fault } = kindOf(group);
  const change = cure?.change.kind ?? '';
  const modules = group.filter((each) => each.kind === 'module');
  if (/^(?:wrap|environment|program)$/.test(change) && modules.length > 0)
    return `; otherwise the project's dependencies, such as ${inlineCode(typicalOf(modules).name ?? '')}, are missing`;
  const when = describeCondition(group, condition);
  const [names = ''] = /^(?:`[^`]+`(?:, | and )?)+(?= )/.exec(title) ?? [];
  const rest = (action.includes(when) ? title.replace(when, '') : title)
    .slice(names.length)
    .replace(/(?<=has no )`[^`]+`(?= \w+$)/, (name) => (action.includes(name) ? 'such' : name))
    .replace(/for lack of (`[^`]+`)$/, (lack, name: string) => (action.includes(name) ? 'without that variable' : lack))
    .replace(/(?<=files )in (`[^`]+`)$/, (place, name: string) => (action.includes(name) ? 'there' : place));
  // Where the same call mostly works, the change is only for the times that it does not.
  const isConditional = contradicted && !isAdvice && (fault !== 'call' || kind === 'nothing' || kind === 'path');
  if (names && action.endsWith(` instead of ${names}`) && !isConditional) return `, which${rest}`;
  const subject = names && action.includes(names) ? (names.includes('` and `') ? 'they' : 'it') : names;
  const reason =
    subject +
    (names || /^(?:Git|Windows|PowerShell|Python)/.test(rest) ? rest : rest.charAt(0).toLowerCase() + rest.slice(1));
  if (isConditional) return ` when ${reason}`;
  // A missing option or file is a fact. Other trouble is what happens unless the advice is followed.
  const isAboutCall =
    fault === 'call' &&
    (isAdvice || (kind !== 'nothing' && !/^(?:step|wrap|environment|directory|variable|quote)$/.test(change)));
  const isFact = isAboutCall || (isAdvice && kindOf(group).isFact);
  return `; ${isFact ? '' : 'otherwise '}${reason}`;
}

/** A change as an instruction, with no full stop. `when` says which calls it is for. */
export function describeChange(
  cure: Pick<Cure, 'change' | 'alternatives' | 'directory'>,
  story: Story,
  when = '',
): string {
  const { kind, value, from = '', text = value } = cure.change;
  const { who } = story;
  const [typed, wrong] = [inlineCode(text), inlineCode(from)];
  const place = (path: string): string =>
    path === '' || path === '.' ? 'the repository root' : inlineCode(`${path}/`);
  const ways = listOf([text, ...(cure.alternatives ?? [])].map(inlineCode), 'or');
  const example = (story.names.find(({ name }) => name.startsWith(`${from}/`))?.name ?? story.name).replace(
    `${from}/`,
    '',
  );
  const inPlace = cure.directory ? ` in ${place(cure.directory)}` : '';
  const isSetup = purposeOf(value) === 'install dependencies' && /^\w+ (?:install|i|ci|sync)(?: -\S+)*$/.test(text);
  const inFile = story.file ? ` in ${inlineCode(story.file)}` : '';
  const oldReports =
    story.noun === 'warning'
      ? `its other ${story.said.replace(/'[^']+'/g, '…')} warnings are`
      : `${story.said}${inFile} is`;
  const instructions: Record<Change['kind'], string> = {
    escalate: `Run ${who} outside the sandbox`,
    unwrap: `Run ${inlineCode(story.subject.replace(`${text} `, ''))} without the ${typed} prefix`,
    wrap:
      text === `${story.subject} -m`
        ? `Run scripts as modules, with ${typed}`
        : `Run ${who}${story.isBroad ? ' and the like' : ''} through ${typed}${inPlace}`,
    environment: `Run ${who} from ${typed}`,
    program: `Use ${typed}${inPlace} instead of ${from ? wrong : who}`,
    variable: `Set ${typed} for ${who}${when}`,
    replace: /^<\w+>$/.test(value)
      ? `Give ${who} the right value`
      : story.name === from && /[./]/.test(from)
        ? `Use ${typed}`
        : `Use ${typed}${from && !story.said.includes(from) ? `, not ${wrong},` : ''} with ${who}`,
    move: `Look for files such as ${inlineCode(example)} in ${isInProject(from) || value === '' ? '' : "the repository's "}${place(value)}; they do not exist in ${place(from)}`,
    single: `Give ${who} one operand at a time`,
    instead: /^(?:skill|agent)$/.test(story.subject)
      ? `Run ${ways} directly`
      : `Use ${ways}${inPlace} instead of ${story.name.startsWith('-') ? inlineCode(`${story.subject} ${story.name}`) : who}${when}`,
    directory: `Run ${who} from ${place(value)}`,
    add: `Pass ${typed} to ${who}${when}`,
    drop: `Run ${who}${inPlace} without ${typed}`,
    value: `Pass ${typed} to ${who}${when}`,
    widen: `Run ${who} without naming files`,
    quote: `Quote paths and patterns with special characters for ${who}`,
    step: isSetup ? `Run ${typed} first in a fresh checkout or worktree` : `Run ${typed} before ${who}${when}`,
    setting: `Call ${who} with ${typed}`,
    copy: `Copy ${value} exactly`,
    reword: text && !/^<\w+>$/.test(text) ? `Write the message like ${typed}` : 'Write it another way',
    edit: `Update ${from && 'the count in '}${typed} along with your change`,
    retry: `Retry ${who} when it fails with ${story.said}, which usually passes, and ask if it persists`,
    obey: `Do as the message says, ${story.quote(value)}`,
    avoid: `${TRAITS[value]} ${who}`,
    expect: `Fix only what ${inlineCode(story.subject)} reports in files that you changed; ${oldReports} pre-existing`,
  };
  return instructions[kind];
}

/** One sandbox is one lesson, whatever it denies. */
function sandboxWording(group: readonly Occurrence[]): [title: string, action: string] {
  const needOf = ({ kind, noun, name }: Occurrence): string => {
    if (kind === 'denied') return noun === 'socket' ? 'listen on a port' : name ? `write to ${inlineCode(name)}` : '';
    return kind === 'network' ? 'use the network' : '';
  };
  const needs = [...groupBy(group, needOf)]
    .sort(([, left], [, right]) => conversationsIn(right) - conversationsIn(left))
    .filter(([need, same], at) => need && (at === 0 || conversationsIn(same) > 1))
    .slice(0, 3);
  const [ask, { who }] = ['Ask for escalated permissions up front for', storyOf(group)];
  if (needs.length === 0) return [`The sandbox stops ${who}`, `${ask} ${who}`];
  const names = needs.map(([need]) => need);
  const withCommands = needs.map(([need, same]) => `${need} (${storyOf(same).who.replace(' and ', ', ')})`);
  return [
    `The sandbox does not let commands ${listOf(names, 'or')}`,
    `${ask} commands that ${listOf(withCommands, 'or')}`,
  ];
}

/** Such as " when `CI=1` is set". A variable keeps its value only if that was always the same. */
function describeCondition(group: readonly Occurrence[], condition = ''): string {
  const [, sort, name = ''] = /^(\w+):(.*)/.exec(condition) ?? [];
  if (sort === 'word') return ` ${name.startsWith('-') ? 'with' : 'on'} ${inlineCode(name)}`;
  if (sort !== 'set') return '';
  const [typed, ...others] = new Set(
    group.map(({ failing }) => failing.split(' ').find((word) => word.startsWith(`${name}=`))),
  );
  return ` when ${inlineCode(others.length === 0 && typed ? typed : name)} is set`;
}

/** The call that worked, with whatever made the difference but is not part of the command. */
function spelledOut({ kind, value, text = value }: Change, working: string): string {
  if (kind === 'step' && !working.startsWith(value)) return `${text} && ${working}`;
  if (kind === 'directory')
    return value === '.' ? `${working}  # from the repository root` : `cd ${quoted(value)} && ${working}`;
  return kind === 'escalate' || kind === 'setting' ? `${working}  # ${text}` : working;
}
