import type { Cues } from '../wording';

export const REQUESTS: Cues = [
  /\b(?:please|pls|plz|kindly)\b(?! (?:offered|agreed|provided|sent))/,
  /\b(?:can|could|would|will) (?:you|u|someone|somebody|anyone|anybody|one of you)\b/,
  /\b(?:let|lets) (?:me|us) know\b|\blmk\b|\bkeep (?:me|us) (?:posted|informed|updated|in the loop)|\bget back to (?:me|us)\b/,
  /\b(?:i|we)(?:'d| would| will|'ll)? (?:\w+ly )?(?:need|want|like|ask|urge|encourage|invite) (?:for )?(?:you|everyone|everybody|each of you|all of you|people|someone)(?: all| both| else| guys)? to\b(?! know)/,
  /\b(?:i|we)(?:'d| would| will|'ll)? (?:\w+ly |also |still |just )?(?:need|like|love|welcome|want) (?:to (?:have|get|hear) )?your\b/,
  /(?:'d|\bwould) (?:\w+ |be \w+ |be )?(?:appreciated?|grateful)\b|\b(?:would|'d) be (?:great|good|nice|helpful) if you\b|\bif you (?:could|would)\b/,
  /\b(?:wonder(?:ing|ed)?|curious|(?:like|love|need|want|wanted) to (?:know|ask|check|hear)) (?:if|whether|what|when|how|where|who)\b|\bhoping (?:that )?you (?:can|could|would|might)/,
  /(?<!\b(?:if|when|whether|what|that|unless|think) )\byou(?:'ll| will)? (?:\w+ly |also |still )?(?:need to|have to|must|are (?:required|requested|asked) to)\b/,
  /\b(?:comments|feedback|thoughts|suggestions|ideas|input) (?:\w+ ){0,3}(?:welcomed?|appreciated)\b|\b(?:await(?:ing)?|waiting (?:for|on)) your\b|\bforward to your (?:reply|response|answer|feedback|comments)/,
  /\b(?:i|we)(?:'ll| will)? (?:\w+ly |also |still |just )?need (?:the|an?|some|this|these|those|it|them)\b|\b(?:i|we)(?:'d| would) like (?:an?|the|some|to (?:request|order|book|cancel))\b/,
  /\b(?:needs?|requires?) your (?:approval|signature|sign-off|review|input|decision)/,
  /\bbitten?\b(?! by)|\b(?:kannst|konntest|wurdest|magst) du\b|\b(?:konnten|konnen|wurden) sie\b.*\?|\b(?:gib|gebt|geben sie|sag|sagt|sagen sie) (?:\w+ ){0,4}bescheid|\b(?:lass|lassen sie) (?:es )?(?:mich|uns) .{0,20}wissen|\bmelde dich\b|\b(?:brauchen?|benotigen?) (?:\w+ ){0,3}(?:deine?n?|ihren?)\b|\bware (?:\w+ )?(?:dankbar|nett|toll|super),? wenn|\buber eine (?:kurze )?(?:ruckmeldung|antwort)/,
  /\b(?:pouvez|pourriez|peux|pourrais)[- ](?:vous|tu)\b|\bveuillez\b|\bs'il (?:vous|te) plait|\b(?:svp|stp)\b|\bmerci d(?:e (?:me |nous |bien |le |la |les )?|e [ml]'|')(?!avoir|etre|votre|notre)\w+(?:er|ir|re)\b|\b(?:dis|dites|tiens|tenez|fais|faites|envoie|envoyez|confirme|confirmez)-(?:moi|nous)|\b(?:j'aimerais|je voudrais|je souhaiterais) savoir|\bbesoin de (?:ton|ta|tes|votre|vos)\b|\b(?:vous|te) prie de\b/,
  /\bpor favor\b|¿(?:me |nos )?(?:puedes?|podrias?|podeis)\b|\b(?:avisa|di|envia|manda|confirma)(?:me|nos)\b|\b(?:hazme|hagame) saber|\b(?:ruego|rogamos|agradeceria|agradeceriamos)\b|\bnecesit(?:o|amos) (?:que|tu|su|saber)\b|\b(?:quisiera|me gustaria) saber|\bquedo (?:a la espera|atent[oa])/,
  /\bper (?:favore|cortesia)\b|\b(?:potresti|fammi sapere|mi faccia sapere|(?:ti|la|si) preg[oa] di)\b|\b(?:poderia|me avise|avise-me)\b|\b(?:(?:kun|kan|wil|zou) (?:je|jij)|(?:kunt|wilt|zou) u|alsjeblieft|alstublieft|gelieve|laat (?:het )?(?:me|mij|ons) (?:\w+ )?weten)\b/,
  /ください|下さい|お願い|願います|(?:いただ|頂)(?:けます|けません|けれ|けると|きたく|きたい|けない)|もらえ|请(?!假|求|柬)|麻烦|能否/,
];

