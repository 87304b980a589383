import * as z from 'zod';
import type { Evidence } from '../../src/core/app';

/** A page that is only read: a hotspot, the suppressed failures, Forge's status. */
export interface Report {
  title: string;
  intro: string;
  sections: ReportSection[];
}

export interface ReportSection {
  title: string;
  text?: string;
  rows?: [name: string, value: string][];
  lessons?: { id: string; title: string }[];
  evidence?: Evidence[];
  /** How many excerpts to show before folding the rest. */
  evidenceShown?: number;
}

export const FromReport = z.never();
