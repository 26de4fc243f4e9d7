export { default } from './tooling/lint/src/eslint-config.js';
