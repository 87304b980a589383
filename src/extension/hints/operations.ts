export { fileLandmines, readdedWarnings } from '../../core/app';
