import { resolve, sep } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import {
  adoptEarlierStore,
  bestFindings,
  clip,
  count,
  describeScanned,
  findEarlierStore,
  groupBy,
  nextStep,
  oneLine,
  readScanState,
  requirePlace,
  scan,
  shellWord,
  takeCaptureNotice,
  type BestFinding,
  type ScanState,
} from '../../core/app';
import { collect, type CliCommand } from '../command';
import { withReminders } from '../terminal/returned';

const MOST_SKIPPED = 5;
const LONGEST_LINE = 240;
const CHECKPOINTS_OFFER =
  'This repository keeps agents\' conversations in git. Run "scan --checkpoints" to learn from them too.';

export const scanCommand: CliCommand<{ transcripts?: string[]; checkpoints?: boolean; adopt?: boolean }> = {
  usage: 'scan',
  description: "read the git history and the agents' transcripts, update the lessons and draft proposals",
  addOptions: (command) =>
    command
      .option('--transcripts <dir>', "read every transcript below DIR instead of the agents' own folders", collect)
      .option('--checkpoints', "also read the conversations on Entire's checkpoint refs, now and in later scans")
      .option('--no-checkpoints', 'stop reading them; those already read are kept')
      .option('--adopt', 'first take over the store that this repository had before it moved'),
  async run({ project, options, work }) {
    optimiseOnlyHotCode();
    const transcriptFolders = options.transcripts?.map((folder) => resolve(folder));
    // A mistyped folder is a wrong call, and must not become the one that later scans keep to.
    transcriptFolders?.forEach(requirePlace);
    if (options.adopt) await adoptEarlierStore(project);
    const earlier = readScanState(project) ? undefined : await findEarlierStore(project);
    const state = await scan(project, { ...work, transcriptFolders, checkpoints: options.checkpoints });
    const { commits, conversations, skipped, notes } = state;
    const notice = await takeCaptureNotice(project);
    if (notice) notes.push(notice);
    if (earlier)
      notes.push(
        `This repository seems to have moved from ${earlier.root}. Run "scan --adopt" to carry on with what Forge knew there.`,
      );
    if (state.unreadCheckpoints && options.checkpoints === undefined) notes.push(CHECKPOINTS_OFFER);
    const [{ best, sure }, next] = [bestFindings(project), nextStep(project)];
    const place = (['repo', 'store'] as const).flatMap((name) => (options[name] ? [`--${name}`, options[name]] : []));
    // Without its folders, another scan would turn to the agents' own.
    const folders = next.args[0] === 'scan' ? state.transcriptFolders.flatMap((each) => ['--transcripts', each]) : [];
    const command = ['forge-reflect', ...next.args, ...folders, ...place]
      .map((word) => shellWord(word.replaceAll(sep, '/')))
      .join(' ');
    const paragraphs = [
      [`Forge knows ${describeScanned(state)} of ${project.name}.`, ...notes, ...listSkipped(skipped)],
      listFindings(best, sure),
      [`Next: ${command}`, `  ${clip(next.reason, LONGEST_LINE)}`],
    ];
    return {
      json: { commits, conversations, skipped, notes, findings: best, next },
      text: withReminders(project, options, paragraphs.flatMap((lines) => lines.join('\n') || []).join('\n\n')),
    };
  },
};

function listSkipped(skipped: ScanState['skipped']): string[] {
  // One of each reason says more than several of the commonest.
  const byReason = [...groupBy(skipped, ({ reason }) => reason).values()];
  const shown =
    skipped.length > MOST_SKIPPED ? byReason.flatMap(([first]) => first ?? []).slice(0, MOST_SKIPPED) : skipped;
  const rest = skipped.length - shown.length;
  return [
    ...shown.map(({ file, reason }) => `Skipped ${file}: ${reason}`),
    ...(rest > 0 ? [`Skipped ${count(rest, 'more file')}, which "status" lists.`] : []),
  ];
}

function listFindings(best: BestFinding[], sure: number): string[] {
  if (best.length === 0) return [];
  return [
    sure > best.length ? `The best of ${count(sure, 'sure lesson')}, which "lessons" lists:` : 'Sure lessons:',
    ...best.flatMap(({ id, rule, support }, index) => [
      `${index + 1}. ${clip(oneLine(rule), LONGEST_LINE)}`,
      `   ${support} · ${id}`,
    ]),
  ];
}

/**
 * A scan runs a lot of code for a few seconds, and by default Node 20 spends more time optimising that than it gains.
 * The flags belong to that version of V8, and affect the whole process, so the editor is left as it is.
 */
function optimiseOnlyHotCode(): void {
  if (process.versions.v8.startsWith('11.'))
    setFlagsFromString('--interrupt-budget=1000000 --no-turbo-inlining --always-sparkplug');
}
