import { root } from '@querybasket/scripts';
import { importViolations } from './imports.js';

const violations = importViolations(root);
console.log(violations.join('\n') || 'Imports point the right way.');
process.exitCode = violations.length > 0 ? 1 : 0;
