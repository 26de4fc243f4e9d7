import { describeRestart } from '../../mysql/test/suites/restart.js';
import { member } from './member.js';

await describeRestart(member);