export const PROPOSALS: Cues = [
  /\blet'?s (?:meet|discuss|talk|chat|plan)\b|\blet's\b(?! (?:say|face|hope|see\b|assume|suppose|not|just say))|\b(?:shall|can|could|should) we\b|\b(?:how|what) about\b.*\?|\bwhy don't (?:we|you)\b|\b(?:maybe|perhaps) (?:we|you) (?:can|could|should)\b|\b(?:i|we)(?:'d| would)? (?:suggest|propose|recommend that)\b/,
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
  /\?[!?"'”)\]」» ]{0,4}$|¿|\? ?[:;]-?[)d]$/,
  /^(?:(?:do|did|are|were) (?:you|we|they)|have (?:you|we)|is (?:there|it|this|that)|does (?:this|that|it|anyone)|(?:can|could|should|may) i|any (?:chance|news|updates?|thoughts|ideas))\b/,
  /^(?:what|when|where|how|which|who)(?: time)? (?:do|did|does|are|can|should|would|will) (?:you|we|i)\b/,
  /(?:です|ます|でしょう|ません|ました)か[。.]?$|吗[。.]?$/,
];

/** A clause that opens with one of these verbs is an order, unless the verb turns out to be a noun. */
export const IMPERATIVE =
  /^(?:(?:call|phone|ring|e-?mail|contact|tell|ask|send|give|forward|fax|drop|shoot|ping|text|show|remind|meet|join|bring|get|put|add|take|make|check|review|read|print|sign|pay|submit|upload|complete|fill|update|confirm|approve|schedule|book|prepare|finish|fix|use|try|keep|pick|set|let|look|go|come|reply|respond|return|register|renew|change|remove|include|verify|provide|follow|work|talk|write|find|hold|plan|mark|save|visit|click|open|run|start|stop|think|consider) (?:me|us|him|her|them|it|this|that|these|those|the|a|an|your|my|our|his|their|all|any|some|to|with|at|on|in|out|up|over|back|by|about|into|through|sure|if|whether|here|\d)|(?:don't|do not) forget|remember to|be sure to|rsvp|advise|have a look)\b/;

/** These verbs seldom open a sentence as nouns, so anything may follow them. */
export const PLAIN_IMPERATIVE =
  /^(?:send|tell|ask|give|bring|call|contact|add|submit|confirm|approve|prepare|provide|remind|invite|notify|choose|select|attend|discuss|ensure) \w.*[.!]$/;

export const IDLE_IMPERATIVE =
  /^(?:let (?:me|us|it)\b|keep (?:up|in mind|in touch)|take (?:it easy|your time)|talk to you|look(?:ing)? forward|(?:give|send) (?:my|our) (?:best|regards|love)|come to think|think (?:of|about) it\b|click here|\w+ (?:\w+ ){1,4}(?:is|are|was|were|has been|went)\b)/;

/** The response asked for is words. */
export const WANTS_ANSWER: Cues = [
  /\b(?:let|lets) (?:me|us) (?:know|have)|\blmk\b|\b(?:tell|send|give|e-?mail|update|get back to) (?:me|us)\b(?! a (?:call|ring))|\b(?:reply|respond|response|answer|advise|clarify|explain|thoughts|opinion|feedback|comments?|input|ideas|suggestions?|availability|know|wonder\w*|curious|posted)\b/,
  /\bconfirm\b(?! your (?:e-?mail|account|subscription))|\b(?:send|share|provide|resend)\b(?! (?:the )?payment)/,
  /\b(?:bescheid|wissen|ruckmeldung|antwort\w*|mitteilen|teilen sie|bestatig\w+|meinung|einschatzung|melde\w*|sagen|(?:zu)?schick\w*|(?:zu)?senden?)\b/,
  /\b(?:dire|dis|dites|savoir|confirme[rz]?|repondre|reponse|retour|avis|indiquer|preciser|envoyer|envoie|envoyez|transmettre|au courant)\b/,
  /\b(?:avisame|dime|decir\w*|saber|confirm[ae]\w*|respond[ae]\w*|respuesta|opinion|indi[cq]\w+|envi[ae]\w*|mand[ae]\w*|sapere|conferm\w+|avise|weten|bevestig\w+|sturen)\b/,
  /返信|返事|回答|教え|知らせ|連絡|意見|都合|教示|送って|お送り|送付|回复|告知|告诉|确认|意见/,
];

/** The response asked for is a deed, even when it is put as a question. */
export const WANTS_ACTION: Cues = [
  /\b(?:pay|sign(?! off)|countersign|upload|renew|submit|fill (?:in|out)|complete|register|install|transfer|print|book|order|fix|merge|deploy|cancel|reset|pick up|bring|settle|rsvp)\b/,
  /\b(?:(?:be)?zahlen|uberweis\w+|unterschreib\w+|unterzeichn\w+|hochladen|ausfullen|verlangern|einreichen|buchen|mitbringen)\b/,
  /\b(?:payer|regler|signer|televerser|deposer|remplir|renouveler|reserver|pagar|abonar|firmar|subir|rellenar|completar|renovar|reservar)\b/,
  /\b(?:pagare|firmare|compilare|assinar|preencher|betalen|ondertekenen|invullen)\b|支払|振り?込|署名|捺印|押印|提出|アップロード|記入|付款|签署|签字|上传|提交|填写/,
];
