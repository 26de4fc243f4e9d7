import { describeDialect } from '@querybasket/conformance';
import { subjectOf } from '../../mysql/test/family.js';
import { member } from './member.js';

describeDialect(await subjectOf(member));
