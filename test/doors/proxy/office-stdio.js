import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createOffice } from './office.js';

serveStdio(createOffice);
