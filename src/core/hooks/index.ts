// How each agent calls a hook, is answered, and is set up to do so. Hooks load this, so nothing here may load zod.
export { callOf } from './call';
export { GUARD_NOTICE, type HookAnswer, type HookSettings } from './client';
export { HOOK_CLIENTS } from './clients/all';
export { holdsFirstHookLine, isHookLine, shellWord, type Launcher } from './command-line';
export { identityOf, parseHookInput, replyTo, replyToUnread, type HookInput } from './input';
