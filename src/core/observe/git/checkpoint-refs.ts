// The refs on which the Entire command line keeps agents' transcripts. They are no part of the project's history.
const BRANCH = String.raw`^refs/(?:heads|remotes/.+?)/entire/`;
/** Work in progress: a snapshot of the working tree, named after the commit that it started from. */
const SHADOW = new RegExp(String.raw`${BRANCH}[0-9a-f]{7,40}(?:-[0-9a-f]{6})?$`);
const COMMITTED = new RegExp(String.raw`${BRANCH}(?:checkpoints/.+|sessions(?:/v\d+)?)$|^refs/entire/checkpoints/`);

/** Every such ref lies below one of these. */
export const CHECKPOINT_PLACES = ['refs/entire', 'refs/heads/entire', 'refs/remotes'];

export function isCheckpointRef(name: string): boolean {
  return COMMITTED.test(name) || isShadowRef(name);
}

export function isShadowRef(name: string): boolean {
  return SHADOW.test(name);
}
