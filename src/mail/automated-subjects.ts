import type { Cues } from './text';

// How machines title their mail. A phrase counts only as the whole subject or as a label before it,
// so "Out of office policy" and "Re: Undeliverable: Offer" are a person's.

/** A company's gateway puts "[EXTERNAL]" or the like before every subject. */
const GATEWAY_TAG = String.raw`(?:\[[^\]]{1,20}\]:? ?)?`;

function labelled(...phrases: string[]): RegExp {
  return new RegExp(String.raw`^${GATEWAY_TAG}[[*]{0,3} ?(?:${phrases.join('|')})\.? ?(?:$|[:：(\]*]|[-–] |re:)`, 'i');
}

export const BOUNCE = labelled(
  'undeliverable(?: mail| message)?|undelivered mail(?: returned to sender)?|returned mail|failure notice',
  'delivery status notification|mail delivery (?:failed|failure|system)|mail system error',
  'unzustellbar|non remis|no se puede entregar|non recapitabile|não é possível entregar|onbestelbaar',
  'olevererbart|kan ikke leveres|nie można dostarczyć|не удается доставить|配信不能|未送达|无法投递|배달되지 않음',
);

/** A delay, or a receipt for delivery. Shops write these too, so they count only from a mail server. */
export const DELIVERY_NOTICE = labelled(
  'delivery delayed|delayed mail|message delayed|warning|delivered|relayed|expanded|return receipt',
  'successful mail delivery report|mail delivery (?:delayed|deferred)|delivery (?:report|receipt|confirmation)',
  'zustellung verzögert|verzögerte zustellung|zugestellt|übermittelt|weitergeleitet|remise (?:retardée|différée)|remis',
  'relayé|entrega (?:retrasada|atrasada)|entregado|entregue|retransmitido|recapito ritardato|recapitato',
  'bezorging vertraagd|afgeleverd|bezorgd|доставка отложена|доставлено|配信遅延|配信済み|配信完了|延迟送达|已送达',
);

export const AUTO_REPLY = labelled(
  'auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office auto[ -]?reply',
  'automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica',
  'resposta automática|automatisch antwoord|automatiskt? svar|autosvar|automaattinen vastaus',
  'odpowiedź automatyczna|automatická odpověď|otomatik yanıt|автоматический ответ|автоответ',
  '自動応答|自動返信|自动回复|自动答复|自動回覆|자동 회신',
);

export const ABSENCE = labelled(
  'out[ -]of[ -](?:the )?office(?: reply| notice| message)?|ooo|away from (?:the |my )?(?:office|mail)|vacation reply',
  'abwesend|abwesenheit|nicht im büro|absente?(?: du bureau)?|absence|fuera de la oficina|fuori (?:ufficio|sede)',
  'ausente|fora do escritório|afwezig|frånvarande|poza biurem|нет на месте|不在|不在通知|부재중',
);

export const INVITATION = labelled(
  '(?:updated |meeting )?invitation(?: with note| from an unknown sender)?|new event|cancell?ed(?: event)?',
  '(?:tentatively )?accepted|declined|tentative|(?:aktualisierte )?einladung|zugesagt|abgesagt|abgelehnt|angenommen',
  'invitation mise à jour|accepté|refusé|invitación|invito|convite|uitnodiging|inbjudan|zaproszenie|приглашение',
  '招待|邀请|초대',
);

