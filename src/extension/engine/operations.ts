import * as agents from '../agents/operations';
import * as analyst from '../analyst/operations';
import * as audit from '../audit/operations';
import * as briefing from '../briefing/operations';
import * as hints from '../hints/operations';
import * as history from '../history/operations';
import * as insights from '../insights/operations';
import * as lessons from '../lessons/operations';
import * as overview from '../overview/operations';
import * as proposals from '../proposals/operations';
import * as reflect from '../reflect/operations';
import * as skills from '../skills/operations';
import * as team from '../team/operations';
import * as upkeep from '../upkeep/operations';

/** Everything that the extension can ask of the core. Each feature exports its operations from `operations.ts`. */
export const OPERATIONS = {
  ...overview,
  ...lessons,
  ...history,
  ...hints,
  ...reflect,
  ...analyst,
  ...proposals,
  ...audit,
  ...skills,
  ...briefing,
  ...agents,
  ...insights,
  ...team,
  ...upkeep,
};

export type OperationName = keyof typeof OPERATIONS;
export type InputOf<N extends OperationName> = Parameters<(typeof OPERATIONS)[N]>[1];
export type ResultOf<N extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[N]>>;
