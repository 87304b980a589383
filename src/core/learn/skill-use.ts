import * as z from 'zod';
import { unique } from '../base';
import type { CallEvent, Conversation, ConversationEvent } from '../observe';
import { correctionIds } from './corrections/detect';

/** The stretch of a conversation in which one skill or persona was in charge. */
const SkillSpan = z.object({
  name: z.string(),
  kind: z.enum(['skill', 'persona']),
  eventId: z.string(),
  at: z.string(),
  /** When its last event happened, counting a correction that answered it. */
  until: z.string(),
  /** `loaded`: nothing was done with it. `missing`: the agent asked for a skill that does not exist. */
  outcome: z.enum(['succeeded', 'failed', 'loaded', 'missing']),
});
type SkillSpan = z.infer<typeof SkillSpan>;

export const SkillUse = z.object({ offered: z.array(z.string()), spans: z.array(SkillSpan) });
export type SkillUse = z.infer<typeof SkillUse>;

/** Which skills a conversation was offered, and how it went with those that it loaded. */
export function findSkillUse(conversation: Conversation): SkillUse {
  const { events } = conversation;
  let corrections: Set<string> | undefined;
  const corrects = (event: ConversationEvent): boolean => (corrections ??= correctionIds(conversation)).has(event.id);
  const spans = events.flatMap((event, index): SkillSpan[] => {
    if (event.type === 'skill-loaded') return [skillSpan(event, events.slice(index + 1), corrects)];
    if (event.type !== 'call') return [];
    if (event.action === 'agent') return personaSpan(event, events.slice(index + 1));
    const missing = event.action === 'skill' && /unknown skill|skill .{0,80}not found/i.test(event.output);
    return missing ? [{ ...startOf(event), name: event.input, kind: 'skill', outcome: 'missing' }] : [];
  });
  return { offered: unique(events.flatMap((event) => (event.type === 'skills-offered' ? event.names : []))), spans };
}

/** A skill is in charge until a person gives the next task. Other skills that it loads work for it. */
function skillSpan(
  load: Extract<ConversationEvent, { type: 'skill-loaded' }>,
  later: ConversationEvent[],
  corrects: (event: ConversationEvent) => boolean,
): SkillSpan {
  const inside: ConversationEvent[] = [];
  let corrected = false;
  for (const event of later) {
    if (load.subagent && event.subagent !== load.subagent) continue;
    if (event.type === 'skill-loaded' && event.name === load.name) break;
    // The command that loads a skill may be recorded just after the load.
    if (event.type === 'prompt' && event.via !== 'answer' && event.at !== load.at) {
      corrected = corrects(event);
      if (corrected) inside.push(event);
      break;
    }
    inside.push(event);
  }
  const calls = inside.filter((event): event is CallEvent => event.type === 'call' && event.action !== 'skill');
  const used = calls.length > 0 || inside.some((event) => event.type === 'reply');
  const failed =
    corrected ||
    inside.some((event) => event.type === 'interruption') ||
    ['failed', 'rejected', 'denied'].includes(calls.at(-1)?.status ?? 'ok');
  return {
    ...startOf(load),
    name: load.name,
    kind: 'skill',
    until: inside.at(-1)?.at ?? load.at,
    outcome: !used ? 'loaded' : failed ? 'failed' : 'succeeded',
  };
}

/** A named subagent is in charge until the main thread speaks again. */
function personaSpan(call: CallEvent, later: ConversationEvent[]): SkillSpan[] {
  const name = call.args?.subagent_type;
  if (!name) return [];
  const resumed = later.findIndex((event) => !event.subagent && (event.type === 'reply' || event.type === 'prompt'));
  const last = later.slice(0, resumed < 0 ? undefined : resumed).findLast((event) => event.subagent);
  const outcome = call.status === 'ok' ? 'succeeded' : call.status === 'failed' ? 'failed' : 'loaded';
  return [{ ...startOf(call), name, kind: 'persona', until: last?.at ?? call.at, outcome }];
}

function startOf({ id, at }: ConversationEvent): Pick<SkillSpan, 'eventId' | 'at' | 'until'> {
  return { eventId: id, at, until: at };
}
