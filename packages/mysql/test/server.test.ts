import { member } from './member.js';
import { describeMember } from './suites/index.js';

await describeMember(member);
