import { BaseSequencer } from 'vitest/node';

/** These take far longer than their size suggests. */
const SLOW =
  /\/(?:resident|every-door|examples|shipping|released-homes|durability|limits|provenance|commands)\.test\.js$/;

/** On a fresh clone Vitest knows no durations and goes by size, so a short but slow file would run last, and alone. */
export class SlowFilesFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ project, moduleId }) => project.name === 'main' && SLOW.test(moduleId);
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}
