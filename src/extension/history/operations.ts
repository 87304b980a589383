export { chronicleSummaryPath, closeOpenSprint, noteSavedChanges, returnedLandmines } from '../../core/app';
