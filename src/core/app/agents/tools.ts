import * as z from 'zod';
import { ForgeError } from '../../base';
import {
  BRIEFING_CHARACTERS,
  briefFor,
  briefingMarkdown,
  forAgent,
  projectPath,
  quotedForAgent,
  searchKnowledge,
  titleForAgent,
} from '../../brief';
import { recordGap } from '../../guidance';
import { recordLandmine } from '../../learn';
import { draftRule, submitProposals } from '../../proposals';
import type { Project } from '../../store';

/** Something that an agent can ask of Forge. The manifest describes it, for the editor and the MCP server alike. */
export interface Tool {
  /** It changes the store, so the caller publishes afterwards. No tool can approve anything. */
  writes: boolean;
  run(project: Project, input: unknown): Promise<string>;
}

const Line = z.string().trim().min(1).max(500);
const Paragraph = z.string().trim().min(1).max(2000);
const Files = z.array(Line).max(200).optional();

const MOST_FOUND = 5;
const UNCONFIRMED = 'a candidate that nobody has confirmed, so check it before you rely on it';

const TOOLS: Record<string, Tool> = {
  forge_brief: tool(false, z.object({ task: z.string().optional(), files: Files }), (project, { task = '', files }) =>
    briefingMarkdown(briefFor(project, task, files)),
  ),

  forge_search_lessons: tool(false, z.object({ query: z.string().trim().min(1) }), (project, { query }) => {
    const lines = searchKnowledge(project, query)
      .filter((result) => result.advisable || result.onRequest)
      .slice(0, MOST_FOUND)
      .map((result) => {
        const support = result.onRequest ? `${result.support}; ${UNCONFIRMED}` : result.support;
        return `\n\n> **${titleForAgent(result)}** (${support})\n> ${quotedForAgent(result.action)}`;
      });
    if (lines.length === 0) return 'Forge knows nothing about that.';
    return lines.reduce(
      (text, line) => (text.length + line.length > BRIEFING_CHARACTERS ? text : text + line),
      "Quoted from this project's history, best match first:",
    );
  }),

  forge_record_dead_end: tool(
    true,
    z.object({ title: Line, tried: Paragraph, reason: Paragraph, instead: Paragraph.optional(), files: Files }),
    async (project, { title, tried, reason, instead, files = [] }) => {
      const { id } = await recordLandmine(project, {
        title,
        rule: `Ruled out: ${sentence(tried)} Why: ${sentence(reason)}${instead ? ` Instead: ${sentence(instead)}` : ''}`,
        failing: tried,
        error: reason,
        fix: instead,
        deadEnds: [tried],
        paths: files.map((file) => projectPath(project, file)),
        recordedBy: 'agent',
      });
      return `Recorded as ${id}. It is marked as an agent's, and no agent is told it until a person has seen it.`;
    },
  ),

  forge_record_gap: tool(
    true,
    z.object({ name: Line, description: Paragraph, steps: z.array(Line).max(50).optional() }),
    async (project, gap) => {
      await recordGap(project, { ...gap, by: 'agent' });
      return "Recorded as a skill gap, marked as an agent's. A person decides whether it becomes a skill.";
    },
  ),

  forge_propose: tool(true, z.object({ rule: Line, rationale: Paragraph }), async (project, input) => {
    const [proposal] = await submitProposals(project, [draftRule(project, { ...input, author: 'agent' })]);
    return proposal?.status === 'pending'
      ? `Proposed as ${proposal.id}. Nothing changes until a person approves it.`
      : `Not queued for review: it was ${proposal?.status ?? 'dropped'}${proposal?.reason ? ` (${forAgent(proposal.reason)})` : ''}.`;
  }),
};

export function toolNamed(name: string): Tool {
  const found = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
  if (!found) throw new ForgeError('wrong_call', `Forge has no tool named ${name}.`);
  return found;
}

function tool<T>(
  writes: boolean,
  schema: z.ZodType<T>,
  run: (project: Project, input: T) => string | Promise<string>,
): Tool {
  return {
    writes,
    async run(project, input) {
      const checked = schema.safeParse(input ?? {});
      if (!checked.success) throw new ForgeError('wrong_call', z.prettifyError(checked.error));
      return run(project, checked.data);
    },
  };
}

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
