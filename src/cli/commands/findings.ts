import {
  ForgeError,
  WITHDRAWAL,
  count,
  describeFetched,
  describeOutgoing,
  describeRest,
  describeShared,
  describeWithdrawn,
  fetchFindings,
  hasNews,
  plainText,
  previewFindings,
  shareFindings,
  withdrawFindings,
  type Consent,
  type Outgoing,
} from '../../core/app';
import type { CliCall, CliCommand, CliResult } from '../command';
import { requireTerminal } from '../terminal/terminal';
import { quotedLines, styled, visible, type Line } from '../terminal/text';

type Call = CliCall<Record<string, never>>;

const ACTIONS: Record<string, (call: Call) => Promise<CliResult>> = { show, share, fetch, withdraw };

export const findingsCommand: CliCommand = {
  usage: 'findings <show|share|fetch|withdraw>',
  description: "pool failures and cures with the team, through git: see what yours are, push them, or get everyone's",
  run(call) {
    const [name = ''] = call.args;
    const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
    if (!action) throw new ForgeError('wrong_call', `"findings" takes one of ${Object.keys(ACTIONS).join(', ')}.`);
    return action(call);
  },
};

async function show(call: Call): Promise<CliResult> {
  const outgoing = await previewFindings(call);
  const { remote, ref, sent, unchanged, removed, files } = outgoing;
  return {
    json: { remote, ref, sent, unchanged, removed, files: hasNews(outgoing) ? files : [] },
    text: [...paragraphsOf(outgoing), ...(hasNews(outgoing) ? exactLines(outgoing) : [])].map(visible).join('\n'),
  };
}

async function share(call: Call): Promise<CliResult> {
  const terminal = requireTerminal(
    call.options,
    '"findings share"',
    'No flag approves. "findings show" prints what would go.',
  );
  const outgoing = await previewFindings(call);
  if (!hasNews(outgoing)) return { text: paragraphsOf(outgoing).join('\n') };
  terminal.show([...summaryLines(outgoing), '', ...paragraphsOf(outgoing)]);
  for (;;) {
    const choice = await terminal.choose('', ['push', 'exact files', 'quit']);
    if (choice === 'push') break;
    if (choice !== 'exact files') return { text: 'Nothing was sent.' };
    terminal.show(exactLines(outgoing));
  }
  return { text: describeShared(await shareFindings(call, { shownHash: outgoing.hash } as Consent)) };
}

async function fetch(call: Call): Promise<CliResult> {
  const fetched = await fetchFindings(call);
  const skipped = fetched.skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`);
  const next = fetched.landmines > 0 ? ['Run "lessons" to read them.'] : [];
  return { json: fetched, text: [...skipped, describeFetched(fetched), ...next].map(visible).join('\n') };
}

async function withdraw(call: Call): Promise<CliResult> {
  const terminal = requireTerminal(call.options, '"findings withdraw"');
  terminal.print(WITHDRAWAL);
  if ((await terminal.choose('', ['withdraw', 'quit'])) !== 'withdraw') return { text: 'Nothing was withdrawn.' };
  return { text: describeWithdrawn(await withdrawFindings(call)) };
}

function paragraphsOf(outgoing: Outgoing): string[] {
  return describeOutgoing(outgoing).map(plainText);
}

function exactLines({ files }: Outgoing): string[] {
  return files.flatMap(({ name, text }) => ['', name, ...quotedLines(text)]);
}

/** Each cause with an example, of which the commonest comes last, nearest to the question. The exact files have the rest. */
function summaryLines(outgoing: Outgoing): Line[] {
  const { causes, commands } = outgoing.summary;
  const example = (label: string, [first, ...more]: string[]): string[] =>
    first === undefined
      ? []
      : [`  ${label.padEnd(7)}│ ${first}${more.length > 0 ? `   (and ${more.length} more)` : ''}`];
  if (outgoing.sent === 0) return [];
  return [
    ...causes
      .toReversed()
      .flatMap(({ lines, failed, worked, conversations }) => [
        styled('bold', `In ${count(conversations, 'conversation')}`),
        ...example('Failed', failed),
        ...example('With', lines),
        ...example('Worked', worked),
      ]),
    '',
    describeRest(outgoing),
    ...quotedLines(commands.join(', ')),
  ];
}
