import * as z from 'zod';
import { day } from '../../base';
import type { Project } from '../../store';

/** In Forge's home rather than a project's store, because the budget is the user's, over all projects. */
const USAGE = 'analyst/usage.json';
const Usage = z.object({ day: z.string(), tokens: z.number().nonnegative() });

/**
 * Takes tokens from today's budget before a request, so that windows asking at once cannot overdraw it together.
 * Gives the function that replaces the estimate by what was really used, or undefined when too little is left.
 */
export async function reserveTokens(
  project: Project,
  estimate: number,
  dailyTokens: number,
): Promise<((used: number) => Promise<void>) | undefined> {
  const reservedOn = today(project);
  const granted = await project.home.withLock(() => {
    const tokens = tokensUsedToday(project) + estimate;
    if (tokens <= dailyTokens) project.home.writeJson(USAGE, { day: reservedOn, tokens });
    return tokens <= dailyTokens;
  }, 'analyst');
  if (!granted) return undefined;

  return (used) =>
    project.home.withLock(() => {
      if (today(project) !== reservedOn) return;
      const tokens = Math.max(0, tokensUsedToday(project) - estimate + used);
      project.home.writeJson(USAGE, { day: reservedOn, tokens });
    }, 'analyst');
}

/** Throws when the file is malformed, since reading it as empty would lift the limit. */
export function tokensUsedToday(project: Project): number {
  const usage = project.home.readJson(USAGE, Usage);
  return usage?.day === today(project) ? usage.tokens : 0;
}

function today(project: Project): string {
  return day(project.now().toISOString());
}
