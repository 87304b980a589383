import type { Conversation } from '../../observe/transcripts/conversation';

const CUES = /^no\b|\b(?:don'?t|instead|wrong|still fail\w*|why did you|revert|i said)\b/i;

/** The ids of the prompts in which a person redirected the agent. */
export function correctionIds(conversation: Pick<Conversation, 'events'>): Set<string> {
  const prompts = conversation.events.filter((event) => event.type === 'prompt');
  return new Set(prompts.filter(({ via, text }) => via === 'rejection' || CUES.test(text)).map(({ id }) => id));
}
