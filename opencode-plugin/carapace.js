// opencode carries on with no guard if a plugin fails to load. So this file imports nothing until it can catch the failure.
export default {
  id: 'carapace',
  async server(input) {
    try {
      return (await import('./hooks.js')).hooksFor(input);
    } catch (error) {
      const reason = `Carapace's plugin could not be loaded, so tool calls are refused: ${error.message}`;
      return {
        'tool.execute.before'() {
          throw new Error(`${reason}\nTo recover, in your own terminal, run: carapace install opencode`);
        },
      };
    }
  },
};