/** Wording of mail sent to many, for senders who set no list headers. */
export const BULK: Cues = [
  /\bunsubscrib|\bopt[- ]out\b|\bremoved? from (?:this|our) (?:mailing )?list|\b(?:abbestellen|abmelden|desabonner|desinscri\w+)\b|配信(?:停止|解除)|退订/,
  /\b(?:dar(?:se|te) de baja|cancelar (?:la |tu |su )?suscripcion|disiscriviti|descadastrar|uitschrijven|afmelden)\b/,
  /\b(?:manage|update|change) (?:your )?(?:e-?mail |notification )?(?:preferences|subscriptions?)|\b(?:this|our) (?:\w+ )?newsletter\b|メールマガジン|メルマガ/,
  /\bview (?:\w+ ){0,3}(?:in (?:your |a )?browser|online)|\b(?:im browser|dans votre navigateur|en (?:tu|su|el) navegador)\b|\bclick here\b/,
  /\byou(?: are|'re)? receiv(?:ed|ing) this (?:e-?mail|message|newsletter|because)|\byou are (?:currently )?subscribed|\bthis e-?mail was sent to\b/,
  /\bprivacy policy|\ball rights reserved|©|\bcopyright (?:\(c\) )?\d{4}/,
];

export const PUBLISHER_MAILBOX =
  /^(?:newsletters?|(?:rss|news)?-?feeds?|rss|digest|offers|deals|promo(?:tions)?|announce(?:ments)?)[@+]/;

/** Mail that says that no person wrote it. */
export const MACHINE_WRITTEN: Cues = [
  /\b(?:do not|don't) reply to this (?:e-?mail|message)|\bthis is an automat(?:ed|ic)|\bthis (?:e-?mail|message) was (?:automatically generated|(?:generated|sent) automatically)/,
  /\b(?:e-?mail|nachricht) wurde automatisch|\b(?:message|e-?mail|courriel) automatique|\b(?:mensaje|correo) automatico|送信専用|自動送信|自动发送/,
];

/** What a help desk's robot says when a request comes in or is closed. Each line is one such statement. */
export const RECEIPT: Cues = [
  /\b(?:received|logged|registered|recorded|got) your (?:\w+ )?(?:request|e-?mail|message|[ei]nquiry|ticket|query|question)|\byour (?:\S+ ){0,3}(?:request|e-?mail|message|[ei]nquiry|ticket|case)\b.{0,40}\b(?:has been|was|is) (?:received|logged|created|opened|registered)|\b(?:anfrage|nachricht|e-?mail|anliegen) .{0,30}(?:erhalten|eingegangen)|\bbien recu votre (?:demande|message)|\bdemande .{0,30}(?:recue|enregistree|prise en compte)|\b(?:recibido|recebemos|ricevuto) (?:\w+ ){1,2}(?:solicitud|mensaje|consulta|solicitacao|mensagem|pedido|richiesta|messaggio)|\b(?:bericht|aanvraag|verzoek) .{0,20}ontvangen|(?:問い?合わ?せ|依頼).{0,10}(?:受け?付け?|承り)|已收到您的/,
  /\b(?:someone|somebody|an agent|a member of|one of our|our (?:\w+ ){0,2}(?:team|staff)|we)(?: \w+){0,3}(?: will|'ll| aim to) (?:get back|be in touch|respond|reply|look|review|contact)|\bbeing reviewed by|\b(?:melden uns|werden uns .{0,40}melden|schnellstmoglich bearbeite)|\b(?:reviendrons vers|repondrons)|\b(?:responderemos|nos pondremos en contacto|entraremos em contato|risponderemo)|\bnemen .{0,30}contact|担当者?(?:より|から).{0,15}(?:連絡|回答|返信)|尽快(?:回复|处理)/,
  /\b(?:ticket|case|reference|request|vorgang|dossier|caso)[ -]?(?:number|nummer|numero|no\.?|id|#|n°|\(#?)(?: is| lautet)?:? ?#?[a-z-]{0,6}\d{3}|\bas (?:number|ticket|case) #?\d{3}|\b(?:ticket|vorgangs)nummer|(?:受付|問い?合わ?せ)番号|工单/,
  /\bhow (?:would|do) you rate|\brate (?:the|our|your) (?:support|service|experience)|\bhow did we do\b|\bwie zufrieden (?:sind|waren) sie|\bevalue[rz] (?:notre|le) (?:service|support)|\bcomo calificaria/,
];
