import type { BuiltInTools } from '../shared/hook-protocol.ts';

/** The tools that act on a web page or a screen. */
export const SCREEN_TOOLS: BuiltInTools = {};
