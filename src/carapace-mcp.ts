#!/usr/bin/env node
import { main } from './doors/cli/main.ts';

await main(['mcp', ...process.argv.slice(2)]);
