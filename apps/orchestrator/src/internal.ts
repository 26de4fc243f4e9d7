// What the querybasket command builds on. It is not public API, and changes with any release.
export { Link } from './link.js';
