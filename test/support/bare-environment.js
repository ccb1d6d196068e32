// Runs before every test file. Carapace runs inside the test's process, where it must not see the developer's variables:
// CODEX_HOME, for one, would lead it out of the scratch home, and DBUS_SESSION_BUS_ADDRESS to the real desktop.
const KEPT = /^(?:HOME|PATH|TMPDIR|CI|NO_COLOR|NODE_ENV|VITEST\w*|CARAPACE_TEST_\w+)$/;

for (const name of Object.keys(process.env)) {
  if (!KEPT.test(name)) delete process.env[name];
}
