// Runs every editor test, with one editor in which each file opens its own windows.
import { after } from 'node:test';
import { describeFolder } from '../suite';
import { shareEditor } from './support/editor';

after(shareEditor());
describeFolder('editor');
