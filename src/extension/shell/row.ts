/** A badge has room for two characters. */
export const LARGEST_BADGE = 99;

/** One row of a tree view, as plain data that an operation can build. All text is shown as text. */
export interface Row {
  /** Unique in its tree and stable, so that folding and selection survive a refresh. */
  id: string;
  label: string;
  /** What the sidebar shows instead, as plain text, where the label is too long to tell it from its neighbours. */
  shown?: string;
  description?: string;
  /** What the badge says, for a screen reader and a picker. */
  spoken?: string;
  tooltip?: string;
  /** A count at the row's right edge, where a long label cannot push it out of sight. */
  badge?: number;
  /** A codicon's name. */
  icon?: string;
  /** A theme colour's id. */
  color?: string;
  /** Matched by `viewItem` in the manifest's menus. */
  context?: string;
  /** The id of what the row stands for. Its commands get it through {@link subjectOf}. */
  subject?: string;
  /** Run on a click, with the subject as its argument. */
  command?: string;
  children?: Row[];
  expanded?: boolean;
}

/** A command's argument is an id when a click or a link ran it, a row when a menu did, and missing from the palette. */
export function subjectOf(argument: unknown): string | undefined {
  const subject =
    typeof argument === 'object' && argument !== null && 'subject' in argument ? argument.subject : argument;
  return typeof subject === 'string' ? subject : undefined;
}
