// The answers that passed their checks. They are truth: no scan could make them again.
import * as z from 'zod';
import { byTime, shortHash } from '../base';
import { removeFile, type Store } from '../store';
import { DossierKind } from './dossier';
import { Refusal } from './reply';

const FOLDER = 'answers';

/** What the check of one item gives. */
export const Finding = z.object({
  /** What it did, for a person: a few words such as "Reworded", with the line as it is now and as it was. */
  change: z.string(),
  text: z.string(),
  before: z.array(z.string()).default([]),
  /** The sources of the excerpts from which it was made. */
  refs: z.array(z.string()).default([]),
  /** What only its kind of dossier reads. */
  value: z.unknown(),
});
export type Finding = z.infer<typeof Finding>;

const AnswerItem = Finding.extend({ id: z.string().regex(/^a-[0-9a-f]{12}$/), at: z.string() });
export type AnswerItem = z.infer<typeof AnswerItem>;

/** All that was accepted in reply to one dossier. */
export const Answer = z.object({
  id: z.string().regex(/^d-[0-9a-f]{12}$/),
  kind: DossierKind,
  subject: z.string().optional(),
  /** The model's name, or else the way by which its reply came, such as "the command line". */
  by: z.string(),
  at: z.string(),
  items: z.array(AnswerItem),
  /** Of the latest reply. */
  refused: z.array(Refusal),
  /** Marks of the evidence that the dossier held, which later ones leave out. */
  shown: z.array(z.string()),
  imported: z.boolean().optional(),
});
export type Answer = z.infer<typeof Answer>;

/** An item with its value read, and the answer that holds it. */
export interface Answered<T> extends AnswerItem {
  value: T;
  answer: Answer;
}

/** Oldest first. */
export function readAnswers(store: Store): Answer[] {
  const names = store.list(FOLDER, '.json').filter((name) => /\/d-[0-9a-f]{12}\.json$/.test(name));
  return byTime(names.flatMap((name) => store.tryReadJson(name, Answer) ?? []));
}

/** The items of one kind of dossier, oldest first. */
export function readAnswered<T>(store: Store, kind: DossierKind, schema: z.ZodType<T>): Answered<T>[] {
  const answers = readAnswers(store).filter((answer) => answer.kind === kind);
  return byTime(
    answers.flatMap((answer) =>
      answer.items.flatMap((item) => {
        const { data: value } = schema.safeParse(item.value);
        if (value !== undefined) return { ...item, value, answer };
        store.report({ file: store.path(answerName(answer.id)), message: `item ${item.id} has the wrong shape` });
        return [];
      }),
    ),
  );
}

/** Adds a reply to what the dossier's earlier ones gave. The same item again changes nothing. */
export function addAnswer(store: Store, reply: Omit<Answer, 'items'>, findings: readonly Finding[]): void {
  const earlier = store.readJson(answerName(reply.id), Answer);
  const last = readAnswers(store).at(-1)?.at ?? '';
  // The later of two items counts, also when a clock was set back.
  const at = last < reply.at ? reply.at : new Date(Date.parse(last) + 1).toISOString();
  const items = new Map(earlier?.items.map((item) => [item.id, item]));
  for (const finding of findings) {
    // A person's reading is recorded under the id, so all the words go into it.
    const id = `a-${shortHash(reply.id, JSON.stringify(finding.value))}`;
    if (!items.has(id)) items.set(id, { ...finding, id, at });
  }
  const shown = earlier?.shown.length ? earlier.shown : reply.shown;
  saveAnswer(store, { ...reply, at, items: [...items.values()], shown });
}

/** Removes the items that hold one of the traces of a conversation. What else they rested on can be asked about again. */
export function forgetInAnswers(store: Store, traces: readonly string[]): void {
  const cites = (part: unknown): boolean => traces.some((trace) => JSON.stringify(part ?? '').includes(trace));
  for (const answer of readAnswers(store)) {
    const items = cites(answer.subject) ? [] : answer.items.filter((item) => !cites(item));
    // A refusal quotes the reply without saying what that was about.
    if (items.length === 0) removeAnswer(store, answer.id);
    else
      saveAnswer(store, {
        ...answer,
        items,
        refused: [],
        shown: items.length < answer.items.length ? [] : answer.shown,
      });
  }
}

/** Another store's answer. Its items get ids of their own, since nobody here has read them. */
export function asImported(answer: Answer): Answer {
  const items = answer.items.map((item) => ({ ...item, id: `a-${shortHash('imported', item.id)}` }));
  return { ...answer, items, imported: true };
}

/** Changes when the items of any answer do. */
export function answersStamp(store: Store): string {
  return readAnswers(store)
    .flatMap(({ items }) => items.map(({ id }) => id))
    .join();
}

export function saveAnswer(store: Store, answer: Answer): void {
  store.writeJson(answerName(answer.id), answer);
}

export function removeAnswer(store: Store, id: string): void {
  removeFile(store, answerName(id));
}

function answerName(id: string): string {
  return `${FOLDER}/${id}.json`;
}
