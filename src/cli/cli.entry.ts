#!/usr/bin/env node
// Kept apart from the rest so that a hook call, which an agent waits for, loads only its own small bundle.
import { createRequire } from 'node:module';
import { programPath } from '../core/app';

createRequire(__filename)(programPath(process.argv[2] === 'hook' ? 'hook' : 'commands'));
