import { z } from 'zod';

/** How to recognise a landmine in a call. */
export const Trigger = z.looseObject({});
export type Trigger = z.infer<typeof Trigger>;
