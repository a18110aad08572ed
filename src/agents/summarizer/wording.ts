// The digest's own words in each of its languages, and which of them is the owner's.

import {
  type AgentContext,
  type Bookkeeping,
  DAY,
  groupBy,
  isMailroomMail,
  languageOf,
  type Translated,
  unwrap,
} from '../../sdk';
import { DIGEST_LANGUAGES, type DigestLanguage, summarizerSettings } from './settings';

/** `{0}` and `{1}` are filled in. Where there is a `|`, the singular stands before it. */
const PHRASES = {
  title: ['Digest for {0}', 'Überblick für {0}', 'Le point du {0}', 'Resumen del {0}', '{0}のダイジェスト'],
  titleOf: [
    '{1} digest for {0}',
    '{1}: Überblick für {0}',
    '{1} : le point du {0}',
    '{1}: resumen del {0}',
    '{1}：{0}のダイジェスト',
  ],
  catchUp: [
    'Catch-up digest for {0}',
    'Rückblick am {0}',
    'Rattrapage du {0}',
    'Puesta al día del {0}',
    '{0}までのまとめ',
  ],
  part: ['part {0} of {1}', 'Teil {0} von {1}', 'partie {0} sur {1}', 'parte {0} de {1}', '{0}/{1}'],
  threads: [
    '{0} thread|{0} threads',
    '{0} Unterhaltung|{0} Unterhaltungen',
    '{0} conversation|{0} conversations',
    '{0} conversación|{0} conversaciones',
    '{0}件',
  ],

  nothingOwed: [
    'Nothing needs you today.',
    'Heute ist nichts zu tun.',
    'Rien à faire aujourd’hui.',
    'Hoy no hay nada pendiente.',
    '本日の対応事項はありません。',
  ],
  owed: [
    '{0} thing needs you{1}.|{0} things need you{1}.',
    '{0} Sache ist offen{1}.|{0} Sachen sind offen{1}.',
    '{0} sujet vous attend{1}.|{0} sujets vous attendent{1}.',
    'Hay {0} asunto pendiente{1}.|Hay {0} asuntos pendientes{1}.',
    '対応が必要な用件は{0}件です{1}。',
  ],
  overdueCount: ['{0} overdue', '{0} überfällig', '{0} en retard', '{0} con retraso', '期限切れ{0}件'],
  todayCount: ['{0} due today', '{0} heute fällig', '{0} pour aujourd’hui', '{0} para hoy', '本日期限{0}件'],
  nextDeadline: [
    'next deadline {0}',
    'nächste Frist {0}',
    'prochaine échéance {0}',
    'próximo plazo {0}',
    '次の期限は{0}',
  ],

  reminders: ['Your reminders', 'Erinnerungen', 'Vos rappels', 'Recordatorios', 'リマインダー'],
  overdue: ['Overdue', 'Überfällig', 'En retard', 'Con retraso', '期限切れ'],
  soon: ['Due soon', 'Bald fällig', 'Échéances proches', 'Vence pronto', '期限間近'],
  important: ['Important', 'Wichtig', 'Important', 'Importante', '重要'],
  replies: ['You owe a reply', 'Zu beantworten', 'Réponses à donner', 'Por responder', '要返信'],
  tasks: ['You have to do', 'Zu erledigen', 'À faire', 'Por hacer', '要対応'],
  promises: ['You promised', 'Ihre Zusagen', 'Vos promesses', 'Sus compromisos', '約束したこと'],
  waiting: ['You are waiting for', 'Sie warten auf', 'Vous attendez', 'A la espera de', '返信待ち'],
  worthKnowing: ['Worth knowing', 'Gut zu wissen', 'Bon à savoir', 'Conviene saber', '確認しておきたいこと'],
  slight: ['In passing', 'Am Rande', 'En bref', 'En breve', 'その他'],
  leftOut: ['Also arrived', 'Außerdem', 'Également reçu', 'También llegó', 'その他の受信'],
  bySender: [
    'The rest, by sender',
    'Der Rest, nach Absender',
    'Le reste, par expéditeur',
    'El resto, por remitente',
    '残り（差出人別）',
  ],
  otherSenders: ['Other senders', 'Andere Absender', 'Autres expéditeurs', 'Otros remitentes', 'その他の差出人'],
  newsletters: ['Newsletters', 'Newsletter', 'Lettres d’information', 'Boletines', 'ニュースレター'],
  notices: ['Notices', 'Mitteilungen', 'Notifications', 'Avisos', '通知'],
  lists: ['Mailing lists', 'Mailinglisten', 'Listes de diffusion', 'Listas de correo', 'メーリングリスト'],
  otherMail: ['Other mail', 'Sonstiges', 'Autres messages', 'Otros mensajes', 'その他のメール'],

  due: ['due {0}', 'fällig {0}', 'pour {0}', 'para {0}', '期限 {0}'],
  wasDue: ['was due {0}', 'war fällig {0}', 'était pour {0}', 'venció {0}', '期限 {0}（超過）'],
  today: ['today', 'heute', 'aujourd’hui', 'hoy', '今日'],
  tomorrow: ['tomorrow', 'morgen', 'demain', 'mañana', '明日'],
  new: ['new', 'neu', 'nouveau', 'nuevo', '新着'],
  days: ['{0} day|{0} days', '{0} Tag|{0} Tage', '{0} jour|{0} jours', '{0} día|{0} días', '{0}日前'],
  wantsReply: ['wants a reply', 'erwartet Antwort', 'attend une réponse', 'espera respuesta', '返信希望'],
  draftReady: ['draft ready', 'Entwurf bereit', 'brouillon prêt', 'borrador listo', '下書きあり'],
  newestOf: [
    'newest of {0} messages',
    'neueste von {0} Nachrichten',
    'dernier de {0} messages',
    'último de {0} mensajes',
    '{0}通中の最新',
  ],
  more: ['and {0} more', 'und {0} weitere', 'et {0} de plus', 'y {0} más', 'ほか{0}件'],
  unchanged: [
    '{0} still open',
    '{0} weiterhin offen',
    '{0} toujours en attente',
    '{0} aún sin resolver',
    '{0}件が未完了',
  ],
  under: ['{0} under {1}', '{0} unter {1}', '{0} sous {1}', '{0} en {1}', '{0}（{1}）'],
  noSubject: ['(no subject)', '(kein Betreff)', '(sans objet)', '(sin asunto)', '（件名なし）'],
  unreadable: [
    'A message that could not be read',
    'Eine unlesbare Nachricht',
    'Un message illisible',
    'Un mensaje ilegible',
    '読み取れないメール',
  ],

  byModel: [
    'Summarised by a model.',
    'Von einem Modell zusammengefasst.',
    'Résumé par un modèle.',
    'Resumido por un modelo.',
    'モデルによる要約です。',
  ],
  byRules: [
    'Opening lines, chosen without a model.',
    'Erste Zeilen, ohne Modell ausgewählt.',
    'Premières lignes, choisies sans modèle.',
    'Primeras líneas, elegidas sin modelo.',
    'モデルを使わず冒頭を抜粋しました。',
  ],
  counted: [
    'The rest was counted, not summarised.',
    'Der Rest wurde gezählt, nicht zusammengefasst.',
    'Le reste a été compté, pas résumé.',
    'El resto se ha contado, no resumido.',
    '残りは件数のみで、要約していません。',
  ],
  relabelled: [
    'These threads are now labelled “{0}”.',
    'Diese Unterhaltungen haben jetzt das Label „{0}“.',
    'Ces conversations portent désormais le libellé « {0} ».',
    'Estas conversaciones llevan ahora la etiqueta «{0}».',
    'これらのスレッドには「{0}」ラベルを付けました。',
  ],
} satisfies Record<string, [en: string, de: string, fr: string, es: string, ja: string]>;

