import type * as z from 'zod';
import type { Checking, DossierKind, Finding, Form } from '../../analyst';
import type { Context } from '../context';

export interface DossierRequest {
  /** The id of a lesson, an episode or a proposal. */
  subject?: string;
  /** The most that the dossier may take. */
  tokens?: number;
  /** Include what answered dossiers have already shown. */
  again?: boolean;
}

export interface Gathered<Key> {
  evidence: string;
  /** Kept with the dossier, for the check of its answer. */
  key: Key;
  /** The part of its kind's form that this one asks. */
  form?: Form;
  /** The whole id, when the request gave its beginning or an alias. */
  subject?: string;
  /** Marks of its evidence. Once it is answered, later requests come with them as `shown`. */
  shown?: string[];
}

/** One thing that a model can be asked. Handing out, reading, storing and dropping are the same for all. */
export interface Kind<Key = unknown> {
  name: DossierKind;
  form: Form;
  key: z.ZodType<Key>;
  /** At most `room` tokens of evidence. Undefined when there is nothing to ask. */
  gather(
    context: Context,
    request: DossierRequest & { shown: ReadonlySet<string> },
    room: number,
  ): Promise<Gathered<Key> | undefined> | Gathered<Key> | undefined;
  check(context: Context, checking: Checking, key: Key): Promise<Finding[]> | Finding[];
  /** Brings up to date what follows from the stored answers. The caller holds the scan lock, and publishes. */
  apply(context: Context, subject: string | undefined): Promise<void>;
}
