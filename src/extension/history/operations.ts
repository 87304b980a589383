export { chronicleSummaryPath, closeOpenSprint, noteSavedChanges } from '../../core/app';
