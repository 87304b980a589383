import type { z } from 'zod';

/** An optional language model. Every caller has a rule-based result to fall back on. */
export interface Analyst {
  /** Never throws, except when cancelled. */
  ask<T>(question: Question<T>): Promise<Answer<T>>;
}

export interface Question<T> {
  /** A few words for the log of what was sent, such as "retrospective". */
  purpose: string;
  instructions: string;
  /** Mined text. It is masked and bounded before it is sent. */
  evidence: string;
  schema: z.ZodType<T>;
  /** The parts of an answer that claim to be quoted. Each must occur in the evidence. */
  quotations?(answer: T): string[];
}

/** The `note` tells the user why the rule-based result stands. */
export type Answer<T> = { ok: true; value: T } | { ok: false; note: string };

/** What a provider does: text in, text out. It throws a `ForgeError` whose message is the cause, as a clause. */
export interface Model {
  name: string;
  complete(prompt: string, signal: AbortSignal): Promise<Completion>;
}

export interface Completion {
  text: string;
  /** All the tokens that the request used, when the provider says. */
  tokens?: number;
}

/** No question needs a longer answer, so a provider stops reading a model that runs on. */
export const MAX_REPLY_CHARACTERS = 20_000;
