import type { ModelExchange } from '../sandbox';
import { promptIn } from '../trial/sent-prompt';
import { type Html, html } from './html';

const SHOWN = 50;

function exchangeView({ request, response }: ModelExchange, number: number): Html {
  const { system, user } = promptIn(request);
  const failed = 'failure' in response;
  return html`<details><summary>${number}. ${system.slice(0, 90)}… <small>${failed ? 'no answer' : response.status}</small></summary>
    <h3>System</h3><pre>${system}</pre><h3>User</h3><pre>${user}</pre>
    <h3>Answer</h3><pre>${failed ? response.failure : String(response.body)}</pre></details>`;
}

export function promptsView(exchanges: ModelExchange[]): Html {
  const first = Math.max(0, exchanges.length - SHOWN);
  const views = exchanges.slice(first).map((exchange, index) => exchangeView(exchange, first + index + 1));
  const none = html`<p>No prompt has been sent. Without a model, the agents use plain rules and send nothing.</p>
    <p>To read a prompt without sending it, run <code>mailroom prompt categorizer</code>.</p>`;
  return html`<div class="sheet prompts"><h1>Prompts sent to the model</h1>${views.length > 0 ? views.reverse() : none}</div>`;
}
