import { memoryContenders } from '../contenders/memory.js';
import { MAX_MEGABYTES, type Contest, type Scenario } from '../scenario.js';

export default {
  title: 'Time and memory at ten times the size',
  runs: 1,
  optIn: true,
  async prepare({ rows, servers }): Promise<Contest> {
    const server = await servers.postgres();
    const small = await memoryContenders(server, rows, 1);
    const large = await memoryContenders(server, rows, 10);
    const pairs = small.map(([work, against], index) => ({ work, against, contender: large[index]![1] }));
    return {
      contenders: pairs.flatMap(({ against, contender }) => [against, contender]),
      expected: {},
      targets: pairs.flatMap(({ work, against, contender }) => {
        const tenfold = { work: `${work}, ten times the size`, contender, against };
        return [
          { work, contender: against, maxMegabytes: MAX_MEGABYTES },
          { ...tenfold, maxRatio: 11 },
          { ...tenfold, maxMemoryRatio: 1.2 },
        ];
      }),
    };
  },
} satisfies Scenario;
