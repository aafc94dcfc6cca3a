import { assess } from '../../model/assessment';
import { assessmentJson, compactAssessment } from './assess-json';
import { map, command } from './command';
import { reportAsText } from '../report-text';

export const ASSESS = command({
  summary: 'Report on a map. Changes nothing.',
  inputs: { map },
  readOnly: true,
  async run(input, { services }) {
    const assessment = assess(await (await services.openMap(input.map)).read(), Date.now());
    return {
      json: assessmentJson(assessment),
      compact: () => compactAssessment(assessment),
      text: () => reportAsText(assessment, input.map, Date.now()),
    };
  },
});
