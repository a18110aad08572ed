/** Where a message lay in the account that it was exported from. */
export type Place = 'spam' | 'trash' | 'draft' | 'chat' | 'sent';

/** Takeout writes Gmail's own labels in the account's language. The first place that matches wins. */
const NAMES: Record<Place, string> = {
  spam: 'spam|pourriel|skräppost|søppelpost|roskaposti|спам|迷惑メール|垃圾邮件|垃圾郵件|스팸함|스팸',
  trash:
    'trash|bin|papierkorb|corbeille|papelera|cestino|lixeira|lixo|prullenbak|kosz|koš|papperskorgen|papirkurv|' +
    'roskakori|çöp kutusu|корзина|кошик|ゴミ箱|已删除邮件|垃圾桶|휴지통',
  draft:
    'draft|drafts|entwurf|entwürfe|brouillon|brouillons|borrador|borradores|bozze|rascunhos|concepten|' +
    'wersje robocze|koncepty|utkast|kladder|luonnokset|taslaklar|черновики|чернетки|下書き|草稿|임시보관함',
  chat: 'chat|chats|tchat|czat|чат|чаты|チャット|聊天|即時通訊|채팅',
  sent:
    'sent|sent mail|gesendet|envoyé|envoyés|messages envoyés|enviado|enviados|inviati|posta inviata|verzonden|' +
    'wysłane|odeslané|skickat|sendt|lähetetyt|gönderildi|gönderilmiş postalar|отправленные|надіслані|送信済み|' +
    '已发邮件|已发送|寄件備份|보낸편지함',
};

const PLACES = Object.entries(NAMES).map(([place, names]) => ({ place: place as Place, names: names.split('|') }));

/** Reads a decoded X-Gmail-Labels header. Every other label is dropped, so that all the mail is sorted afresh. */
export function placeOf(header: string): Place | undefined {
  const labels = (header.match(/\s*"[^"]*"|[^,]+/g) ?? []).map((label) => label.trim().normalize('NFC').toLowerCase());
  return PLACES.find(({ names }) => labels.some((label) => names.includes(label)))?.place;
}
