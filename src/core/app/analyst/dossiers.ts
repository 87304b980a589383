// The three ways in: the analyst in the editor, an agent's chat and the command line.
import { DossierKind, excerptOf, readReply, type Dossier } from '../../analyst';
import { ForgeError } from '../../base';
import type { Context } from '../context';
import { NOTHING_NEW, describeTaken, prepare, take, type Prepared, type Taken } from './exchange';
import type { DossierRequest, Kind } from './kind';
import { INSTRUCTIONS } from './kinds/instructions';
import { LESSONS } from './kinds/lessons';
import { MUTATION } from './kinds/mutation';
import { REFLECTION } from './kinds/reflection';
import { SKILL } from './kinds/skill';
import { findExchange, logExchange } from './log';
import { sendDossier, type Consulted } from './send';

export const KINDS: Record<DossierKind, Kind> = {
  lessons: LESSONS,
  reflection: REFLECTION,
  skill: SKILL,
  mutation: MUTATION,
  instructions: INSTRUCTIONS,
};

export type Request = DossierRequest & { kind?: string };

/** Where a dossier goes when it is not sent to the analyst. */
export type Outlet = 'the command line' | "an agent's chat";

/** A dossier for a person to look at before it is sent. */
export function previewDossier(context: Context, request: Request = {}): Promise<Prepared> {
  return prepare(context, kindNamed(request.kind), request);
}

/** Sends the very dossier that the person agreed to. */
export async function deepen(context: Context, dossier: Prepared): Promise<Consulted> {
  const result = await sendDossier(context, kindNamed(dossier.asked?.kind), dossier);
  return result ?? { ok: false, note: context.analyst ? 'There is nothing new to ask.' : 'The analyst is off.' };
}

/** Gives out a dossier, and logs it, so that the person can see it and its answer can be checked. */
export async function handOutDossier(
  context: Context,
  request: Request,
  outlet: Outlet,
): Promise<Dossier & { isEmpty: boolean }> {
  const { asked, ...dossier } = await previewDossier(context, request);
  const last = findExchange(context.project)?.exchange;
  if (asked && !(last?.dossier.id === asked.id && last.provider === outlet && last.outcome === undefined))
    await logExchange(context.project, { purpose: asked.kind, provider: outlet, prompt: dossier.text, dossier: asked });
  return { ...dossier, isEmpty: !asked };
}

/** The text of a dossier that was given out. */
export function handedOut({ project }: Context, id: string): string {
  return requireExchange({ project }, id).exchange.prompt;
}

/** Takes a model's reply. One that names no dossier answers the latest. */
export async function answerDossier(
  context: Context,
  { text, file }: { text: string; file: string },
  outlet: Outlet,
): Promise<Taken> {
  const reply = readReply(text, file);
  if (reply.dossier === NOTHING_NEW.id) return { id: NOTHING_NEW.id, accepted: 0, refused: [], changes: [] };
  const { exchange, conclude } = requireExchange(
    context,
    typeof reply.dossier === 'string' ? reply.dossier : undefined,
  );
  const taken = await take(context, KINDS[exchange.dossier.kind], exchange.dossier, reply, outlet);
  await conclude({ reply: text, outcome: describeTaken(taken) });
  return taken;
}

function requireExchange(
  { project }: Pick<Context, 'project'>,
  id?: string,
): NonNullable<ReturnType<typeof findExchange>> {
  const found = findExchange(project, id);
  if (found) return found;
  const which = id === undefined ? 'no dossier' : `no dossier ${excerptOf(id)}`;
  throw new ForgeError(
    'not_found',
    `Forge has given out ${which} for ${project.name}, or no longer keeps it. Make a new one.`,
  );
}

function kindNamed(name = 'lessons'): Kind {
  const { data } = DossierKind.safeParse(name);
  if (data) return KINDS[data];
  throw new ForgeError(
    'wrong_call',
    `There is no dossier of ${excerptOf(name)}. The kinds are ${DossierKind.options.join(', ')}.`,
  );
}
