import * as z from 'zod';
import { ForgeError, type Problem } from '../../base';
import { forAgent, projectPath, searchMarkdown } from '../../brief';
import { recordGaps } from '../../formats';
import { findLesson, isOpen, isUnread, readLessons, recordLandmine, type LandmineRecord } from '../../learn';
import { locate, openProject, recordedStorePath, type Project, type ProjectOptions } from '../../store';
import { answerDossier } from '../analyst/dossiers';
import { reportTaken } from '../analyst/exchange';
import { dossierPart } from '../analyst/parts';
import { briefFor, searchLessons } from '../briefing/briefing';
import type { Context } from '../context';
import { draftRule } from '../proposals/rules';
import { submitProposals } from '../proposals/submit';
import { change } from '../publish';

/** Something that an agent can ask of Forge. The manifest describes it, for the editor and the MCP server alike. */
interface Tool {
  /** It changes the store. No tool can approve anything. */
  writes: boolean;
  run(project: Project, input: unknown): Promise<string>;
}

const Line = z.string().trim().min(1).max(500);
const Paragraph = z.string().trim().min(1).max(2000);
const Files = z.array(Line).max(200).optional();

const TOOLS: Record<string, Tool> = {
  forge_brief: tool(
    'none',
    z.object({ task: z.string().optional(), files: Files }),
    (project, request) => briefFor({ project }, request).markdown,
  ),

  forge_search_lessons: tool('none', z.object({ query: z.string().trim().min(1) }), (project, { query }) =>
    searchMarkdown(searchLessons({ project }, query)),
  ),

  forge_dossier: tool(
    'long',
    z.object({ kind: Line, id: Line, dossier: Line, part: z.number().int().min(1) }).partial(),
    (project, request) => dossierPart({ project, work: {} }, request),
  ),

  forge_answer: tool(
    'long',
    z.object({ answer: z.union([z.string(), z.looseObject({})]) }),
    async (project, { answer }) => {
      const text = typeof answer === 'string' ? answer : JSON.stringify(answer);
      return reportTaken(await answerDossier({ project, work: {} }, { text, file: 'The answer' }, "an agent's chat"));
    },
  ),

  forge_record_dead_end: tool(
    'short',
    z.object({ title: Line, tried: Paragraph, reason: Paragraph, instead: Paragraph.optional(), files: Files }),
    (project, { title, tried, reason, instead, files = [] }) => {
      const record: LandmineRecord = {
        title,
        rule: `Ruled out: ${sentence(tried)} Why: ${sentence(reason)}${instead ? ` Instead: ${sentence(instead)}` : ''}`,
        failing: tried,
        error: reason,
        fix: instead,
        deadEnds: [tried],
        paths: files.map((file) => projectPath(project.root, file)),
        recordedBy: 'agent',
      };
      const { id } = recordLandmine(project, record);
      const known = findLesson(readLessons(project), id);
      if (known && !isOpen(known))
        return `Already recorded as ${id}, which a person has ${known.status}. Only they can reopen it, so tell them if it still holds.`;
      if (known && !isUnread(known)) return `Already recorded as ${id}, and a person has seen it.`;
      return `Recorded as ${id}. It is marked as an agent's, and no agent is told it until a person has seen it.`;
    },
  ),

  forge_record_gap: tool(
    'short',
    z.object({ name: Line, description: Paragraph, steps: z.array(Line).max(50).optional() }),
    (project, gap) => {
      recordGaps(project.store, [{ ...gap, by: 'agent' }], project.now().toISOString());
      return "Recorded as a skill gap, marked as an agent's. A person decides whether it becomes a skill.";
    },
  ),

  forge_propose: tool('short', z.object({ rule: Line, rationale: Paragraph }), async (project, input) => {
    const [proposal] = await submitProposals(project, [draftRule(project, { ...input, author: 'agent' })]);
    return proposal?.status === 'pending'
      ? `Proposed as ${proposal.id}. Nothing changes until a person approves it.`
      : `Not queued for review: it was ${proposal?.status ?? 'dropped'}${proposal?.reason ? ` (${forAgent(proposal.reason)})` : ''}.`;
  }),
};

export function runAgentTool({ project }: Context, { name, input }: { name: string; input: unknown }): Promise<string> {
  return toolNamed(name).run(project, input);
}

/** For a server, which outlives many scans: the first of them may put the store somewhere else. */
export async function serveAgentTool(
  options: ProjectOptions,
  name: string,
  input: unknown,
): Promise<{ text: string; skipped: Problem[] }> {
  const project = openProject({
    ...options,
    storePath: options.storePath ?? recordedStorePath(locate(options.folder), options.env),
  });
  return { text: await toolNamed(name).run(project, input), skipped: project.store.problems };
}

export function toolNamed(name: string): Tool {
  const found = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
  if (!found) throw new ForgeError('wrong_call', `Forge has no tool named ${name}.`);
  return found;
}

/** A `short` write runs under the store's lock. A `long` one takes the locks that it needs. */
function tool<T>(
  write: 'none' | 'short' | 'long',
  schema: z.ZodType<T>,
  run: (project: Project, input: T) => string | Promise<string>,
): Tool {
  return {
    writes: write !== 'none',
    async run(project, input) {
      const checked = schema.safeParse(input ?? {});
      if (!checked.success) throw new ForgeError('wrong_call', z.prettifyError(checked.error));
      return write === 'short' ? change(project, () => run(project, checked.data)) : run(project, checked.data);
    },
  };
}

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
