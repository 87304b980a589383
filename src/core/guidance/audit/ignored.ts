// Lines that people wrote and that agents break all the same. Saying them again would not help, and a guard may.
import { compareText, count, distinct, groupBy, inlineCode, sharedCount, terms } from '../../base';
import { listOf } from '../../calls';
import { conversationOf, isSure, type Evidence, type Lesson } from '../../learn';
import { linesOf } from '../files/text';
import { askGit, type Worktree } from '../files/worktree';
import type { Guidance } from '../instructions/guidance';
import { attemptsToGuard, type Watched } from './breaches';
import { findingAt, spotAt, type AuditFinding, type LineGuard } from './finding';

/** One conversation is an incident. */
const MIN_CONVERSATIONS = 2;
const MOST_EXCERPTS = 5;
const OPENING = 40;
/** Later than any conversation, for a line that is not committed. */
const NOT_YET = '9999';
/** The share of a lesson's words, beyond its command, with which a line says when to use that. */
const SAYS_WHEN = 0.3;

/** `breaches` has each conversation's, by the key of what is watched. Only those since the line was written count. */
export async function findIgnored(
  tree: Worktree,
  watched: readonly Watched[],
  breaches: readonly Record<string, Evidence>[],
  lessons: readonly Lesson[],
): Promise<AuditFinding[]> {
  const findings: AuditFinding[] = [];
  for (const [passage, same] of groupBy(watched, ({ order }) => order.passage)) {
    const lesson = lessons.find((each) => same.some((one) => givesCure(one, each)));
    const seen = [
      ...same.flatMap(({ key }) => breaches.flatMap((each) => each[key] ?? [])),
      ...(lesson ? sightingsOf(lesson) : []),
    ];
    const [{ file } = {}] = same;
    if (!file || conversationsOf(seen).length < MIN_CONVERSATIONS) continue;
    const since = await writtenAt(tree, file, passage.line);
    const later = conversationsOf(seen.filter(({ timestamp }) => timestamp > since));
    if (later.length < MIN_CONVERSATIONS) continue;

    const broken = same
      .map((one) => ({ one, times: breaches.filter((each) => (each[one.key]?.timestamp ?? '') > since).length }))
      .sort((left, right) => right.times - left.times)
      .flatMap(({ one, times }) => (times > 0 ? one : []));
    const evidence = later.filter(({ excerpt }) => excerpt).slice(0, MOST_EXCERPTS);
    const message = `Agents broke this line in ${count(later.length, 'conversation')}${since ? ' since it was written' : ''}: ${describe(broken, evidence, lesson)}.`;
    findings.push(
      findingAt(spotAt(file, passage.line), 'ignored', message, {
        ...{ conversations: later.length, evidence, lessonId: lesson?.id },
        guard: guardOf(broken, later),
      }),
    );
  }
  return findings;
}

/** The line demands the very command or option that cures a lesson, and says when. */
function givesCure({ code, order }: Watched, lesson: Lesson): boolean {
  const { cure, fix, status, trigger } = lesson;
  if (!cure || !fix || !isSure(lesson) || status !== 'active' || order.shunned.includes(code)) return false;
  // A check that finds something before the commit is the line at work.
  if (
    !/^(?:step|add|wrap|instead|program|variable|environment)$/.test(cure.kind) ||
    /^(?:format|lint|coverage):/.test(trigger?.causes[0] ?? '')
  )
    return false;
  const plain = (text: string): string => ` ${text.replaceAll('=', ' ')} `;
  const given = terms(`run pass ${cure.text}`);
  const when = new Set([...terms(fix)].filter((term) => !given.has(term)));
  return (
    plain(code).includes(plain(cure.text)) && sharedCount(when, terms(order.passage.text)) >= SAYS_WHEN * when.size
  );
}

function sightingsOf({ sightings, evidence }: Lesson): Evidence[] {
  return [
    ...evidence.filter(({ label }) => label === 'Failed'),
    ...sightings.map(({ conversationId, at }) => ({ ref: conversationId, timestamp: at, excerpt: '' })),
  ];
}

/** One of each conversation, newest first. */
function conversationsOf(evidence: readonly Evidence[]): Evidence[] {
  return distinct(evidence, conversationOf).sort((left, right) => compareText(right.timestamp, left.timestamp));
}

/** Empty when git cannot tell: for a file that it does not track, or a line as old as the history that it has. */
async function writtenAt(tree: Worktree, file: Guidance, line: number): Promise<string> {
  // Its first words outlast a new number, a new place and most rewording.
  const opening = (linesOf(file.text)[line] ?? '').replace(/^\s*(?:[-*+]|\d+[.)])?\s*/, '').slice(0, OPENING);
  const [changes, tracked] = await Promise.all([
    askGit(tree, ['log', '--follow', '--format=%at %P', `-S${opening}`, '--', file.path]),
    askGit(tree, ['ls-tree', 'HEAD', '--', file.path]),
  ]);
  const [seconds, parent] = changes.trim().split('\n').at(-1)?.split(' ') ?? [];
  if (!seconds) return tracked ? NOT_YET : '';
  return parent ? new Date(Number(seconds) * 1000).toISOString() : '';
}

function describe(
  [first, ...others]: readonly Watched[],
  evidence: readonly Evidence[],
  lesson: Lesson | undefined,
): string {
  if (!first) return `they did without ${inlineCode(lesson?.cure?.text ?? '')}, and failed`;
  const code = listOf(
    [first, ...others].map((each) => inlineCode(each.code)),
    'or',
  );
  if (!evidence.some(({ label }) => label === 'Did')) return `people had to remind them of ${code}`;
  if (first.before) return `they changed code and ran \`git ${first.before}\` without ${code}. A git hook could run it`;
  return `they ${first.path === undefined ? 'used' : 'changed'} ${code}`;
}

function guardOf(broken: readonly Watched[], evidence: readonly Evidence[]): LineGuard | undefined {
  const attempts = broken.flatMap((each) => attemptsToGuard(each, evidence));
  const paths = attempts.length > 0 ? [] : broken.flatMap(({ path = '*' }) => (path.includes('*') ? [] : path));
  const rule = broken[0]?.order.sentence;
  return rule && attempts.length + paths.length > 0 ? { rule, attempts, paths } : undefined;
}
