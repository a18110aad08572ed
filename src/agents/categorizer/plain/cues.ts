import type { Cues } from '../../../sdk';

export const PROMOTION: Cues = [
  /\b\d\d ?% (?:off|rabatt|de (?:reduction|remise|descuento))|\b(?:shop|buy|order) now\b|\bfree shipping|\blimited time|\b(?:promo|discount|coupon) code/,
  /\b(?:sale|deals?|offers?|discounts?|half price|don't miss|last chance|save (?:up to )?[$€£]?\d+|early[- ]bird|webinar|conference|win an?|survey|donate|upgrade)\b/,
  /\b(?:sparen sie|rabatt\w*|gutschein\w*|angebote?|soldes|promo\w*|offres?|profitez|rebajas|ofertas?|descuentos?|ahorra|sconto|korting)\b|セール|割引|クーポン|キャンペーン|优惠/,
];

/** What only a seller writes. */
export const SELLING: Cues = [
  /\b(?:we|i) (?:help|speciali[sz]e in|work with) (?:\w+ ){0,3}(?:companies|businesses|teams|brands|founders|startups|agencies|firms|clients)|\b(?:companies|businesses|teams|brands) like yours/,
  /\b(?:boost|grow|increase|double|triple|scale|cut|reduce|10x) (?:your|their) (?:\w+ ){0,2}(?:revenue|sales|traffic|leads|pipeline|conversions?|costs?|spend|rankings?)/,
  /\bif (?:you're |you are )?not interested,? (?:just )?reply|\breply ["']?(?:stop|no)\b|\b(?:don't want|rather not|prefer not) (?:to )?(?:hear|receive)/,
  /\b(?:seo|lead generation|qualified leads|backlinks?|guest post|link building|(?:dedicated|offshore) (?:developers|team))\b|\bour (?:portfolio|rates start)|\bwe are an? (?:\w+ ){0,3}(?:agency|team of \d+)/,
  /\bfree (?:audit|consultation|demo)|\bno obligation|無料(?:診断|相談)|導入(?:実績|事例)/,
  /\bwir (?:helfen|unterstutzen) (?:\w+ )?unternehmen|\b(?:aidons|aide|accompagnons) (?:les|des) (?:pme|entreprises)|\bayudamos a (?:\w+ )?(?:empresas|negocios|pymes)/,
];

/** What a seller writes, but so may a new customer. */
export const OUTREACH: Cues = [
  /\b(?:1[05]|20|30|fifteen)[- ]?min|\bquick (?:call|chat|demo|question)\b|\bbook a (?:demo|call)|\bworth a (?:\w+ )?(?:chat|call|conversation|look)|(?:15|30)分(?:ほど|程度)/,
  /\b(?:came across|noticed|stumbled (?:up)?on) your (?:website|site|company|profile|linkedin)|\bright person\b|突然のご連絡/,
  /\b(?:bumping this|top of your inbox|circling back|my (?:(?:last|previous) (?:e-?mail|note)|offer)|know you're busy)\b/,
  /\bour (?:\w+ )?(?:platform|solution|agency|services|clients)\b|\bunsere (?:plattform|losung|agentur)|\bnotre (?:plateforme|solution|agence)|\bnuestra (?:plataforma|solucion|agencia)|弊社の?サービス/,
  /\bfree trial|\bcase stud(?:y|ies)|\bby (?:up to )?\d\d ?%|\bunverbindlich|\bsans engagement|\bsin compromiso|無料トライアル/,
];

/** Something went wrong that would otherwise have seen to itself. */
export const FAILED_PAYMENT: Cues = [
  /\b(?:payment|charge|card|renewal|debit) (?:\w+ ){0,4}(?:failed|declined|unsuccessful|(?:could not|couldn't) be|(?:did not|didn't) go through)/,
  /\b(?:unable to|couldn't|could not) (?:process|charge|collect)/,
  /\bzahlung .{0,30}fehlgeschlagen|\bkonnten? .{0,40}nicht (?:abgebucht|eingezogen|abbuchen)/,
  /\b(?:paiement|prelevement) .{0,30}(?:echoue|refuse|rejete)|\bechec (?:du|de) (?:paiement|prelevement)/,
  /\bpago .{0,30}(?:fallido|rechazado)|\bno (?:hemos podido|pudimos|se pudo) (?:procesar|cobrar)/,
  /\bpagamento (?:non riuscito|rifiutato|recusado)|\bbetaling (?:is )?mislukt/,
  /(?:決済|支払い?|引き?落と?し).{0,10}(?:失敗|できません)|(?:付款|支付|扣款)失败/,
];

/** Something that the owner must do, whoever says so. */
export const OBLIGATION: Cues = [
  /(?<!\bno (?:further )?)\baction (?:is )?(?:required|needed)|\b(?:overdue|past due|unpaid|outstanding (?:balance|invoice|amount))\b|\bupdate your (?:payment|billing|card)/,
  /(?<!next )\b(?:payment|invoice|bill|rent|balance|timesheet|form|book|return|application)s?\b(?:[^.]|\.\d|\. it){0,50}\bdue (?:on|by|in|date|back|tomorrow|\w+day|\d)|\bamount due\b(?!\W{0,4}0[.,]00)|\bplease (?:pay|sign|upload|submit|complete|renew|approve)\b/,
  /\bmust be (?:paid|signed|submitted|returned|renewed|completed)|[$€£][\d.,]{1,12} is (?:now )?(?:due|payable)|\bapprove or (?:reject|decline)|\bcheck-in is (?:now )?open/,
  /\byour\b.{0,100}\bwill (?:stop working|be (?:suspended|deleted|closed|deactivated|disabled))\b/,
  /\bzur (?:unterschrift|freigabe)\b|\b(?:a signer|pour signature|para (?:su )?firmar?|revisar y firmar)\b/,
  /\bassigned (?:\S+ ){0,6}to you\b|\bassigned you\b|\brequested your (?:review|signature|approval)|\b(?:signature|review|approval) (?:is )?(?:requested|required)|\breview and sign|\b(?:awaiting|waiting for|needs) your (?:signature|approval|review)/,
  /\byour (?:\S+ ){0,3}(?:domain|certificate|licen[cs]e|passport|card|password|membership|subscription|policy|registration|permit)\b.{0,40}\b(?:expires|will expire|has expired|is expiring|about to expire)|\b(?:verify|confirm) your (?:e-?mail|account|identity|address)/,
  /\b(?:mahnung|zahlungserinnerung|uberfallig|zahlbar bis|fallig am|handlungsbedarf|aktion erforderlich)\b|\bbitte (?:uberweisen|unterschreiben|unterzeichnen|verlangern)|\b(?:dir|ihnen) zugewiesen/,
  /\b(?:impayee?|action requise|a (?:regler|payer) avant|(?:veuillez|merci de) (?:regler|signer|renouveler)|arrive a expiration)\b/,
  /\bpago .{0,30}(?:pendiente|vencido)|\b(?:accion (?:requerida|necesaria)|factura (?:vencida|pendiente)|pendiente de (?:pago|firma))\b/,
  /\bpagamento (?:scaduto|pendente)|\bbetalingsherinnering/,
  /支払い?期[限日]|未払|未納|要対応|署名(?:依頼|をお願い)|更新手続|逾期/,
];

/** The matter is closed, or closes by itself. */
export const SETTLED: Cues = [
  /\bno (?:further )?action (?:is )?(?:needed|required|necessary)|\b(?:don't|do not) (?:need|have) to do anything|\bnothing (?:you need )?to do\b|\b(?:paid in full|(?:is now|has now been) paid)|\b(?:charged|debited|collected|paid|renews?) automatically|\bautomatically (?:be )?(?:charged?|debit(?:ed)?|renew(?:ed)?)/,
  /\bnichts (?:weiter )?(?:zu )?tun\b|\bkein handlungsbedarf|\bautomatisch (?:\w+ ){0,4}(?:abgebucht|eingezogen)|\baucune action|\bpreleve automatiquement|\bno (?:tienes?|necesitas?) (?:que )?hacer nada|(?:手続き|対応)は(?:不要|必要ありません)/,
];

/** Automatic mail that is worth a look although nothing is owed. */
export const ALERT: Cues = [
  /\bsecurity (?:alert|notice|advisory|incident)|\b(?:new|unusual|suspicious|unrecogni[sz]ed) (?:sign-?in|log-?in|device|activity)|\bpassword (?:was|has been) (?:changed|reset)|\b(?:two-(?:step|factor)|2-step|recovery (?:e-?mail|phone))\b.{0,40}\b(?:turned|changed|disabled|added|removed)|\bdata breach|\b(?:verification|security|one-time) code/,
  /\b(?:flight|train|booking|appointment|reservation|order)\b.{0,40}\b(?:cancell?ed|delayed|rescheduled|changed)|\b(?:outage|mentioned you|(?:build|run|deploy|deployment|backup|job) failed)\b/,
  /\b(?:sicherheits(?:warnung|hinweis)|neue anmeldung|alerte de securite|nouvelle connexion|alerta de seguridad|nuevo inicio de sesion|avviso di sicurezza|alerta de seguranca|beveiligingsmelding)\b|セキュリティ(?:通知|警告)|新しい.{0,8}ログイン|不審な|安全提醒/,
];

/** Subjects of calendar mail that wants no answer. */
export const CALENDAR_NEWS: Cues = [
  /^(?:accepted|declined|tentative|cancell?ed|angenommen|zugesagt|abgelehnt|abgesagt|accepte|refuse|annule|aceptad|rechazad|cancelad|承諾|辞退|キャンセル)|^[^:]{0,25}(?:cancell?ed|abgesagt|annule|cancelado)[^:]{0,15}:/,
];
