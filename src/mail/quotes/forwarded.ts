const PHRASES = [
  'forwarded (?:message|mail|by .*)|message forwarded|begin forwarded message|start of forwarded message',
  'weitergeleitete nachricht|anfang der weitergeleiteten (?:nachricht|e-mail)',
  'message transféré|message réexpédié|début du message (?:réexpédié|transféré)',
  'mensaje reenviado|inicio del mensaje reenviado|messaggio inoltrato|inizio messaggio inoltrato',
  'mensagem (?:re)?encaminhada|início da mensagem (?:re)?encaminhada|(?:begin )?doorgestuurd bericht',
  'vidarebefordrat (?:meddelande|brev|mejl)|videresendt (?:melding|meddelelse)|välitetty viesti',
  'wiadomość przekazana(?: dalej)?|przekazana wiadomość|přeposlaná zpráva|[iİ]letilen (?:ileti|mesaj)',
  'пересылаемое сообщение|пересланное сообщение|начало переадресованного сообщения',
  '転送されたメッセージ|転送メッセージ|转发的?邮件|轉寄的?郵件|전달된 메시지',
].join('|');
const MARKER = new RegExp(`^(?:[-_=*]{2,40} ?(?:${PHRASES})(?: from .*| ?[-_=*]*)|(?:${PHRASES}) ?[:：])$`, 'i');

export function isForwardMarker(line: string): boolean {
  return line.length < 200 && MARKER.test(line.trim());
}

/** One message set inside another, the way Gmail does it. Empty fields are left out. */
export function forwardedText(fields: Record<string, string | undefined>, text: string): string {
  const head = Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : []));
  return ['---------- Forwarded message ---------', ...head, '', text].join('\n').trimEnd();
}
