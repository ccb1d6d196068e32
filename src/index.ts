#!/usr/bin/env node
import { main } from './doors/cli/main.ts';

await main(process.argv.slice(2));
