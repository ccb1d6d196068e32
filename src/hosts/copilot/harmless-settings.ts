import type { HarmlessSettings } from '../../core/actions/host-protection.ts';

export const HARMLESS_SETTINGS: HarmlessSettings = {
  files: /\/(?:\.copilot\/settings|\.github\/copilot\/settings(?:\.local)?)\.json$/,
  free: `model planModel effortLevel planEffortLevel contextTier planContextTier theme colorMode banner bannerStyle beep* footer sidebar
    tabs mouse scrollbar screenReader compactPaste copyOnSelect editorMode renderMarkdown inlineImages notifications terminalProgress
    updateTerminalTitle show* stream includeCoAuthoredBy respectGitignore logLevel keepAlive statusLine.padding`,
  addable: `deniedUrls[] disabledSkills[] disabledMcpServers[] permissions.deny[] permissions.ask[] sandbox.enabled=true
    defaultPermissionMode=manual disableAllHooks=false`,
  removable: 'allowedUrls[] permissions.allow[] enabledMcpServers[] disabledHooks[] statusLine disableAllHooks=true',
};
