// Alternatives for patterns, so that every reader of commands knows the same runners.

/** Each runs a script of `package.json` as `NAME run SCRIPT`. */
export const PACKAGE_MANAGERS = 'npm|pnpm|yarn|bun';

/** Each runs the program of a dependency. */
export const TOOL_RUNNERS = 'npx|bunx|pnpm exec';
