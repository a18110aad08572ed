import type { Cues } from '../text';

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

export const REQUESTS: Cues = [
  // English
  /\b(?:please|pls|plz|kindly)\b(?! (?:offered|agreed|provided|sent))/,
  /\b(?:can|could|would|will) (?:you|u|someone|somebody|anyone|anybody|one of you)\b/,
  /\blet (?:me|us) know\b|\blmk\b|\bkeep (?:me|us) (?:posted|informed|updated|in the loop)|\bget back to (?:me|us)\b/,
  /\b(?:i|we)(?:'d| would| will|'ll)? (?:\w+ ){0,2}(?:need|want|like|ask|urge|encourage|invite) (?:you|everyone|everybody|each of you|all of you|people|someone)(?: all| both| else)? to\b(?! know)/,
  /\b(?:i|we)(?:'d| would| will|'ll)? (?:\w+ly |also |still |just )?(?:need|like|love|welcome|want) (?:to (?:have|get|hear) )?your\b/,
  /\b(?:i|we)(?:'ll| will)? (?:\w+ly |also |still |just )?need (?:the|an?|some|this|these|those|it|them)\b/,
  /\b(?:i|we)(?:'d| would) (?:like (?:an?|the|some|to (?:request|order|book|cancel|return|apply))|value your)\b/,
  /\b(?:i|we) (?:expect|want|demand|request) (?:an?|my|our) (?:\w+ )?(?:explanation|refund|answer|reply|response|replacement|money)/,
  /(?:'d|\bwould) (?:\w+ |be \w+ )?(?:appreciated?|grateful)\b|\bbe (?:great|good|nice|helpful) if you\b|\bif you (?:could|would)\b/,
  /\b(?:wonder(?:ing|ed)?|curious|(?:like|love|need|want|wanted|writing) to (?:know|ask|check|hear|see|[ei]nquire)) (?:if|whether|what|when|how|where|who|about)\b/,
  /\bhoping (?:that )?you (?:can|could|would|might)|^(?:it's |it is )?(?:your (?:call|decision|choice)|(?:up|over) to you)\b/,
  /(?<!\b(?:if|when|whether|what|that|unless|think|do) )\byou(?:'ll| will)? (?:\w+ly |also |still )?(?:need to|have to|must(?! be| have)|are (?:required|requested|asked) to)\b/,
  /\b(?:comments|feedback|thoughts|suggestions|ideas|input) (?:\w+ ){0,3}(?:welcomed?|appreciated)\b/,
  /\b(?:await(?:ing)?|waiting (?:for|on)|needs|requires?) your\b|\b(?:haven't|have not) heard (?:back|from you)/,
  /^(?:(?:i'm|i am|just|i wanted to|i want to) )*(?:follow(?:ing)? up|checking in) (?:on|about|regarding)\b|^need your\b/,
  // German
  /\bbitten?\b(?! by)|\b(?:kannst|konntest|wurdest|magst) du\b|\b(?:konnten|konnen|wurden) sie\b.{0,300}\?/,
  /\b(?:gib|gebt|geben sie|sag|sagt|sagen sie) (?:\w+ ){0,4}bescheid|\b(?:lass|lassen sie) (?:es )?(?:mich|uns) .{0,20}wissen|\bmelde dich\b/,
  /\b(?:brauchen?|brauchten?|benotigen?|warten?) (?:\w+ ){0,3}(?:deine?n?|ihre?n?)\b|\b(?:mussen sie|sie mussen|musst du|du musst)\b/,
  /\bware (?:\w+ )?(?:dankbar|nett|toll|super),? wenn|\bwurde (?:\w+ )?interessieren|\b(?:wusste gerne?|(?:gerne?|mochte|wollte) (?:\w+ )?(?:wissen|fragen|nachfragen))\b/,
  // French
  /\b(?:pouvez|pourriez|peux|pourrais)[- ](?:vous|tu)\b|\bveuillez\b|\bs'il (?:vous|te) plait|\b(?:svp|stp)\b|\b(?:vous|te) prie de\b/,
  /\bmerci d(?:e (?:me |nous |bien |le |la |les |[ml]')?|')(?!avoir|etre|votre|notre)\w+(?:er|ir|re)\b/,
  /\b(?:dis|dites|tiens|tenez|fais|faites|envoie|envoyez|confirme|confirmez)-(?:moi|nous)|\b(?:aimerais|voudrais|souhaiterais) (?:savoir|connaitre|recevoir)/,
  /\b(?:besoin de|j'attends(?: toujours)?) (?:ton|ta|tes|votre|vos)\b|\b(?:vous devez|tu dois|il (?:vous|te) faut|il faut que (?:tu|vous)|(?:vous|te) reste (?:plus )?(?:qu')?a)\b/,
  // Spanish
  /\bpor favor\b|\bporfa\b|¿(?:me |nos )?(?:puedes?|podrias?|podeis)\b|\b(?:avis[ae]|di|diga|envi[ae]|mand[ae]|confirm[ae]|cuenta)(?:me|nos)\b/,
  /\b(?:ruego|rogamos|agradeceria|agradeceriamos|tienes que)\b|\bnecesit(?:o|amos) (?:que|tu|su|saber)\b|\b(?:hazme|hagame|quisiera|queria|me gustaria) saber|\bsigo esperando/,
  // Italian, Portuguese, Dutch
  /\bper (?:favore|cortesia)\b|\b(?:potresti|fammi sapere|mi faccia sapere|vorrei sapere|(?:ti|la|si) preg[oa] di)\b/,
  /\b(?:poderia|me avise|avise-me|gostaria de saber)\b/,
  /\b(?:(?:kun|kan|wil|zou) (?:je|jij)|(?:kunt|wilt|zou) u|alsjeblieft|alstublieft|gelieve|laat (?:het )?(?:me|mij|ons) (?:\w+ )?weten)\b/,
  // Japanese, Chinese
  /(?:ください|下さい)(?!まし|ます)|お願い(?!した|され)|願います|(?:いただ|頂)(?:けます|けません|けれ|けると|きたく|きたい|けない)|もらえ(?:る|ます|ない|ません)/,
  /(?<![申邀])请(?!假|求|柬)|麻烦|能否/,
];

export const PROPOSALS: Cues = [
  /\blet'?s (?:meet|discuss|talk|chat|plan)\b|\blet's\b(?! (?:say|face|hope|see\b|assume|suppose|not|just say|do it))|\b(?:shall|can|could|should) we\b|\b(?:how|what) about\b.*\?|\bwhy don't (?:we|you)\b|\b(?:maybe|perhaps) (?:we|you) (?:can|could|should)\b|\b(?:i|we)(?:'d| would)? (?:suggest|propose|recommend that)\b/,
  /\b(?:i|we)(?:'d| would)? (?:\w+ ){0,2}(?:like|love|want|need|hope|be (?:glad|happy|pleased|delighted)) to (?:meet|discuss|talk|speak|chat|(?:re)?schedule|set up|arrange|invite|get together|catch up|visit|sit down|go over)\b/,
  /\b(?:i|we)(?:'d| would) (?:also )?like to (?:change|move|add|use|have|get|offer|volunteer|come|attend|join|start)\b|\bmy (?:suggestion|recommendation|proposal) (?:is|would be)\b/,
  /\byou (?:might|may) (?:want|wish|like) to\b|\bif you(?: are|'re) (?:interested|available|free|around)\b|\bif you(?:'d| would)? (?:want|like|wish|care) to (?:meet|discuss|talk|chat|join|come|attend)\b/,
  /\b(?:i am|i'm|we are|we're) (?:\w+ )?(?:available|free|open) (?:on|at|from|after|all|any|next|this|tomorrow|\w+day)|\bwould (?:work|suit|be (?:best|better|good|fine)) for (?:me|us)\b|\bif (?:that|this|it) (?:works for|suits|is (?:ok|okay|convenient))\b/,
  /\bwe (?:should|could|can|ought to) (?:\w+ )?(?:meet|discuss|talk|chat|schedule|get together|catch up)\b|\byou(?: are|'re) (?:\w+ )?invited\b/,
  /\b(?:lass|lasst|lassen sie) uns\b|\b(?:wollen|sollen) wir\b|\bwie ware? es\b|\bich schlage\b|\bvorschlagen\b/,
  /\bje (?:vous |te )?propose\b|\bque (?:diriez-vous|dirais-tu)|\bon pourrait\b|\b(?:propongo|sugiero)\b|\bque (?:te|le|os) parece\b|\b(?:che ne dici|que tal se|zullen we)\b/,
  /ませんか|ましょう|いかがでしょう|いかがですか|怎么样|要不要/,
];

/** Questions, with or without their mark. */
export const QUESTIONS: Cues = [
  /\?[!?"'”)\]」» ]{0,4}$|[¿՞]|\? ?[:;]-?[)d]$|\?[\p{So}\p{Sk}\p{Mn}\p{Cf} ]{1,12}$/u,
  /^(?:(?:do|did|are|were) (?:you|we|they)|have (?:you|we)|is (?:there|it|this|that)|does (?:this|that|it|anyone)|(?:can|could|should|may) i|any (?:chance|news|updates?|thoughts|ideas))\b/,
  /^(?:what|when|where|how|which|who)(?: time)? (?:do|did|does|are|can|should|would|will) (?:you|we|i)\b/,
  /^(?:(?:can|could|would) you|(?:kannst|konntest|hast|bist|kommst) du|(?:konnen|konnten|haben|sind) sie|est-ce qu)/,
  /(?:です|ます|でしょう|ません|ました)か[。.]?$|[吗嗎][。.]?$/,
  // Thai has no question mark, and Korean often leaves it out.
  /(?:ไหม|มั้ย|หรือเปล่า|หรือไม่|หรือยัง|เมื่อไหร่|เท่าไหร่)(?:ครับ|คะ|ค่ะ)?(?: |$)|(?:[습합입됩]니까|[을할될]까요|[있없되시셨하]나요)\.?$/,
];

/** How an order begins. */
export const IMPERATIVES: Cues = [
  // These verbs are also nouns, so the next word must show that they are not.
  /^(?:call|phone|ring|e-?mail|forward|fax|drop|shoot|ping|text|show|meet|join|get|put|take|make|check|review|read|print|sign|pay|upload|complete|fill|update|schedule|book|finish|fix|use|try|keep|pick|set|let|look|go|come|reply|respond|return|register|renew|change|remove|include|verify|follow|work|talk|write|find|hold|plan|mark|save|visit|open|run|start|stop|think|consider) (?:me|us|him|her|them|it|this|that|these|those|the|a|an|your|my|our|his|their|all|any|some|to|with|at|on|in|out|up|over|back|by|about|into|through|sure|if|whether)\b/,
  /^(?:send|tell|ask|give|bring|call|contact|add|submit|confirm|approve|prepare|provide|remind|invite|notify|choose|select|attend|discuss|ensure|buy|pay|renew) (?:(?:me|us|him|her|them|it|this|the|a|an|your)\b|\w.*[.!]$)/,
  /^(?:(?:don't|do not) forget|remember to|be sure to|rsvp|advise|have a look)\b/,
  /^(?!haben|konnen|werden|wurden|hatten|waren|sollten|wollen|finden|erhalten|seien|bleiben)\w{2,20}en sie\b|^(?:denk|vergiss|schick|ruf|schau|gib|sag) /,
  /^(?!chez|assez|avez|soyez)\w{3,20}ez(?:-(?:vous|le|la|les|nous))? (?:a|au|avant|de|le|la|les|votre|vos|un|une|ce|cette)\b|^(?:n'oublie[sz]? pas|pense a)\b/,
  /^(?:no olvide[sn]?|recuerd[ae] \w+r)\b|^(?:actuali[zc]|renuev|complet|confirm|revis|envi|firm|sub|prepar|pagu?)[ae] (?:el|la|los|las|tus?|sus?)\b/,
];

export const IDLE_IMPERATIVE =
  /^(?:let (?:me|us|it)\b|keep (?:up|in mind|in touch)|take (?:it easy|your time)|talk to you|look(?:ing)? forward|(?:give|send) (?:my|our) (?:best|regards|love)|come to think|think (?:of|about) it\b|\w+ (?:\w+ ){1,4}(?:is|are|was|were|has been|went)\b)/;

/** The response asked for is words. */
export const WANTS_ANSWER: Cues = [
  /\b(?:let|lets) (?:me|us) (?:know|have)|\blmk\b|\b(?:tell|send|give|e-?mail|update|get back to) (?:me|us)\b(?! a (?:call|ring))|\b(?:reply|respond|response|answer|advise|clarify|explain|thoughts|opinion|feedback|comments?|input|ideas|suggestions?|availability|know|wonder\w*|curious|posted|decision|decide|approval|explanation|refund|heard|hear|[ei]nquire|ask|your call|to you\W*$)\b/,
  /\bconfirm\b(?! your (?:e-?mail|account|subscription))|\b(?:send|share|provide|resend)\b(?! (?:the )?payment| (?:it|them|this) to (?!me|us))/,
  /(?:'d|\bwould) like (?:an?|the|some|to)\b|\b(?:quote|book (?:me|us)|follow(?:ing)? up on|checking in)\b/,
  /\b(?:bescheid|wissen|ruckmeldung|antwort\w*|mitteilen|teilen sie|bestatig\w+|meinung|einschatzung|melde\w*|sagen|interessieren|wusste|fragen|nachfragen|(?:zu)?schick\w*|(?:zu)?senden?)\b/,
  /\b(?:dire|dis|dites|savoir|confirme[rz]?|repondre|reponse|retour|avis|indiquer|preciser|envoyer|envoie|envoyez|transmettre|au courant)\b/,
  /\b(?:avisame|dime|decir\w*|saber|confirm[ae]\w*|respond[ae]\w*|respuesta|opinion|indi[cq]\w+|envi[ae]\w*|mand[ae]\w*|sapere|conferm\w+|avise|weten|bevestig\w+|sturen)\b/,
  /返信|返事|確認|判断|検討|回答|教え|知らせ|連絡|意見|都合|教示|送って|お送り|送付|回复|告知|告诉|确认|意见/,
];

/** The response asked for is a deed, even when it is put as a question. */
export const WANTS_ACTION: Cues = [
  /\b(?:pay|sign(?! off)|countersign|upload|renew|submit|fill (?:in|out)|complete|register|install|transfer|print|book|order|fix|merge|deploy|cancel|reset|pick up|bring|settle|rsvp)\b/,
  /\b(?:(?:be)?zahlen|uberweis\w+|unterschreib\w+|unterzeichn\w+|hochladen|ausfullen|verlangern|einreichen|buchen|mitbringen)\b/,
  /\b(?:payer|regler|signer|televerser|deposer|remplir|renouveler|reserver|pagar|abonar|firmar|subir|rellenar|completar|renovar|reservar)\b/,
  /\b(?:pagare|firmare|compilare|assinar|preencher|betalen|ondertekenen|invullen)\b|支払|振り?込|署名|捺印|押印|提出|アップロード|記入|付款|签署|签字|上传|提交|填写/,
];
