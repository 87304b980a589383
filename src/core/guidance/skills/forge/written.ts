// What a model is asked in order to write a skill, and the check of what it wrote.
import * as z from 'zod';
import {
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
import { inlineCode, sentencesIn } from '../../../base';
import { deedsIn, firstUnproven } from '../../../learn';
import { isCalled, type Skill } from '../library';
import { validName } from '../lint/header';
import { isRoutine, readStep, readWrittenStep } from './steps';

const Step = z.object({ title: line(3, 90), commands: z.array(line(2, 900)).max(4), why: line(10, 700) });
const Cited = z.object({ text: line(10, 400), quote: z.string() });
const Text = z.object({
  name: line(3, 64),
  purpose: line(15, 240),
  asks: line(8, 200),
  phrases: z.array(line(2, 80)).max(5),
  parameters: z.array(z.object({ name: z.string().regex(/^[a-z][a-z0-9_-]*$/), meaning: line(3, 240) })).max(12),
  steps: z.array(Step).min(2).max(10),
  rules: z.array(Cited).max(4).default([]),
  pitfalls: z.array(Cited).max(6),
  notFor: z.array(line(10, 240)).min(1).max(4),
});
const Written = Text.extend({ job: z.string() });
const Declined = z.object({ job: z.string(), reason: line(10, 300) });

/** The check may have taken a step's reason and every exception away. */
const KeptText = Text.extend({ steps: z.array(Step.extend({ why: z.string() })), notFor: z.array(z.string()) });

/** A model's verdict on a gap: the text of its skill, or why it deserves none. */
export const SkillVerdict = z.object({ gapId: z.string(), text: KeptText.optional(), declined: z.string().optional() });
export type SkillVerdict = z.infer<typeof SkillVerdict>;
export type SkillText = z.infer<typeof Text>;

export const WRITING_FORM: Form = {
  questions: `Each J is a job that people in this project keep asking their coding agent for, with some of the times that it was done. "Ran" marks a command that worked, and ⏎ a line break. Lines were left out for room. R marks the project's own tasks and what they run: one that no "Ran" line shows may stand in a step's why, but not among its commands. Write a skill for each job that deserves one, and decline the others. The skill will be committed for the whole team, and no skill is better than a poor one.

**declined.** Decline a job when its requests are not one job; when it is one obvious command, or only checking, committing and pushing; when a listed skill or an instruction file (G) already says how to do it; or when the skill would hold nothing that a capable agent does not do anyway.

**skills.** Give the best way that the evidence shows, with what is particular to this project: its reviewers, branches, conventions, and what people had to correct.
- It must work in any colleague's clone, from any branch. Walk through it: each step has what it needs from those before, such as the right branch checked out or a merge committed before its checks, and the last confirms that the job is done. Leave out what belongs to one occasion, one person or one machine, such as a stray local file or the path of an environment.
- Where it changes files, it runs the checks and regenerations that CI and the guidance require, even if the times shown skipped them, and by the project's own task rather than the tools behind it. Guidance can be out of date: require nothing that no "Ran" line bears out. Contradict no line of it, and do not repeat its rules.
- Do what the guidance and the team's notes say of this job. Where it needs something for which no command is shown, say in plain words exactly how it is done.
- The agent does no more than people ask for with these words. What they mostly asked for in a later message, as they may for pushing, replying or merging, it does only when asked, and the step's title says so.
- Of several forms of a command, take the one that loses nothing: all comments, and no output cut off. Add \`--paginate\` to a \`gh api\` call for a list, the one option that you may add. Give one command for one purpose, and let a step's words agree with its commands.

Its fields:
- name: a verb and its object, in lower case with hyphens.
- purpose: one sentence in the third person that says what it does, such as "Fetches the …".
- asks: the end of "Use whenever the user asks to …". Only what these requests ask for; no other occasion.
- phrases: up to five short pieces of the "User" lines, word for word, that read as a whole request for this job and could not ask for another. No numbers or addresses.
- parameters: each \`{name}\` in the commands, with where its value comes from. What is the same each time is none.
- steps: in order. title is a short imperative. commands are copied from "Ran" lines, word for word and with every option, except that a value which differs from time to time becomes \`{name}\`. A plural name, such as \`{files}\`, stands for several words, and "…" needs a name too. Forge passes such a text in a here-document, so give no advice on quoting or escaping it. A pipe or a part of a chain may be left off, but not a \`cd\` that it needs. A step of reading, judging or editing has no commands. why says what to do with the result, or why the step is there.
- rules: what a user or the guidance insists on every time for this job, each as an imperative, with their words as its quote. None is fine.
- pitfalls: mistakes in these very steps that were made more than once, and that no step already prevents. A landmine that any work can meet is none. Each is an imperative with its reason, and not the story of what happened. Its quote is the words that show it. None is fine.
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
  usual: z.string().default(''),
  guidance: z.string(),
});
export type WritingKey = z.infer<typeof WritingKey>;
export type ShownJob = WritingKey['jobs'][string];

interface Facts extends Pick<Grounds, 'holds'> {
  skills: readonly Skill[];
  /** The commands that worked in the jobs' conversations. */
  worked: readonly string[];
  /** Whether a command is one of the project's tasks, which the words of a step may name. */
  isOwn(command: string): boolean;
}

/**
 * A skill stands or falls with its commands. A sentence of a reason, a phrase, a rule, a pitfall or an exception that fails
 * costs only itself. One job may bear on another, so every item rests on the evidence of them all.
 */
export function checkSkillTexts(checking: Checking, key: WritingKey, facts: Facts): Finding[] {
  const { jobs } = key;
  const jobNamed = (id: string): ShownJob => (Object.hasOwn(jobs, id) && jobs[id]) || refuseUnknown(id);
  const refs = Object.values(jobs).flatMap((job) => job.refs);
  const grounds = { ...groundsOf(key), holds: facts.holds };
  const finding = (change: string, text: string, value: SkillVerdict): Finding => ({
    change,
    text,
    before: [],
    refs,
    value,
  });
  const declined = checking.passing(checking.items('declined', Declined), ({ job, reason }) => {
    const { gapId, name } = jobNamed(job);
    requireDescriptive(general(reason), grounds);
    return finding('No skill', `${name}: ${reason}`, { gapId, declined: reason });
  });
  const written = checking.passing(checking.items('skills', Written), ({ job, ...given }, item) => {
    const sift: Sift = (part, all, check) =>
      checking.passing(
        all.map((value, index) => ({ name: `${item}, ${part} ${index + 1}`, value })),
        (value) => (check(value), value),
      );
    const text = checkedText(given, jobNamed(job), grounds, facts, sift);
    return finding('Skill written', `${text.name}: ${text.purpose}`, { gapId: jobNamed(job).gapId, text });
  });
  return [...declined, ...written];
}

/** Gives those of some parts that pass a check, and reports the others. */
type Sift = <T>(part: string, all: T[], check: (each: T) => void) => T[];

function checkedText(
  given: SkillText,
  job: ShownJob,
  shown: Grounds,
  { skills, worked, isOwn }: Facts,
  sift: Sift,
): SkillText {
  const name = validName(given.name) || refuse('A skill needs a name with some Latin letters or digits in it.');
  if (skills.some((skill) => isCalled(skill, name))) refuse(`There is already a skill named ${name}.`);
  const parameters = given.parameters.map((each) => each.name);
  const unprovenIn = (command: string): string | undefined => firstUnproven(command, parameters, worked);
  const unproven = given.steps.flatMap(({ commands }) => commands.map(unprovenIn)).find(Boolean);
  if (unproven) refuse(`${inlineCode(unproven)} is no command that worked for this job, word for word.`);
  if (isRoutine(given.steps.map(readWrittenStep))) refuse('Checking and committing alone is no skill.');

  const grounds = {
    ...shown,
    works: (command: string) => shown.works(command) || isOwn(command) || !unprovenIn(command),
  };
  const advise = (words: string): void => requireGrounded(general(words), grounds);
  const { purpose, asks, steps } = given;
  [purpose, asks, ...steps.map(({ title }) => title)].forEach(advise);
  for (const { meaning } of given.parameters) advise(withoutExamples(meaning));
  const { typed } = deedsIn(job.text);
  const phrases = sift('phrase', given.phrases, (phrase) => requireQuotation(phrase, typed, 'what people typed'));
  if (typed !== '' && phrases.length === 0) refuse(`None of the phrases for ${name} is one that somebody typed.`);
  return {
    ...given,
    name,
    phrases,
    steps: steps.map(({ why, ...step }, index) => {
      const sentences = sentencesIn(why).map(({ start, end }) => why.slice(start, end).trim());
      return { ...step, why: sift(`step ${index + 1}, sentence`, sentences, advise).join(' ') };
    }),
    rules: sift('rule', given.rules, ({ text, quote }) => {
      requireQuotation(quote, shown.done, 'what people typed or the guidance');
      advise(text);
    }),
    pitfalls: sift('pitfall', given.pitfalls, ({ text, quote }) => {
      requireQuotation(quote, shown.printed);
      advise(text);
    }),
    notFor: sift('exception', given.notFor, (words) => requireDescriptive(general(words), grounds)),
  };
}

/** An example of a parameter's value is made up by its nature. A command that finds the value is not. */
function withoutExamples(meaning: string): string {
  return meaning.replace(/`([^`]+)`/g, (span, code: string) => (readStep(code).isCommand ? span : code));
}

/** To the checks of wording, `<name>` is what stands for anything. */
function general(words: string): string {
  return words.replace(/\{([\w-]+)\}/g, '<$1>');
}

function groundsOf({ jobs, usual, guidance }: WritingKey): Grounds {
  const text = [...Object.values(jobs).map((job) => job.text), usual].join('\n');
  const { done, worked } = deedsIn(text);
  const own = [guidance, ...(text.match(/^(?:Landmine|Step|Ran in CI)\b.*/gm) ?? [])].join('\n');
  return groundsIn({ done: `${done}\n${own}`, printed: `${text}\n${guidance}`, worked: `${worked}\n${own}` });
}
