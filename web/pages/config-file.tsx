import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ConfigForm, ConfigText } from '../../src/engine/settings/config-form.ts';
import { Card, Loaded } from '../parts/card.tsx';
import { Banner, ErrorNotice, Sentence } from '../parts/text.tsx';
import { ApiError, post } from '../state/api.ts';
import { useData, useTask } from '../state/live.ts';
import { Store, useStore } from '../state/store.ts';

const SOURCE_DESCRIPTIONS = {
  file: 'The file is in force.',
  'last-good': 'The file cannot be used, so the last good config stays in force.',
  none: 'The file cannot be used, and there is no earlier one. Until it is mended, every action but a read asks.',
};

/** Holds unsaved text, so that it is kept when the user moves between pages. */
const unsaved = new Store<ConfigText | undefined>(undefined);
addEventListener('beforeunload', (event) => unsaved.value && event.preventDefault());

/** Edits config.json as text, and lists its problems. */
export function ConfigFileEditor(): VNode {
  const config = useData('config', {});
  const [saved, setSavedFile] = useState<ConfigText>();
  const file = useStore(unsaved) ?? saved;
  const [saveProblems, setSaveProblems] = useState<ConfigForm['problems']>();
  const [isSaved, setSaved] = useState(false);
  const textArea = useRef<HTMLTextAreaElement>(null);
  const task = useTask();
  useEffect(() => void task.run(async () => setSavedFile(await post('config-text', {}))), []);

  const saveText = (text: string): Promise<void> =>
    task.run(async () => {
      if (!file) return;
      const { problems } = await post('save-text', { text, version: file.version }).catch(async (error) => {
        if (!(error instanceof ApiError && error.status === 409)) throw error;
        unsaved.set({ ...(await post('config-text', {})), text: file.text });
        throw new Error(`${error.message} Save again to replace it with your text, or reload this page to see it.`);
      });
      const isRefused = problems.some(({ severity }) => severity === 'error');
      setSaveProblems(isRefused ? problems : undefined);
      setSaved(!isRefused);
      if (isRefused) return;
      unsaved.set(undefined);
      setSavedFile(await post('config-text', {}));
    });
  const selectLine = (line: number): void => {
    const lines = textArea.current?.value.split('\n') ?? [];
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    textArea.current?.focus();
    textArea.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    textArea.current?.scrollTo({ top: (textArea.current.scrollHeight * (line - 5)) / lines.length });
  };

  return (
    <Loaded from={config}>
      {({ path, source, problems }) => (
        <Card
          title={source === 'file' ? 'Edit config.json' : 'Mend config.json'}
          about={`\`${path}\`. ${SOURCE_DESCRIPTIONS[source]}`}
        >
          {(saveProblems ?? problems).map(({ severity, key, line, message }) => (
            <Banner key={`${line}${key}${message}`} tone={severity === 'error' ? 'bad' : 'warn'}>
              {line !== undefined && (
                <button type="button" onClick={() => selectLine(line)}>
                  Line {line}
                </button>
              )}{' '}
              <Sentence text={`${key && `\`${key}\`: `}${message}.`} />
            </Banner>
          ))}
          <textarea
            ref={textArea}
            class="mono"
            aria-label="config.json"
            rows={20}
            wrap="off"
            spellcheck={false}
            value={file?.text}
            onInput={({ currentTarget }) => file && unsaved.set({ ...file, text: currentTarget.value })}
          />
          <ErrorNotice error={task.error ?? (saveProblems && 'Not saved: the text still has the faults above.')} />
          {isSaved && !task.error && <Banner tone="good">Saved.</Banner>}
          <div class="inline wraps">
            <button type="button" class="primary" onClick={() => saveText(file?.text ?? '')}>
              Check and save
            </button>
            {file && source !== 'file' && (
              <button type="button" onClick={() => saveText(file.fallback)}>
                {file.has_last_good ? 'Restore the last good config' : 'Start from the defaults'}
              </button>
            )}
            <small class="muted">The file as it is now is copied to backups/ first.</small>
          </div>
        </Card>
      )}
    </Loaded>
  );
}
