import * as z from 'zod';
import {
  Text,
  TextList,
  compareText,
  inlineCode,
  inlineText,
  parseHeaded,
  pathWithin,
  renderFrontMatter,
} from '../../base';
import { describeCost, describeRoadblock, type Account, type Outcome, type Theme } from '../../reflect';
import { OwnedFiles, type Store } from '../../store';
import { initiativeOf, readEvents } from './events';
import { ARCHIVES, archiveName, logName } from './layout';

const ROUTINE_DAYS = 30;

export const ArchiveHeader = z.object({ retention: Text.optional(), ingested_at: Text.optional(), cited_by: TextList });

/** The episode's archive. `themes` are those that its reflection wrote or extended. */
export function renderArchive(
  store: Store,
  account: Account,
  { outcome, project, at }: { outcome: Outcome; project: string; at: string },
  themes: readonly Theme[],
): string {
  const { episodeId } = account;
  const events = logName(episodeId, 'events.jsonl');
  const header = {
    source_type: 'cycle',
    source_url: events,
    source_title: `Cycle ${episodeId} — Initiative ${initiativeOf(episodeId)}`,
    cycle_id: episodeId,
    initiative_id: initiativeOf(episodeId),
    project,
    ingested_at: at,
    ingested_by: 'reflector',
    retention: retentionOf(store, account, themes),
    cited_by: themes.map((theme) => pathWithin(store.root, theme.file) ?? theme.name).sort(compareText),
  };
  const cite = (text: string, ref?: string): string => `- ${inlineText(text)}${ref ? ` (${inlineCode(ref)})` : ''}`;
  const body = [
    `\n# ${inlineText(account.title)}\n`,
    '## Summary\n',
    cite(`Stated: ${account.intent.text}`, account.intent.ref),
    cite(`Shipped: ${account.shipped.text}`, account.shipped.ref),
    cite([`Outcome: ${outcome}`, ...describeCost(account.cost)].join(', ')),
    ...account.roadblocks.map((each) => cite(describeRoadblock(each), each.ref)),
    '\n## Event log\n',
    `[${inlineText(events)}](../../../${encodeURI(events)})\n`,
  ];
  return renderFrontMatter(header, body.join('\n'), themes.length > 0 ? ['cited_by'] : []);
}

/** Deletes Forge's own routine archives that no theme cites, once the project's newest activity is 30 days past them. */
export function pruneArchives(store: Store, newestActivity: string): void {
  for (const name of store.list(ARCHIVES, '.md')) {
    const text = store.tolerate(name, () => store.readText(name)) ?? '';
    if (!/^retention: routine$/m.test(text)) continue;
    const header = store.tolerate(name, () => parseHeaded(text, ArchiveHeader, store.path(name)).header);
    const age = Date.parse(newestActivity) - Date.parse(header?.ingested_at ?? '');
    const episodeId = name.slice(ARCHIVES.length + 1, -'.md'.length);
    const expired = age > ROUTINE_DAYS * 86_400_000 && header?.cited_by.length === 0;
    if (expired && !new OwnedFiles(store, episodeId).objection(archiveName(episodeId))) store.remove(name);
  }
}

function retentionOf(store: Store, account: Account, themes: readonly Theme[]): string {
  const troubled =
    account.roadblocks.some(({ kind }) => kind === 'wedge' || kind === 'rejection' || kind === 'revert') ||
    readEvents(store, account.episodeId).some(
      (event) => event.event_type === 'error' || event.message?.includes('wedge-recovery'),
    );
  if (troubled || themes.some(({ category }) => category === 'antipattern')) return 'load-bearing';
  return themes.length >= 2 || themes.some(({ category }) => category === 'decision') ? 'interesting' : 'routine';
}
