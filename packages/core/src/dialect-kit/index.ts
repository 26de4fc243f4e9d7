export * from './options.js';
export * from './settings-file.js';
export * from './url.js';
