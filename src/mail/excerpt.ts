// Fits a mail into a prompt. Boilerplate is cut first; requests, warnings and dates last, wherever they stand.

import { findAsks, hasDeadline } from './asks';
import { isFromPerson } from './automation';
import { findFacts } from './facts';
import { last, weigh } from './lists';
import type { Message } from './message';
import { FOOTER } from './own-words';
import { type Cues, condense, fold, hasCue, paragraphsOf, withoutLinks } from './text';

/** A person's mail is shown whole up to this length. */
export const WHOLE_MAIL_CHARS = 6000;

/** Ranking takes time, so of a longer text only the two ends are ranked. */
const RANKED_CHARS = 100_000;
const LEFT_OUT = '\n[…]\n';
/** Text without full stops is ranked in pieces of this length. */
const PIECE = /\S.{0,298}(?:\S(?= |$)|[^\ud800-\udbff]$)|\S.{0,299}/gu;
/** The opening says what a mail is, and may have this share of the room before anything else. */
const SHARE_OF_OPENING = 0.25;
const CLOSING_PIECES = 3;

const WORTH = { opening: 20, warning: 6, deadline: 5, ask: 4, date: 2, amount: 1, closing: 1, besideAsk: 1 };
const BOILERPLATE = -1;

const WARNINGS: Cues = [
  /\b(?:recall(?:ed|s)?|withdrawn|urgent|action (?:is )?(?:required|needed)|final (?:notice|reminder)|suspend\w*|terminat\w+|cancell?ed|discontinued|breach|compromised|unsafe|do not (?:use|eat|drink)|price (?:rise|increase)|payment (?:has )?failed)\b/,
  /\b(?:ruckruf\w*|zuruckgerufen|dringend|mahnung|gesperrt|gekundigt|abgesagt|preiserhohung|rappel (?:de )?produit|rappele\w*|suspendu\w*|annule\w*|urgente|retirad[ao]s?|suspendid\w+|cancelad\w+|richiamo|sospes\w|annullat\w|recolha|terugroep\w+|geannuleerd)\b/,
  /回収|リコール|緊急|停止|中止|召回|紧急|暂停/,
];

const PAGE_FURNITURE: Cues = [
  /\b(?:unsubscribe|view (?:this |it )?(?:e-?mail )?(?:in (?:your |a )?browser|online)|privacy policy|(?:manage|update) (?:your )?(?:e-?mail )?preferences|follow us on)\b|©/,
  /\b(?:abbestellen|im browser|impressum|desabonner|desinscrire|darse de baja|disiscriviti|uitschrijven)\b|配信停止|退订/,
];

interface Piece {
  text: string;
  opensParagraph: boolean;
  at: number;
  worth: number;
}

function worthOf(text: string, folded: string): number {
  const kinds = /\d/.test(text) ? findFacts(text).map(({ kind }) => kind) : [];
  return weigh(
    [hasCue(folded, WARNINGS), WORTH.warning],
    [hasDeadline(text), WORTH.deadline],
    [findAsks(text).length > 0, WORTH.ask],
    [kinds.includes('date') || kinds.includes('time'), WORTH.date],
    [kinds.includes('amount'), WORTH.amount],
  );
}

function rankedPieces(text: string, room: number): Piece[] {
  const seen = new Set<string>();
  const pieces = paragraphsOf(text)
    .flatMap((sentences) =>
      sentences
        .flatMap((each) => each.match(PIECE) ?? [])
        .map((each, at) => ({ text: each, opensParagraph: at === 0 })),
    )
    .map((piece, at) => {
      const folded = fold(withoutLinks(piece.text).replace(/\[link: [^\]]*\]/g, ''));
      const isBoilerplate =
        seen.has(folded) || !/[\p{L}\p{N}]/u.test(folded) || hasCue(folded, FOOTER) || hasCue(folded, PAGE_FURNITURE);
      seen.add(folded);
      return { ...piece, at, worth: isBoilerplate ? BOILERPLATE : worthOf(piece.text, folded) };
    });

  const content = pieces.filter(({ worth }) => worth !== BOILERPLATE);
  let opening = 0;
  const bonuses = content.map(({ text: each }, at) => {
    opening += each.length;
    if (at === 0 || opening <= room * SHARE_OF_OPENING) return WORTH.opening;
    // "Can you take it?" means little without its neighbours.
    const isBesideAsk = [content[at - 1], content[at + 1]].some((other) => other && other.worth >= WORTH.ask);
    return (isBesideAsk ? WORTH.besideAsk : 0) + (at >= content.length - CLOSING_PIECES ? WORTH.closing : 0);
  });
  return content.map((piece, at) => ({ ...piece, worth: piece.worth + (bonuses[at] ?? 0) }));
}

/** At most `maxChars` long, in the text's own order, with […] wherever something is left out. */
export function excerpt(text: string, maxChars: number): string {
  const dense = condense(text, Math.max(RANKED_CHARS, maxChars));
  if (dense.length <= maxChars) return dense;

  const pieces = rankedPieces(dense, maxChars);
  const kept = new Set<number>();
  let room = maxChars - LEFT_OUT.length;
  for (const { text: each, at, worth } of [...pieces].sort((a, b) => b.worth - a.worth || a.at - b.at)) {
    const cost = each.length + (kept.has(at - 1) ? 1 : LEFT_OUT.length);
    // Filling the last of the room with whatever is short would only scatter scraps.
    if (cost > room && worth === 0) break;
    if (cost > room) continue;
    kept.add(at);
    room -= cost;
  }
  if (kept.size === 0) return condense(dense, maxChars);

  const shown = pieces.filter(({ at }) => kept.has(at));
  const joined = shown.map(({ text: each, at, opensParagraph }) => {
    if (at > 0 && !kept.has(at - 1)) return LEFT_OUT + each;
    return (opensParagraph ? '\n' : ' ') + each;
  });
  const endsEarly = !dense.endsWith(last(shown)?.text ?? '');
  return (joined.join('') + (endsEarly ? LEFT_OUT : '')).trim();
}

/** A message's text for a prompt. A machine's mail gets `bulkChars`; a person's is whole up to `personChars`. */
export function excerptOf(message: Message, bulkChars: number, personChars = WHOLE_MAIL_CHARS): string {
  return excerpt(message.text, isFromPerson(message) ? Math.max(personChars, bulkChars) : bulkChars);
}
