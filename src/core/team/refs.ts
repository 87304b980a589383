// Where findings are kept in git, and whose they are.
import { randomUUID } from 'node:crypto';
import { ForgeError, oneLine, shortHash } from '../base';
import { runGit } from '../observe';
import type { Project } from '../store';

/** On the remote. No clone fetches these unasked, and no branch list shows them. */
export const REMOTE_REFS = 'refs/forge/findings/';
/** In a clone, as they were last fetched or pushed. */
export const LOCAL_REFS = 'refs/forge/team/';

/** In Forge's home. */
const MACHINE = 'machine.txt';

/** A person, then one of their clones, so that their two machines do not overwrite each other. */
export const MEMBER = /^[0-9a-f]{12}-[0-9a-f]{6}$/;

export function personOf(member: string): string {
  return member.slice(0, 12);
}

/** Undefined when git has no address for the user. */
export async function ownPerson(project: Project): Promise<string | undefined> {
  const email = await configured(project, 'user.email');
  return email === '' ? undefined : shortHash('person', email.toLowerCase());
}

/** The words of the name under which the user commits. */
export async function ownNames(project: Project): Promise<string[]> {
  return (await configured(project, 'user.name')).split(' ');
}

/** Tells a person's clones apart, also on machines whose paths are the same. It outlasts a Forget, so that sharing again replaces the ref. */
export function cloneMark({ key, home }: Project): string {
  if (!home.exists(MACHINE)) home.writeText(MACHINE, `${randomUUID()}\n`);
  return shortHash(key, home.readText(MACHINE)?.trim() ?? '').slice(0, 6);
}

export interface Remote {
  name: string;
  /** Where a push goes, without any login. */
  address: string;
}

/** The remote that `forge.remote` names in git's configuration, or else `origin`, or else the only one. */
export async function teamRemote(project: Project): Promise<Remote> {
  if (!project.repository)
    throw new ForgeError('refused', 'Findings are shared through git, and this is no repository.');
  const [chosen, listed] = await Promise.all([configured(project, 'forge.remote'), runGit(project, ['remote'])]);
  const names = listed.split('\n').filter(Boolean);
  const name = chosen || (names.length === 1 ? (names[0] ?? '') : 'origin');
  if (!names.includes(name)) {
    const remedy =
      names.length === 0 ? 'Add one with `git remote add`' : 'Choose one with `git config forge.remote NAME`';
    throw new ForgeError(
      'refused',
      `This repository has no remote named ${name} to share findings through. ${remedy}.`,
    );
  }
  const addresses = await runGit(project, ['remote', 'get-url', '--push', '--all', '--', name]);
  return { name, address: withoutLogin(addresses.trim().split('\n').join(' and ')) };
}

export function withoutLogin(text: string): string {
  return text.replace(/(?<=https?:\/\/)[^/\s]*@/g, '');
}

/** The object that each local ref points to, by the rest of its name. */
export async function localRefs(project: Project): Promise<Map<string, string>> {
  const listed = await runGit(project, ['for-each-ref', '--format=%(objectname) %(refname)', LOCAL_REFS]);
  return refsIn(listed, LOCAL_REFS);
}

export function refsIn(listing: string, prefix: string): Map<string, string> {
  const rows = [...listing.matchAll(/^([0-9a-f]+)\s+(\S+)$/gm)];
  return new Map(
    rows.flatMap(([, id = '', ref = '']) => (ref.startsWith(prefix) ? [[ref.slice(prefix.length), id]] : [])),
  );
}

export async function deleteLocalRefs(project: Project, members: readonly string[]): Promise<void> {
  const input = members.map((member) => `delete ${LOCAL_REFS}${member}\n`).join('');
  if (input) await runGit(project, ['update-ref', '--stdin'], { input });
}

async function configured(project: Project, name: string): Promise<string> {
  return oneLine(await runGit(project, ['config', '--get', name], { answers: [1] }));
}
