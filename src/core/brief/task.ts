// Hooks load this, so nothing that it imports may load zod.
import { terms } from '../base';

/** A task's text, taken apart once so that it can be held against many topics. */
export interface Task {
  /** As {@link spelling} gives it. */
  spelled: string;
  /** Its telling stems. */
  words: Set<string>;
  /** Words that stand together say something together. Across a long text they meet by chance. */
  sentences: Sentence[];
  /** What looks like a path or a file's name. */
  paths: string[];
}

export interface Sentence {
  words: Set<string>;
  /** It is short, and speaks of running something or of how a run went. */
  isAboutRunning: boolean;
}

/** Words of nearly every task, and of Forge's own sentences. */
const GENERIC = terms(`add always avoid call change check code command continue error fail failure feat file find first
  fix found good implement keep look make never new ok okay open pass project remove rerun revert reverted run src still
  support thanks try update upgrade want work`);
const RUNNING = terms('run rerun fail failure pass error');
const SHORT_SENTENCE = 4;
const LONGEST_TASK = 4000;

export function readTask(given: string): Task {
  // An address names its host and its project, whatever the task is.
  const text = given.slice(0, LONGEST_TASK).replace(/\bhttps?:\/\/\S+/g, ' ');
  const sentences = text.split(/\n|[.!?;]\s|[。！？]/).map((sentence): Sentence => {
    const all = [...terms(sentence)];
    const words = new Set(all.filter((stem) => !GENERIC.has(stem)));
    return { words, isAboutRunning: words.size <= SHORT_SENTENCE && all.some((stem) => RUNNING.has(stem)) };
  });
  return {
    spelled: spelling(text),
    words: new Set(sentences.flatMap(({ words }) => [...words])),
    sentences: sentences.filter(({ words }) => words.size > 0),
    paths: text.match(/[\w@.-]+(?:[/.][\w@-]+)+/g)?.map((path) => path.replace(/^\.\//, '')) ?? [],
  };
}

export function tellingTerms(text: string): string[] {
  return [...terms(text)].filter((stem) => !GENERIC.has(stem));
}

/** Text in lower case with one space around each word, so that a phrase is found whole, whatever its punctuation. */
export function spelling(text: string): string {
  return ` ${(text.toLowerCase().match(/[a-z\d_-]+|\p{L}/gu) ?? []).join(' ')} `;
}
