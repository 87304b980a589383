import type { z } from 'zod';
import type { Folder } from './folders';

/** An open page, as its definition sees it. */
export interface Page {
  readonly folder: Folder;
  /** The id of what it shows. */
  readonly subject: string;
  /** Turns the page to another subject. */
  show(subject: string): Promise<void>;
  close(): void;
}

export interface PageDefinition<State, Message> {
  messages: z.ZodType<Message>;
  /** Runs when the page opens, and again whenever the store changes while it is visible. */
  load(page: Page): Promise<State>;
  /** Listens for what makes the page out of date without changing the store's stamp. */
  watch?(folder: Folder, refresh: () => Promise<void>): { dispose(): void };
  title(state: State): string;
  /** A failure is shown in the page. */
  handle(message: Message, page: Page): unknown;
}
