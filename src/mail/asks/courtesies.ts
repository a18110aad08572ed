import type { Cues } from '../wording';

/** Sentences that have the form of a question or a request, but to which nobody expects a response. */
export const COURTESIES: Cues = [
  // Offers of further help.
  /\b(?:if|should) (?:you (?:should )?(?:have|need|require)|there(?: are|'s| is)) (?:any |anything |some )?(?:further |other |more |additional )?(?:questions?|queries|concerns?|problems?|issues?|help|assistance|information|else|trouble)\b(?! (?:with|by|before)\b)/,
  /\bif you need anything\b|\bif (?:i|we) can (?:be of|help|assist)|\b(?:with|for) (?:any )?(?:further )?questions\b|\b(?:do not|don't) hesitate\b/,
  /\bif anything (?:changes|comes up|is unclear)|\blet me know if not\W*$/,
  /\b(?:bei|fur) (?:weiteren? )?(?:ruck)?fragen\b|\b(?:falls|wenn|sollten) (?:sie|du|ihr) (?:noch |weitere )?fragen\b|\bzogern sie nicht/,
  /\bn'hesite[sz]? pas\b|\bsi (?:vous avez|tu as) (?:des|d'autres) questions|\bpour toute question/,
  /\bno dude[sn]? en\b|\bcualquier (?:duda|pregunta|consulta)|\bsi tienes? (?:alguna )?(?:duda|pregunta)/,
  /\bnon esit\w+ a\b|\bper qualsiasi (?:domanda|dubbio)|\bqualquer duvida|\b(?:als|mocht) (?:je|u) (?:nog )?vragen\b/,
  /(?:不明な?点|質問|何か).{0,10}(?:ございましたら|ありましたら|あれば)|お気軽に|如有.{0,4}(?:问题|疑问)/,
  // Rhetoric.
  /^(?:(?:and|but|so) )?(?:who knew|who knows|guess what|why not|so what|really|right|huh|eh|you know what|go figure|the (?:result|catch|reason|problem))\W*$|^(?:did you know|can you believe|who would have|who'd have|isn't (?:that|it) (?:great|amazing|funny)|how (?:cool|great) is|what could (?:possibly )?go wrong|wussten sie|saviez-vous|¿sabias)\b/,
];

/** Polite phrases that ask nothing. The rest of their sentence still may. */
export const EMPTY_PHRASES: Cues = [
  /\bhow(?: are|'re| have) (?:you|things|ya)(?: all)?(?: doing| been| going| today)?(?: ?[?.!,]|$)|\bhow(?:'s| is| was| were) (?:it going|everything|life|(?:the|your) (?:family|weekend|holidays?|vacation))(?: with you)? ?[?,.]|\bwhat's up\?/,
  /\bwie geht(?:'?s| es)(?: (?:dir|ihnen|euch))? ?[?,]|\bcomment (?:allez-vous|vas-tu|ca va) ?[?,]|(?:^|, )ca va ?\?|¿?\b(?:como estas?|que tal(?: estas| todo)?|come (?:stai|sta|va)|tudo bem|hoe gaat het(?: met \w+)?) ?\?/,
  /(?:お元気ですか|いかがお過ごし(?:です|でしょう)か|[你您]好吗)\??/,
  /(?:كيف (?:حالكم?|الحال)|حالت چطوره|מה שלומך|как (?:дела|поживаете)|як справи|τι κανε(?:ις|τε)|आप कैसे हैं) ?\?/,
  /\b(?:please|kindly),? (?:find|see|note|be (?:advised|aware|informed|assured)|accept (?:my|our)|excuse|forgive|disregard|ignore|enjoy|allow \d+|(?:keep|retain) this|bear with|feel free|(?:do not|don't) (?:reply|respond|worry)|join me in)\b/,
  /\b(?:attached|enclosed),? please\b|\b(?:as|if) you please\b|\bas you (?:can|will|may) \w+|\bplease (?:give|send|pass on) my (?:best|regards|love|thanks)/,
  /\bbitte (?:beachten? (?:sie)?|entschuldigen?|finden sie|nicht antworten|antworten sie nicht)|\bbitte (?:sehr|schon)\b|\b(?:mussen sie|sie mussen|musst du|du musst) nichts?\b/,
  /\b(?:veuillez|(?:vous|te) prie d[e']) ?(?:trouver|agreer|noter|recevoir|accepter|croire|(?:m'|nous )?excuser|ne pas repondre)/,
  /\bpor favor,? (?:encuentre|tenga en cuenta|disculp\w+|no responda)|\bno tienes que\b/,
  /(?:今後とも|引き続き|以上、?|^)(?:どうぞ|何卒)?(?:よろしく|宜しく)お願い|ご(?:了承|容赦|自愛|安心|放念|承知おき|査収)(?:ください|下さい|のほど.{0,8}お願い)|请(?:查收|知悉|放心)/,
];

/** How writers begin to answer a question of their own. */
export const OWN_ANSWER =
  /^(?:(?:yes|no|nope|hardly|not really|not at all|of course(?: not)?|absolutely(?: not)?|probably not|i think not|ja|nein|oui|non)[.,!]|(?:because\b|the (?:short )?answer is|simple:|ganz einfach))/;

/** The writer wants the deed and no letter about it. */
export const NO_REPLY_WANTED: Cues = [
  /\b(?:no need|(?:don't|do not) (?:need|have)) to (?:reply|respond|answer|write back)\b(?! (?:today|now|yet|right|straight|until|before|if|unless))|\bno (?:reply|response|answer) (?:is )?(?:needed|required|necessary)/,
  /\b(?:antwort|ruckmeldung) (?:ist )?nicht (?:notig|erforderlich|notwendig)|\bkeine (?:antwort|ruckmeldung) (?:notig|erforderlich|notwendig)|\bnicht (?:zu )?antworten/,
  /\b(?:inutile|pas besoin|pas la peine) de (?:me )?repondre|\bno (?:hace falta|es necesario) (?:que (?:me )?)?(?:respond|contest)/,
  /返[信事]は?(?:不要|いりません|には及びません)|无需回复/,
];

/** Closings that expect a reply without saying to what. */
export const REPLY_EXPECTED: Cues = [
  /\bforward to (?:hearing (?:back )?from you|your (?:reply|response|answer|feedback|comments|thoughts))/,
  /\b(?:uber|auf) (?:eine|ihre|deine) (?:\w+ )?(?:ruckmeldung|antwort)(?! (?:sehr )?gefreut)|\bdans l'attente de (?:votre|ta|ton) (?:reponse|retour)/,
  /\bquedo (?:a la espera|atent[oa])|\bespero (?:tu|su) respuesta|\baguardo (?:o )?(?:seu |sua )?(?:retorno|resposta)|\bik hoor graag/,
  /(?:返信|返事|回答)を?お待ちして|期待您的回复/,
];
