import { checkoutIndex } from '../../core/app';
import type { CliCommand } from '../command';

export const adviceIndexCommand: CliCommand = {
  usage: 'advice-index',
  description: "the advice with this checkout's shared lessons, which a hook asks for when they have changed",
  internal: true,
  run: ({ project }) => ({ text: checkoutIndex(project) }),
};
