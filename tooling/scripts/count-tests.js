// Prints the closing line of a CI run from Vitest's JSON report. Each further argument names a step that failed.
import { existsSync, readFileSync } from 'node:fs';

const [report, ...failedSteps] = process.argv.slice(2);
const files = existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')).testResults : [];
const tests = files.flatMap((file) => file.assertionResults);
const count = (list, status) => list.filter((each) => each.status === status).length;

// A file that could not load, or whose set-up threw, has failed without a failed test.
const brokenFiles = files.filter((file) => file.status === 'failed' && count(file.assertionResults, 'failed') === 0);
const failedTests = count(tests, 'failed') + brokenFiles.length;
const failed = failedTests + failedSteps.filter((step) => step !== 'test' || failedTests === 0).length;
const passed = count(tests, 'passed');
const skipped = tests.length - passed - count(tests, 'failed');

if (failedSteps.length > 0) console.log(`Failed steps: ${failedSteps.join(', ')}`);
console.log(`${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
