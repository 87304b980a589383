import { buildId, shortHash } from '../../base';
import { breachesIn, findIgnored, watchedIn, type AuditFinding, type Watched } from '../../guidance';
import type { Evidence } from '../../learn';
import { loadConversation } from '../../observe';
import type { Inputs } from '../../proposals';
import type { Project } from '../../store';

const CACHE = 'breaches';

/** The lines that people wrote and agents break, as far as the lessons show. A scan needs no more. */
export async function ignoredInLessons(inputs: Inputs): Promise<AuditFinding[]> {
  const hasCures = inputs.lessons.some(({ cure }) => cure);
  return hasCures ? findIgnored(inputs.tree, await watchedLines(inputs), [], inputs.lessons) : [];
}

/** The same, by every call and prompt too. */
export async function readIgnored(project: Project, inputs: Inputs): Promise<AuditFinding[]> {
  const { conversations, instructions, tree, lessons } = inputs;
  const watched = conversations.length > 0 ? await watchedLines(inputs) : [];
  if (watched.length === 0) return [];

  // Finding a breach means reading every call, so each conversation's are kept until the lines change.
  const key = shortHash(buildId(), ...watched.map((each) => each.key + each.file.path));
  const known = project.store.readCache<Record<string, Record<string, Evidence>>>(CACHE, key) ?? {};
  const entries = conversations.map(({ id, revision, agent }) => {
    const name = `${id} ${revision}`;
    const told = known[name] ? [] : watched.filter(({ file }) => instructions.loads(agent, file.path));
    const conversation = told.length > 0 ? loadConversation(project, id) : undefined;
    return [name, known[name] ?? (conversation ? breachesIn(told, conversation) : {})] as const;
  });
  const isChanged = entries.length !== Object.keys(known).length || entries.some(([name]) => !known[name]);
  if (isChanged && project.trusted && !project.store.readOnlyReason)
    project.store.writeCache(CACHE, key, Object.fromEntries(entries));
  return findIgnored(
    tree,
    watched,
    entries.map(([, breaches]) => breaches),
    lessons,
  );
}

/** A rule that Forge wrote has its scorecard instead. */
async function watchedLines({ proposals, survey, instructions }: Inputs): Promise<Watched[]> {
  const own = new Set(
    proposals.flatMap(({ status, lessonId, rule }) => (status === 'applied' && lessonId ? rule?.text : [])),
  );
  return (await survey).files
    .filter(({ path }) => instructions.readersOf(path).length > 0)
    .flatMap(watchedIn)
    .filter(({ order }) => !own.has(order.passage.text));
}