export type Phrase = keyof typeof PHRASES;

export interface Wording {
  language: DigestLanguage;
  /** English for want of better. A model may still know the language of the owner's instructions. */
  isAssumed: boolean;
  say(phrase: Phrase, ...values: (string | number)[]): string;
  /** "Friday 13 March", for a day given as YYYY-MM-DD. */
  date(day: string): string;
  /** Another agent's words. */
  pick(text: Translated): string;
}

export function wordingIn(known: DigestLanguage | undefined): Wording {
  const language = known ?? 'en';
  const locale = language === 'en' ? 'en-GB' : language;
  const dates = new Intl.DateTimeFormat(locale, { timeZone: 'UTC', weekday: 'long', day: 'numeric', month: 'long' });
  return {
    language,
    isAssumed: known === undefined,
    say: (phrase, ...values) => {
      const [one = '', many = one] = (PHRASES[phrase][DIGEST_LANGUAGES.indexOf(language)] ?? '').split('|');
      return (values[0] === 1 ? one : many).replace(/\{(\d)\}/g, (_, at) => values[at]?.toLocaleString(locale) ?? '');
    },
    date: (day) => dates.format(Date.parse(day)).replace(language === 'en' ? ',' : '', ''),
    pick: (text) => (typeof text === 'string' ? text : (text[language] ?? text.en)),
  };
}

const SENT_LANGUAGE = 'sent-language';
const SENT_SAMPLED = 5;
const SAMPLE_LASTS = 30 * DAY;

interface Sample {
  at: number;
  language?: string;
}

const supported = (language: string | undefined): DigestLanguage | undefined =>
  DIGEST_LANGUAGES.find((each) => each === language);

/** Undefined while the owner has sent nothing. One mail abroad changes nothing, as most of them must agree. */
function sampleSentMail({ mail, now }: AgentContext): Sample | undefined {
  const owner = mail.owner();
  const found = mail.search([{ label: 'SENT', notTo: owner.email }], SENT_SAMPLED).flatMap(unwrap);
  const written = mail
    .messages(found.map(({ id }) => id))
    .flatMap((read) => (read.ok && !isMailroomMail(read.value, owner) ? [read.value] : []));
  const languages = written.flatMap(({ text }) => languageOf(text) ?? []);
  const most = [...groupBy(languages, String)].find(([, alike]) => alike.length > languages.length / 2);
  return languages.length > 0 ? { at: now, language: most?.[0] } : undefined;
}

/** Presets are left out, as they are English whoever uses them. */
function languageOfNotes(context: AgentContext): DigestLanguage | undefined {
  const briefing = context.briefing().withPrivate();
  const { instructions } = briefing.about({ texts: [], aliases: [] });
  const own = [instructions, ...briefing.global.documents].filter((each) => !each?.source.startsWith('PRESET'));
  return own.map((each) => supported(languageOf(each?.text ?? ''))).find(Boolean);
}

/** By the setting, else by the owner's instructions and notes, else by their sent mail, which is sampled monthly. */
export function ownersWording(context: AgentContext): { wording: Wording; toKeep: Bookkeeping[] } {
  const chosen = context.settings.get(summarizerSettings.language) ?? languageOfNotes(context);
  if (chosen) return { wording: wordingIn(chosen), toKeep: [] };
  const known = context.memory.recall<Sample>(SENT_LANGUAGE);
  const fresh = known && context.now - known.at < SAMPLE_LASTS ? undefined : sampleSentMail(context);
  return {
    wording: wordingIn(supported((fresh ?? known)?.language)),
    toKeep: fresh ? [{ kind: 'remember', key: SENT_LANGUAGE, value: fresh }] : [],
  };
}
