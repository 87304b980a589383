// What a model is asked in order to write a skill, and the check of what it wrote.
import * as z from 'zod';
import {
  excerptOf,
  groundsIn,
  line,
  refuse,
  refuseUnknown,
  requireDescriptive,
  requireGrounded,
  requireQuotation,
  type Checking,
  type Finding,
  type Form,
  type Grounds,
} from '../../../analyst';
import { inlineCode } from '../../../base';
import { deedsIn, firstUnproven } from '../../../learn';
import { isCalled, type Skill } from '../library';
import { validName } from '../lint/header';
import { isRoutine, readWrittenStep } from './steps';

const Text = z.object({
  name: line(3, 64),
  purpose: line(15, 240),
  asks: line(8, 200),
  phrases: z.array(line(2, 80)).max(5),
  parameters: z.array(z.object({ name: z.string().regex(/^[a-z][a-z0-9_-]*$/), meaning: line(3, 240) })).max(12),
  steps: z
    .array(z.object({ title: line(3, 90), commands: z.array(line(2, 900)).max(4), why: line(10, 700) }))
    .min(2)
    .max(10),
  pitfalls: z.array(z.object({ text: line(10, 400), quote: z.string() })).max(6),
  notFor: z.array(line(10, 240)).min(1).max(4),
});
const Written = Text.extend({ job: z.string() });
const Declined = z.object({ job: z.string(), reason: line(10, 300) });

/** A model's verdict on a gap: the text of its skill, or why it deserves none. */
export const SkillVerdict = z.object({ gapId: z.string(), text: Text.optional(), declined: z.string().optional() });
export type SkillVerdict = z.infer<typeof SkillVerdict>;
export type SkillText = z.infer<typeof Text>;

export const WRITING_FORM: Form = {
  questions: `Each J is a job that people in this project keep asking their coding agent for, with some of the times that it was done. "Ran" marks a command that worked, and ⏎ a line break. Lines were left out for room. Write a skill for each job that deserves one, and decline the others. The skill will be committed for the whole team, and no skill is better than a poor one.

**declined.** Decline a job when its requests are not one job; when it is one obvious command, or only checking, committing and pushing; when a listed skill or the guidance (G) already says how to do it; or when the skill would hold nothing that a capable agent does not do anyway.

**skills.** Give the best way that the evidence shows, with what is particular to this project: its reviewers, branches, conventions, and what people had to correct. Leave out what belongs to one occasion, one person or one machine. Contradict no line of the guidance, and do not repeat it. Have the agent do no more than people ask for with these words: commit, push, reply or merge only as far as they wanted it done unasked.
- name: a verb and its object, in lower case with hyphens.
- purpose: one sentence in the third person that says what it does, such as "Fetches the …".
- asks: the end of "Use whenever the user asks to …". Only what these requests ask for; no other occasion.
- phrases: up to five short pieces of the "User" lines, word for word, that ask for this job and could not ask for another. No numbers or addresses.
- parameters: each \`{name}\` in the commands, with where its value comes from.
- steps: in order. title is a short imperative. commands are copied from "Ran" lines, word for word and with every option, except that a value which differs from time to time becomes \`{name}\`. A plural name, such as \`{files}\`, stands for several words, and "…" needs a name too. A pipe or a part of a chain may be left off. A step of reading, judging or editing has no commands. why says what to do with the result, or why the step is there.
- pitfalls: mistakes that the evidence shows on this job and that no step already prevents. Each is an imperative with its reason, and not the story of what happened. Its quote is the words that show it. None is fine.
- notFor: requests that sound alike and need something else.

Put code in backticks, and name no command, option, file or skill that the evidence lacks. Be brief: an agent reads all of it at every use.`,
  shape: z.object({ skills: z.array(Written).optional(), declined: z.array(Declined).optional() }),
};

/** What was shown of each job by its id, and the project's own words. `steps` are those that somebody recorded. */
export const WritingKey = z.object({
  jobs: z.record(
    z.string(),
    z.object({
      gapId: z.string(),
      name: z.string(),
      text: z.string(),
      refs: z.array(z.string()),
      steps: z.array(z.string()),
    }),
  ),
  guidance: z.string(),
});
export type WritingKey = z.infer<typeof WritingKey>;
export type ShownJob = WritingKey['jobs'][string];

