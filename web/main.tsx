import './styles/base.css';
import './styles/layout.css';
import './styles/forms.css';
import './styles/log.css';
import './styles/charts.css';
import { render } from 'preact';
import { Shell } from './shell.tsx';
import { takeKey } from './state/api.ts';
import { followConfig } from './state/draft.ts';
import { startListening } from './state/live.ts';

takeKey();
followConfig();
startListening();
render(<Shell />, document.getElementById('app') as HTMLElement);
