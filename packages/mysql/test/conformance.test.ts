import { describeDialect } from '@querybasket/conformance';
import { subjectOf } from './family.js';
import { member } from './member.js';

describeDialect(await subjectOf(member));
