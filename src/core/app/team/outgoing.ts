import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ForgeError, checkpoint, sha256 } from '../../base';
import { isForeignConversation, readMinedLessons } from '../../learn';
import { loadConversation, readBlobs } from '../../observe';
import { MASKING_VERSION, type Project } from '../../store';
import {
  FINDINGS_FORMAT,
  FORMAT_NAME,
  MOST_CONVERSATIONS,
  REMOTE_REFS,
  Screen,
  filesAt,
  findingsOf,
  findingsText,
  localRefs,
  ownPerson,
  pooledId,
  cloneMark,
  ownNames,
  summarise,
  teamRemote,
  type Remote,
  type Summary,
} from '../../team';
import type { Context } from '../context';
import { loadClues } from '../scan/clues';
import { readScanState } from '../scan/state';

/** What sharing would send now. */
export interface Outgoing {
  remote: Remote;
  ref: string;
  /** The files that the remote does not have yet, exactly as they would be sent. */
  files: { name: string; text: string }[];
  /** Of those files. */
  summary: Summary;
  /** Conversations: those in `files`, those that are there already, and those that would be taken off. */
  sent: number;
  unchanged: number;
  removed: number;
  /** What an approval is bound to. */
  hash: string;
}

interface Prepared {
  outgoing: Outgoing;
  member: string;
  all: Map<string, string>;
  base?: string;
  keepsHistory: boolean;
}

/** It uses no network, and changes nothing that Forge knows. */
export async function previewFindings(context: Context): Promise<Outgoing> {
  return (await prepareFindings(context)).outgoing;
}

export async function prepareFindings(context: Context): Promise<Prepared> {
  const { project, work } = context;
  const remote = await teamRemote(project);
  if (!readScanState(project))
    throw new ForgeError('refused', 'Scan the project first: findings come from the conversations that a scan reads.');
  const member = await ownMember(project);
  const findings = await ownFindings(context);
  const format = `${JSON.stringify({ format: FINDINGS_FORMAT, masking: MASKING_VERSION })}\n`;
  const all = new Map([
    [FORMAT_NAME, format],
    ...[...findings].map(([name, each]) => [name, findingsText(each)] as const),
  ]);

  const known = (await localRefs(project)).get(member);
  const blobs = known ? await filesAt(project, known, work).catch(() => undefined) : undefined;
  const texts = await readBlobs(project, [...(blobs?.values() ?? [])], (text) => text, work);
  const isThere = (name: string): boolean => texts.get(blobs?.get(name) ?? '') === all.get(name);
  const files = [...all].flatMap(([name, text]) => (isThere(name) ? [] : { name, text }));
  const sent = files.flatMap(({ name }) => findings.get(name) ?? []);
  const removed = [...(blobs?.keys() ?? [])].filter((name) => !all.has(name)).length;
  const ref = REMOTE_REFS + member;
  const hash = sha256(JSON.stringify([remote, ref, known, [...all]]));
  return {
    outgoing: {
      remote,
      ref,
      files,
      summary: summarise(sent),
      sent: sent.length,
      unchanged: findings.size - sent.length,
      removed,
      hash,
    },
    member,
    all,
    base: blobs && known,
    // What was forgotten, or is masked better now, must not live on in the ref's history.
    keepsHistory: removed === 0 && isThere(FORMAT_NAME),
  };
}

/** The name of this clone's ref. */
async function ownMember(project: Project): Promise<string> {
  const person = await ownPerson(project);
  if (person) return `${person}-${cloneMark(project)}`;
  throw new ForgeError(
    'refused',
    'Git has no address for you, by which Forge tells people apart. Set `git config user.email`.',
  );
}

/** By the name of its file. Imported conversations, and colleagues' from git, are not this person's to share. */
async function ownFindings({ project, work }: Context): Promise<Map<string, ReturnType<typeof findingsOf>>> {
  const isForeign = isForeignConversation(project.store);
  const clues = (await loadClues(project, work)).filter(
    ({ conversation }) => !isForeign(conversation) && conversation.toolCalls > 0,
  );
  const prompts: string[] = [];
  const accounts = new Set([basename(project.userHome), ...(await ownNames(project))]);
  for (const { conversation } of clues) {
    for (const event of loadConversation(project, conversation.id)?.events ?? [])
      if (event.type === 'prompt') prompts.push(event.text);
    accounts.add(/[\\/](?:home|Users)[\\/]+([^\\/]+)/.exec(conversation.root ?? '')?.[1] ?? '');
    await checkpoint(work);
  }
  const recurring = new Set(readMinedLessons(project).flatMap(({ trigger }) => trigger?.causes[0] ?? []));
  const screen = new Screen(prompts, [...accounts], (path) => existsSync(join(project.root, path)));
  return new Map(
    clues
      .slice(-MOST_CONVERSATIONS)
      .map(({ conversation, failures }) => [
        `${pooledId(conversation.id)}.json`,
        findingsOf({ conversation, found: failures }, screen, recurring),
      ]),
  );
}
