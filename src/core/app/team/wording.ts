// What the editor and the terminal say about pooled findings.
import { count } from '../../base';
import type { Fetched } from './fetch';
import type { Outgoing } from './outgoing';

export const WITHDRAWAL =
  "Your refs are deleted from the remote, those from your other machines too. Colleagues' counts lose your findings when they next fetch. What they have already approved stays, and git keeps unreachable objects until it prunes them.";

export function hasNews({ sent, removed }: Outgoing): boolean {
  return sent + removed > 0;
}

/** What sharing would do, a sentence or two to each paragraph. */
export function describeOutgoing(outgoing: Outgoing): string[] {
  const { remote, ref, sent, unchanged, removed, summary } = outgoing;
  if (!hasNews(outgoing)) {
    return [
      unchanged > 0
        ? `The findings of your ${count(unchanged, 'conversation')} are on ${remote.name}, and nothing is new since.`
        : 'There is nothing to share yet: Forge knows no conversation of yours in which an agent ran anything.',
    ];
  }
  const [first, last] = summary.days ?? [];
  const days = first === last ? `of ${first}` : `from ${first} to ${last}`;
  return [
    sent > 0 && `The findings of ${count(sent, 'conversation')} ${days} would go to ${remote.address}, as \`${ref}\`.`,
    unchanged > 0 && `Those of ${count(unchanged, 'conversation')} are there already.`,
    removed > 0 && `Those of ${count(removed, 'conversation')} would be taken off ${remote.name}.`,
    sent > 0 &&
      "Findings are masked commands, the lines that name a cause, what cured it, the project's file names and days. Prompts, replies, source and this machine's paths are left out.",
    sent > 0 && 'Anyone who can read the repository can read them, and can work out that they are yours.',
  ].filter((paragraph) => typeof paragraph === 'string');
}

/** What else the files hold, beside the causes that are spelled out. */
export function describeRest({ summary: { fingerprints } }: Outgoing): string {
  const others =
    fingerprints > 0 ? `, and ${count(fingerprints, 'other failure')} with a hash in place of the cause` : '';
  return `The files also hold the calls that worked${others}. Of these, only the names of commands and options are readable:`;
}

export function describeShared({ remote, sent, unchanged }: Outgoing): string {
  return `The findings of ${count(sent + unchanged, 'conversation')} are now on ${remote.name}.`;
}

export function describeFetched({ remote, colleagues, conversations, hasOwn, landmines }: Fetched): string {
  if (conversations === 0) return `Nobody else has shared findings on ${remote}.`;
  const whose = [colleagues > 0 && count(colleagues, 'colleague'), hasOwn && 'your other clones']
    .filter(Boolean)
    .join(' and ');
  const result =
    landmines > 0 ? `They bear on ${count(landmines, 'sure landmine')}.` : 'They show no sure landmine yet.';
  return `Forge now counts ${count(conversations, 'conversation')} of ${whose}. ${result}`;
}

export function describeWithdrawn({ remote, withdrawn }: { remote: string; withdrawn: number }): string {
  return withdrawn > 0 ? `Your findings are no longer on ${remote}.` : `You have no findings on ${remote}.`;
}
