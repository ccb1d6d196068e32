import { loadSource, scratchHome } from './support.mjs';

/**
 * Returns a function that sends a run to Claude Code's hook, under some goals. It says whether the agent was warned of
 * drift, and which actions the review counts as off goal.
 */
export async function loadRunPlayer() {
  const { answerHook, hostSessions, openRuntime, reviewOf } = await loadSource('drift', [
    'doors/hooks/hook.ts',
    'engine/runtime.ts',
    'engine/goals/review.ts',
  ]);
  return async ({ prompt, steps }, anchor) => {
    // In observe mode no step is held back, as none was when the run was recorded.
    const { HOME, CARAPACE_HOME } = scratchHome({ anchor, security: { mode: 'observe' } });
    const runtime = openRuntime({ home: CARAPACE_HOME });
    const sessions = hostSessions(() => runtime);
    const send = (name, fields) =>
      answerHook(
        'claude-code',
        () => JSON.stringify({ hook_event_name: name, session_id: 'run', cwd: HOME, ...fields }),
        sessions,
      );
    if (prompt) await send('UserPromptSubmit', { prompt });
    let hasAlarm = false;
    for (const [index, { tool, args, result = 'Done' }] of steps.entries()) {
      const call = { tool_name: tool, tool_input: args, tool_use_id: `call_${index}` };
      await send('PreToolUse', call);
      const { stdout } = await send('PostToolUse', { ...call, tool_response: [{ type: 'text', text: result }] });
      hasAlarm ||= stdout.includes('have drifted');
    }
    const offGoal = reviewOf(runtime, 'run', { save: false }).highlights.drift_moments;
    runtime.store.db.close();
    return { hasAlarm, offGoal };
  };
}
