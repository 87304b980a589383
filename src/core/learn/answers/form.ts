// What a dossier of lessons asks, and the shape of its answer.
import * as z from 'zod';
import type { Form } from '../../analyst';
import { Lesson } from '../lesson';

/** A mistake or a preference. */
export const Worded = z.object({
  from: z.array(z.string()).min(1),
  quote: z.string(),
  title: z.string().trim().min(3).max(160),
  rule: z.string().trim().min(8).max(300),
  scope: Lesson.shape.scope.default('repository'),
  worth: z.enum(['rule', 'stated', 'tip', 'unsure']),
});
export const Confirmation = z.string();
export const Dismissal = z.object({ id: z.string(), reason: z.string().trim().min(3).max(300) });

const QUESTIONS = `The aim is a few lines that spare the next agent a mistake that others keep making here, or spare a person from asking again. Wrong or idle advice does harm.

**mistakes.** Which failures (F) are one avoidable mistake whose cause and cure the evidence shows? Go through every F: a miner's drafts are often clumsy or wrong, its groups may be split or mixed, and a few that it set aside are real.
- Give one item for each cause. Merge groups by citing all their ids, also when their messages differ: what one change of habit would prevent is one item, such as all that comes of a wrong folder, wrong arguments to one command, or all that one linter reports. Split a group by citing only its parts, such as F3.2; a part that no item cites is then set aside.
- Take the cure from what worked, from what the error, the agent or the person said, or from the project's scripts, and name the command, option or setting that does it. "Worked" is only the next like call that passed, and may be no cure.
- Leave out failing tests and compile errors of work in progress, unless the very same slip keeps coming back; red or pending CI; probes and guessed paths; outages; and slips with the agent's own tools.

**preferences.** Which lasting ways of working do people keep asking for (S)? Look for the same wish in other words, in questions ("why did you…?"), in complaints, and in chores that they must request again and again. Read every language. Give one item for each wish, up to 20, and cite every S that shows it: it takes two conversations, unless it was stated as a standing rule. Leave out the tasks and features of the day, and go no further than they did. What they order each time, such as a commit, push or merge, must stay conditional on their asking.

For both:
- from: the ids that show it. Cite a P when your item takes its place.
- quote: a few words copied exactly from one of the cited items, and not from a draft.
- title: for a mistake, what fails and with which error, in its own key words; for a preference, the wish in a few words.
- rule: one line of about 200 characters for the project's instruction file, in that file's language, for an agent that has seen none of this. Say when it applies, no more widely than the evidence shows, and what exactly to do. Only for a mistake, say briefly why. Make one point, which no other item makes, and only as far as several conversations show it: add no step, reason or example from a single one. Name no branch, ticket or file of one task, and no home folder. Put commands, flags, paths and code in backticks, spelled as in the evidence, with <name> for what varies.
- scope: "repository" when it holds for a colleague's checkout too; "machine" when it comes from one person's computer, shell, login, plugins, own skills or choice of model; "sandbox" when from the agent's permissions.
- worth, one of:
  "rule": the maintainer would commit the line unedited, to be read in every conversation. It is something that a capable newcomer could not guess, it names the command, file, type or tool to use, it held across different pieces of work, and an agent can follow it to the letter every time, which it cannot "check" or "keep clear" without a means. Six items at most deserve this, and often fewer.
  "stated": a line of the instruction files or of a skill (G) already says it, even in part or in other words; or such a line is wrong, and needs correcting more than a new one.
  "tip": certain and recurring, and yet not for that file: ordinary good practice (install first, add tests, update docs, explain clearly, wait for CI), how shells and the agent's own tools behave, or the habit of one stretch of work. Agents are told when it comes up.
  "unsure": a person should decide. Choose it when the cure is only inferred, the evidence is thin or contradicts the instruction files, or the error is rare and explains itself.

**confirm.** Each F or P whose draft is right and well worded as it stands.

**dismiss.** Each sure or candidate F or P that is no mistake or wish at all, or whose draft would mislead, with a short reason. Do not dismiss what you cite, or a real trouble that is only rare or lacks a cure: what you do not mention stays as it is.`;

export const LESSONS_FORM: Form = {
  questions: QUESTIONS,
  shape: z
    .object({
      mistakes: z.array(Worded),
      preferences: z.array(Worded),
      confirm: z.array(Confirmation),
      dismiss: z.array(Dismissal),
    })
    .partial(),
};
