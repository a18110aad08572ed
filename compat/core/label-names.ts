export { foldLabelName as labelKey, labelNameProblem } from '../../src/core/labels';
