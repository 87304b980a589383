import * as z from 'zod';
import { Account } from './account/account';
import { BRAINS, CATEGORIES, DEVIATION_TYPES, OUTCOMES } from './vocabulary';

export const Question = z.object({
  id: z.enum(['size', 'intent', 'roadblock', 'notes']),
  header: z.string(),
  question: z.string(),
  /** None for the free-form question. */
  options: z.array(
    z.object({
      label: z.string(),
      description: z.string(),
      /** The deviation that this answer amounts to. */
      means: z.enum(DEVIATION_TYPES).optional(),
    }),
  ),
  /** What automatic mode answers, and the fact that it rests on. Absent when the evidence does not say. */
  inferred: z.object({ answer: z.string(), citation: z.string() }).optional(),
});
export type Question = z.infer<typeof Question>;

export const Judgement = z.object({
  outcome: z.enum(OUTCOMES),
  deviationType: z.enum(DEVIATION_TYPES),
  /** Why that type, in one line. */
  deviation: z.string(),
  /** Empty when there is nothing to learn. */
  lesson: z.string(),
});
export type Judgement = z.infer<typeof Judgement>;

/** An episode in a model's words. Each part takes the place of what the rules would have written. */
export const Story = z
  .object({
    title: z.string(),
    planned: z.string(),
    actual: z.string(),
    worked: z.array(z.string()),
    wentWrong: z.array(z.string()),
    /** The suggested lesson is the model's too. */
    hasLesson: z.boolean(),
    /** No person has read these words, so they stay in the retrospective, which no agent is given. */
    isUnread: z.boolean(),
  })
  .partial();
export type Story = z.infer<typeof Story>;

/** Only what a person entered or changed, so that a better suggestion can still replace the rest. */
export const Draft = z.object({
  /** By question id. */
  answers: z.record(z.string(), z.object({ choice: z.string().optional(), text: z.string().optional() })).optional(),
  outcome: z.enum(OUTCOMES).optional(),
  deviationType: z.enum(DEVIATION_TYPES).optional(),
  lesson: z.string().optional(),
  /** Where the lesson is kept as a theme of its own. */
  brain: z.enum([...BRAINS, 'none']).optional(),
  category: z.enum(CATEGORIES).optional(),
  /** The titles of dead ends and the choices of decisions that are not to be filed. */
  leftOut: z.array(z.string()).optional(),
});
export type Draft = z.infer<typeof Draft>;

export const Answer = z.object({ question: z.string(), answer: z.string() });
export type Answer = z.infer<typeof Answer>;

/** What was said of an episode, by a person or by inference. */
export interface Feedback {
  answers: Answer[];
  freeForm: string;
}

/** What a finished reflection wrote. Files are absolute paths. */
export const Reflected = z.object({
  retrospective: z.string(),
  retro: z.string(),
  themes: z.array(z.object({ file: z.string(), title: z.string() })),
  landmines: z.array(z.object({ id: z.string(), title: z.string() })),
  /** The lessons that a person's notes became. */
  noted: z.array(z.object({ id: z.string(), title: z.string() })).optional(),
  decisions: z.number(),
  proposal: z.object({ id: z.string(), title: z.string(), file: z.string() }).optional(),
  suggestsMutation: z.boolean(),
  /** Steps that were skipped and files that were left alone, each with its reason. */
  notes: z.array(z.string()),
});
export type Reflected = z.infer<typeof Reflected>;

/** A reflection from its first two stages on. */
export const Session = z.object({
  account: Account,
  /** What the brain held about the episode. */
  known: z.object({
    profile: z.string().optional(),
    themes: z.array(z.object({ title: z.string(), file: z.string() })),
  }),
  questions: z.array(Question),
  /** What people answered in earlier reflections on this episode. */
  answered: z.array(Answer),
  suggested: Judgement,
  story: Story.optional(),
  /** What a person decided in an earlier reflection on this episode. It outranks the suggestion. */
  settled: Draft.omit({ answers: true }),
  analyst: z.object({ refined: z.boolean(), note: z.string() }).optional(),
  /** Present once it has finished. */
  result: Reflected.optional(),
});
export type Session = z.infer<typeof Session>;
