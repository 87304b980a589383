import type { CliCommand } from './command';
import { adviceIndexCommand } from './commands/advice-index';
import { afterConversationCommand } from './commands/after-conversation';
import { answerCommand, answersCommand } from './commands/answer';
import { auditCommand, tasksCommand } from './commands/audit';
import { briefCommand } from './commands/brief';
import { checkCommand } from './commands/check';
import { dossierCommand } from './commands/dossier';
import { episodesCommand } from './commands/episodes';
import { forgetCommand } from './commands/forget';
import { hookCommand } from './commands/hook';
import { importCommand } from './commands/import';
import { inspectCommand } from './commands/inspect';
import { lessonsCommand } from './commands/lessons';
import { mcpCommand } from './commands/mcp';
import { proposalsCommand } from './commands/proposals';
import { proposeCommand } from './commands/propose';
import { reflectCommand } from './commands/reflect';
import { replayCommand } from './commands/replay';
import { scanCommand } from './commands/scan';
import { skillsCommand } from './commands/skills';
import { statusCommand } from './commands/status';

/** In the order that `--help` lists them. */
export const COMMANDS: CliCommand<never>[] = [
  scanCommand,
  inspectCommand,
  lessonsCommand,
  briefCommand,
  episodesCommand,
  reflectCommand,
  dossierCommand,
  answerCommand,
  answersCommand,
  proposeCommand,
  proposalsCommand,
  skillsCommand,
  auditCommand,
  tasksCommand,
  checkCommand,
  replayCommand,
  importCommand,
  forgetCommand,
  statusCommand,
  hookCommand,
  mcpCommand,
  afterConversationCommand,
  adviceIndexCommand,
];
