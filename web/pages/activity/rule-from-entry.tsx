import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../src/core/text/display.ts';
import { Loaded } from '../../parts/card.tsx';
import { Findings } from '../../parts/findings.tsx';
import { usePreview, VerdictChanges } from '../../parts/preview.tsx';
import { Banner, ErrorNotice, Sentence, UntrustedBlock } from '../../parts/text.tsx';
import { type Output, post } from '../../state/api.ts';
import { type Fetched, useTask } from '../../state/live.ts';
import { linkTo } from '../../state/route.ts';

type Offer = Output<'propose'>;

/** Offers rules that would allow or block a logged action, and previews the effect of each before it is saved. */
export function RuleFromEntry({ id, wanted }: { id: number; wanted: 'pass' | 'block' }): VNode {
  const [offer, setOffer] = useState<Fetched<Offer>>({});
  const [chosen, setChosen] = useState(0);
  const [isSaved, setSaved] = useState(false);
  const [isConfirming, setConfirming] = useState(false);
  const task = useTask();
  const propose = (): Promise<void> =>
    post('propose', { id, wanted }).then(
      (data) => setOffer({ data }),
      (error) => setOffer({ error: messageOf(error) }),
    );
  useEffect(() => void propose(), []);
  if (isSaved)
    return (
      <Banner tone="good">
        Saved. It applies to the next action, and is listed under <a href={linkTo('rules')}>Rules</a>.
      </Banner>
    );
  return (
    <Loaded from={offer}>
      {({ proposals, verdict, findings, version }) => {
        const proposal = proposals[chosen] ?? proposals[0];
        if (!proposal)
          return (
            <Banner tone="plain">
              {verdict === wanted
                ? `Today's rules already ${wanted === 'pass' ? 'let this pass' : 'block this'}.`
                : wanted === 'block'
                  ? 'No rule can be made from what the log kept of this.'
                  : 'No added rule would let this pass. If a rule of yours blocks it, change that one under Rules.'}
              {verdict !== wanted && <Findings findings={findings} />}
            </Banner>
          );
        // A refused save may mean that the file has changed, so the proposals are fetched again.
        const saveRule = (): Promise<void> =>
          post('save', { changes: proposal.changes, version }).then(
            () => setSaved(true),
            (error) => propose().then(() => Promise.reject(error)),
          );
        return (
          <div class="stack proposal">
            <fieldset>
              <legend>{wanted === 'pass' ? 'Always allow' : 'Block'}</legend>
              {proposals.map(({ label }, index) => (
                <label key={label} class="check">
                  <input
                    type="radio"
                    name="proposal"
                    checked={proposals[index] === proposal}
                    onChange={() => {
                      setChosen(index);
                      setConfirming(false);
                    }}
                  />
                  <span class="breaks">
                    <Sentence text={label} />
                  </span>
                </label>
              ))}
            </fieldset>
            <details>
              <summary>As it goes into config.json</summary>
              <UntrustedBlock
                text={`${proposal.key}\n${proposal.entries.map((entry) => `+ ${JSON.stringify(entry)}`).join('\n')}`}
              />
            </details>
            <ProposalPreview changes={proposal.changes} />
            <ErrorNotice error={task.error} />
            <div class="inline wraps">
              <button
                type="button"
                class="primary"
                aria-disabled={isConfirming}
                onClick={() => (wanted === 'pass' ? setConfirming(true) : task.run(saveRule))}
              >
                Save this rule
              </button>
              {isConfirming && (
                <>
                  <strong role="alert">
                    You will not be asked about this again, for any agent or project. Are you sure?
                  </strong>
                  <button type="button" class="danger" onClick={() => task.run(saveRule)}>
                    Yes, always allow it
                  </button>
                </>
              )}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function ProposalPreview({ changes }: Pick<Offer['proposals'][number], 'changes'>): VNode {
  return <VerdictChanges preview={usePreview(changes)} />;
}
