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
