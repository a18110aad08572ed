import {
  type AgentContext,
  type Automation,
  askAboutEach,
  automationOf,
  type Cues,
  clip,
  fold,
  hasCue,
  hasDeadline,
  listIdOf,
  type Message,
  ownSentences,
  sentencesOf,
  topicOf,
  unlinked,
  withDates,
  withoutGreeting,
  withoutLinks,
  wordsOf,
} from '../../sdk';
import { buildSummarizerPrompt, type Summary, summariesSchema } from './prompt';
import type { Phrase, Wording } from './wording';

const LEAD_CHARS = 220;
const LONG_ENOUGH = 100;

const BOILERPLATE: Cues = [
  /\b(?:view|read|open|see)\b.{0,30}\b(?:browser|web ?(?:page|version))|\b(?:view|read) (?:this (?:\w+ )?|it )?online|^to view this\b|\b(?:trouble|problems?) (?:viewing|reading)|\bnot displaying/,
  /\bunsubscribe|\bclick here|\baddress book|\bprivacy policy|\bforwarded this (?:e-?mail|newsletter)|\bdo not reply|^(?:advertisement|sponsored|copyright|©)/,
  /\bhope (?:this|you|all)\b.{0,30}\bwell\b|\b(?:wrote|schrieb|a ecrit|escribio) ?:$/,
  /\bim browser|\bnicht (?:richtig|korrekt) (?:dargestellt|angezeigt)|\babmelden|\babbestellen|\bwebversion/,
  /\b(?:votre|le) navigateur|\bversion en ligne|\bne s'affiche pas|\bdesabonner|\bdesinscri/,
  /\b(?:el|tu|su|no) navegador|\bdarse de baja|\bnel browser|\bin (?:je|uw|de) browser/,
  /ブラウザで|正しく表示され|配信停止|お世話になって|浏览器中|退订/,
  /^(?:from|to|cc|date|sent|subject|url|von|an|datum|betreff|de|objet|asunto) ?:|^(?:begin )?forwarded (?:message|by)/,
];

const NAVIGATION = /(?: [|·•] .{1,30}){2}/;
const CJK = /[\u3040-\u30ff\u4e00-\u9fff]/;

/** Without links, rules and invisible padding. */
export function tidy(sentence: string): string {
  return withoutLinks(sentence)
    .replace(/\[(?:image|cid):[^\]]{0,200}\]|[-=_*~#━─]{3,}|[\u034f\u00ad\u200b\u200c]/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/ (?=[.,](?: |$))/g, '')
    .trim();
}

function isContent(sentence: string): boolean {
  if (!/\p{L}/u.test(sentence) || sentence.startsWith('>')) return false;
  return !NAVIGATION.test(sentence) && !hasCue(fold(sentence), BOILERPLATE);
}

/** Mastheads, menus and buttons are a few words with no full stop. */
function isProse(sentence: string): boolean {
  if (CJK.test(sentence)) return /[。！？]$/.test(sentence) || sentence.length >= 20;
  return sentence.endsWith('?') || wordsOf(sentence).length >= (/[.!?]["”)]?$/.test(sentence) ? 3 : 8);
}

function leadOf(sentences: string[]): string {
  const content = sentences.map(tidy).map(withoutGreeting).filter(isContent);
  const prose = content.filter(isProse);
  let lead = '';
  for (const sentence of new Set(prose.length > 0 ? prose : content)) {
    if (lead.length >= LONG_ENOUGH && lead.length + sentence.length >= LEAD_CHARS) break;
    lead += lead === '' || /[。！？]$/.test(lead) ? sentence : ` ${sentence}`;
  }
  return clip(lead, LEAD_CHARS);
}

/** The first real content of a message, or nothing when it has none. A bare forward gives what it forwards. */
export function leadSentences({ text }: Message): string {
  return leadOf(ownSentences(text)) || leadOf(sentencesOf(text));
}

/** Themes agree only within one call, so a call takes a whole digest of the default size. */
const EMAILS_PER_CALL = 50;
const TOKENS_PER_SUMMARY = 130;

const PLAIN_THEMES: Partial<Record<Automation, Phrase>> = {
  newsletter: 'newsletters',
  notification: 'notices',
  'discussion-list': 'lists',
};

/** One for each message, in order; undefined where the model left it out. */
type Summarize = (messages: Message[], wording: Wording) => (Summary | undefined)[];

export interface SummaryMethod {
  summarize: Summarize;
  usesModel: boolean;
}

const ADVERT: Cues = [
  /\d ?% (?:off|rabatt|de (?:reduction|remise|descuento))|\b(?:sale|shop now|free shipping|coupon|promo code|gutschein|soldes|rebajas)\b|セール|クーポン/,
];
const SUMMARIZED_OF_ONE_SOURCE = 3;

const sourceOf = (message: Message): string => listIdOf(message) || message.from.email;

/** Slight are adverts, mail with nothing to quote, and all but the newest few of one sender or list. */
function plainSummaries(messages: Message[], { say }: Wording): Summary[] {
  return messages.map((message, at) => {
    const kind = automationOf(message);
    const summary = unlinked(leadSentences(message), [message]);
    const alike = messages.slice(0, at).filter((each) => sourceOf(each) === sourceOf(message));
    const isAdvert = kind !== 'notification' && hasCue(fold(`${message.subject} ${summary}`), ADVERT);
    const isSlight = !summary || isAdvert || alike.length >= SUMMARIZED_OF_ONE_SOURCE;
    const isPressing = (kind === 'notification' || kind === 'discussion-list') && hasDeadline(message.text);
    const importance = isPressing ? 'high' : isSlight ? 'low' : 'normal';
    return { theme: say((kind && PLAIN_THEMES[kind]) ?? 'otherMail'), summary, importance };
  });
}

/** Throws when the model or the knowledge cannot be used, before any mail has been read. */
export function summaryMethod(context: AgentContext): SummaryMethod {
  const { mail, now, timeZone } = context;
  const model = context.model();
  if (!model) return { summarize: plainSummaries, usesModel: false };

  const briefing = context.briefing().withPrivate();
  const oneLine = (text: string, length: number): string => clip(text.replace(/\s+/g, ' ').trim(), length);
  const summarize: Summarize = (messages, { language, isAssumed }) =>
    askAboutEach(model, messages, {
      batchSize: EMAILS_PER_CALL,
      question: (batch) => {
        const emails = batch.map(({ id, item }) => ({ id, message: item }));
        const knowledge = briefing.about(
          topicOf(
            batch.map(({ item }) => item),
            mail.owner(),
          ),
        );
        const prompt = buildSummarizerPrompt(
          { emails, now, timeZone, language: isAssumed ? undefined : language },
          knowledge,
          briefing.global,
        );
        return { prompt, schema: summariesSchema, answerTokens: TOKENS_PER_SUMMARY * batch.length };
      },
    }).map((row, index) => {
      const message = messages[index] as Message;
      if (row.ok)
        return {
          ...row.value,
          theme: oneLine(unlinked(row.value.theme, messages), 60),
          summary: oneLine(unlinked(withDates(row.value.summary, message, context), [message]), 400),
        };
      if (row.error.code !== 'unanswered') throw row.error;
      return undefined;
    });
  return { summarize, usesModel: true };
}
