// Tells a sales pitch from other mail by its wording alone.

import { BULK } from './automation';
import type { Message } from './message';
import { type Cues, countCues, fold } from './text';

/** What only a seller writes. */
const SELLING: Cues = [
  /\b(?:we|i) (?:help|speciali[sz]e in|work with) (?:\w+ ){0,3}(?:companies|businesses|teams|brands|founders|startups|agencies|firms|clients)|\b(?:companies|businesses|teams|brands) like yours/,
  /\b(?:boost|grow|increase|double|triple|scale|cut|reduce|10x) (?:your|their) (?:\w+ ){0,2}(?:revenue|sales|traffic|leads|pipeline|conversions?|costs?|spend|rankings?)/,
  /\bif (?:you're |you are )?not interested,? (?:just )?reply|\breply ["']?(?:stop|no)\b|\b(?:don't want|rather not|prefer not) (?:to )?(?:hear|receive)/,
  /\b(?:seo|lead generation|qualified leads|backlinks?|guest post|link building|(?:dedicated|offshore) (?:developers|team))\b|\bour (?:portfolio|rates start)|\bwe are an? (?:\w+ ){0,3}(?:agency|team of \d+)/,
  /\bfree (?:audit|consultation|demo)|\bno obligation|無料(?:診断|相談)|導入(?:実績|事例)/,
  /\bwir (?:helfen|unterstutzen) (?:\w+ )?unternehmen|\b(?:aidons|aide|accompagnons) (?:les|des) (?:pme|entreprises)|\bayudamos a (?:\w+ )?(?:empresas|negocios|pymes)/,
];

/** What a seller writes, but so may a new customer. */
const OUTREACH: Cues = [
  /\b(?:1[05]|20|30|fifteen)[- ]?min|\bquick (?:call|chat|demo|question)\b|\bbook a (?:demo|call)|\bworth a (?:\w+ )?(?:chat|call|conversation|look)|(?:15|30)分(?:ほど|程度)/,
  /\b(?:came across|noticed|stumbled (?:up)?on) your (?:website|site|company|profile|linkedin)|\bright person\b|突然のご連絡/,
  /\b(?:bumping this|top of your inbox|circling back|my (?:(?:last|previous) (?:e-?mail|note)|offer)|know you're busy)\b/,
  /\bour (?:\w+ )?(?:platform|solution|agency|services|clients)\b|\bunsere (?:plattform|losung|agentur)|\bnotre (?:plateforme|solution|agence)|\bnuestra (?:plataforma|solucion|agencia)|弊社の?サービス/,
  /\bfree trial|\bcase stud(?:y|ies)|\bby (?:up to )?\d\d ?%|\bunverbindlich|\bsans engagement|\bsin compromiso|無料トライアル/,
];

export function readsLikePitch({ subject, text }: Message, leastCues = 2): boolean {
  const folded = fold(`${subject} ${text}`);
  const selling = countCues(folded, SELLING);
  return selling > 0 && selling + countCues(folded, OUTREACH) + countCues(folded, BULK) >= leastCues;
}
