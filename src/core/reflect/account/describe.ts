import { count, duration, sum } from '../../base';
import type { Cost, EpisodeFriction } from './account';

/** From its first key to its last bracket, or else to the end of the code span or quotation that cut it short. */
const JSON_TEXT = /\[?\{ ?\\?"[\w-]+\\?": ?(?:[^`”]*[}\]](?![^`”]*…)|[^`”]*)/g;
const HASH =
  /(?<![\w-])(?=[a-f-]*\d)(?=[\d-]*[a-f])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{7,64})(?![\w-])/g;

/** Without hashes and JSON, which nobody reads. The evidence has them. */
export function forPeople(text: string): string {
  return text
    .replace(JSON_TEXT, (json) => /"(?:message|error)\\?": ?\\?"([^"\\]+)/.exec(json)?.[1] ?? '…')
    .replace(HASH, '…');
}

export function describeRoadblock({ text, count: times, kind, resolution, lostMs }: EpisodeFriction): string {
  // A single failure is mostly got round in some way that leaves no trace.
  const isOpen = kind === 'wedge' || lostMs !== undefined;
  const ending = resolution ? ` Cleared by: ${resolution}` : isOpen ? ' Nothing was seen to clear it.' : '';
  return `${text.replace(/\.$/, '')}${times > 1 && !text.includes(`${times} times`) ? ` (${times} times)` : ''}.${ending}`;
}

/** The facts of what an episode cost, leaving out those that its kind does not reveal. */
export function describeCost(cost: Cost): string[] {
  const { wallMs, activeMs, prompts, calls, failedCalls, subagents, tokens } = cost;
  const { dollars = {}, dollarsBySkill = dollars, iterations = {} } = cost;
  const shares = (amounts: Record<string, number>, show: (amount: number) => string): string =>
    Object.entries(amounts)
      .map(([name, amount]) => `${name} ${show(amount)}`)
      .join(', ');
  const [spent, iterated] = [sum(Object.values(dollars)), sum(Object.values(iterations))];
  // Where each phase ran one skill, the two lists would say the same.
  const skillsDiffer = Object.values(dollarsBySkill).join() !== Object.values(dollars).join();
  const bySkill = skillsDiffer ? `; by skill ${shares(dollarsBySkill, price)}` : '';
  return [
    wallMs > 0 &&
      (wallMs > 1.5 * activeMs && activeMs > 0
        ? `${duration(activeMs)} of work over ${duration(wallMs)}`
        : duration(wallMs)),
    prompts > 0 && count(prompts, 'prompt'),
    calls > 0 && `${count(calls, 'tool call')}${failedCalls > 0 ? ` (${failedCalls} failed)` : ''}`,
    subagents > 0 && count(subagents, 'subagent'),
    tokens &&
      `${count(tokens.input + tokens.output, 'token')}${tokens.cached > 0 ? ` and ${count(tokens.cached, 'cached token')}` : ''}`,
    spent > 0 && `${price(spent)} (${shares(dollars, price)}${bySkill})`,
    iterated > 0 && `${count(iterated, 'iteration')} (${shares(iterations, String)})`,
    describeModels(cost),
  ].filter((fact) => typeof fact === 'string');
}

/** Each model with its share of the cost, unless one model had all of it. */
function describeModels({ models = [], tokensByModel = {}, dollarsByModel = {} }: Cost): string | undefined {
  const [tokens, dollars] = [new Map(Object.entries(tokensByModel)), new Map(Object.entries(dollarsByModel))];
  const withShare = (model: string): string => {
    const [used, paid] = [tokens.get(model), dollars.get(model)];
    const share = [...(used ? [count(used.input + used.output, 'token')] : []), ...(paid ? [price(paid)] : [])];
    return share.length > 0 ? `${model} (${share.join(', ')})` : model;
  };
  return models.length > 1 ? models.map(withShare).join(' and ') : models[0];
}

function price(amount: number): string {
  return `$${amount.toFixed(2)}`;
}
