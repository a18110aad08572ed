// Questions to the mailbox. The sidebar asks the same agent; this page has room for the quotations.

import { type Answer, askingFor, type QuestionResult } from '../../trial/question';
import { type Html, html } from '../html';
import { heading, hidden, icon } from '../parts';
import { type Form, NOT_STARTED, type Outcome, type Page, type Preview, type Routes, refuse } from '../preview';

interface Asked extends Answer {
  question: string;
}

const ANSWERS_KEPT = 10;

function answerView({ question, lead, citations, warnings }: Asked): Html {
  const cited = citations.map(({ claim, isOutdated, quote, subject, origin, threadId }) => {
    const name = html`<bdi>${subject || '(no subject)'}</bdi>`;
    return html`<li>${isOutdated && html`<p><em>Newer mail says otherwise.</em></p>`}${claim && html`<p dir="auto">${claim}</p>`}<blockquote dir="auto">${quote}</blockquote>
      <small>${threadId ? html`<a href="/thread/${threadId}">${name}</a>` : name} · ${origin}</small></li>`;
  });
  return html`<section class="asked"><h2 dir="auto">${question}</h2><p class="soft">${lead}</p><ol>${cited}</ol>
    ${warnings.map((warning) => html`<p class="callout warning">${warning}</p>`)}</section>`;
}

function askPage(answers: Asked[]): Page {
  const about =
    'Ask searches your mail, its attachments and the Mailroom folder, and quotes what it finds. Without a model, it shows the passages that match best.';
  const content = html`<div class="sheet">${heading('Ask', about)}
    <form class="question" method="post" action="/ask" data-keep="ask">${hidden({ page: '/ask' })}
      <div class="search">${icon('ask')}<input name="question" aria-label="Question" placeholder="When is the invoice due?"
        autocomplete="off" required></div><button class="button filled">Ask</button></form>
    ${answers.map(answerView)}</div>`;
  return { title: 'Ask', content };
}

function ask(preview: Preview, form: Form, answers: Asked[]): Outcome {
  if (!preview.isStarted()) refuse(NOT_STARTED);
  const question = form.line('question');
  const { output, problem } = preview.call<QuestionResult>('callAction', askingFor(question));
  if (!output) refuse(problem ?? 'There was no answer. The model may be down, or its quota used up; try again later.');
  answers.unshift({ ...output, question });
  answers.splice(ANSWERS_KEPT);
  return { goTo: '/ask' };
}

export function askRoutes(): Routes {
  const answers: Asked[] = [];
  return {
    pages: { '/ask': () => askPage(answers) },
    actions: { '/ask': (preview, form) => ask(preview, form, answers) },
  };
}
