declare const madeByAPerson: unique symbol;

/**
 * A person's click on Approve, Apply All or Undo, or their answer to `review` at a terminal. Nothing exports a way to
 * make one: those two handlers assert this type, and a test keeps them the only places.
 */
export interface Approval {
  readonly [madeByAPerson]: true;
  readonly direction: 'apply' | 'undo';
  readonly proposalIds: readonly string[];
  /** The hash of the plan that the person was shown. */
  readonly shownHash: string;
}
