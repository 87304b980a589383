// Writes the .vsix after a build, to the given path or else beside package.json.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { detailsPage } from './details-page.mjs';
import { ROOT, VSIX } from './setup.mjs';

const readmePath = 'dist/details.md';
writeFileSync(join(ROOT, readmePath), detailsPage(ROOT));
await createVSIX({
  cwd: ROOT,
  packagePath: process.argv[2] ?? VSIX,
  readmePath,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
