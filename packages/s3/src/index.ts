export { s3 } from './destination.js';
