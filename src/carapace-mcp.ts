#!/usr/bin/env node
import('./doors/cli/main.ts').then(({ main }) => main(['mcp', ...process.argv.slice(2)]));
