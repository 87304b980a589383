import { LOADING_STARTED, readClocks } from './shell/load-time';
import type * as vscode from 'vscode';
import { registerAgents } from './agents/register';
import { registerAnalyst } from './analyst/register';
import { registerAudit } from './audit/register';
import { registerBriefing } from './briefing/register';
import { registerHints } from './hints/register';
import { registerHistory } from './history/register';
import { registerInsights } from './insights/register';
import { registerLessons } from './lessons/register';
import { registerOverview } from './overview/register';
import { registerProposals } from './proposals/register';
import { registerReflect } from './reflect/register';
import { registerSkills } from './skills/register';
import { registerTeam } from './team/register';
import { registerUpkeep } from './upkeep/register';
import { Forge } from './shell/forge';
import { registerBadges } from './shell/tree';

const LOADED = readClocks();

const FEATURES = [
  registerBadges,
  registerOverview,
  registerLessons,
  registerHistory,
  registerHints,
  registerReflect,
  registerAnalyst,
  registerProposals,
  registerAudit,
  registerSkills,
  registerBriefing,
  registerAgents,
  registerInsights,
  registerTeam,
  registerUpkeep,
];

/** Only registers things. Whatever reads a file or starts a thread waits until it is needed. */
export function activate(context: vscode.ExtensionContext): void {
  const started = readClocks();
  const forge = new Forge(context);
  for (const register of FEATURES) {
    try {
      register(forge);
    } catch (error) {
      void forge.showError(error);
    }
  }
  const ended = readClocks();
  const spent = (clock: keyof typeof ended): string =>
    (LOADED[clock] - LOADING_STARTED[clock] + ended[clock] - started[clock]).toFixed(1);
  const working = Number.isNaN(ended.working) ? '' : `, of which ${spent('working')} ms on the processor`;
  forge.log.info(`Activated in ${spent('elapsed')} ms${working}`);
}
