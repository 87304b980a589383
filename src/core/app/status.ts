import { agentName, count, isSamePath, localTime, sum, tally } from '../base';
import { readProposals } from '../formats';
import { isOpen, isSure, readLessons } from '../learn';
import { listConversations, readEpisodes, readSignals } from '../observe';
import { recordedStorePath, type Project } from '../store';
import { hookHealth, type HookHealth } from './agents/health';
import { readScanState } from './scan/state';
import { readPooled, type Pooled } from './team/fetch';

/** What Forge sees, what it last captured and what it skipped. */
export interface Status {
  project: string;
  root: string;
  git: boolean;
  store: string;
  readOnly: boolean;
  /** Null before the first scan. */
  scannedAt: string | null;
  transcriptFolders: string[];
  /** Whether scans read the checkpoint refs. `unread` when they do not, and there are some. */
  checkpoints: 'on' | 'off' | 'unread';
  commits: number;
  /** The last scan could not read the history. A note says why. */
  gitFailed: boolean;
  conversations: number;
  /** How many of them are known only from checkpoint refs. */
  fromGit: number;
  /** Conversations by agent. */
  agents: Record<string, number>;
  episodes: number;
  /** Open lessons, the candidates among them included. */
  lessons: number;
  candidates: number;
  pendingProposals: number;
  lastConversationAt: string | null;
  lastSignalAt: string | null;
  skipped: { file: string; reason: string }[];
  /** Lines of transcripts that could not be read. */
  skippedLines: number;
  notes: string[];
  hooks: HookHealth;
  /** What is held of the team's findings. Null until they were fetched. */
  team: Omit<Pooled, 'skipped' | 'hasOwn'> | null;
}

export interface StatusSection {
  title: string;
  rows: [name: string, value: string][];
}

export function readStatus(project: Project): Status {
  const { store } = project;
  const scan = readScanState(project);
  const conversations = listConversations(project);
  const { readOnlyReason } = store;
  const hookStore = recordedStorePath(project, project.env);
  const pooled = readPooled(project);
  const open = readLessons(project).filter(isOpen);
  const counts = {
    episodes: readEpisodes(project).length,
    lessons: open.length,
    candidates: open.filter((lesson) => !isSure(lesson)).length,
    pendingProposals: readProposals(project).filter(({ status }) => status === 'pending').length,
    lastConversationAt:
      conversations
        .map(({ endedAt }) => endedAt)
        .sort()
        .at(-1) ?? null,
    lastSignalAt: readSignals(project).at(-1)?.ts ?? null,
    hooks: hookHealth(project),
  };
  return {
    project: project.name,
    root: project.root,
    git: project.repository !== undefined,
    store: store.root,
    readOnly: readOnlyReason !== undefined,
    scannedAt: scan?.scannedAt ?? null,
    transcriptFolders: scan?.transcriptFolders ?? [],
    checkpoints: scan?.checkpoints ? 'on' : scan?.unreadCheckpoints ? 'unread' : 'off',
    commits: scan?.commits ?? 0,
    gitFailed: scan?.gitFailed ?? false,
    conversations: conversations.length,
    fromGit: conversations.filter(({ fromGit }) => fromGit).length,
    agents: Object.fromEntries(tally(conversations.map(({ agent }) => agent))),
    ...counts,
    team: pooled
      ? { fetchedAt: pooled.fetchedAt, colleagues: pooled.colleagues, conversations: pooled.conversations }
      : null,
    skipped: [
      ...(pooled?.skipped ?? []),
      ...(scan?.skipped ?? []),
      ...store.problems.map(({ file, line, message }) => ({
        file,
        reason: line ? `line ${line}: ${message}` : message,
      })),
    ],
    skippedLines: sum(conversations.map(({ skippedLines }) => skippedLines)),
    notes: [
      ...(readOnlyReason ? [readOnlyReason] : []),
      ...(isSamePath(hookStore, store.root) ? [] : [`Hooks use the store that was last scanned into: ${hookStore}`]),
      ...(scan?.notes ?? []),
    ],
  };
}

/** The status in words, for the terminal and the editor alike. */
export function describeStatus(status: Status): StatusSection[] {
  const when = (at: string | null | undefined): string => (at ? localTime(at) : 'never');
  const agents = Object.entries(status.agents).map(([agent, amount]) => `${agentName(agent)} ${amount}`);
  const commits = status.gitFailed && status.commits === 0 ? 'could not be read' : status.commits;
  const [{ team }, { lastCall, connected, errors }] = [status, status.hooks];
  const section = (title: string, ...rows: StatusSection['rows']): StatusSection[] =>
    rows.length > 0 ? [{ title, rows }] : [];
  const row = (name: string, value: string | number): [string, string] => [name, String(value)];
  return [
    ...section(
      'Project',
      row('Folder', status.root),
      row('Store', status.store),
      row('Transcripts', status.transcriptFolders.join(', ') || "the agents' own folders"),
      ...(status.checkpoints === 'off'
        ? []
        : [row('Checkpoints', status.checkpoints === 'on' ? 'read' : 'in git, and not read')]),
      ...status.notes.map((note) => row('Note', note)),
    ),
    ...section(
      'Known',
      row('Commits', status.git ? commits : 'not a git repository'),
      row('Conversations', agents.length > 0 ? `${status.conversations} (${agents.join(', ')})` : 'none'),
      ...(status.fromGit > 0 ? [row('From git', count(status.fromGit, 'conversation'))] : []),
      ...(team
        ? [
            row(
              "Team's findings",
              `${count(team.conversations, 'conversation')}, ${count(team.colleagues, 'colleague')}`,
            ),
          ]
        : []),
      row('Episodes', status.episodes),
      row('Sure lessons', status.lessons - status.candidates),
      row('Candidates', status.candidates),
      row('Pending proposals', status.pendingProposals),
    ),
    ...section(
      'Last captured',
      row('Scan', when(status.scannedAt)),
      row('Conversation', when(status.lastConversationAt)),
      ...(team ? [row("Team's findings", when(team.fetchedAt))] : []),
      row('Signal', when(status.lastSignalAt)),
    ),
    ...section(
      'Agents',
      row('Connected', connected.map(({ label }) => label).join(', ') || 'none'),
      ...connected
        .filter(({ outdated }) => outdated)
        .map(({ file }) =>
          row('Needs an update', `PowerShell and Cursor cannot run the hooks in ${file}. Connect it again.`),
        ),
      row(
        'Last hook call',
        lastCall ? `${when(lastCall.at)} (${agentName(lastCall.agent)}, ${lastCall.event})` : 'never',
      ),
      ...errors.map(({ at, message }) => row('Hook error', `${when(at)}: ${message}`)),
    ),
    ...section(
      'Skipped',
      ...status.skipped.map(({ file, reason }) => row('File', `${file}: ${reason}`)),
      ...(status.skippedLines > 0
        ? [row('Lines', `${count(status.skippedLines, 'line')} of transcripts could not be read`)]
        : []),
    ),
  ];
}
