// What a dossier of lessons asks, and the shape of its answer.
import * as z from 'zod';
import type { Form } from '../../analyst';
import { Lesson } from '../lesson';

const worded = {
  from: z.array(z.string()).min(1),
  quote: z.string(),
  title: z.string().trim().min(3).max(160),
  rule: z.string().trim().min(8).max(300),
  worth: z.enum(['rule', 'stated', 'tip']),
};

export const Mistake = z.object({ ...worded, scope: Lesson.shape.scope });
export const Preference = z.object(worded);
export const Confirmation = z.string();
export const Dismissal = z.object({ id: z.string(), reason: z.string().trim().min(3).max(300) });

const QUESTIONS = `The aim is a few lines that spare the next agent a mistake that others keep making here, or spare a person from asking again. Wrong or idle advice does harm, so leave out what you are not sure of.

**mistakes.** Which failures (F) are one avoidable mistake whose cause and cure the evidence shows? Go through every F: a miner's drafts are often clumsy or wrong, its groups may be split or mixed, and some that it set aside are real.
- Give one item for each cause. Merge groups by citing all their ids, also when the messages differ; all findings of one linter are one item. Split a group by citing only its parts, such as F3.2.
- Take the cure from what worked, from what the error, the agent or the person said, or from the project's scripts. Whatever ran next is often no cure.
- Not mistakes: tests and compile errors of work in progress, unless the very same slip keeps coming back; red or pending CI; probes and guessed paths; outages; slips with the agent's own tools; anything met in only two conversations, unless it is plainly a trap of this project.
- scope: "repository" when a colleague's checkout would meet it too, "machine" when it comes from one computer's shell, system, tools or login, "sandbox" when from the agent's permissions.

**preferences.** Which lasting ways of working do people keep asking for (S)? Look for the same wish in other words, in questions ("why did you…?"), in complaints, and in chores that they must request again and again. Read every language. Give one item for each wish, up to 20, and cite every S that shows it: it needs two conversations, unless it was stated as a standing rule. Leave out the tasks and features of the day, and go no further than they did. What they order each time, such as a commit, push or merge, must stay conditional on their asking.

For both:
- from: the ids. A P is cited when your item replaces that draft.
- quote: a few words copied exactly from one of the cited items, and not from a draft.
- title: for a mistake, what fails and with which error, in its own key words; for a preference, the wish in a few words.
- rule: one line for the project's instruction file, in that file's language, of at most 240 characters, for an agent that has seen none of this. Say when it applies, what to do, and for a mistake briefly why. State the general change, with no branch, ticket or file of one task, and no home folder. Put commands, flags, paths and code in backticks, spelled as in the evidence, with <name> for what varies.
- worth: "rule" when a maintainer would commit the line as it stands, to be read in every conversation: it is particular, recurs, and changes what a capable agent would do. "stated" when the instruction files (G) or another of your items say it already. "tip" for the rest, such as general good practice, what was said once, or an error that explains itself at little cost; agents are then told only when it comes up.

**confirm.** The F or P whose draft is right and well worded as it stands.

**dismiss.** Each sure or candidate F or P that is no lesson, or whose draft is wrong and has no cure that you can give, with a short reason. What you do not mention stays as it is.`;

export const LESSONS_FORM: Form = {
  questions: QUESTIONS,
  shape: z
    .object({
      mistakes: z.array(Mistake),
      preferences: z.array(Preference),
      confirm: z.array(Confirmation),
      dismiss: z.array(Dismissal),
    })
    .partial(),
};
