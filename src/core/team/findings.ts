// What one person's ref holds: a file that names the format, and a file for each conversation.
import * as z from 'zod';
import { CHANGE_KINDS, MOST_FAILURES, MOST_SUCCESSES } from '../learn';
import { Agent } from '../observe';

/** Raise this when an older Forge would misread the files. Fields may be added without that. */
export const FINDINGS_FORMAT = 1;
export const FORMAT_NAME = 'forge-findings.json';
export const FindingsFormat = z.looseObject({ format: z.number().int() });
export const FILE_NAME = /^[0-9a-f]{12}\.json$/;

/** Of one store, the newest. Lessons fade with age, and every colleague's scan pays for each. */
export const MOST_CONVERSATIONS = 500;

const Words = z.string().max(600);
const Day = z.iso.date();
const Count = z.number().int().min(0).max(100_000);

const Change = z.object({
  kind: z.enum(CHANGE_KINDS),
  value: Words,
  from: Words.optional(),
  text: Words.optional(),
  stated: z.boolean().optional(),
});

/** One possible cause of one failed call. */
const PooledFailure = z.object({
  call: z.string().regex(/^[0-9a-f]{16}$/),
  day: Day,
  outcome: z.enum(['failed', 'hidden', 'doubtful', 'suspect', 'unknown', 'passed']),
  /** The hash of the cause's key. Without `cause`, it counts only for somebody who knows those words. */
  fingerprint: z.string().regex(/^[0-9a-f]{12}$/),
  cause: z
    .object({
      kind: z.string().regex(/^\w{1,30}$/),
      key: Words,
      line: Words,
      name: Words.optional(),
      noun: z
        .string()
        .regex(/^[\w .+-]{0,30}$/)
        .optional(),
      hint: Words.optional(),
    })
    .optional(),
  subject: Words,
  command: Words.optional(),
  /** The program, then the marks of how it was called. */
  shape: z.array(Words).min(1).max(60),
  paths: z.array(Words).max(3).optional(),
  excused: z.boolean().optional(),
  cure: z.object({ subject: Words, command: Words.optional(), changes: z.array(Change).max(60) }).optional(),
  inVain: z.array(Change).max(200).optional(),
  lostCalls: Count,
  lostSeconds: Count,
});
export type PooledFailure = z.infer<typeof PooledFailure>;

export const Findings = z.object({
  agent: Agent,
  /** The day on which it ended. */
  day: Day,
  failures: z.array(PooledFailure).max(MOST_FAILURES),
  /** The day and the shape of each command that worked, which tell a mistake from bad luck. */
  worked: z.array(z.tuple([Day, Words], Words).refine(({ length }) => length <= 60)).max(MOST_SUCCESSES),
});
export type Findings = z.infer<typeof Findings>;

/** JSON with a line for each failure and each shape, so that a person can read what they share. */
export function findingsText({ agent, day, failures, worked }: Findings): string {
  const list = (items: unknown[]): string => `[${items.map((item) => `\n${JSON.stringify(item)}`).join()}\n]`;
  return `{"agent":"${agent}","day":"${day}",\n"failures":${list(failures)},\n"worked":${list(worked)}}\n`;
}
