import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { ifPresent, listFolder, parseJson, parseJsonLines, readText, truncate, unique } from '../../base';
import type { Episode } from '../../observe';
import { Dispatch, type DesignChoice } from '../../reflect';
import { maskSecrets, type Store } from '../../store';
import { logName } from '../cycles/layout';

const SLACK_MS = 15 * 60_000;
const JOURNAL_LINE = /DECISION: *([\w-]+) *\| *choice=([^|]+)\| *reason=([^|]+)\| *alternatives=(.+)/;
/** These say how a pipeline routed its work, and nothing about the design. */
const OPERATIONAL =
  /^(?:reviewer-model|review-tier|gate-round|task-grouping|cleanup-removal|escalation|investigator-count|skip-phase-\d|hypothesis-reform)$/;

/** The subagent dispatches that an orchestrating skill logged during the episode. */
export function readManifest(store: Store, episode: Episode): Dispatch[] {
  return dispatchFolders(store, episode).flatMap((folder) => {
    const file = join(folder, 'manifest.jsonl');
    const { records, problems } = parseJsonLines(store.tolerate('.', () => readText(file)) ?? '', Dispatch, file);
    problems.forEach((problem) => store.report(problem));
    return records;
  });
}

/** The design choices in the episode's decision journals: `decisions.log` among its logs, and the one beside its dispatches. */
export function journalChoices(store: Store, episode: Episode): DesignChoice[] {
  const beside = dispatchFolders(store, episode).map((folder) =>
    join(dirname(folder), `${basename(folder).replace('-dispatch-', '-decisions-')}.log`),
  );
  return [store.path(logName(episode.id, 'decisions.log')), ...beside]
    .flatMap((file) => store.tolerate('.', () => readText(file))?.split('\n') ?? [])
    .flatMap((line) => {
      const [, type = '', choice, reason, alternative] =
        JOURNAL_LINE.exec(maskSecrets(truncate(line, 2000)))?.map((part) => part.trim()) ?? [];
      if (!choice || !reason || !alternative || OPERATIONAL.test(type) || /^(?:none|n\/a)$/i.test(alternative))
        return [];
      const named = episode.files.filter((file) => line.includes(basename(file)));
      return {
        choice,
        reason,
        alternative,
        paths: named.length > 0 ? named : episode.files,
        evidence: 'the decision journal',
      };
    });
}

/** A marker names whichever run is active now, so its folder counts only if it was last written during the episode. */
function dispatchFolders(store: Store, episode: Episode): string[] {
  const homes = ['.', ...listFolder(store.path('builds')).map(({ name }) => `builds/${name}`)];
  const markers = homes.flatMap((home) =>
    listFolder(store.path(home)).flatMap(({ name }) =>
      /^\.(?:dispatch-active-|pipeline-active$)/.test(name) ? `${home}/${name}` : [],
    ),
  );
  const folderOf = (marker: string): string | undefined => {
    const text = store.readText(marker) ?? '';
    const folder = text.trimStart().startsWith('{')
      ? parseJson(text, z.object({ dispatch_dir: z.string().optional() }), store.path(marker)).dispatch_dir
      : /^dispatch-dir: *(.+?)\s*$/m.exec(text)?.[1];
    const changed = (folder && ifPresent(() => statSync(join(folder, 'manifest.jsonl')).mtimeMs)) || 0;
    return changed >= Date.parse(episode.startedAt) - SLACK_MS && changed <= Date.parse(episode.endedAt) + SLACK_MS
      ? folder
      : undefined;
  };
  return unique(markers.flatMap((marker) => store.tolerate(marker, () => folderOf(marker)) ?? []));
}
