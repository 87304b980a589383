import { LOADING_STARTED } from './shell/load-time';
import type * as vscode from 'vscode';
import { registerAgents } from './agents/register';
import { registerAnalyst } from './analyst/register';
import { registerBriefing } from './briefing/register';
import { registerHints } from './hints/register';
import { registerHistory } from './history/register';
import { registerInsights } from './insights/register';
import { registerLessons } from './lessons/register';
import { registerProposals } from './proposals/register';
import { registerReflect } from './reflect/register';
import { registerSkills } from './skills/register';
import { registerUpkeep } from './upkeep/register';
import { Forge } from './shell/forge';
import { registerBadges } from './shell/tree';

const LOADING_MS = performance.now() - LOADING_STARTED;

const FEATURES = [
  registerBadges,
  registerLessons,
  registerHistory,
  registerHints,
  registerReflect,
  registerAnalyst,
  registerProposals,
  registerSkills,
  registerBriefing,
  registerAgents,
  registerInsights,
  registerUpkeep,
];

/** Only registers things. Whatever reads a file or starts a thread waits until it is needed. */
export function activate(context: vscode.ExtensionContext): void {
  const started = performance.now();
  const forge = new Forge(context);
  for (const register of FEATURES) {
    try {
      register(forge);
    } catch (error) {
      void forge.showError(error);
    }
  }
  forge.log.info(`Activated in ${(LOADING_MS + performance.now() - started).toFixed(1)} ms`);
}
