declare const madeByReviewPage: unique symbol;

/**
 * A person's click on Approve, Apply All or Undo. Nothing exports a way to make one: the review page's handler
 * asserts this type, and a test keeps that the only place.
 */
export interface Approval {
  readonly [madeByReviewPage]: true;
  readonly direction: 'apply' | 'undo';
  readonly proposalIds: readonly string[];
  /** The hash of the plan that the page was showing. */
  readonly shownHash: string;
}
