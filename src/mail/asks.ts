// Finds the questions, requests and proposals in a message, and which of them are for the owner.

import type { Address, Message, Owner } from './message';
import { ownSentences, saysAny } from './own-words';
import { addressedAs, addressesOf, othersNamedIn } from './owner';
import { greetedIn } from './phrases';
import { isNewSubject } from './subject';
import { type Cues, fold, hasCue, rememberingList, withLatinMarks, withoutLinks, wordsOf } from './text';

const DEADLINE: Cues = [
  /\b(?:by|before|until|till|due(?: on| by)?) (?:the |this |next )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|tue|wed|thu|fri)\b|today|tonight|tomorrow|noon|midnight|eo[dwm]\b|cob\b|end of|close of business)/,
  /\b(?:by|before|until|till|due(?: on| by)?) (?:the )?(?:\d{1,2}(?:st|nd|rd|th|:\d\d| ?[ap]\.?m\b|\/\d)|\d{4}-\d\d|(?:\d{1,2} )?(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b)/,
  /(?<!\bno )\b(?:deadline|due date)\b|\b(?:no later than|at the latest|asap|as soon as possible|overdue|expires? (?:on|in|today|tomorrow))\b|\b(?:within|due in) (?:the next )?\w+ (?:business |working )?(?:hours|days|weeks)\b/,
  /\bbis (?:zum |spatestens |nachsten |diesen )?(?:\d{1,2}(?:\.|:\d| uhr)|ende\b|heute|morgen (?:fruh|mittag|abend)|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch)|. bis morgen\b|\b(?:spatestens|\w{0,12}frist|fallig|innerhalb von \w+ (?:tagen|stunden|wochen))\b/,
  /\b(?:avant|d'ici) (?:le \d|la fin|demain|ce soir|midi|\d|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche)|\b(?:au plus tard|date limite|echeance|des que possible|sous \d+ (?:jours|heures))\b/,
  /\b(?:antes del?|para el|hasta el) (?:dia |proximo |las )?(?:\d|manana|fin|lunes|martes|miercoles|jueves|viernes|sabado|domingo)|\b(?:a mas tardar|fecha limite|plazo|vence|vencimiento|lo antes posible|cuanto antes)\b/,
  /\bentro (?:il |le )?(?:\d|domani|oggi|fine|\w+di\b)|\bate (?:o )?(?:dia \d|\d|segunda|terca|quarta|quinta|sexta)|\b(?:scadenza|prazo|uiterlijk)\b/,
  /までに|期限|締め?切|〆切|期日|至急|(?:本日|今日|今週|今月|明日)中|截止|最迟|尽快|[日号天周][一二三四五]?之?前(?:回复|提交|完成|付|发|确认)/,
];

export function hasDeadline(text: string): boolean {
  return saysAny(text, DEADLINE);
}

export interface Ask {
  sentence: string;
  kind: 'question' | 'request' | 'proposal';
  /** Words in reply, or something done. */
  wants: 'answer' | 'action';
}

/** Nobody asks at greater length, and the bound keeps every pattern quick. */
const SENTENCE_CHARS = 1000;
const QUOTATION = /"[^"]{1,300}"|“[^”]{1,300}”|「[^」]{1,300}」/g;
const NEXT_STATEMENT = /,? (?:and|but|und|et|y) (?=if |let |please |do(?: not|n't) |bei fragen|n'hesite|no dude)/;
const LEAD_IN =
  /^(?:(?:if|when|once|after|before|as soon as|in the) [^,]{1,150}|[^ ,]+(?: [^ ,]+){0,2}), |^….{0,100}? and /;
const FILLER = /^\W*(?:(?:and|but|so|also|then|just|now|or|ok|otherwise|maybe) )*/;

/** Each place where a main clause may begin: "Ben, send it", "If so, send it", "It is late; send it". */
function mainClauses(folded: string): string[] {
  const clauses = folded.split(/[;:] | -+ |--|[–—]|, (?:so|but) /);
  return clauses.flatMap((clause) => [clause, clause.replace(LEAD_IN, '')]).map((clause) => clause.replace(FILLER, ''));
}

function kindOf(folded: string): Ask['kind'] | undefined {
  const clauses = mainClauses(folded);
  const isOrder = clauses.some((clause) => hasCue(clause, IMPERATIVES) && !IDLE_IMPERATIVE.test(clause));
  if (hasCue(folded, REQUESTS)) return 'request';
  if (hasCue(folded, PROPOSALS)) return 'proposal';
  if ([folded, ...clauses].some((clause) => hasCue(clause, QUESTIONS))) return 'question';
  return isOrder ? 'request' : undefined;
}

function wantsOf(kind: Ask['kind'], folded: string): Ask['wants'] {
  if (kind !== 'request' || hasCue(folded, WANTS_ANSWER)) return 'answer';
  return hasCue(folded, QUESTIONS) && !hasCue(folded, WANTS_ACTION) ? 'answer' : 'action';
}

function askIn(sentence: string): Ask[] {
  const spoken = fold(withLatinMarks(withoutLinks(sentence)).slice(-SENTENCE_CHARS).replace(QUOTATION, 'it'));
  const meant = spoken.split(NEXT_STATEMENT).filter((statement) => !hasCue(statement, COURTESIES));
  const folded = EMPTY_PHRASES.reduce((rest, phrase) => rest.replace(phrase, '…'), meant.join('; '));
  const kind = /\p{L}/u.test(folded) && kindOf(folded);
  return kind ? [{ sentence, kind, wants: wantsOf(kind, folded) }] : [];
}

/** "Is it perfect? Of course not." */
function isRhetorical(sentence: string, next: string): boolean {
  return sentence.endsWith('?') && !/\byour?\b/i.test(sentence) && OWN_ANSWER.test(fold(next));
}

/** What the writer asks of the reader, in order. */
export const findAsks: (text: string) => Ask[] = rememberingList((text) => {
  const sentences = ownSentences(text);
  const open = sentences.filter((sentence, at) => !isRhetorical(sentence, sentences[at + 1] ?? ''));
  const asks = [...new Set(open)].flatMap(askIn);
  if (saysAny(text, NO_REPLY_WANTED)) {
    return asks.map((ask) => (ask.kind === 'request' ? { ...ask, wants: 'action' } : ask));
  }
  const closing = sentences.find((sentence) => hasCue(fold(sentence), REPLY_EXPECTED));
  if (!closing || asks.some(({ wants }) => wants === 'answer')) return asks;
  if (asks.length === 0) return [{ sentence: closing, kind: 'request', wants: 'answer' }];
  return asks.map((ask) => ({ ...ask, wants: 'answer' }));
});

// Whom an ask is put to.

/** Whom a sentence speaks to, when it says so. */
type Addressee = 'owner' | 'someone-else' | undefined;

/** "Ben, could you", "Ana and Ben: please", "@Ben", "could you, Ben?" */
const VOCATIVES = [
  /^(\p{L}+(?:(?: and | und | et | y | ?[&/,] ?| )\p{L}+){0,2}?) ?(?:[,:、]|[-–—] |--|$)/u,
  /(?:^| )@(\p{L}+)/u,
  /^(\p{L}+) (?:can|could|would|will|do|please|pls)\b/u,
  /, (\p{L}+) ?\?$/u,
];

const GROUP_GREETING =
  /\b(?:all|everyone|everybody|team|folks|both|guys|there|colleagues|friends|sir|madam|again|zusammen|alle|damen|tous|todos|equipo|equipe|tutti|allemaal)\b|皆|各位|みな|大家/;

const EVERYONE = /\b(?:(?:every|any)(?:one|body)|(?:all|any|each) of you|ihr alle|vous tous|alguien)\b|皆さん|どなたか/;

function namesOf({ name, email }: Address): string[] {
  return wordsOf(fold(`${name} ${email.split('@')[0]}`)).filter((word) => word.length > 1);
}

/** Chinese and Japanese names have no space to mark their end. */
function mentions(words: string, names: string[]): boolean {
  const isUnspaced = (name: string): boolean => /[\u3040-\u9fff]/.test(name);
  return names.some((name) => (isUnspaced(name) ? words.includes(name.slice(0, 2)) : wordsOf(words).includes(name)));
}

/** Tells whom a sentence of this message is put to: the person it names, or else the one greeted at the top. */
function addresseesIn(message: Message, owner: Owner): (sentence: string) => Addressee {
  const ownNames = addressesOf(owner).flatMap(namesOf);
  const otherNames = othersNamedIn(message, owner).flatMap(namesOf);

  const named = (sentence: string): Addressee => {
    const folded = fold(sentence.slice(0, 300));
    const words = [greetedIn(sentence), ...VOCATIVES.map((pattern) => pattern.exec(folded)?.[1])].join(' ');
    if (mentions(words, ownNames)) return 'owner';
    return mentions(words, otherNames) && !GROUP_GREETING.test(words) ? 'someone-else' : undefined;
  };
  const sentences = ownSentences(message.text);
  const addressees = new Map<string, Addressee>();
  const greeted = named(sentences[0] ?? '');
  let current = greeted;
  for (const sentence of sentences) {
    const addressee = named(sentence);
    // Once the owner is spoken to, what follows is theirs too; an aside to someone else is taken to end at once.
    if (addressee) current = addressee === 'owner' ? addressee : greeted;
    const meant = addressee ?? current;
    addressees.set(sentence, meant === 'someone-else' && EVERYONE.test(fold(sentence)) ? undefined : meant);
  }
  return (sentence) => (addressees.has(sentence) ? addressees.get(sentence) : greeted);
}

/** A question in the subject counts when it is new, not when a reply merely repeats it. */
export function asksIn({ subject, text }: Message): Ask[] {
  return [...findAsks(text), ...(isNewSubject(subject) ? findAsks(subject) : [])];
}

/** What the message asks of the owner. `takesUnnamed` says whether what it asks of nobody by name is theirs too. */
export function asksOfOwner(
  message: Message,
  owner: Owner,
  takesUnnamed: boolean = addressedAs(message, owner) !== 'cc',
): Ask[] {
  const asks = asksIn(message);
  if (asks.length === 0) return [];
  const addresseeOf = addresseesIn(message, owner);
  return asks.filter(({ sentence }) => (addresseeOf(sentence) ?? (takesUnnamed && 'owner')) === 'owner');
}

/** Whether the text has this person's name in it. */
export function namesPerson(text: string, person: Address): boolean {
  return mentions(fold(text), namesOf(person));
}

// The wording of asks, in each language.

/** Sentences that have the form of a question or a request, but to which nobody expects a response. */
const COURTESIES: Cues = [
  // Offers of further help.
  /\b(?:if|should) (?:you (?:should )?(?:have|need|require)|there(?: are|'s| is)) (?:any |anything |some )?(?:further |other |more |additional )?(?:questions?|queries|concerns?|problems?|issues?|help|assistance|information|else|trouble)\b(?! (?:with|by|before)\b)/,
  /\bif you need anything\b|\bif (?:i|we) can (?:be of|help|assist)|\b(?:with|for) (?:any )?(?:further )?questions\b|\b(?:do not|don't) hesitate\b/,
  /\bif anything (?:changes|comes up|is unclear)|\blet me know if not\W*$/,
  /\b(?:bei|fur) (?:weiteren? )?(?:ruck)?fragen\b|\b(?:falls|wenn|sollten) (?:sie|du|ihr) (?:noch |weitere )?fragen\b|\bzogern sie nicht/,
  /\bn'hesite[sz]? pas\b|\bsi (?:vous avez|tu as) (?:des|d'autres) questions|\bpour toute question/,
  /\bno dude[sn]? en\b|\bcualquier (?:duda|pregunta|consulta)|\bsi tienes? (?:alguna )?(?:duda|pregunta)/,
  /\bnon esit\w+ a\b|\bper qualsiasi (?:domanda|dubbio)|\bqualquer duvida|\b(?:als|mocht) (?:je|u) (?:nog )?vragen\b/,
  /(?:不明な?点|質問|何か).{0,10}(?:ございましたら|ありましたら|あれば)|お気軽に|如有.{0,4}(?:问题|疑问)/,
  // The footer of a mailing.
  /\bif you\b.{0,60}\b(?:unsubscribe|opt[- ]out|remove yourself|(?:no longer|not|stop) (?:\w+ ){0,3}(?:receive|getting|future mailings))\b|\bunsubscribe link|\badd .{1,60} to your (?:address book|safe)|^to (?:unsubscribe|ensure (?:\w+ ){0,4}(?:delivery|receive|getting))\b/,
  // Rhetoric.
  /^(?:(?:and|but|so) )?(?:who knew|who knows|guess what|why not|so what|really|right|huh|eh|you know what|go figure|the (?:result|catch|reason|problem))\W*$|^(?:did you know|can you believe|who would have|who'd have|isn't (?:that|it) (?:great|amazing|funny)|how (?:cool|great) is|what could (?:possibly )?go wrong|wussten sie|saviez-vous|¿sabias)\b/,
];

/** Polite phrases that ask nothing. The rest of their sentence still may. */
const EMPTY_PHRASES: Cues = [
  /\bhow(?: are|'re| have) (?:you|things|ya)(?: all)?(?: doing| been| going| today)?(?: ?[?.!,]|$)|\bhow(?:'s| is| was| were) (?:it going|everything|life|(?:the|your) (?:family|weekend|holidays?|vacation))(?: with you)? ?[?,.]|\bwhat's up\?/,
  /\bwie geht(?:'?s| es)(?: (?:dir|ihnen|euch))? ?[?,]|\bcomment (?:allez-vous|vas-tu|ca va) ?[?,]|(?:^|, )ca va ?\?|¿?\b(?:como estas?|que tal(?: estas| todo)?|come (?:stai|sta|va)|tudo bem|hoe gaat het(?: met \w+)?) ?\?/,
  /(?:お元気ですか|いかがお過ごし(?:です|でしょう)か|[你您]好吗)\??/,
  /(?:كيف (?:حالكم?|الحال)|حالت چطوره|מה שלומך|как (?:дела|поживаете)|як справи|τι κανε(?:ις|τε)|आप कैसे हैं) ?\?/,
  /\b(?:please|kindly),? (?:find|see|note|know that|keep in mind|be (?:advised|aware|informed|assured)|accept (?:my|our)|excuse|forgive|disregard|ignore|enjoy|allow \d+|(?:keep|retain) this|bear with|feel free|(?:do not|don't) (?:reply|respond|worry)|join me in)\b/,
  /\b(?:attached|enclosed),? please\b|\b(?:as|if) you please\b|\bas you (?:can|will|may) \w+|\bplease (?:give|send|pass on) my (?:best|regards|love|thanks)/,
  /\bbitte (?:beachten? (?:sie)?|entschuldigen?|finden sie|nicht antworten|antworten sie nicht)|\bbitte (?:sehr|schon)\b|\b(?:mussen sie|sie mussen|musst du|du musst) nichts?\b/,
  /\b(?:veuillez|(?:vous|te) prie d[e']) ?(?:trouver|agreer|noter|recevoir|accepter|croire|(?:m'|nous )?excuser|ne pas repondre)/,
  /\bpor favor,? (?:encuentre|tenga en cuenta|disculp\w+|no responda)|\bno tienes que\b/,
  /(?:今後とも|引き続き|以上、?|^)(?:どうぞ|何卒)?(?:よろしく|宜しく)お願い|ご(?:了承|容赦|自愛|安心|放念|承知おき|査収)(?:ください|下さい|のほど.{0,8}お願い)|请(?:查收|知悉|放心)/,
];

/** How writers begin to answer a question of their own. */
const OWN_ANSWER =
  /^(?:(?:yes|no|nope|hardly|not really|not at all|of course(?: not)?|absolutely(?: not)?|probably not|i think not|ja|nein|oui|non)[.,!]|(?:because\b|the (?:short )?answer is|simple:|ganz einfach))/;

/** The writer wants something done, and no reply. */
const NO_REPLY_WANTED: Cues = [
  /\b(?:no need|(?:don't|do not) (?:need|have)) to (?:reply|respond|answer|write back)\b(?! (?:today|now|yet|right|straight|until|before|if|unless))|\bno (?:reply|response|answer) (?:is )?(?:needed|required|necessary)/,
  /\b(?:antwort|ruckmeldung) (?:ist )?nicht (?:notig|erforderlich|notwendig)|\bkeine (?:antwort|ruckmeldung) (?:notig|erforderlich|notwendig)|\bnicht (?:zu )?antworten/,
  /\b(?:inutile|pas besoin|pas la peine) de (?:me )?repondre|\bno (?:hace falta|es necesario) (?:que (?:me )?)?(?:respond|contest)/,
  /返[信事]は?(?:不要|いりません|には及びません)|无需回复/,
];

/** Closings that expect a reply without saying to what. */
const REPLY_EXPECTED: Cues = [
  /\bforward to (?:hearing (?:back )?from you|your (?:reply|response|answer|feedback|comments|thoughts))/,
  /\b(?:uber|auf) (?:eine|ihre|deine) (?:\w+ )?(?:ruckmeldung|antwort)(?! (?:sehr )?gefreut)|\bdans l'attente de (?:votre|ta|ton) (?:reponse|retour)/,
  /\bquedo (?:a la espera|atent[oa])|\bespero (?:tu|su) respuesta|\baguardo (?:o )?(?:seu |sua )?(?:retorno|resposta)|\bik hoor graag/,
  /(?:返信|返事|回答)を?お待ちして|期待您的回复/,
];

const REQUESTS: Cues = [
  // English
  /\b(?:please|pls|plz|kindly)\b(?! (?:offered|agreed|provided|sent))/,
  /\b(?:can|could|would|will) (?:you|u|someone|somebody|anyone|anybody|one of you)\b/,
  /\blet (?:me|us) (?:know|have)\b|\blmk\b|\bkeep (?:me|us) (?:posted|informed|updated|in the loop)|\bget back to (?:me|us)\b/,
  /\b(?:i|we)(?:'d| would| will|'ll)? (?:\w+ ){0,2}(?:need|want|like|ask|urge|encourage|invite) (?:you|everyone|everybody|each of you|all of you|people|someone)(?: all| both| else)? to\b(?! know)/,
  /\b(?:i|we)(?:'d| would| will|'ll)? (?:\w+ly |also |still |just )?(?:need|like|love|welcome|want|be glad) (?:to (?:have|get|hear) )?your\b/,
  /\b(?:i|we)(?:'ll| will)? (?:\w+ly |also |still |just )?need (?:the|an?|some|this|these|those|it|them)\b/,
  /\b(?:i|we)(?:'d| would) (?:like (?:an?|the|some|to (?:request|order|book|cancel|return|apply))|value your)\b/,
  /\b(?:i|we) (?:expect|want|demand|request) (?:an?|my|our) (?:\w+ )?(?:explanation|refund|answer|reply|response|replacement|money)/,
  /(?:'d|\bwould) (?:\w+ |be \w+ )?(?:appreciated?|grateful)\b|\bbe (?:great|good|nice|helpful) if you\b|\bif you (?:could|would)\b/,
  /\b(?:wonder(?:ing|ed)?|curious|(?:like|love|need|want|wanted|writing) to (?:know|ask|check|hear|see|[ei]nquire)) (?:if|whether|what|when|how|where|who|about)\b/,
  /\bhoping (?:that )?you (?:can|could|would|might)|(?:^|, (?:so |but )?)(?:it's |it is )?(?:your (?:call|decision|choice)|(?:up|over) to you)\b/,
  /(?<!\b(?:if|when|whether|what|that|unless|think|do) )\byou(?:'ll| will)? (?:\w+ly |also |still )?(?:need to|have to|must(?! be| have)|are (?:required|requested|asked) to)\b/,
  /\b(?:comments|feedback|thoughts|suggestions|ideas|input) (?:\w+ ){0,3}(?:welcomed?|appreciated)\b/,
  /\b(?:await(?:ing)?|waiting (?:for|on)|needs|requires?) your\b|\b(?:haven't|have not) heard (?:back|from you)/,
  /^(?:(?:i'm|i am|just|i wanted to|i want to) )*(?:follow(?:ing)? up|checking in) (?:on|about|regarding)\b|^need your\b/,
  /\b(?:i|we) (?:\w+ )?(?:hope|assume|trust) (?:that )?you(?:'ll| can| could| would| will) (?!enjoy|like|be |find|have a|understand|forgive|agree|see\b)|^hope you can\b|\b(?:go ahead and|feel free to go ahead|be sure to|make sure (?:to|you)|reminder to|any (?:help|data|information) you can)\b(?<!\b(?:i|we)(?:'ll| will| can)? (?:go ahead and|be sure to|make sure to))/,
  /(?<!\b(?:if|when|whether|what|that) )\b(?:you (?:\w+ly |just |also )?(?:should|ought to|need to)(?! (?:be|have|now|receive|get|see|know)\b)|it(?: is|'s) (?:imperative|essential|important) that (?:we|you))|\b(?:i|we) (?:need|want) to know\b|\bwants to know if you\b|\bwait to hear from you|\b(?:a|one) (?:quick )?question\b(?! of)/,
  /\b(?:so|and|just|then) (?:call|e-?mail|give) me\b|\bcall me (?:asap|soon|back|when)|\bgive me (?:a )?(?:call|ring)\b/,
  // German
  /\bbitten?\b(?! by)|\b(?:kannst|konntest|wurdest|magst) du\b|\b(?:konnten|konnen|wurden) sie\b.{0,300}\?/,
  /\b(?:gib|gebt|geben sie|sag|sagt|sagen sie) (?:\w+ ){0,4}bescheid|\b(?:lass|lassen sie) (?:es )?(?:mich|uns) .{0,20}wissen|\bmelde dich\b/,
  /\b(?:brauchen?|brauchten?|benotigen?|warten?) (?:\w+ ){0,5}(?:deine?n?|ihre?n?)\b|\b(?:mussen sie|sie mussen|musst du|du musst)\b/,
  /\bware (?:\w+ )?(?:dankbar|nett|toll|super),? wenn|\bwurde (?:\w+ )?interessieren|\b(?:wusste gerne?|(?:gerne?|mochte|wollte) (?:\w+ )?(?:wissen|fragen|nachfragen))\b/,
  // French
  /\b(?:pouvez|pourriez|peux|pourrais)[- ](?:vous|tu)\b|\bveuillez\b|\bs'il (?:vous|te) plait|\b(?:svp|stp)\b|\b(?:vous|te) (?:prie de|prions de|invit(?:e|ons) a)\b/,
  /\bmerci d(?:e (?:me |nous |bien |le |la |les |[ml]')?|')(?!avoir|etre|votre|notre)\w+(?:er|ir|re)\b/,
  /\b(?:dis|dites|tiens|tenez|fais|faites|envoie|envoyez|confirme|confirmez)-(?:moi|nous)|\b(?:aimerais|voudrais|souhaiterais) (?:savoir|connaitre|recevoir)/,
  /\b(?:besoin de|j'attends(?: toujours)?) (?:ton|ta|tes|votre|vos)\b|\b(?:vous devez|tu dois|il (?:vous|te) faut|il faut que (?:tu|vous)|(?:vous|te) reste (?:plus )?(?:qu')?a)\b/,
  // Spanish
  /\bpor favor\b|\bporfa\b|¿(?:me |nos )?(?:puedes?|podrias?|podeis)\b|\b(?:avis[ae]|di|diga|envi[ae]|mand[ae]|confirm[ae]|cuenta)(?:me|nos)\b/,
  /\b(?:ruego|rogamos|agradeceria|agradeceriamos|tienes que)\b|\bnecesit(?:o|amos) (?:que|tus?|sus?|saber|el|l[ao]s?|una?)\b|\b(?:hazme|hagame|quisiera|queria|me gustaria) saber|\bsigo esperando/,
  // Italian, Portuguese, Dutch
  /\bper (?:favore|cortesia)\b|\b(?:potresti|fammi sapere|mi faccia sapere|vorrei sapere|(?:ti|la|si) preg[oa] di)\b/,
  /\b(?:poderia|me avise|avise-me|gostaria de saber)\b/,
  /\b(?:(?:kun|kan|wil|zou) (?:je|jij)|(?:kunt|wilt|zou) u|alsjeblieft|alstublieft|gelieve|laat (?:het )?(?:me|mij|ons) (?:\w+ )?weten)\b/,
  // Japanese, Chinese
  /(?:ください|下さい)(?!まし|ます)|お願い(?!した|され)|願います|(?:いただ|頂)(?:けます|けません|けれ|けると|きたく|きたい|けない)|もらえ(?:る|ます|ない|ません)/,
  /(?<![申邀])请(?!假|求|柬)|麻烦|能否/,
];

const PROPOSALS: Cues = [
  /\blet'?s (?:meet|discuss|talk|chat|plan|get|set up|try)\b|\blet's\b(?! (?:say|face|hope|see\b|assume|suppose|not|just say|do it))|\b(?:shall|can|could|should) we\b|\b(?:how|what) about\b.*\?|\bwhy don't (?:we|you)\b|\b(?:maybe|perhaps) (?:we|you) (?:can|could|should)\b|\b(?:i|we)(?:'d| would)? (?:suggest|propose|recommend that)\b/,
  /\b(?:i|we)(?:'d| would)? (?:\w+ ){0,2}(?:like|love|want|need|hope|be (?:glad|happy|pleased|delighted)) to (?:meet|discuss|talk|speak|chat|(?:re)?schedule|set up|arrange|invite|get together|catch up|visit|sit down|go over)\b/,
  /\b(?:i|we)(?:'d| would) (?:also )?like to (?:change|move|add|use|have|get|offer|volunteer|come|attend|join|start)\b|\bmy (?:suggestion|recommendation|proposal) (?:is|would be)\b/,
  /\byou (?:might|may) (?:want|wish|like) to\b|\bif you(?: are|'re) (?:interested|available|free|around)\b|\bif you(?:'d| would)? (?:want|like|wish|care) to (?:meet|discuss|talk|chat|join|come|attend)\b/,
  /\b(?:i am|i'm|we are|we're) (?:\w+ )?(?:available|free|open) (?:on|at|for|from|after|all|any|next|this|tomorrow|\w+day)|\bwould (?:work|suit|be (?:best|better|good|fine)) for (?:me|us)\b|\bif (?:that|this|it) (?:works for|suits|is (?:ok|okay|convenient))\b/,
  /\bwe (?:should|could|can|ought to) (?:\w+ )?(?:meet|discuss|talk|chat|schedule|get together|catch up)\b|\byou(?: are|'re) (?:\w+ )?invited\b/,
  /\b(?:we|us)(?:'ll| will| shall)? (?:\w+ ){0,2}(?:need|have|ought) to (?:\w+ ){0,2}(?:discuss|meet|talk|get together|decide|agree)|\bwe(?:'ll| will| shall) (?:discuss|meet|talk)\b|\bfor us to discuss|\b(?:we|you) (?:can|could) (?:have|go (?:to|for)) (?:a )?(?:lunch|dinner|coffee|drink|beer|call|discussion)|\bwant to (?:talk|discuss|touch base)\b/,
  /(?:'d|\b(?:would|might|may)) be (?:\w+ )?(?:great|good|nice|useful|helpful|best|appropriate) (?:if we|for \w+(?: of you)? to|to (?:meet|get|have|talk|discuss))|\b(?:welcome|have you(?: \w+)?|having you) (?:to )?join\b|\b(?:invite you|invitation to you)\b|\b(?:happy|glad|available) to (?:discuss|meet)\b|\b(?:i|we)(?:'d| would) (?:also )?(?:suggest|recommend)\b/,
  /\b(?:lass|lasst|lassen sie) uns\b|\b(?:wollen|sollen) wir\b|\bwie ware? es\b|\bich schlage\b|\bvorschlagen\b/,
  /\bje (?:vous |te )?propose\b|\bque (?:diriez-vous|dirais-tu)|\bon pourrait\b|\b(?:propongo|sugiero)\b|\bque (?:te|le|os) parece\b|\b(?:che ne dici|que tal se|zullen we)\b/,
  // The choice is left to the reader.
  /\b(?:which|what|when|wher)ever (?:\w+ ){0,2}(?:suits|works|you prefer|is (?:best|easie\w+))|\bwie es (?:dir|ihnen) (?:\w+ ){0,2}passt|\bcomme (?:tu preferes|vous preferez)|\b(?:como|lo que) prefieras?\b/,
  /ませんか|ましょう|いかがでしょう|いかがですか|怎么样|要不要/,
];

/** Questions, with or without their mark. */
const QUESTIONS: Cues = [
  /\?[!?"'”)\]」» ]{0,4}$|[¿՞]|\? ?[:;]-?[)d]$|\?[\p{So}\p{Sk}\p{Mn}\p{Cf} ]{1,12}$/u,
  /^(?:(?:do|did|are|were) (?:you|we|they)|have (?:you|we)|is (?:there|it|this|that)|does (?:this|that|it|anyone)|(?:can|could|should|may) i|any (?:chance|news|updates?|thoughts|ideas))\b/,
  /^(?:what|when|where|how|which|who)(?: time)? (?:do|did|does|are|can|should|would|will) (?:you|we|i)\b/,
  /^(?:(?:can|could|would) you|(?:kannst|konntest|hast|bist|kommst) du|(?:konnen|konnten|haben|sind) sie|est-ce qu)/,
  /(?:です|ます|でしょう|ません|ました)か[。.]?$|[吗嗎][。.]?$/,
  // Thai has no question mark, and Korean often leaves it out.
  /(?:ไหม|มั้ย|หรือเปล่า|หรือไม่|หรือยัง|เมื่อไหร่|เท่าไหร่)(?:ครับ|คะ|ค่ะ)?(?: |$)|(?:[습합입됩]니까|[을할될]까요|[있없되시셨하]나요)\.?$/,
];

/** How an order begins. */
const IMPERATIVES: Cues = [
  // These verbs are also nouns, so the next word must show that they are not.
  /^(?:call|phone|ring|e-?mail|forward|fax|drop|shoot|ping|text|show|meet|join|get|put|take|make|check|review|read|print|sign|pay|upload|complete|fill|update|schedule|book|finish|fix|use|try|keep|pick|set|let|look|go|come|reply|respond|return|register|renew|change|remove|include|verify|follow|work|talk|write|find|hold|plan|mark|save|visit|open|run|start|stop|think|consider) (?:me|us|him|her|them|it|this|that|these|those|the|a|an|your|my|our|his|their|all|any|some|to|with|at|on|in|out|up|over|back|by|about|into|through|sure|if|whether)\b/,
  /^(?:send|tell|ask|give|bring|call|contact|add|submit|confirm|approve|prepare|provide|remind|invite|notify|choose|select|attend|discuss|ensure|buy|pay|renew) (?:(?:me|us|him|her|them|it|this|the|a|an|your)\b|\w.*[.!]$)/,
  /^(?:(?:don't|do not) forget|remember to|be sure to|rsvp|advise|have a look)\b/,
  /^(?!haben|konnen|werden|wurden|hatten|waren|sollten|wollen|finden|erhalten|seien|bleiben)\w{2,20}en sie\b|^(?:denk|vergiss|schick|ruf|schau|gib|sag) /,
  /^(?!chez|assez|avez|soyez)\w{3,20}ez(?:-(?:vous|le|la|les|nous))? (?:a|au|avant|de|le|la|les|votre|vos|un|une|ce|cette)\b|^(?:n'oublie[sz]? pas|pense a)\b/,
  /^(?:no olvide[sn]?|recuerd[ae] \w+r)\b|^(?:actuali[zc]|renuev|complet|confirm|revis|envi|firm|sub|prepar|pagu?)[ae] (?:el|la|los|las|tus?|sus?)\b/,
];

const IDLE_IMPERATIVE =
  /^(?:let (?:me|us|it)\b|keep (?:up|in mind|in touch)|take (?:it easy|your time)|talk to you|look(?:ing)? forward|(?:give|send) (?:my|our) (?:best|regards|love)|come to think|think (?:of|about) it\b|\w+ (?:\w+ ){1,4}(?:is|are|was|were|has been|went)\b)/;

/** The response asked for is words. */
const WANTS_ANSWER: Cues = [
  /\b(?:let|lets) (?:me|us) (?:know|have)|\blmk\b|\b(?:tell|send|give|e-?mail|update|get back to) (?:me|us)\b(?! a (?:call|ring))|\b(?:reply|respond|response|answer|advise|clarify|explain|thoughts|opinion|feedback|comments?|input|ideas|suggestions?|availability|know|wonder\w*|curious|posted|decision|decide|approval|explanation|refund|heard|hear|[ei]nquire|ask|your call|to you\W*$)\b/,
  /\bconfirm\b(?! your (?:e-?mail|account|subscription))|\b(?:send|share|provide|resend)\b(?! (?:the )?payment| (?:it|them|this) to (?!me|us))/,
  /(?:'d|\bwould) like (?:an?|the|some|to)\b|\b(?:quote|book (?:me|us)|follow(?:ing)? up on|checking in)\b/,
  /\b(?:bescheid|wissen|ruckmeldung|antwort\w*|mitteilen|teilen sie|bestatig\w+|meinung|einschatzung|melde\w*|sagen|interessieren|wusste|fragen|nachfragen|(?:zu)?schick\w*|(?:zu)?senden?)\b/,
  /\b(?:dire|dis|dites|savoir|confirme[rz]?|repondre|reponse|retour|avis|indiquer|preciser|envoyer|envoie|envoyez|transmettre|au courant)\b/,
  /\b(?:avisame|dime|decir\w*|saber|confirm[ae]\w*|respond[ae]\w*|respuesta|opinion|indi[cq]\w+|envi[ae]\w*|mand[ae]\w*|sapere|conferm\w+|avise|weten|bevestig\w+|sturen)\b/,
  /返信|返事|確認|判断|検討|回答|教え|知らせ|連絡|意見|都合|教示|送って|お送り|送付|回复|告知|告诉|确认|意见/,
];

/** The response asked for is an action, even when it is put as a question. */
const WANTS_ACTION: Cues = [
  /\b(?:pay|sign(?! off)|countersign|upload|renew|submit|fill (?:in|out)|complete|register|install|transfer|print|book|order|fix|merge|deploy|cancel|reset|pick up|bring|settle|rsvp)\b/,
  /\b(?:(?:be)?zahlen|uberweis\w+|unterschreib\w+|unterzeichn\w+|hochladen|ausfullen|verlangern|einreichen|buchen|mitbringen)\b/,
  /\b(?:payer|regler|signer|televerser|deposer|remplir|renouveler|reserver|pagar|abonar|firmar|subir|rellenar|completar|renovar|reservar)\b/,
  /\b(?:pagare|firmare|compilare|assinar|preencher|betalen|ondertekenen|invullen)\b|支払|振り?込|署名|捺印|押印|提出|アップロード|記入|付款|签署|签字|上传|提交|填写/,
];
