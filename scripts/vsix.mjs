// Writes the .vsix after a build: npm run package [-- --pictures-url https://…]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { detailsPage } from './details-page.mjs';
import { ROOT, VSIX } from './setup.mjs';

const { values } = parseArgs({ options: { 'pictures-url': { type: 'string' } } });
const readmePath = 'dist/details.md';
writeFileSync(join(ROOT, readmePath), detailsPage(ROOT, values['pictures-url']));
await createVSIX({
  cwd: ROOT,
  packagePath: VSIX,
  readmePath,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
