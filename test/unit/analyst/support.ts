import { answerDossier, handOutDossier } from '../../../src/core/app/analyst/dossiers';
import { scan } from '../../../src/core/app/scan/scan';
import { readLessons } from '../../../src/core/learn/catalogue';
import { contextOf } from '../../support/context';
import { sampleProject } from '../../support/sample';

export const UV_RULE = 'Run tests as `uv run pytest <path>`; a bare `pytest` lacks the dependencies.';

/** The scanned bakery, with whatever `prepare` adds to it. `talk` saves one more conversation, on a day of its own. */
export async function answerable(prepare = undefined) {
  const sample = sampleProject();
  let talks = 0;
  const context = () => contextOf(sample.open());
  const project = {
    ...sample,
    context,
    talk(play) {
      talks += 1;
      const transcript = sample.converse(`talk ${talks}`, Date.now() - (40 - talks) * 86_400_000);
      play(transcript.prompt(`Do chore number ${talks}`));
      return transcript.save(sample.transcripts);
    },
    scan: () => scan(sample.open()),
    dossier: async (request = {}) => (await handOutDossier(context(), request, 'the command line')).text,
    answer: (reply) => answerDossier(context(), { text: JSON.stringify(reply), file: 'reply' }, 'the command line'),
    lesson: (words, reader = 'person') => readLessons(sample.open(), reader).find(({ rule }) => rule.includes(words)),
  };
  prepare?.(project);
  await project.scan();
  return project;
}

/** The id of the item, or of the part of one, that shows some words. */
export function idOf(dossier, words, pattern = /^ ?([FS]\d+(?:\.\d+)?) /gm) {
  const at = dossier.indexOf(words);
  if (at < 0) throw new Error(`The dossier lacks "${words}":\n${dossier.split('## Questions')[0]}`);
  return [...dossier.slice(0, at + words.length).matchAll(pattern)].at(-1)[1];
}

export const groupOf = (dossier, words) => idOf(dossier, words, /^([FP]\d+) /gm);

/** An item about the sample's commonest landmine. */
export function uvItem(dossier, fields = {}) {
  return {
    from: [groupOf(dossier, "No module named 'sqlalchemy'")],
    quote: "No module named 'sqlalchemy'",
    title: 'A bare `pytest` finds no `sqlalchemy`',
    rule: UV_RULE,
    worth: 'rule',
    ...fields,
  };
}

/** More remarks and more guidance than a dossier holds. */
export function addChatter({ talk, commit }) {
  const word = (number) =>
    [...(number * 7919).toString(26)].map((digit) => String.fromCharCode(97 + parseInt(digit, 26))).join('');
  const sentence = (number) => Array.from({ length: 14 }, (_, index) => word(number * 20 + index + 40)).join(' ');
  const filler = Array.from({ length: 900 }, (_, index) => `- Mind ${sentence(index + 5000)}.`);
  commit('Say more', { 'AGENTS.md': [...filler, '- The `sqlalchemy` models need a migration.'].join('\n') });
  for (let chat = 0; chat < 30; chat += 1) {
    talk((each) => {
      for (let turn = 0; turn < 30; turn += 1) each.prompt(`Keep ${sentence(chat * 30 + turn)}`);
    });
  }
}
