import { memoryContenders } from '../contenders/memory.js';
import { MAX_MEGABYTES, type Contest, type Scenario } from '../scenario.js';

export default {
  title: 'Memory with one file, ordered output, a slow sink and large rows',
  runs: 1,
  async prepare({ rows, servers }): Promise<Contest> {
    const [, ...ways] = await memoryContenders(await servers.postgres(), rows, 1);
    return {
      contenders: ways.map(([, contender]) => contender),
      expected: {},
      targets: ways.map(([work, contender]) => ({ work, contender, maxMegabytes: MAX_MEGABYTES })),
    };
  },
} satisfies Scenario;
