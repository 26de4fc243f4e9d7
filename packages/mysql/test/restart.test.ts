import { member } from './member.js';
import { describeRestart } from './suites/restart.js';

await describeRestart(member);
