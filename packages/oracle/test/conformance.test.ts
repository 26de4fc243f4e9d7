import { describeDialect } from '@querybasket/conformance';
import { subject } from './subject.js';

describeDialect(subject);
