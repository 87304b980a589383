// Holds each item of an answer about lessons against the evidence that its dossier showed.
import type * as z from 'zod';
import {
  refuse,
  refuseUnknown,
  requireDescriptive,
  requireQuotation,
  type Checking,
  type Finding,
  type Named,
} from '../../analyst';
import { unique, visibleText } from '../../base';
import { weakensSafety } from '../../calls';
import { findLesson, isSure } from '../catalogue';
import type { Checkout } from '../checkout';
import type { Lesson } from '../lesson';
import { checkAdvice, groundsOf } from './advice';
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

/** The items that word a lesson, and then those that confirm a draft which none of them replaces. */
export function checkWordings(
  checking: Checking,
  claims: readonly Named<Claim>[],
  holding: Holding,
  proofs: Proofs,
): Passed[] {
  const cited = new Set<string>();
  const claimed = checking.passing(claims, (claim) => {
    const passed = checkClaim(claim, holding, proofs);
    const causes = passed.wording.causes
      .map(({ key }) => key)
      .sort()
      .join('\n');
    if (causes && cited.has(causes))
      refuse('An earlier item cites just the same failures. Make them one, or cite parts.');
    cited.add(causes);
    return passed;
  });
  const reworded = new Set(claimed.flatMap(({ wording }) => wording.follows));
  const confirmed = checkConfirmations(checking, holding);
  return [...claimed, ...confirmed.filter(({ wording }) => !wording.follows.some((id) => reworded.has(id)))];
}

function checkClaim(claim: Claim, holding: Holding, proofs: Proofs): Passed {
  const { verdict, scope, quote, worth } = claim;
  // Lines of guidance and scripts may be cited, and prove nothing.
  const isOwn = (id: string): boolean => /^[GR]\d+$/.test(id) && `\n${holding.key.own}`.includes(`\n${id} `);
  const ids = unique(claim.from.map((id) => id.trim())).filter((id) => !isOwn(id));
  const cited = ids.map((id) => citedBy(id, holding));
  const own = cited.filter(({ causes, said }) => (verdict === 'landmine' ? causes : said).length > 0);
  if (own.length === 0)
    refuse(
      verdict === 'landmine' ? 'A mistake must cite a failure (F).' : 'A preference must cite what a person typed (S).',
    );
  const support = joined(verdict === 'landmine' ? cited : own);
  requireQuotation(quote, `${support.done}\n${support.printed}`, 'the items that it cites');
  const advice = checkAdvice(claim, support, holding, proofs);

  // Not all that the miner put under a wish says the same, so the remarks that were cited are those that count.
  const remarks = own.filter(({ lessonId, said }) => !lessonId && said.length > 0);
  const { causes, said } = joined(remarks.length > 0 ? remarks : own);
  const wording = {
    verdict,
    title: visibleText(claim.title),
    rule: advice.rule,
    scope,
    unproposed: UNPROPOSED[worth],
    doubt: weakensSafety(claim.rule) ? RELAXES : worth === 'unsure' ? UNSURE : undefined,
    isSlight: worth === 'tip',
    follows: own.flatMap(({ lessonId }) => lessonId ?? []),
    causes: [...new Map(causes.map((cause) => [cause.key, cause])).values()],
    said: [...new Map(said.map((each) => [each.ref, each])).values()],
    worked: advice.worked,
  };
  return { wording, refs: unique([...support.refs, ...advice.refs]) };
}

/** Forge's draft as it stands. */
function checkConfirmations(checking: Checking, holding: Holding): Passed[] {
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
      requireDescriptive(reason, groundsOf(holding.key));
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
  if (!exhibit) refuseUnknown(id);
  const lesson = findLesson(lessons, exhibits[id.replace(/\..*/, '')]?.lessonId ?? '');
  if (lesson && isSettled(lesson)) refuse(`${id} has been decided on since the dossier was made.`);
  return exhibit;
}

function draftOf(id: string, holding: Holding): { lesson: Lesson; exhibit: Exhibit } {
  const exhibit = citedBy(id, holding);
  const lesson = findLesson(holding.lessons, exhibit.lessonId ?? '');
  return lesson ? { lesson, exhibit } : refuse(`${id} is no lesson of Forge's, so it has no draft.`);
}
