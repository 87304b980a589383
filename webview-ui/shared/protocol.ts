import * as z from 'zod';

/** What a page shows. It is saved with the page, so that the page comes back after a window reload. */
export const Place = z.object({ folder: z.string(), subject: z.string() });
export type Place = z.infer<typeof Place>;

/** From any page. `body` is checked against that page's own schema. Pages send ids, never commands. */
export const FromPage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('message'), body: z.unknown() }),
  z.object({ type: z.literal('open-evidence'), ref: z.string() }),
  z.object({ type: z.literal('open-lesson'), lessonId: z.string() }),
]);
export type FromPage = z.infer<typeof FromPage>;

/** The host answers `ready`, and follows every change, with the whole state. Each `message` gets one `handled`. */
export type ToPage<State> =
  | { type: 'state'; place: Place; state: State }
  | { type: 'failed'; message: string }
  | { type: 'handled'; error?: string };
