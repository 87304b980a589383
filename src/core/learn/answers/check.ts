// Holds each item of an answer about lessons against the evidence that its dossier showed.
import {
  excerptOf,
  mentionsIn,
  refuse,
  requireGrounded,
  requireHarmless,
  requireQuotation,
  type Checking,
  type Finding,
  type Named,
} from '../../analyst';
import { PACKAGE_MANAGERS, inlineCode, splitSpans, unique, visibleText } from '../../base';
import { placeholdersFor, weakensSafety, withPlaceholders } from '../../calls';
import type * as z from 'zod';
import { findLesson, isSure } from '../catalogue';
import { lackedBy, type Checkout } from '../checkout';
import type { Evidence } from '../evidence';
import type { Lesson } from '../lesson';
import type { LessonsKey } from './dossier';
import { joined, type Exhibit, type Material } from './exhibit';
import { Confirmation, Dismissal, Worded } from './form';
import type { Proofs } from './proof';
import type { Wording } from './verdict';

/** A mistake or a preference, as the model gave it. */
export type Claim = z.infer<typeof Worded> & Pick<Wording, 'verdict'>;

/** An item that passed, before it is known which of today's lessons it replaces. */
export interface Passed {
  wording: Omit<Wording, 'id' | 'aliases'>;
  refs: string[];
}

export interface Holding extends Pick<Material, 'lessons' | 'isSettled'> {
  key: LessonsKey;
  checkout: Checkout;
}

const UNPROPOSED = {
  rule: undefined,
  unsure: undefined,
  stated: 'The model found that the instruction files, or another lesson, say so already.',
  tip: 'The model judged it too slight for a line that every conversation loads.',
};

const UNSURE = 'The model was not sure of it.';
const RELAXES = 'It would have an agent do without a check, which only a person can allow.';

export function claimsIn(checking: Checking): Named<Claim>[] {
  const listed = (field: string, verdict: Claim['verdict']): Named<Claim>[] =>
    checking.items(field, Worded).map(({ name, value }) => ({ name, value: { ...value, verdict } }));
  return [...listed('mistakes', 'landmine'), ...listed('preferences', 'correction')];
}

export function checkClaim(claim: Claim, holding: Holding, proofs: Proofs): Passed {
  const { verdict, scope, quote, worth } = claim;
  const { key, checkout } = holding;
  // Lines of guidance and scripts may be cited, and prove nothing.
  const ids = unique(claim.from.map((id) => id.trim())).filter(
    (id) => !new RegExp(`^${id.replace(/\W/g, '-')} `, 'm').test(key.own),
  );
  const cited = ids.map((id) => citedBy(id, holding));
  const own = cited.filter(({ causes, said }) => (verdict === 'landmine' ? causes : said).length > 0);
  if (own.length === 0)
    refuse(
      verdict === 'landmine' ? 'A mistake must cite a failure (F).' : 'A preference must cite what a person typed (S).',
    );
  const support = joined(verdict === 'landmine' ? cited : own);
  requireQuotation(quote, `${support.done}\n${support.printed}`, 'the items that it cites');

  const all = joined(Object.values(key.exhibits));
  const proof = (command: string): Evidence[] | undefined => proofs.of(command, (part) => isOwnCommand(part, holding));
  const grounds = {
    done: `${all.done}\n${key.own}`,
    printed: all.printed,
    works: (command: string) => proof(command) !== undefined,
    holds: (code: string) => proofs.written.has(code) || (checkout.sizeOf(code) ?? 'missing') !== 'missing',
    isProgram: (name: string) => proofs.programs.has(name),
  };
  requireGrounded(claim.rule, grounds, { mayRelax: verdict === 'correction' });
  requireGrounded(asDescription(claim.title), grounds);
  const advised = mentionsIn(claim.rule).flatMap(({ code, stance }) =>
    stance === 'run' || stance === 'use' ? code : [],
  );
  const lacked = advised
    .map((command) => (proof(command)?.length ? lackedAtRoot(command, checkout) : undefined))
    .find(Boolean);
  if (lacked) refuse(`It advises ${inlineCode(lacked)}, which the checkout no longer has.`);

  // Not all that the miner put under a wish says the same, so the remarks that were cited are those that count.
  const remarks = own.filter(({ lessonId, said }) => !lessonId && said.length > 0);
  const { causes, said, refs } = joined(remarks.length > 0 ? remarks : own);
  const wording = {
    verdict,
    title: visibleText(claim.title),
    rule: withoutLiterals(visibleText(claim.rule), grounds.works),
    scope,
    unproposed: UNPROPOSED[worth],
    doubt: weakensSafety(claim.rule) ? RELAXES : worth === 'unsure' ? UNSURE : undefined,
    isSlight: worth === 'tip',
    follows: own.flatMap(({ lessonId }) => lessonId ?? []),
    causes: [...new Map(causes.map((cause) => [cause.key, cause])).values()],
    said: [...new Map(said.map((each) => [each.ref, each])).values()],
    worked: advised.flatMap((command) => proof(command) ?? []).slice(0, 2),
  };
  return { wording, refs: unique(refs) };
}

