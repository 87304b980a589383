import * as z from 'zod';
import type { Activity, Evidence, RuleApproval, Scorecard } from '../../src/core/app';

export interface InsightsState {
  project: string;
  /** The page sorts these into periods, since over SSH or in a container only it knows the reader's time zone. */
  activities: Activity[];
  approvals: RuleApproval[];
  /** The period whose evidence is open. */
  opened: (Span & { evidence: Evidence[] }) | undefined;
  costliest: Bar[];
  /** Hotspots. Files count fixes and reverts, and folders count episodes, so each has a scale of its own. */
  files: Bar[];
  folders: Bar[];
  scorecards: Scorecard[];
  /** One sentence, once the user has asked for a replay. */
  replay: string | undefined;
}

export interface Bar {
  id: string;
  label: string;
  value: number;
  detail: string;
  candidate?: boolean;
}

const Span = z.object({ from: z.string(), until: z.string() });
export type Span = z.infer<typeof Span>;

export const FromInsights = z.discriminatedUnion('type', [
  /** Without a span, it closes the period that is open. */
  z.object({ type: z.literal('period'), span: Span.optional() }),
  z.object({ type: z.literal('hotspot'), id: z.string() }),
  z.object({ type: z.literal('reword'), lessonId: z.string() }),
  z.object({ type: z.literal('guard'), lessonId: z.string() }),
  z.object({ type: z.literal('replay') }),
]);
export type FromInsights = z.infer<typeof FromInsights>;
