import type { Cues } from '../../../mail/wording';

/** Wording of mail sent to many, for senders who set no list headers. */
export const BULK: Cues = [
  /\bunsubscribe\b|\bopt[- ]out\b|\b(?:manage|update) (?:your )?(?:e-?mail |subscription |notification )?preferences|\bremoved? from (?:this|our) (?:mailing )?list/,
  /\bview (?:\w+ ){0,3}(?:in (?:your |a )?browser|online)|\byou(?: are|'re)? receiv(?:ed|ing) this (?:e-?mail|message|newsletter|because)|\byou are (?:currently )?subscribed/,
  /\b(?:do not|don't) reply to this|\bthis is an automat(?:ed|ic)|\bautomatically generated|\bnot monitored/,
  /\bprivacy policy|\ball rights reserved/,
  /\b\d\d ?% off\b|\b(?:shop|buy|order) now\b|\bfree shipping|\blimited time|\b(?:promo|discount|coupon) code/,
  /\b(?:abbestellen|abmelden|im browser|automatisch (?:erstellt|generiert))\b/,
  /\b(?:desabonner|desinscri\w+|message automatique|dans votre navigateur)\b/,
  /\b(?:dar(?:se|te) de baja|cancelar (?:la |tu |su )?suscripcion|mensaje automatico|disiscriviti|descadastrar|uitschrijven|afmelden)\b/,
  /配信停止|配信解除|送信専用|自動送信|退订|自动发送/,
];

/** Each is innocent alone; two from a stranger are a sales pitch. */
export const PITCH: Cues = [
  /\b(?:we|i) (?:help|specialize in|specialise in|work with) (?:\w+ ){0,3}(?:companies|businesses|teams|brands|founders|startups|agencies|firms|clients)|\b(?:companies|businesses|teams|brands) like yours/,
  /\b(?:1[05]|20|30|fifteen)[- ]min(?:ute)?s?\b|\bquick (?:call|chat|demo)\b|\b(?:book|schedule) a (?:demo|call)|\bworth a (?:\w+ )?(?:chat|call|conversation|look)/,
  /\b(?:boost|grow|increase|double|triple|scale|cut|reduce|10x) (?:your|their) (?:\w+ ){0,2}(?:revenue|sales|traffic|leads|pipeline|conversions?|costs?|spend|rankings?)|\bby (?:up to )?\d\d ?%/,
  /\b(?:came across|noticed|stumbled (?:up)?on) your (?:website|site|company|profile|linkedin)|\bright person\b/,
  /\b(?:bumping this|top of your inbox|circling back|my (?:last|previous) (?:e-?mail|note)|if (?:you're |you are )?not interested|reply ["']?(?:stop|no))\b/,
  /\bour (?:\w+ ){0,2}(?:platform|solution|agency|services|software|tool)\b|\b(?:seo|lead generation|qualified leads|backlinks?|guest post|outsourc\w+|offshore)\b/,
  /\bfree (?:trial|audit|consultation|demo)|\bno obligation|\bcase stud(?:y|ies)|\bunverbindlich|\bsans engagement|\bsin compromiso|無料(?:トライアル|診断|相談)/,
  /\bwir (?:helfen|unterstutzen) (?:\w+ )?unternehmen|\bnous (?:aidons|accompagnons) (?:les|des) |\bayudamos a (?:\w+ )?empresas|突然のご連絡/,
  /\bunsere (?:plattform|losung|agentur)|\bnotre (?:plateforme|solution|agence)|\bnuestra (?:plataforma|solucion|agencia)|弊社(?:の)?サービス|導入(?:実績|事例)/,
  /\b(?:1[05]|20) ?(?:minuten|minutos)\b|(?:15|30)分(?:ほど|程度)/,
];

/** Something that the owner must do, whoever says so. */
export const OBLIGATION: Cues = [
  /\b(?:payment|charge|card|renewal|debit) (?:\w+ ){0,4}(?:failed|declined|unsuccessful|(?:could not|couldn't) be|(?:did not|didn't) go through)|\b(?:unable to|couldn't|could not) (?:process|charge|collect)|\bupdate your (?:payment|billing|card)/,
  /(?<!\bno (?:further )?)\baction (?:is )?(?:required|needed)|\b(?:overdue|past due|unpaid|outstanding (?:balance|invoice|amount))\b|\b(?:payment|invoice|bill|rent|balance)\b.{0,50}\bdue (?:on|by|in|date|today|tomorrow|\d)|\bamount due\b(?!\W{0,4}0[.,]00)|\bplease (?:pay|sign|upload|submit|complete|renew|approve)\b/,
  /\bassigned (?:\S+ ){0,6}to you\b|\bassigned you\b|\brequested your (?:review|signature|approval)|\b(?:signature|review|approval) (?:is )?(?:requested|required)|\breview and sign|\b(?:awaiting|waiting for|needs) your (?:signature|approval|review)/,
  /\byour (?:\S+ ){0,3}(?:domain|certificate|licen[cs]e|passport|card|password|membership|subscription|policy|registration|permit)\b.{0,40}\b(?:expires|will expire|has expired|is expiring|about to expire)|\b(?:verify|confirm) your (?:e-?mail|account|identity|address)/,
  /\bzahlung .{0,30}fehlgeschlagen|\bkonnten? .{0,40}nicht (?:abgebucht|eingezogen|abbuchen)|\b(?:mahnung|zahlungserinnerung|uberfallig|zahlbar bis|fallig am|handlungsbedarf|aktion erforderlich)\b|\bbitte (?:uberweisen|unterschreiben|unterzeichnen|verlangern)|\b(?:dir|ihnen) zugewiesen/,
  /\b(?:paiement|prelevement) .{0,30}(?:echoue|refuse|rejete)|\bechec (?:du|de) (?:paiement|prelevement)|\b(?:impayee?|action requise|a (?:regler|payer) avant|(?:veuillez|merci de) (?:regler|signer|renouveler)|arrive a expiration)\b/,
  /\bpago .{0,30}(?:fallido|rechazado|pendiente|vencido)|\bno (?:hemos podido|pudimos|se pudo) (?:procesar|cobrar)|\b(?:accion (?:requerida|necesaria)|factura (?:vencida|pendiente)|pendiente de (?:pago|firma))\b/,
  /\bpagamento (?:non riuscito|rifiutato|recusado|pendente)|\bbetaling (?:is )?mislukt|\bbetalingsherinnering/,
  /(?:決済|支払い?|引き?落と?し).{0,10}(?:失敗|できません)|支払い?期[限日]|未払|未納|要対応|署名(?:依頼|をお願い)|更新手続|(?:付款|支付|扣款)失败|逾期/,
];

/** The matter is closed, or closes by itself. */
export const SETTLED: Cues = [
  /\bno (?:further )?action (?:is )?(?:needed|required|necessary)|\b(?:don't|do not) need to do anything|\bnothing (?:you need )?to do\b|\bpaid in full|\b(?:charged|debited|collected|paid|renews?) automatically|\bautomatically (?:be )?(?:charged?|debit(?:ed)?|renew(?:ed)?)/,
  /\bnichts (?:weiter )?(?:zu )?tun\b|\bkein handlungsbedarf|\bautomatisch (?:\w+ ){0,4}(?:abgebucht|eingezogen)|\baucune action|\bpreleve automatiquement|\bno (?:tienes?|necesitas?) (?:que )?hacer nada|(?:手続き|対応)は(?:不要|必要ありません)/,
];

/** Automatic mail that is worth a look although nothing is owed. */
export const ALERT: Cues = [
  /\bsecurity (?:alert|notice|advisory|incident)|\b(?:new|unusual|suspicious|unrecogni[sz]ed) (?:sign-?in|log-?in|device|activity)|\bpassword (?:was|has been) (?:changed|reset)|\bdata breach|\b(?:verification|security|one-time) code/,
  /\b(?:flight|train|booking|appointment|reservation|order)\b.{0,40}\b(?:cancell?ed|delayed|rescheduled|changed)|\b(?:outage|mentioned you|(?:build|run|deploy|deployment|backup|job) failed)\b/,
  /\b(?:sicherheits(?:warnung|hinweis)|neue anmeldung|alerte de securite|nouvelle connexion|alerta de seguridad|nuevo inicio de sesion|avviso di sicurezza|alerta de seguranca|beveiligingsmelding)\b|セキュリティ(?:通知|警告)|新しい.{0,8}ログイン|不審な|安全提醒/,
];

/** Subjects of calendar mail that wants no answer. */
export const CALENDAR_NEWS: Cues = [
  /^(?:accepted|declined|tentative|cancell?ed|angenommen|zugesagt|abgelehnt|abgesagt|accepte|refuse|annule|aceptad|rechazad|cancelad|承諾|辞退|キャンセル)|^[^:]{0,25}(?:cancell?ed|abgesagt|annule|cancelado)[^:]{0,15}:/,
];

export const GROUP_GREETING =
  /\b(?:all|everyone|everybody|team|folks|both|guys|there|colleagues|friends|sir|madam|again|zusammen|alle|damen|tous|todos|equipo|equipe|tutti|allemaal)\b|皆|各位|みな|大家/;
