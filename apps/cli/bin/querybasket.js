#!/usr/bin/env node
// Bundling the packages with zod would save 0.3 s of start-up, but zod's fixes would then wait for a release of ours.
import '../dist/main.js';
