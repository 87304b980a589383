// The two things that Forge changes on a remote. Only a person, in the editor or at a terminal, leads here.
import { ForgeError } from '../../base';
import {
  cloneMark,
  deleteLocalRefs,
  deleteRemoteRefs,
  localRefs,
  ownPerson,
  personOf,
  pushFindings,
  readPool,
  remoteRefs,
  teamRemote,
} from '../../team';
import type { Context } from '../context';
import { readScanState } from '../scan/state';
import { takeInRefs } from './fetch';
import { prepareFindings, type Outgoing } from './outgoing';

declare const madeByPerson: unique symbol;

/** A person's yes to what they were shown. Nothing exports a way to make one, and a test lists the places that do. */
export interface Consent {
  readonly [madeByPerson]: true;
  readonly shownHash: string;
}

/** Pushes exactly what was shown. */
export async function shareFindings(context: Context, { shownHash }: Consent): Promise<Outgoing> {
  const { outgoing, member, all, base, keepsHistory } = await prepareFindings(context);
  if (outgoing.hash !== shownHash)
    throw new ForgeError(
      'changed_since_shown',
      'Your findings changed after they were shown, so nothing was sent. Read them again.',
    );
  await pushFindings(context.project, outgoing.remote, { member, files: all, base, keepsHistory }, context.work);
  return outgoing;
}

/** Deletes the person's refs, those from their other machines too, and gives how many there were. */
export async function withdrawFindings(context: Context): Promise<{ remote: string; withdrawn: number }> {
  const { project, work } = context;
  const remote = await teamRemote(project);
  const person = await ownPerson(project);
  // The second half of the name still tells this clone's ref after a change of address.
  const mark = `-${cloneMark(project)}`;
  const isOwn = (member: string): boolean => personOf(member) === person || member.slice(12) === mark;
  const members = [...(await remoteRefs(project, remote, work)).keys()].filter(isOwn);
  await deleteRemoteRefs(project, remote, members, work);
  await deleteLocalRefs(project, [...(await localRefs(project)).keys()].filter(isOwn));
  if (readScanState(project) && readPool(project)) await takeInRefs(context);
  return { remote: remote.name, withdrawn: members.length };
}
