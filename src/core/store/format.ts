// Apart from the store, so that hooks can check the format without loading zod.

/** Raise this, and add a migration, when a stored file changes in a way that this version would misread. */
export const STORE_FORMAT = 1;

export const FORMAT_FILE = 'store.json';
