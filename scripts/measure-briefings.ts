// node --import tsx scripts/measure-briefings.ts [--list] REPO STORE [REPO STORE]...
// Briefs the first request of each scanned conversation, and counts the warnings that it then had use for.
import { parseArgs } from 'node:util';
import { briefFor } from '../src/core/app/briefing/briefing';
import type { Warning } from '../src/core/brief/briefing';
import { covers } from '../src/core/brief/relevance';
import { commandsOfLesson } from '../src/core/learn/landmines/commands';
import { readLessons } from '../src/core/learn/catalogue';
import { readHotspots } from '../src/core/learn/history/hotspots';
import { isOpportunity } from '../src/core/learn/landmines/match';
import type { Lesson } from '../src/core/learn/lesson';
import type { Conversation } from '../src/core/observe/transcripts/conversation';
import { listConversations, loadConversation } from '../src/core/observe/transcripts/digests';
import { openProject, type Project } from '../src/core/store/project';

/** The conversation `met` the lesson, or it `touched` one of its commands or changed one of its files. */
type Use = 'met' | 'touched' | 'none';

const { values, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
if (positionals.length === 0 || positionals.length % 2 > 0) {
  console.error('Usage: node --import tsx scripts/measure-briefings.ts [--list] REPO STORE [REPO STORE]...');
  process.exit(2);
}

const all: Use[][] = [];
for (let index = 0; index < positionals.length; index += 2) {
  const [folder = '', storePath] = positionals.slice(index);
  const tasks = measure(openProject({ folder, storePath, env: process.env }));
  all.push(...tasks);
  report(folder, tasks);
}
report('All', all);

function measure(project: Project): Use[][] {
  const [lessons, hotspots] = [readLessons(project), readHotspots(project)];
  return listConversations(project).flatMap(({ id }) => {
    const conversation = loadConversation(project, id);
    const task = conversation?.toolCalls ? firstRequest(conversation) : undefined;
    if (!conversation || task === undefined) return [];
    const judge = (warning: Warning): Use => {
      const lesson = lessons.find((each) => each.id === warning.id);
      const paths = lesson?.paths ?? hotspots.flatMap((each) => (`hotspot:${each.id}` === warning.id ? each.path : []));
      const use = useOf(conversation, lesson, paths);
      if (values.list) console.log([use, id, warning.id, warning.title, JSON.stringify(task.slice(0, 200))].join('\t'));
      return use;
    };
    return [briefFor({ project }, { task }).warnings.map(judge)];
  });
}

/** A bare slash command is no request, and an approved plan is one. */
function firstRequest({ events }: Conversation): string | undefined {
  return events.flatMap((event) => {
    if (event.subagent || (event.type !== 'prompt' && event.type !== 'task')) return [];
    return /^\/\S+$/.test(event.text.trim()) ? [] : event.text;
  })[0];
}

function useOf({ id, events, changedFiles }: Conversation, lesson: Lesson | undefined, paths: string[]): Use {
  if (lesson?.sightings.some(({ conversationId }) => conversationId === id)) return 'met';
  const trigger = lesson?.trigger && { ...lesson.trigger, subjects: commandsOfLesson(lesson), attempts: [] };
  const ran = trigger && events.some((event) => event.type === 'call' && isOpportunity(trigger, event));
  return ran || changedFiles.some((file) => covers({ paths }, file)) ? 'touched' : 'none';
}

function report(name: string, tasks: Use[][]): void {
  const uses = tasks.flat();
  const [met, useful] = [uses.filter((use) => use === 'met').length, uses.filter((use) => use !== 'none').length];
  const share = Math.round((100 * useful) / Math.max(1, uses.length));
  const silent = tasks.filter((each) => each.length === 0).length;
  console.log(
    `${name}: ${tasks.length} tasks, ${silent} with no warning; ${uses.length} warnings, ${useful} useful (${share}%), ${met} met`,
  );
}
