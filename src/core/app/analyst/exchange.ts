// The two halves of every exchange with a model: making a dossier, and taking its answer.
import * as z from 'zod';
import {
  Checking,
  MAX_DOSSIER_TOKENS,
  MIN_DOSSIER_TOKENS,
  addAnswer,
  frameDossier,
  readAnswers,
  roomFor,
  type Asked,
  type Dossier,
  type Finding,
  type Refusal,
  type Reply,
} from '../../analyst';
import { ForgeError, MalformedFile, checkShape, count } from '../../base';
import { readTombstones } from '../../observe';
import type { Context } from '../context';
import { publish } from '../publish';
import type { DossierRequest, Kind } from './kind';

/** `asked` is absent when there is nothing to ask. */
export type Prepared = Dossier & { asked?: Asked };

export interface Taken {
  /** The dossier's, which is also the stored answer's. */
  id: string;
  accepted: number;
  refused: Refusal[];
  changes: Pick<Finding, 'change' | 'text' | 'before'>[];
}

export const NOTHING_NEW = frameDossier(
  { questions: 'There are none: nothing has come up that was not asked about before.', shape: z.object({}) },
  '',
);

/** Stores and sends nothing. */
export async function prepare<Key>(context: Context, kind: Kind<Key>, request: DossierRequest = {}): Promise<Prepared> {
  const { tokens = MAX_DOSSIER_TOKENS } = request;
  if (!(tokens >= MIN_DOSSIER_TOKENS))
    throw new ForgeError('wrong_call', `A dossier needs at least ${count(MIN_DOSSIER_TOKENS, 'token')}.`);
  const answered = new Set(request.again ? [] : readAnswers(context.project.store).flatMap(({ shown }) => shown));
  const gathered = await kind.gather(
    context,
    { ...request, shown: answered },
    roomFor(kind.form, Math.min(tokens, MAX_DOSSIER_TOKENS)),
  );
  if (!gathered) return NOTHING_NEW;
  const { evidence, key, subject, shown = [], form = kind.form } = gathered;
  const dossier = frameDossier(form, evidence);
  return { ...dossier, asked: { id: dossier.id, kind: kind.name, subject, key, shown } };
}

/** Checks a reply item by item, stores what passes and acts on it. */
export function take<Key>(context: Context, kind: Kind<Key>, asked: Asked, reply: Reply, by: string): Promise<Taken> {
  const { project, work } = context;
  const { id, subject, shown } = asked;
  const run = async (): Promise<Taken> => {
    work.progress?.('Checking the answer');
    const key = checkShape(asked.key, kind.key, { file: `dossier ${id}` });
    const quoted = JSON.stringify(key);
    if (readTombstones(project.store).some((forgotten) => quoted.includes(`"${forgotten.id}#`)))
      throw new ForgeError(
        'refused',
        'The dossier quotes a conversation that has been forgotten since. Make a new one.',
      );
    if (Object.keys(reply).length === 0) throw new MalformedFile({ file: 'the reply', message: 'it holds no answer' });
    const checking = new Checking(reply, Object.keys(kind.form.shape.shape));
    const findings = await kind.check(context, checking, key);
    const { refused } = checking;
    // After a reply of which nothing was usable, the same evidence is worth asking about again.
    const isUsable = findings.length > 0 || refused.length === 0;
    const answer = {
      id,
      kind: kind.name,
      subject,
      by,
      at: project.now().toISOString(),
      refused,
      shown: isUsable ? shown : [],
    };
    await changeAnswers(context, kind, subject, () => addAnswer(project.store, answer, findings));
    const changes = findings.map(({ change, text, before }) => ({ change, text, before }));
    return { id, accepted: findings.length, refused, changes };
  };
  return project.store.withLock(run, 'scan', work.signal);
}

/** Writes to the stored answers and acts on that, which can then no longer be cancelled. The caller holds the scan lock. */
export async function changeAnswers(
  context: Context,
  kind: Pick<Kind, 'apply'>,
  subject: string | undefined,
  write: () => void,
): Promise<void> {
  const { project, work } = context;
  await project.store.withLock(write);
  await kind.apply({ ...context, work: { progress: work.progress } }, subject);
  await publish(project);
}

/** Such as "3 items accepted, 1 refused". */
export function describeTaken({ accepted, refused }: Pick<Taken, 'accepted' | 'refused'>): string {
  return `${count(accepted, 'item')} accepted${refused.length > 0 ? `, ${refused.length} refused` : ''}`;
}

/** What became of each item, for whoever handed the reply in. */
export function reportTaken(taken: Taken): string {
  return [
    `${describeTaken(taken)}.`,
    ...taken.changes.map(({ change, text }) => `${change}: ${text}`),
    ...taken.refused.map(({ item, reason }) => `Refused ${item}: ${reason}`),
    ...(taken.accepted > 0
      ? [
          'No file of the project has changed. A person reads these under "Forge: Show Answers", or at a terminal with "review" and "confirm".',
        ]
      : []),
  ].join('\n');
}
