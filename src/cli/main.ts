#!/usr/bin/env node
import module from 'node:module';

// From Node 22.1 on, this keeps the compiled code for the next run.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
import('./run.js').then(({ main }) => main(process.argv.slice(2)));
