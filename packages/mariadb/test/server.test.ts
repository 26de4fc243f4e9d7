import { describeMember } from '../../mysql/test/suites/index.js';
import { member } from './member.js';

await describeMember(member);
