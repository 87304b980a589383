import { ForgeError } from '../../../base';
import { eventRef } from '../../../learn';
import { conversationsOf, readEpisodesAndMerged, type Episode } from '../../../observe';
import { REFLECTION_FORM, ReflectionKey, checkRefinements, reflectionEvidence } from '../../../reflect';
import type { Context } from '../../context';
import { publish } from '../../publish';
import { beginReflection, readByRules } from '../../reflections/begin';
import { requireEpisode } from '../../reflections/episodes';
import { readSession, saveSession, withEpisodeLock } from '../../reflections/sessions';
import type { Kind } from '../kind';
import { consult, whyUnused } from '../send';

/** One episode seldom needs more, and a default day's budget then covers several. */
const USUAL_TOKENS = 16_000;

/** The judgement, the questions and the dead ends of one episode. */
export const REFLECTION: Kind<ReflectionKey> = {
  name: 'reflection',
  form: REFLECTION_FORM,
  key: ReflectionKey,

  async gather({ project }, { subject = readEpisodesAndMerged(project)[0]?.id, tokens }, room) {
    if (subject === undefined) throw new ForgeError('not_found', `${project.name} has no episode yet. Scan it first.`);
    const episode = requireEpisode(project, subject);
    const conversations = conversationsOf(project, episode);
    const key = reflectionEvidence(
      (await readByRules(project, episode)).session,
      conversations,
      tokens ? room : USUAL_TOKENS,
    );
    const refs = conversations.map(({ id }) => eventRef(id, ''));
    return { evidence: key.evidence, key: { ...key, refs }, subject: episode.id };
  },

  check: (_context, checking, key) => checkRefinements(checking, key),

  async apply({ project }, subject = '') {
    const episode = readEpisodesAndMerged(project).find(({ id }) => id === subject);
    // A finished reflection stays as it is until somebody reflects again.
    if (episode && !readSession(project, subject)?.result) await beginReflection(project, episode);
  },
};

/** Has the analyst refine the reflection whose form is open. When it cannot, the form says why. */
export async function refineReflection(context: Context, episodeId: string): Promise<void> {
  const { project } = context;
  const episode = requireEpisode(project, episodeId);
  const note = await consultOn(context, episode);
  if (note === undefined) return;
  await withEpisodeLock(project, episode.id, () => {
    const session = readSession(project, episode.id);
    if (session && !session.result) saveSession(project, { ...session, analyst: { refined: false, note } });
  });
  await publish(project);
}

/** Gives the reason when the analyst was asked to no avail. */
export async function consultOn(context: Context, { id }: Episode): Promise<string | undefined> {
  const result = await consult(context, REFLECTION, { subject: id });
  return result && whyUnused(result);
}
