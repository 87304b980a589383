import { Transcript } from '../../../scripts/sample/transcript.mjs';
import { answerDossier, handOutDossier } from '../../../src/core/app/analyst/dossiers';
import { scan } from '../../../src/core/app/scan/scan';
import { contextOf } from '../../support/context';
import { scratchFolder } from '../../support/scratch';
import { dayOf, skillProject } from './support';

const REQUESTS = [
  'Please address the review comments',
  'there are new comments on the review',
  'ok can you go through the review comments?',
  'more review comments from the bot',
];

export const WRITTEN = {
  job: 'J1',
  name: 'address-review-comments',
  purpose: 'Fetches the comments on a pull request, fixes what is valid and replies to each.',
  asks: 'address the comments on a pull request',
  phrases: ['address the review comments'],
  parameters: [
    { name: 'pr', meaning: 'The number of the pull request.' },
    { name: 'branch', meaning: 'The current branch.' },
    { name: 'reply', meaning: 'What was changed.' },
  ],
  steps: [
    {
      title: 'Fetch the comments',
      commands: ['gh api repos/shop/till/pulls/{pr}/comments --paginate'],
      why: 'They come in pages.',
    },
    { title: 'Fix what is valid', commands: [], why: 'Check each comment against the code first.' },
    { title: 'Push', commands: ['git push -u origin {branch}'], why: 'The reviewer reads the pushed commit.' },
    {
      title: 'Reply',
      commands: ['gh pr comment {pr} --body "{reply}"'],
      why: 'Say what was changed, and what was not.',
    },
  ],
  pitfalls: [{ text: 'Do not use `gh pr view --threads`, which does not exist.', quote: 'unknown flag: --threads' }],
  notFor: ['The user wants a review of the code, and has no comments yet.'],
};

/** A project whose people keep asking for review comments to be dealt with. */
export function jobProject() {
  const project = skillProject({ git: true });
  const folder = scratchFolder();
  const context = () => contextOf(project.open());
  const converse = (number) => new Transcript({ name: `talk ${number}`, cwd: project.root, startedAt: dayOf(number) });
  const dossier = async (subject = undefined) =>
    (await handOutDossier(context(), { kind: 'skill', subject }, 'the command line')).text;
  return {
    ...project,
    ...{ folder, context, converse, dossier },
    rescan: () => scan(project.open(), { transcriptFolders: [folder] }),
    askForJob: (number) => doJob(converse(number).prompt(`Add field ${number}`).edit('app.py'), number).save(folder),
    async answer(reply, subject = 'gap-001') {
      const [, id] = /^# Dossier (\S+)/.exec(await dossier(subject));
      const text = JSON.stringify({ dossier: id, ...reply });
      return answerDossier(context(), { text, file: 'reply' }, 'the command line');
    },
  };
}

export function doJob(transcript, number, onAsked = (each) => each) {
  return onAsked(transcript.prompt(REQUESTS[(number - 1) % REQUESTS.length]))
    .shell(`gh pr view ${number}0 --threads`, 'unknown flag: --threads', 1)
    .shell(`gh api repos/shop/till/pulls/${number}0/comments --paginate | head -50`, '[]')
    .reply('Two are valid. Shall I fix them?')
    .prompt('yes please')
    .edit('app.py')
    .shell(`git push -u origin fix/field-${number}`)
    .shell(`gh pr comment ${number}0 --body "Fixed both of round ${number}"`);
}