/** Forge's draft as it stands. */
export function checkConfirmations(checking: Checking, holding: Holding): Passed[] {
  return checking.passing(checking.items('confirm', Confirmation), (id) => {
    const { lesson, exhibit } = draftOf(id, holding);
    const { kind, title, rule, scope, unproposed, fix, riskyFix } = lesson;
    if (fix === null) refuse(`${id} has no cure to confirm. Give it a rule under "mistakes".`);
    if (riskyFix) refuse(`The cure of ${id} destroys something or skips a check, so only a person can confirm it.`);
    if (lesson.answered) refuse(`${id} was answered before, and stands as it is.`);
    const { causes, said, refs } = exhibit;
    const verdict = kind === 'landmine' ? kind : 'correction';
    return {
      wording: { verdict, title, rule, scope, unproposed, follows: [lesson.id], causes, said, worked: [] },
      refs,
    };
  });
}

/** `replaced` holds the ids of the lessons that other items of the reply have taken the place of. */
export function checkDismissals(checking: Checking, holding: Holding, replaced: ReadonlySet<string>): Finding[] {
  return checking
    .passing(checking.items('dismiss', Dismissal), ({ id, reason }): Finding[] => {
      requireHarmless(reason);
      // What Forge set aside needs no dismissing.
      if (!citedBy(id, holding).lessonId) return [];
      const { lesson, exhibit } = draftOf(id, holding);
      if (replaced.has(lesson.id)) return [];
      const value = { verdict: 'dismissed', id: lesson.id, reason: visibleText(reason) };
      const change = isSure(lesson) ? 'Dismissed a sure lesson' : 'Dismissed a candidate';
      return [{ change, text: value.reason, before: [lesson.rule], refs: exhibit.refs, value }];
    })
    .flat();
}

function citedBy(id: string, { key: { exhibits }, lessons, isSettled }: Holding): Exhibit {
  const exhibit = Object.hasOwn(exhibits, id) ? exhibits[id] : undefined;
  if (!exhibit) refuse(`The dossier has no item ${excerptOf(id)}.`);
  const lesson = findLesson(lessons, exhibits[id.replace(/\..*/, '')]?.lessonId ?? '');
  if (lesson && isSettled(lesson)) refuse(`${id} has been decided on since the dossier was made.`);
  return exhibit;
}

function draftOf(id: string, holding: Holding): { lesson: Lesson; exhibit: Exhibit } {
  const exhibit = citedBy(id, holding);
  const lesson = findLesson(holding.lessons, exhibit.lessonId ?? '');
  return lesson ? { lesson, exhibit } : refuse(`${id} is no lesson of Forge's, so it has no draft.`);
}

/** A title tells what failed, so its commands need only be known, and its prose is not held to be advice. */
function asDescription(title: string): string {
  requireHarmless(title);
  return splitSpans(title)
    .flatMap(({ code, text }) => (code ? `not ${inlineCode(text)}` : []))
    .join('; ');
}

/** One of its scripts, or a command that its instruction files give. */
function isOwnCommand(command: string, { checkout: { scripts, instructions } }: Holding): boolean {
  const byManager = new RegExp(String.raw`^(?:${PACKAGE_MANAGERS})(?: run)? (\S+)$`).exec(command)?.[1];
  return (
    [...scripts].some(([name, { runner }]) => (runner ? command === `${runner} ${name}` : byManager === name)) ||
    instructions.includes(inlineCode(command)) ||
    instructions.split('\n').some((line) => line.replace(/\s+#.*/, '').trim() === command)
  );
}

/** A script may be that of a package below the root, and a runner fetches its tool, so only files count. */
function lackedAtRoot(command: string, checkout: Checkout): string | undefined {
  return lackedBy(command, { ...checkout, scripts: new Map(), names: () => undefined });
}

/** A command that worked may hold a value that is not for every reader. */
function withoutLiterals(rule: string, isCommand: (code: string) => boolean): string {
  return splitSpans(rule)
    .map(({ code, text }) =>
      code ? inlineCode(isCommand(text) ? withPlaceholders(text, placeholdersFor(text)) : text) : text,
    )
    .join('');
}
