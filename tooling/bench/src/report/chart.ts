import type { Summary } from './summary.js';
import { figure } from './tables.js';

const WIDTH = 860;
const MARGIN = 16;
const BAR_START = 340;
const LONGEST_BAR = 440;
const LINE = 20;
const GAP = 10;
const [OURS, THEIRS] = ['#0969da', '#8c959f'];

interface Group {
  work: string;
  /** Ours is first. */
  bars: Map<string, number>;
}

/** For each kind of work that is timed against something, the median seconds of every program, to its own scale. */
export function chart(summaries: readonly Summary[]): string {
  let y = MARGIN + LINE;
  const marks = [label(MARGIN, y, 'Median wall seconds: shorter is faster. Each group has its own scale.')];
  for (const { work, bars } of summaries.flatMap(groupsOf)) {
    marks.push(label(MARGIN, (y += LINE + GAP), work, ' font-weight="bold"'));
    const longest = Math.max(...bars.values());
    for (const [index, [name, seconds]] of [...bars].entries()) {
      const width = Math.round((LONGEST_BAR * seconds) / longest);
      y += LINE;
      marks.push(
        label(BAR_START - GAP, y, name, ' text-anchor="end"'),
        `<rect x="${BAR_START}" y="${y - 12}" width="${width}" height="15" fill="${index === 0 ? OURS : THEIRS}"/>`,
        label(BAR_START + width + GAP, y, `${figure(seconds)} s`),
      );
    }
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + MARGIN}" viewBox="0 0 ${WIDTH} ${y + MARGIN}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...marks,
    '</svg>\n',
  ].join('\n');
}

function groupsOf({ title, programs, figures }: Summary): Group[] {
  const groups = new Map<string, Group>();
  for (const { work = title, contender, against, measured } of figures) {
    if (against === undefined || measured === undefined) continue;
    const group = groups.get(contender) ?? { work, bars: new Map<string, number>() };
    for (const name of [contender, against])
      group.bars.set(name, programs.find((program) => program.name === name)!.seconds);
    groups.set(contender, group);
  }
  return [...groups.values()];
}

function label(x: number, y: number, text: string, attributes = ''): string {
  return `<text x="${x}" y="${y}"${attributes}>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;
}
