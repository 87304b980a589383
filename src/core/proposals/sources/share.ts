import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ForgeError, agentName, inlineCode, oneLine, plainText, shortHash, slug, splitSpans, unique } from '../../base';
import { isInProject, parseCommand, subjectOf } from '../../calls';
import {
  SHARED_FOLDER,
  commandsOfLesson,
  isOpen,
  isProposable,
  isQuotable,
  isSure,
  isWithin,
  renderShared,
  type Lesson,
} from '../../learn';
import { isPortable, readsAsSource } from '../../team';
import { citedBy } from '../facts';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';
import { ruleText } from '../rules';
import { ruleRequestOf } from './lessons';

/** The rarer causes and subjects of a lesson add little, and a colleague has to read them in the diff. */
const [MOST_CAUSES, MOST_SUBJECTS, MOST_PATHS] = [10, 6, 20];

/** A cause of no known kind that is not the lesson's commonest is mostly other output of the same call. */
const STRAY = /^(?:other|code):/;

/** A file that gives a lesson to every clone. `line` is the rule as the person approved it, if they did. */
export function draftSharing(inputs: Inputs, { lesson, line }: { lesson: Lesson; line?: string }): ProposalDraft {
  const { id, aliases, kind, source, scope, title, trigger } = lesson;
  const obstacle = whyUnshared(lesson);
  if (obstacle) throw new ForgeError('refused', obstacle);
  const said = line ?? lesson.rule;
  const rule = source === 'manual' && !said.includes(title) ? `${title.replace(/[.:]$/, '')}. ${said}` : said;
  if (!isPortable(rule)) {
    const remedy = 'Reword it first, or write the file yourself';
    throw new ForgeError('refused', `This lesson holds a credential or a path of this machine. ${remedy}.`);
  }
  const commands = scope === 'machine' ? [] : namedCommands(lesson).filter(isPortable);
  // The path in an error may start at a package's folder.
  const isPlace = (path: string): boolean => source !== 'transcript' || existsSync(join(inputs.tree.root, path));
  const paths = lesson.paths.filter((path) => isInProject(path) && isPlace(path)).slice(0, MOST_PATHS);
  const error = source === 'git' ? '' : oneLine(lesson.error ?? '');
  const header = {
    // A correction's title is its rule as it was typed, whatever it was reworded to.
    title: kind === 'landmine' && rule !== `${title}.` && rule !== title && isPortable(title) ? title : '',
    commands,
    paths,
    errors: error && isPortable(error) && isQuotable(error) && !readsAsSource(error) ? [error] : [],
    agents: scope === 'sandbox' ? lesson.agents : [],
    added: {
      kind,
      lessons: [id],
      causes:
        trigger?.causes
          .filter((key, rank) => isPortable(key) && (rank === 0 || !STRAY.test(key)))
          .slice(0, MOST_CAUSES) ?? [],
      subjects: trigger?.subjects.filter(isPortable).slice(0, MOST_SUBJECTS) ?? [],
      attempts: trigger?.attempts.filter((attempt) => isPortable(JSON.stringify(attempt))) ?? [],
    },
  };
  const after = renderShared(header, ruleText(rule));
  // Two people who share the same lesson at once may word it differently. Under two names git merges that unasked.
  const name = `${slug(plainText(header.title || rule), 40) || kind}-${shortHash(after, inputs.now).slice(0, 6)}`;
  return {
    category: 'share',
    source: 'share',
    author: 'person',
    topic: `share:${id}`,
    aliases: aliases.map((alias) => `share:${alias}`),
    title: `Share with the team: ${title}`,
    rationale: ruleRequestOf(lesson, 'person').rationale,
    changes: [{ path: `${SHARED_FOLDER}/${name}.md`, before: null, after }],
    notes: [
      occasionOf(header),
      ...cautionsOn(lesson),
      'Commit the file, and every clone that pulls it has the lesson.',
    ],
    evidence: lesson.evidence,
    frictions: citedBy(lesson),
    lessonId: id,
    score: lesson.score,
    risky: lesson.riskyFix,
  };
}

/** Undefined when the lesson can be shared. */
export function whyUnshared(lesson: Lesson): string | undefined {
  if (lesson.shared) return `This lesson is already shared, in ${lesson.shared.files[0]}. Edit that file to change it.`;
  if (!isOpen(lesson)) return `This lesson is ${lesson.status}. Reopen it first.`;
  if (!isSure(lesson)) return 'This lesson is only a candidate. Confirm it first.';
  if (lesson.status === 'challenged') return `This lesson may no longer hold. ${lesson.statusReason ?? ''}`.trim();
  return isProposable({ ...lesson, seen: true })
    ? undefined
    : 'This lesson holds a masked credential. Reword it first.';
}

/** What failed, a workflow's first step, or the commands that a landmine's title names and the one that it was met in most. */
function namedCommands(lesson: Lesson): string[] {
  const { source, failing, steps: [first = ''] = [], trigger, title } = lesson;
  if (source === 'manual' && isCommand(failing)) return [plainText(failing)];
  if (!trigger) {
    const step = parseCommand(first).find(({ program }) => program !== 'cd');
    return step ? [subjectOf(step)] : [];
  }
  const met = commandsOfLesson(lesson);
  const spans = splitSpans(title).flatMap(({ code, text }) => (code && !/[<…]/.test(text) ? text : []));
  const named = unique(spans).filter((span) => met.some((subject) => isWithin(span, subject.split(' ')[0] ?? '')));
  const commonest = met.filter(
    (subject) => subject === trigger.subjects[0] && !named.some((each) => isWithin(subject, each)),
  );
  return [...named, ...commonest];
}

/** What somebody recorded as failing is as often a sentence. */
function isCommand(failing: string | null): failing is string {
  return failing !== null && /^`?[a-z./][^\n]{4,80}(?<!\.)$/.test(failing);
}

function occasionOf({ commands, paths, errors, agents, added }: Parameters<typeof renderShared>[0]): string {
  const occasions = [
    commands.length > 0 && `runs ${commands.map(inlineCode).join(' or ')}`,
    paths.length > 0 && `opens ${paths.length > 1 ? 'one of its files' : inlineCode(paths[0] ?? '')}`,
    (errors.length > 0 || added?.causes.length) && 'meets this failure',
  ].filter(Boolean);
  const who = agents.map(agentName).join(' or ') || 'an agent';
  return occasions.length > 0
    ? `It costs no context until ${who} ${occasions.join(', ')} or is given a task that it bears on.`
    : 'With no `commands` or `paths` it always applies, so agents are told it at the start. Edit the file to narrow it.';
}

function cautionsOn({ kind, scope, confirmed, answered }: Lesson): string[] {
  return [
    scope === 'machine' && 'It depends on the machine, so it may not hold for every colleague.',
    kind !== 'landmine' &&
      !confirmed?.reworded &&
      !answered &&
      'Its words come from what was typed to an agent. Edit out anything that colleagues should not read.',
  ].filter((caution) => typeof caution === 'string');
}
