// Finds where a draft binds the owner ("I accept", "we will refund you"), and whether the owner has said as much.

import { isQuoted } from '../mail/quotes/history';
import { fold, hasQuestionMark, sentencesOf } from '../mail/text';

interface Kind {
  /** How a draft says it. All patterns are for folded text. */
  made: RegExp;
  /** How the owner may have said it, which is often one word. */
  meant: RegExp;
}

export interface Commitment {
  sentence: string;
  /** The sentence of this text in which the owner says the same, if there is one. */
  saidIn(text: string): string | undefined;
}

const WE = String.raw`\b(?:i|we)(?:'ll|'ve|'d|'m|'re| will| shall| can| have| would| am| are)?(?: (?:be|going to|(?:happy|glad|pleased|delighted|able) to|love to|\w+ly|of course|also|hereby|now|just|already))* `;
const WE_WILL = String.raw`\b(?:i|we)(?:'ll| will| shall|(?:'m|'re| am| are) going to)(?: (?:\w+ly|of course|also))? `;
const WILL_BE = String.raw`(?:\b(?:will|shall)|'ll)(?: \w+ly| also)? be(?: \w+ly)? `;
const PASSIVE = String.raw`(?:${WILL_BE}|\b(?:has|have) been(?: \w+ly)? )`;

const kind = (made: string, meant: RegExp): Kind => ({ made: new RegExp(made), meant });

const KINDS: Kind[] = [
  kind(
    String.raw`${WE}(?:refund|reimburs|credit|compensat)\w*|${WE}(?:issu|process|giv|offer|send|sent|arrang)\w* (?:\w+ ){0,3}(?:refund|credit|money back)|${PASSIVE}(?:refunded|reimbursed|credited|paid back)|\b(?:money|payment|deposit|amount) ${PASSIVE}returned|\brefund (?:will be|has been|is on its way)|\byou(?:'ll| will) (?:get|receive) (?:\w+ ){0,2}(?:refund|money back)|\b(?:erstatten? (?:wir|ich|ihnen|dir|den|die)|rembourser(?:ons|ai)|(?:allons|vais) (?:vous |te )?rembourser|(?:reembolsar|devolver)(?:emos|e)\b|rimborser(?:emo|o))|(?:werden?|wir|ich) .{0,40}erstatten|返金(?:いた)?します|为您退款`,
    /refund|reimburs|credit|money back|return\w* (?:\w+ )?(?:money|payment|deposit|amount)|erstatt|rembours|reembols|devol|rimbors|返金|退款/,
  ),
  kind(
    String.raw`${PASSIVE}(?:waived|replaced)|${WE}(?:waiv\w+|replac\w+|(?:giv|offer|appl|send|sent|do\b|includ)\w* (?:\S+ ){0,4}(?:discount|off\b|replacement|for free|free of charge))|\b(?:gewahren?|accordons|ofrecemos) (?:\S+ ){0,4}(?:rabatt|remise|descuento)`,
    /waiv|replac|discount|\boff\b|free|rabatt|remise|descuento/,
  ),
  kind(
    String.raw`${WE}(?:accept|agree(?! that| with you)|approv|authori[sz]|confirm(?! (?:receipt|that (?:i|we) (?:have )?received|whether|this|(?:the \w+ )?(?:by|once|if|before)\b))|take (?:it|them|the (?:\d|lot\b)))|\b(?:is|are|it's|that's) (?:approved|accepted|agreed|confirmed|a deal)\b|^(?:yes\W+)?(?:approved|agreed|accepted|confirmed|deal)\b|\bgo ahead\b(?! and (?:ask|call))|\byou have my (?:ok|approval)|\bcount (?:me|us) in\b|\bconsider it done\b|${WE_WILL}(?:be there|attend|come|join)\b|\b(?:ich|wir) (?:akzeptieren?|bestatigen?|genehmigen?|stimmen? .{0,30}zu\b|nehmen? .{0,40} an\b)|\beinverstanden\b|\bj'accepte|\b(?:nous acceptons|je confirme|nous confirmons|c'est d'accord|acept(?:o|amos)|confirm(?:o|amos)|accett(?:o|iamo)|aceit(?:o|amos)|ga(?:an)? akkoord)\b|承諾|お受け(?:いた)?します|承認(?:いた)?します|我们?(?:同意|接受)`,
    /\b(?:yes|ok|okay|fine|sure|accept\w*|agree\w*|approv\w+|confirm\w*|go ahead|deal|take|attend|ja|zusag\w+|annehmen|nimm|akzept\w+|bestatig\w+|einverstanden|oui|d'accord|si|sim|acept\w+|accett\w+|aceit\w+|akkoord)\b|はい|承諾|承認|同意|接受/,
  ),
  kind(
    String.raw`${WE}(?:cancel|terminat)\w*|\b(?:has been|is now|will be) cancell?ed|\b(?:ich|wir) (?:kundigen?|stornieren?|haben? .{0,40}storniert)|\b(?:j'annule|nous annulons|cancelamos)\b`,
    /cancel|terminat|kundig|stornier|annul/,
  ),
  kind(
    String.raw`${WE}(?:have to |must )?(?:declin|reject|turn down)\w*|\b(?:ich|wir) (?:lehnen?|muss(?:en)? .{0,30}(?:ablehnen|absagen))`,
    /\b(?:no|declin\w+|reject\w*|refuse|turn|pass|nein|ablehn\w+|absag\w+|non)\b/,
  ),
  kind(
    `${WE_WILL}(?:pay|transfer|settle|cover)\\b|${WILL_BE}paid\\b|\\b(?:ich|wir) (?:uberweisen?|(?:be)?zahlen?|ubernehmen?)\\b|\\b(?:paierons|paierai|pagaremos|pagare)\\b|お支払い(?:いた)?します`,
    /\b(?:pay|transfer|settle|cover|uberweis|(?:be)?zahl|ubernehm|pai|paga)|支払/,
  ),
  kind(
    `${WE}(?:guarantee|promise|commit)\\b|\\b(?:garantieren?|versprechen?|garantissons|garantizamos)\\b`,
    /guarantee|promise|commit|garanti|versprech/,
  ),
  ...['sign', 'deliver|ship|dispatch|send', 'book|reserve|hold', 'extend', 'add|order'].map((verbs) =>
    kind(`${WE_WILL}(?:${verbs})\\b`, new RegExp(`\\b(?:${verbs}|yes)`)),
  ),
];

/** A sentence that hangs on a choice that is still the owner's binds nobody yet. */
const OPEN =
  /\b(?:whether|(?:if|once) (?:i|we) (?:decide|choose|accept|agree|go ahead)|ob (?:ich|wir))\b|\[[^\]]*\/[^\]]*\]/;
