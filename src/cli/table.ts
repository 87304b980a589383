import type { CliCommand } from './command';
import { adviceIndexCommand } from './commands/advice-index';
import { afterConversationCommand } from './commands/after-conversation';
import { answerCommand, answersCommand } from './commands/answer';
import { auditCommand, tasksCommand } from './commands/audit';
import { briefCommand } from './commands/brief';
import { checkCommand } from './commands/check';
import { confirmCommand } from './commands/confirm';
import { connectCommand, disconnectCommand } from './commands/connect';
import { dismissCommand, rejectCommand, reopenCommand, resolveCommand } from './commands/decide';
import { dossierCommand } from './commands/dossier';
import { episodesCommand } from './commands/episodes';
import { findingsCommand } from './commands/findings';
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
import { reportCommand } from './commands/report';
import { reviewCommand } from './commands/review';
import { scanCommand } from './commands/scan';
import { shareCommand } from './commands/share';
import { skillsCommand } from './commands/skills';
import { statusCommand } from './commands/status';

/** In the order that `--help` lists them. */
export const COMMANDS: CliCommand<never>[] = [
  scanCommand,
  inspectCommand,
  lessonsCommand,
  confirmCommand,
  dismissCommand,
  resolveCommand,
  reopenCommand,
  briefCommand,
  episodesCommand,
  reflectCommand,
  dossierCommand,
  answerCommand,
  answersCommand,
  proposeCommand,
  proposalsCommand,
  reviewCommand,
  rejectCommand,
  connectCommand,
  disconnectCommand,
  shareCommand,
  findingsCommand,
  skillsCommand,
  auditCommand,
  tasksCommand,
  checkCommand,
  replayCommand,
  reportCommand,
  importCommand,
  forgetCommand,
  statusCommand,
  hookCommand,
  mcpCommand,
  afterConversationCommand,
  adviceIndexCommand,
];
