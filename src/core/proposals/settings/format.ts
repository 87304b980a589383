export const SERVER_NAME = 'forge-reflect';

/** What Forge has in a settings file: its server's keys, or its groups of hooks by event. */
export type OwnEntry = Record<string, unknown>;

/** One kind of agent's settings file. Each method throws a `MalformedFile` for a text that is not of that kind. */
export interface SettingsFormat {
  /** A file that holds nothing. */
  blank: string;
  read(text: string, file: string): OwnEntry | undefined;
  /** Adds the entry to a text that has none. */
  append(text: string, file: string, entry: OwnEntry): string;
  /** A list or object that this empties goes too, unless `original` has it. */
  remove(text: string, file: string, original: string): string;
}