const BETWEEN_CLAUSES = /[,;:] | but /;
const NEGATED = /\b(?:never|not|no|cannot|without|nicht|nie|keine?n?|pas|jamais|nunca)\b|n't\b/;
const REASSURANCE =
  /\b(?:(?:no|not a) (?:problem|worries|trouble|doubt)|(?:don't|do not|not to) worry|kein problem|pas de (?:probleme|souci)|no hay problema)\b/g;
/** "If we can refund you" promises nothing, though the rest of its sentence may. */
const OWN_CONDITION = /\b(if|once|before) (?:i|we)\b.*?(?=[,;:] | (?:i|we)\b| your? (?:\w+ )?will\b|$)/g;
/** The "not" of "if you are not happy we will…" ends with the condition, comma or none. */
const LEADING_CONDITION = /^if [^,]*?(?= (?:i|we)(?:'ll| will)\b)/;
const SECOND_VERB =
  / (?:and|but|so|then)(?= (?:\w+ly )?(?:will|shall|have|am|(?:refund|reimburse?|waive?|accept|cancell?)(?:ed)? (?:you|your|it|them|the))\b)/g;

/** A folded sentence in the shape that the patterns expect: each clause set apart, with its own subject. */
function spelledOut(folded: string): string {
  return folded
    .replace(/\[.*?\]/g, '…')
    .replace(REASSURANCE, ',')
    .replace(OWN_CONDITION, '$1,')
    .replace(LEADING_CONDITION, '$&,')
    .replace(SECOND_VERB, (link: string, at: number, text: string) => {
      if (!/\b(?:i|we)\b/.test(text.slice(0, at))) return link;
      // In "I cannot come and accept it", the negation covers both verbs.
      return /^ (?:will|shall|have|am)\b/.test(text.slice(at + link.length)) ? ', we' : `${link} we`;
    });
}

function says({ meant }: Kind, sentence: string): boolean {
  return fold(sentence)
    .replace(REASSURANCE, ',')
    .split(BETWEEN_CLAUSES)
    .some((clause) => {
      const match = meant.exec(clause);
      return match !== null && !NEGATED.test(clause.slice(0, match.index));
    });
}

export function commitmentsIn(body: string): Commitment[] {
  return sentencesOf(body).flatMap((sentence) => {
    const folded = fold(sentence);
    if (isQuoted(sentence) || hasQuestionMark(sentence) || OPEN.test(folded)) return [];
    const spoken = spelledOut(folded);
    const found = KINDS.find(({ made }) => {
      const match = made.exec(spoken);
      const clause =
        match &&
        spoken
          .slice(0, match.index + match[0].length)
          .split(BETWEEN_CLAUSES)
          .pop();
      return typeof clause === 'string' && !NEGATED.test(clause);
    });
    if (!found) return [];
    return {
      sentence,
      saidIn: (text) => sentencesOf(text).find((each) => !hasQuestionMark(each) && says(found, each)),
    };
  });
}