interface Facts extends Pick<Grounds, 'holds'> {
  skills: readonly Skill[];
  /** The commands that worked in a job's conversations. */
  workedFor(job: ShownJob): string[];
}

/** A skill stands or falls with its steps. A phrase, a pitfall or an exception that fails costs only itself. */
export function checkSkillTexts(
  checking: Checking,
  { jobs, guidance }: WritingKey,
  { skills, workedFor, holds }: Facts,
): Finding[] {
  const jobNamed = (id: string): ShownJob => (Object.hasOwn(jobs, id) && jobs[id]) || refuseUnknown(id);
  const written = checking.passing(checking.items('skills', Written), ({ job: id, ...given }, item): Finding => {
    const job = jobNamed(id);
    const name = validName(given.name) || refuse('A skill needs a name with some Latin letters or digits in it.');
    if (skills.some((skill) => isCalled(skill, name))) refuse(`There is already a skill named ${name}.`);
    const [worked, parameters] = [workedFor(job), given.parameters.map((each) => each.name)];
    const grounds = { ...groundsOf(job, guidance, (command) => !firstUnproven(command, parameters, worked)), holds };
    // To the checks of wording, `<name>` is what stands for anything.
    const general = (words: string): string => words.replace(/\{([\w-]+)\}/g, '<$1>');
    const advise = (words: string): void => requireGrounded(general(words), grounds);

    for (const { title, commands, why } of given.steps) {
      const unproven = commands.map((command) => firstUnproven(command, parameters, worked)).find(Boolean);
      if (unproven) refuse(`${inlineCode(unproven)} is no command that worked for this job, word for word.`);
      [title, why].forEach(advise);
    }
    if (isRoutine(given.steps.map(readWrittenStep))) refuse('Checking and committing alone is no skill.');
    [given.purpose, given.asks, ...given.parameters.map(({ meaning }) => meaning)].forEach(advise);
    const passing = <T>(part: string, all: T[], check: (each: T) => void): T[] =>
      checking.passing(
        all.map((value, index) => ({ name: `${item}, ${part} ${index + 1}`, value })),
        (value) => (check(value), value),
      );
    const typed = job.text.match(/^User: .*/gm)?.join('\n') ?? '';
    const text: SkillText = {
      ...given,
      name,
      phrases: passing('phrase', given.phrases, (phrase) => requireQuotation(phrase, typed, 'what people typed')),
      pitfalls: passing('pitfall', given.pitfalls, (pitfall) => {
        requireQuotation(pitfall.quote, `${job.text}\n${guidance}`);
        advise(pitfall.text);
      }),
      notFor: passing('exception', given.notFor, (words) => requireDescriptive(general(words), grounds)),
    };
    if (typed !== '' && text.phrases.length === 0)
      refuse(`None of the phrases for ${excerptOf(name)} is one that somebody typed.`);
    const value: SkillVerdict = { gapId: job.gapId, text };
    return { change: 'Skill written', text: `${name}: ${text.purpose}`, before: [], refs: job.refs, value };
  });
  const declined = checking.passing(checking.items('declined', Declined), ({ job: id, reason }): Finding => {
    const job = jobNamed(id);
    requireDescriptive(
      reason,
      groundsOf(job, guidance, () => false),
    );
    const value: SkillVerdict = { gapId: job.gapId, declined: reason };
    return { change: 'No skill', text: `${job.name}: ${reason}`, before: [], refs: job.refs, value };
  });
  return [...declined, ...written];
}

function groundsOf({ text, steps }: ShownJob, guidance: string, isProven: (command: string) => boolean): Grounds {
  const { done, worked } = deedsIn(text);
  const own = [guidance, ...steps, ...(text.match(/^Landmine .*/gm) ?? [])].join('\n');
  const grounds = groundsIn({ done: `${done}\n${own}`, printed: text, worked: `${worked}\n${own}` });
  return { ...grounds, works: (command) => grounds.works(command) || isProven(command) };
}
